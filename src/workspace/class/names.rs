//! Reads from a file's path whose it is, and which problem it is for.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::support::visible::first_characters;
use crate::workspace::jutge_id;

/// Each gives the name, the id, and any file's name that follows.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)^(.+?)_([0-9]+)_assignsubmission_[a-z]+_?(.*)$"));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)^(.+?)(?:_LATE|_late)?_([0-9]+)_[0-9]+_(.+)$"));
/// What a browser adds to a second download.
static COPY: LazyLock<Regex> = LazyLock::new(|| regex(r" ?\([0-9]+\)$"));
/// What Canvas adds to a file that is handed in again.
static AGAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"-[0-9]+(\.[^.]+)$"));
/// At four bytes each, these still fit in a file's name.
const NAME_CHARACTERS: usize = 55;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    /// macOS writes an accent apart from its letter. Here the two are joined.
    pub name: String,
    /// Moodle's or Canvas's.
    pub id: Option<String>,
}

/// The student, and the file's path among that student's. `None` for a file that is nobody's.
pub fn owner_of(path: &str, is_folder: bool) -> Option<(Owner, &str)> {
    let (top, below) = path
        .split_once('/')
        .map_or((path, is_folder.then_some("")), |(top, rest)| {
            (top, Some(rest))
        });
    match (
        MOODLE
            .captures(top)
            .or_else(|| CANVAS.captures(top).filter(|_| below.is_none())),
        below,
    ) {
        (Some(parts), _) => {
            let owner = Owner {
                name: parts[1].nfc().collect(),
                id: Some(parts[2].to_owned()),
            };
            Some((owner, below.or(parts.get(3).map(|file| file.as_str()))?))
        }
        (None, below) => Some((
            Owner {
                name: top.nfc().collect(),
                id: None,
            },
            below.filter(|_| !matches!(top, "" | ".."))?,
        )),
    }
}

/// The name that the student gave a file, by which the other files know it. A number that is part of an id stays.
pub fn before_canvas(path: &str, file: &str, ids: &[&str]) -> Option<String> {
    (CANVAS.is_match(path) && !MOODLE.is_match(path) && !path.contains('/')).then_some(())?;
    let shorter = AGAIN.replace(file, "$1");
    let [before, after] = [file, &shorter].map(|name| problems_in(name.as_ref(), ids));
    let is_alike =
        before.is_empty() == after.is_empty() && after.iter().all(|id| before.contains(id));
    is_alike.then(|| shorter.into_owned())
}

/// The name of a student's folder and page. It is safe on Windows too, where the pages may be sent.
pub fn file_name(label: &str) -> String {
    let name = label.replace(
        |letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter),
        "_",
    );
    name.strip_prefix('.')
        .map_or(name.clone(), |rest| format!("_{rest}"))
}

/// A name for each, which no other has, even as the name of a file on a disk that ignores case.
pub fn labels(owners: &[&Owner]) -> Vec<String> {
    let short = |text: &str, length| {
        String::from_utf8_lossy(first_characters(text.as_bytes(), length)).into_owned()
    };
    let mut labels: Vec<_> = owners
        .iter()
        .map(|owner| short(&owner.name, NAME_CHARACTERS))
        .collect();
    for round in 0.. {
        let mut bearers = HashMap::<_, Vec<_>>::new();
        (0..labels.len()).for_each(|at| {
            bearers
                .entry(file_name(&labels[at]).to_lowercase())
                .or_default()
                .push(at)
        });
        bearers.retain(|_, places| places.len() > 1);
        if bearers.is_empty() {
            break;
        }
        for (number, &at) in bearers.values().flat_map(|places| (1..).zip(places)) {
            let id = owners[at].id.as_ref().filter(|_| round == 0);
            labels[at] += &format!(" ({})", id.map_or(number.to_string(), |id| short(id, 12)));
        }
    }
    labels
}

/// The places in `ids` of those that the file's name holds, or else the nearest folder's that holds any.
pub fn problems_in(path: &Path, ids: &[&str]) -> Vec<usize> {
    // `P68688` stands for `P68688_en`.
    let forms = |id: &str| {
        [Some(id.to_owned()), jutge_id(id.as_ref())]
            .into_iter()
            .flatten()
            .map(|it| words(&it).concat())
    };
    let ids: Vec<_> = ids
        .iter()
        .enumerate()
        .flat_map(|(at, id)| forms(id).map(move |form| (at, form)))
        .collect();
    let found_in = |name: &str| {
        let words = words(&COPY.replace(name, ""));
        let spans = (0..words.len())
            .flat_map(|start| (start + 1..=words.len()).map(move |end| (start, end)));
        let matches: Vec<_> = spans
            .flat_map(|(start, end)| {
                let text = words[start..end].concat();
                ids.iter()
                    .filter(move |(_, id)| *id == text)
                    .map(move |(at, _)| (*at, start, end))
            })
            .collect();
        // In `sum2`, the id `sum2` wins over `sum`.
        let is_a_part = |start, end| {
            matches
                .iter()
                .any(|it| it.1 <= start && end <= it.2 && (it.1, it.2) != (start, end))
        };
        let mut found: Vec<_> = matches
            .iter()
            .filter(|it| !is_a_part(it.1, it.2))
            .map(|it| it.0)
            .collect();
        found.sort();
        found.dedup();
        found
    };
    let stem = path.with_extension("");
    let mut found = stem
        .iter()
        .rev()
        .map(|name| found_in(name.to_string_lossy().trim_end_matches(".zip")));
    found.find(|found| !found.is_empty()).unwrap_or_default()
}

/// `MySum02` has `my`, `sum` and `2`.
fn words(name: &str) -> Vec<String> {
    let goes_on = |last: &char, next: &char| {
        (last.is_numeric() && next.is_numeric())
            || (last.is_alphabetic()
                && next.is_alphabetic()
                && !(last.is_lowercase() && next.is_uppercase()))
    };
    let letters: Vec<_> = name.chars().collect();
    let words = letters
        .chunk_by(goes_on)
        .filter(|word| word[0].is_alphanumeric())
        .map(String::from_iter);
    words
        .map(|word| {
            word.parse::<u64>()
                .map_or_else(|_| word.to_lowercase(), |number| number.to_string())
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_site_s_names_give_the_student_and_the_file() {
        for (path, name, id, file) in [
            (
                "Núria Pé_12_assignsubmission_file/sum/a.py",
                "Núria Pé",
                Some("12"),
                "sum/a.py",
            ),
            (
                "A_B C_12_assignsubmission_file_/a.py",
                "A_B C",
                Some("12"),
                "a.py",
            ),
            (
                "A B_12_assignsubmission_file_my_1_2_a.py",
                "A B",
                Some("12"),
                "my_1_2_a.py",
            ),
            (
                "doeann_34_5678_p_1_2_a.py",
                "doeann",
                Some("34"),
                "p_1_2_a.py",
            ),
            ("doeann_LATE_34_5678_a.py", "doeann", Some("34"), "a.py"),
            ("Nu\u{301}ria/a.py", "Núria", None, "a.py"),
            ("group_1_2_b/a.py", "group_1_2_b", None, "a.py"),
        ] {
            assert_eq!(
                owner_of(path, false),
                Some((
                    Owner {
                        name: name.into(),
                        id: id.map(Into::into)
                    },
                    file
                ))
            );
        }
        assert_eq!(
            [
                owner_of("index.html", false),
                owner_of("../a.py", false),
                owner_of("/a.py", false)
            ],
            [const { None }; 3]
        );
    }

    #[test]
    fn only_the_number_that_canvas_added_goes() {
        let restored =
            |file: &str| before_canvas(&format!("ann_1_2_{file}"), file, &["sum", "sum-2", "ex-1"]);
        let names = ["sum-1.py", "tools-3.py", "sum-2.py", "ex-1.py", "ex-1-1.py"].map(restored);
        assert_eq!(
            names,
            [
                Some("sum.py"),
                Some("tools.py"),
                None,
                None,
                Some("ex-1.py")
            ]
            .map(|it| it.map(Into::into))
        );
    }

    #[test]
    fn namesakes_are_told_apart() {
        let owners = [
            ("Ann", Some("1")),
            ("ann", Some("2")),
            ("Ann (1)", None),
            ("a/b", None),
            ("a:b", None),
            ("Bo", Some("3")),
        ];
        let owners = owners.map(|(name, id)| Owner {
            name: name.into(),
            id: id.map(Into::into),
        });
        let expected = [
            "Ann (1) (1)",
            "ann (2)",
            "Ann (1) (2)",
            "a/b (1)",
            "a:b (2)",
            "Bo",
        ];
        assert_eq!(labels(&Vec::from_iter(&owners)), expected);
    }

    #[test]
    fn an_id_counts_only_as_whole_words() {
        let ids = ["sum", "sum2", "c", "1", "two-max", "P68688_en"];
        for (path, expected) in [
            ("MySum.java", &["sum"][..]),
            ("SUM_v3.py", &["sum"]),
            ("sum2.cc", &["sum2"]),
            ("summary.c", &[]),
            ("main (1).cc", &[]),
            ("p001.rs", &["1"]),
            ("TwoMax.java", &["two-max"]),
            ("sum/c.py", &["c"]),
            ("sum (1).zip/src/main.rs", &["sum"]),
            ("ex-p68688.cc", &["P68688_en"]),
            ("sum_c.py", &["sum", "c"]),
        ] {
            assert_eq!(
                Vec::from_iter(
                    problems_in(path.as_ref(), &ids)
                        .into_iter()
                        .map(|at| ids[at])
                ),
                expected,
                "{path}"
            );
        }
    }
}

//! Reads from a file's path whose it is.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::download::{ItemKind, archive_stem};
use crate::workspace::finding::problem_names::problems_in;

/// The groups of these are the student's name, their id, and any file's name that follows.
/// Moodle's default group has no id.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)^(.+?)_(?:([0-9]+)?_)?assignsubmission_[a-z]+_?(.*)$"));
static CANVAS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?s)^(?:LATE_)?(anon)_(?:LATE_)?([0-9A-Za-z]{5})_(?:[0-9]+_)?(.+)$",
        r"(?s)^(.+?)(?:_LATE|_late)?_([0-9]+)_[0-9]+_(.+)$",
        r"(?s)^(.+?)(?:_LATE|_late)?_([0-9]+)_((?:text|link)\.html)$",
    ]
    .map(regex)
});
/// What Canvas adds to a file that is handed in again: a number, and from the eighth time a UUID.
static AGAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"-[0-9]+((?:\.tar)?\.[^.]+)$"));
static UUID: LazyLock<Regex> =
    LazyLock::new(|| regex(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"));

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    /// macOS writes an accent apart from its letter. Here the two are joined.
    pub name: String,
    /// The student's id in Moodle or Canvas.
    pub id: Option<String>,
}

/// The student, and the item's path among that student's. `None` for a file that is nobody's.
pub fn owner_of<'a>(path: &'a str, kind: &ItemKind) -> Option<(Owner, &'a str)> {
    if let Some((top, below)) = path.split_once('/') {
        return Some((Owner::of_folder(top)?, below));
    }
    if !matches!(kind, ItemKind::File(_)) {
        return Some((Owner::of_folder(path)?, ""));
    }
    let parts = MOODLE.captures(path).or_else(|| by_canvas(path))?;
    Some((Owner::of_parts(&parts), parts.get(3)?.as_str()))
}

/// The student whom a file at the top is named for, if it is an archive.
pub fn owner_of_archive(path: &str) -> Option<Owner> {
    if path.contains('/') {
        return None;
    }
    Owner::of_folder(archive_stem(path)?)
}

/// Whether Moodle or Canvas has named the file or the folder that this path starts with.
pub fn is_from_a_site(path: &str) -> bool {
    match path.split_once('/') {
        Some((top, _)) => MOODLE.is_match(top),
        None => MOODLE.is_match(path) || by_canvas(path).is_some(),
    }
}

fn by_canvas(name: &str) -> Option<Captures<'_>> {
    CANVAS.iter().find_map(|pattern| pattern.captures(name))
}

/// The problem that every student's name holds, as GitHub Classroom's `ASSIGNMENT-LOGIN` may.
pub fn shared_problem<'a>(owners: impl Iterator<Item = &'a Owner>, ids: &[&str]) -> Option<usize> {
    let mut shared: Vec<_> = (0..ids.len()).collect();
    for owner in owners {
        let (assignment, _) = owner.name.rsplit_once('-')?;
        let named = problems_in(Path::new(assignment), ids);
        shared.retain(|index| named.contains(index));
    }
    match shared[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The name that the student gave a file, by which the other files know it.
/// A number that is part of a problem's id stays.
pub fn before_canvas(path: &str, file: &str, ids: &[&str]) -> Option<String> {
    if path.contains('/') || MOODLE.is_match(path) || by_canvas(path).is_none() {
        return None;
    }
    if UUID.is_match(file) {
        return Some(UUID.replace(file, "").into_owned());
    }
    let shorter = AGAIN.replace(file, "$1").into_owned();
    let before = problems_in(Path::new(file), ids);
    let after = problems_in(Path::new(&shorter), ids);
    if before.is_empty() != after.is_empty() || after.iter().any(|id| !before.contains(id)) {
        return None;
    }
    Some(shorter)
}

impl Owner {
    fn of_folder(name: &str) -> Option<Self> {
        if let Some(parts) = MOODLE.captures(name) {
            return Some(Self::of_parts(&parts));
        }
        if matches!(name, "" | "..") {
            return None;
        }
        Some(Self {
            name: name.nfc().collect(),
            id: None,
        })
    }

    fn of_parts(parts: &Captures<'_>) -> Self {
        Self {
            name: parts[1].nfc().collect(),
            id: parts.get(2).map(|id| id.as_str().to_owned()),
        }
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Size;

    /// Written as `name|id|file`.
    fn owner(path: &str) -> Option<String> {
        let (owner, file) = owner_of(path, &ItemKind::File(Size(0)))?;
        let id = owner.id.unwrap_or_default();
        Some(format!("{}|{id}|{file}", owner.name))
    }

    #[test]
    fn each_site_s_names_give_the_student_and_the_file() {
        for (path, expected) in [
            (
                "Núria Pé_12_assignsubmission_file/sum/a.py",
                "Núria Pé|12|sum/a.py",
            ),
            ("A_B C_12_assignsubmission_file_/a.py", "A_B C|12|a.py"),
            (
                "A B_12_assignsubmission_file_my_1_2_a.py",
                "A B|12|my_1_2_a.py",
            ),
            ("doeann_34_5678_p_1_2_a.py", "doeann|34|p_1_2_a.py"),
            ("doeann_LATE_34_5678_a.py", "doeann|34|a.py"),
            ("doeann_34_text.html", "doeann|34|text.html"),
            ("doeann_LATE_34_link.html", "doeann|34|link.html"),
            ("anon_aB3x9_5678_a.py", "anon|aB3x9|a.py"),
            ("LATE_anon_12345_5678_p_1_2_a.py", "anon|12345|p_1_2_a.py"),
            ("anon_aB3x9_text.html", "anon|aB3x9|text.html"),
            ("Team 2_7_assignsubmission_file/a.py", "Team 2|7|a.py"),
            ("Default_assignsubmission_file/a.py", "Default||a.py"),
            ("Default__assignsubmission_file_a.py", "Default||a.py"),
            ("Nu\u{301}ria/a.py", "Núria||a.py"),
            ("group_1_2_b/a.py", "group_1_2_b||a.py"),
        ] {
            assert_eq!(owner(path).unwrap(), expected);
        }
        for path in ["index.html", "../a.py", "/a.py"] {
            assert_eq!(owner(path), None);
        }
    }

    #[test]
    fn only_the_number_that_canvas_added_goes() {
        for (file, original) in [
            ("sum-1.py", Some("sum.py")),
            ("tools-3.py", Some("tools.py")),
            ("sum-1.tar.gz", Some("sum.tar.gz")),
            ("sum.tar-1.gz", Some("sum.tar.gz")),
            ("a-0b1f6c1e-5a3d-4c2b-9e7f-123456789012.py", Some("a.py")),
            ("sum-2.py", None),
            ("ex-1.py", None),
            ("ex-1-1.py", Some("ex-1.py")),
        ] {
            let found = before_canvas(&format!("ann_1_2_{file}"), file, &["sum", "sum-2", "ex-1"]);
            assert_eq!(found.as_deref(), original, "{file}");
        }
    }
}

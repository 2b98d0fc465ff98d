//! Reads from a file's path which problem it is for.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::jutge_id::jutge_id;
use super::words;

/// What a browser adds to a second download. An archive that is a folder now keeps its ending.
static COPY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r" ?\([0-9]+\)(\.zip|\.tar|\.tar\.gz|\.tgz)?$").expect("the pattern is valid")
});

/// The indices of the ids that the file's name holds, or else the nearest folder's that holds any.
pub fn problems_in(path: &Path, ids: &[&str]) -> Vec<usize> {
    let spellings = spellings(ids);
    for name in path.with_extension("").iter().rev() {
        let name = name.to_string_lossy();
        let name = COPY.replace(&name, "");
        let found = ids_among(&words::split(&name), &spellings);
        if !found.is_empty() {
            return Vec::from_iter(found);
        }
    }
    Vec::new()
}

/// Each id's index, with its words joined. `P68688` also stands for `P68688_en`.
fn spellings(ids: &[&str]) -> Vec<(usize, String)> {
    let mut spellings = Vec::new();
    for (index, id) in ids.iter().enumerate() {
        spellings.push((index, words::split(id).concat()));
        if let Some(short) = jutge_id(Path::new(id)) {
            spellings.push((index, words::split(&short).concat()));
        }
    }
    spellings
}

fn ids_among(words: &[String], spellings: &[(usize, String)]) -> BTreeSet<usize> {
    let mut matches = Vec::new();
    for start in 0..words.len() {
        for end in start + 1..=words.len() {
            let text = words[start..end].concat();
            for (index, _) in spellings.iter().filter(|(_, spelling)| *spelling == text) {
                matches.push((*index, start..end));
            }
        }
    }
    let mut found = BTreeSet::new();
    for (index, span) in &matches {
        // In `sum2`, the id `sum2` wins over `sum`.
        if !matches.iter().any(|(_, other)| is_a_part_of(span, other)) {
            found.insert(*index);
        }
    }
    found
}

fn is_a_part_of(part: &Range<usize>, whole: &Range<usize>) -> bool {
    part != whole && whole.start <= part.start && part.end <= whole.end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_counts_only_as_whole_words() {
        let ids = ["sum", "sum2", "c", "1", "two-max", "P68688_en"];
        for (path, expected) in [
            ("MySum.java", "sum"),
            ("SUM_v3.py", "sum"),
            ("sum2.cc", "sum2"),
            ("summary.c", ""),
            ("main (1).cc", ""),
            ("p001.rs", "1"),
            ("TwoMax.java", "two-max"),
            ("sum/c.py", "c"),
            ("sum (1).zip/src/main.rs", "sum"),
            ("ex-p68688.cc", "P68688_en"),
            ("sum_c.py", "sum c"),
        ] {
            let found = problems_in(Path::new(path), &ids);
            let found: Vec<_> = found.into_iter().map(|index| ids[index]).collect();
            assert_eq!(found.join(" "), expected, "{path}");
        }
    }
}

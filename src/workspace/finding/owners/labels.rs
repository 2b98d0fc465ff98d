//! Reads the number or the letter that places a name in a series: `1200C`, `day07`, `problemB`.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use crate::workspace::finding::words;
use crate::workspace::settings::numbers::is_made_of_prefixes;

/// More sources than this are for several problems.
pub const MAX_SOURCES_OF_A_PROBLEM: usize = 10;
/// A file of such a name, with or without a number, is any problem's.
const ANYONE_S: [&str; 7] = ["sample", "example", "test", "case", "input", "data", "big"];

/// Whether the sources are too many, too far apart or too orderly to be one problem's.
pub fn are_several_problems(sources: &[&Path]) -> bool {
    are_rivals(sources) || count_stems(sources) > MAX_SOURCES_OF_A_PROBLEM || are_a_series(sources)
}

pub fn count_stems(sources: &[&Path]) -> usize {
    HashSet::<_>::from_iter(sources.iter().map(|source| source.file_stem())).len()
}

/// As `A.py` and `B.py` are, or `part1.py` and `part2.py`.
pub fn are_a_series(sources: &[&Path]) -> bool {
    let labels = sources
        .iter()
        .filter_map(|own| place_in_series(&words::of_stem(own)));
    HashSet::<_>::from_iter(labels).len() > 1
}

/// `None` for a label that an attempt is as likely to have, as in `2.py` and `brute2.py`.
pub fn place_in_series(name: &[String]) -> Option<String> {
    let label = label_among(name)?;
    let first = &name[label.start];
    let is_a_place = match &name[..label.start] {
        [] => !is_a_small_number(first),
        [prefix] if prefix == "part" || is_made_of_prefixes(prefix) => true,
        _ => is_a_long_number(first),
    };
    is_a_place.then(|| words::join(&name[label]))
}

/// The label of a name, the label's letter, and the title that follows.
pub fn parts_of(name: &[String]) -> Vec<String> {
    let Some(label) = label_among(name) else {
        return Vec::new();
    };
    let letter = label.start + 1..label.end;
    let title = label.end..name.len();
    let mut parts = Vec::new();
    for part in [label, letter, title] {
        if !part.is_empty() && part.len() < name.len() {
            parts.push(words::join(&name[part]));
        }
    }
    parts
}

/// Whether only one problem is likely to have the name. Each round has an `A`, and each year a `day7`.
pub fn is_unique(name: &str) -> bool {
    let last = words::split(name).pop().unwrap_or_default();
    let is_a_code = name.len() > 2 && name.ends_with(|last: char| last.is_ascii_digit());
    (is_a_code || is_telling(name)) && !is_a_small_number(&last)
}

/// Whether the name can be a problem's at all.
pub fn is_telling(name: &str) -> bool {
    let word = name.trim_end_matches(|last: char| !last.is_alphabetic());
    let stem = if word.is_empty() { name } else { word };
    stem.len() > 2 && !ANYONE_S.contains(&&*stem.to_lowercase())
}

/// Such a number is more likely a case's than a problem's.
pub fn is_a_small_number(word: &str) -> bool {
    words::is_number(word) && word.len() < 3
}

pub fn is_a_letter(word: &str) -> bool {
    word.len() == 1 && !words::is_number(word)
}

fn is_a_long_number(word: &str) -> bool {
    words::is_number(word) && !is_a_small_number(word)
}

/// Whether some of the sources are in one language, but in different folders.
fn are_rivals(sources: &[&Path]) -> bool {
    let mut folders = HashMap::new();
    let mut sources = sources.iter();
    sources.any(|own| *folders.entry(own.extension()).or_insert(own.parent()) != own.parent())
}

fn label_among(name: &[String]) -> Option<Range<usize>> {
    if let Some(start) = name.iter().position(|word| is_a_long_number(word)) {
        let has_a_letter = name.get(start + 1).is_some_and(|word| is_a_letter(word));
        return Some(start..start + 1 + usize::from(has_a_letter));
    }
    // `sol2`, `solutionB` and `v2` are attempts.
    let is_a_version =
        matches!(name, [first, last] if is_a_letter(first) && is_a_small_number(last));
    if is_a_version || name.first()?.starts_with("sol") {
        return None;
    }
    let mut places = name.iter().enumerate();
    let (start, _) = places.find(|&(place, word)| {
        let is_at_an_end = place == 0 || place == name.len() - 1;
        words::is_number(word) || (is_at_an_end && is_a_letter(word))
    })?;
    Some(start..start + 1)
}

//! The patterns of paths in `sources`, `numbered` and `case-names`. Letter case plays no part.

use serde::{Deserialize, Deserializer, de};

use crate::model::{ID, NAME};

/// Stands for a problem's number.
pub const NUMBER: &str = "{n}";
pub const MAX_DIGITS: usize = 6;
const ANY_FOLDERS: &str = "**/";
const ANY_TEXT: &str = "*";

/// What a path has in place of `{id}` or `{n}`, and of `{name}`.
#[derive(Clone, Copy, Default)]
pub struct Fit<'a> {
    pub id: Option<&'a str>,
    pub name: Option<&'a str>,
}

/// The setting `sources`.
#[derive(Debug, Clone)]
pub struct SourcePattern(String);

pub fn fit<'a>(pattern: &str, path: &'a str) -> Option<Fit<'a>> {
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    fit_rest(pattern, path, Fit::default())
}

impl SourcePattern {
    /// `path` is from the root. `None` for a file that is no solution.
    pub fn id_of(&self, path: &str) -> Option<String> {
        Some(fit(&self.0, path)?.id?.to_owned())
    }
}

impl<'de> Deserialize<'de> for SourcePattern {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        if !text.contains(ID) {
            return Err(de::Error::custom(
                "expected a pattern with {id} in it, such as \"src/**/{id}.java\"",
            ));
        }
        Ok(Self(text))
    }
}

fn fit_rest<'a>(pattern: &str, path: &'a str, so_far: Fit<'a>) -> Option<Fit<'a>> {
    let wildcards = [ANY_FOLDERS, ANY_TEXT, ID, NAME, NUMBER].into_iter();
    let places = wildcards.filter_map(|own| Some((pattern.find(own)?, own)));
    let Some((start, wildcard)) = places.min_by_key(|(start, _)| *start) else {
        return pattern.eq_ignore_ascii_case(path).then_some(so_far);
    };
    let (literal, path) = path.split_at_checked(start)?;
    if !literal.eq_ignore_ascii_case(&pattern[..start]) {
        return None;
    }
    let pattern = &pattern[start + wildcard.len()..];
    for length in lengths(wildcard, pattern, path) {
        let Some((text, rest)) = path.split_at_checked(length) else {
            continue;
        };
        let mut fit = so_far;
        match wildcard {
            ID if fit.id.is_some_and(|id| !id.eq_ignore_ascii_case(text)) => continue,
            ID | NUMBER => fit.id = fit.id.or(Some(text)),
            NAME => fit.name = Some(text),
            _ => {}
        }
        if let Some(fit) = fit_rest(pattern, rest, fit) {
            return Some(fit);
        }
    }
    None
}

/// How much of `path` the wildcard may take, the likeliest first. `after` is the pattern's rest.
fn lengths(wildcard: &str, after: &str, path: &str) -> Vec<usize> {
    let name = path.find('/').unwrap_or(path.len());
    match wildcard {
        ANY_FOLDERS => {
            let slashes = path.rmatch_indices('/');
            slashes.map(|(slash, _)| slash + 1).chain([0]).collect()
        }
        ANY_TEXT => (0..=name).collect(),
        NUMBER => {
            let digits = path.bytes().take_while(u8::is_ascii_digit).count();
            (1..=digits.min(MAX_DIGITS)).rev().collect()
        }
        _ if after.contains(ANY_TEXT) => (1..=name).collect(),
        _ => (1..=name).rev().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_finds_the_id_in_a_path() {
        for (pattern, path, id) in [
            ("src/**/{id}.java", "src/a/b/Aaah.java", Some("Aaah")),
            ("src/**/{id}.java", "lib/Aaah.java", None),
            ("{id}/main.*", "two sets/main.cc", Some("two sets")),
            ("{id} *", "100 - The 3n + 1.c", Some("100")),
            ("src/task_{n}.rs", "src/task_12.rs", Some("12")),
            ("./{n}/*.py", "007/main.py", Some("007")),
            ("**/day{n}.*", "a/b/day3.cc", Some("3")),
            ("**/day{n}.*", "Day3.cc", Some("3")),
            ("*{n}.py", "año12.py", Some("12")),
            ("*{n}.py", "old/1.py", None),
            ("{n}.py", "1xpy", None),
        ] {
            assert_eq!(fit(pattern, path).and_then(|fit| fit.id), id, "{pattern}");
        }
    }
}

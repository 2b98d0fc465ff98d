//! Reads a problem's number from a name such as `p001`, and the setting that says which files have one.

use std::ops::Range;

use regex::Regex;
use serde::{Deserialize, Deserializer, de};

/// A name may start with any of these. Other words would make problems of `sha256` and `base64`.
const PREFIXES: &str =
    "project problem euler solution question exercise prob task sol pe ep pb pr ex id no p e q n";
const MAX_DIGITS: usize = 6;
pub const NUMBER: &str = "{n}";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Numbered {
    pub number: u32,
    /// Where it stands in the name. What follows is a title, or the mark of another attempt.
    pub digits: Range<usize>,
}

/// The setting `numbered`.
#[derive(Debug, Clone)]
pub enum Numbering {
    Off,
    ByName,
    ByPattern { text: String, regex: Regex },
}

impl Numbered {
    pub fn of(name: &str) -> Option<Self> {
        let start = name.find(|letter: char| letter.is_ascii_digit())?;
        let end = name[start..]
            .find(|letter: char| !letter.is_ascii_digit())
            .map_or(name.len(), |length| start + length);
        let has_prefix = is_made_of_prefixes(&name[..start].to_ascii_lowercase());
        (has_prefix && end - start <= MAX_DIGITS).then(|| {
            Some(Self {
                number: name[start..end].parse().ok()?,
                digits: start..end,
            })
        })?
    }

    /// For a name with nothing after its number.
    pub fn exactly(name: &str) -> Option<u32> {
        Self::of(name)
            .filter(|found| found.digits.end == name.len())
            .map(|found| found.number)
    }
}

fn is_made_of_prefixes(text: &str) -> bool {
    // A letter is a prefix only by itself, or many words would be made of them.
    let after = |prefix: &str| {
        text.strip_prefix(prefix)
            .filter(|rest| prefix.len() > 3 || !rest.starts_with(char::is_alphabetic))
    };
    match text.strip_prefix(|letter: char| letter.is_whitespace() || "-_#.".contains(letter)) {
        Some(rest) => is_made_of_prefixes(rest),
        None => {
            text.is_empty()
                || PREFIXES
                    .split(' ')
                    .filter_map(after)
                    .any(is_made_of_prefixes)
        }
    }
}

impl<'de> Deserialize<'de> for Numbering {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(input)? {
            toml::Value::Boolean(is_on) => Ok(if is_on { Self::ByName } else { Self::Off }),
            toml::Value::String(text) if text.contains(NUMBER) => {
                let pattern = regex::escape(text.trim_start_matches("./"))
                    .replace(
                        &regex::escape(NUMBER),
                        &format!("([0-9]{{1,{MAX_DIGITS}}})"),
                    )
                    .replace(r"\*\*/", "(?:.+/)?")
                    .replace(r"\*", "[^/]*?");
                Ok(Self::ByPattern {
                    regex: Regex::new(&format!("^{pattern}$")).map_err(de::Error::custom)?,
                    text,
                })
            }
            _ => Err(de::Error::custom(
                "expected true, or a pattern with {n} in it, such as \"src/task_{n}.rs\"",
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_words_may_come_before_a_number() {
        for name in [
            "7",
            "007",
            "p7",
            "PE7",
            "euler_7",
            "problem-0007",
            "Problem #7",
            "ProjectEuler007",
            "euler_p7",
        ] {
            assert_eq!(Numbered::exactly(name), Some(7), "{name}");
        }
        for name in ["sha256", "utf8", "pen7", "p7_test", "p", "20240101"] {
            assert_eq!(Numbered::exactly(name), None, "{name}");
        }
        assert_eq!(
            Numbered::of("p011_grid"),
            Some(Numbered {
                number: 11,
                digits: 1..4
            })
        );
    }
}

//! The `numbered` setting, and how a name such as `p001` gives a problem's number.

use std::ops::Range;

use serde::{Deserialize, Deserializer, de};

use super::path_pattern::MAX_DIGITS;
pub use super::path_pattern::NUMBER;

/// A name may start with any of these. Other words would make problems of `sha256` and `base64`.
const PREFIXES: &str = "project problem euler solution question exercise prob task day sol \
    pe ep pb pr ex id no p e q n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Numbered {
    pub number: u32,
    /// Where the number stands in the name. A title may follow, or the mark of another attempt.
    pub digits: Range<usize>,
}

/// The setting `numbered`.
#[derive(Debug, Clone)]
pub enum Numbering {
    Off,
    ByName,
    ByPattern(String),
}

impl Numbered {
    pub fn of(name: &str) -> Option<Self> {
        let start = name.find(|letter: char| letter.is_ascii_digit())?;
        let length = name[start..].bytes().take_while(u8::is_ascii_digit).count();
        if length > MAX_DIGITS || !is_made_of_prefixes(&name[..start].to_ascii_lowercase()) {
            return None;
        }
        let digits = start..start + length;
        let number = name[digits.clone()].parse().ok()?;
        Some(Self { number, digits })
    }

    /// The number of a name that has nothing after it.
    pub fn exactly(name: &str) -> Option<u32> {
        Self::of(name)
            .filter(|found| found.digits.end == name.len())
            .map(|found| found.number)
    }
}

/// Whether a problem's number may follow this text, which is in lower case.
pub fn is_made_of_prefixes(text: &str) -> bool {
    let text =
        text.trim_start_matches(|letter: char| letter.is_whitespace() || "-_#.".contains(letter));
    text.is_empty()
        || PREFIXES
            .split(' ')
            .filter_map(|prefix| after_prefix(text, prefix))
            .any(is_made_of_prefixes)
}

/// A short prefix counts only as a whole word, or many words would be made of prefixes.
fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.strip_prefix(prefix)
        .filter(|rest| prefix.len() > 3 || !rest.starts_with(char::is_alphabetic))
}

impl<'de> Deserialize<'de> for Numbering {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(input)? {
            toml::Value::Boolean(true) => Ok(Self::ByName),
            toml::Value::Boolean(false) => Ok(Self::Off),
            toml::Value::String(text) if text.contains(NUMBER) => Ok(Self::ByPattern(text)),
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
            "day07",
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

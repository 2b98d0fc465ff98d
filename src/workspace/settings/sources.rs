//! The `sources` setting, which says which files are solutions, and of which problems.

use regex::Regex;
use serde::{Deserialize, Deserializer, de};

use crate::model::ID;

const ANY_ID: &str = "([^/]+?)";

#[derive(Debug, Clone)]
pub struct SourcePattern(Regex);

impl SourcePattern {
    /// `path` is from the root. `None` for a file that is no solution.
    pub fn id_of(&self, path: &str) -> Option<String> {
        Some(self.0.captures(path)?.get(1)?.as_str().to_owned())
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
        regex_of(&text, ID, ANY_ID)
            .map(Self)
            .map_err(de::Error::custom)
    }
}

/// `*` is any part of a name, `**/` is any folders, and `placeholder` becomes `group`.
pub(super) fn regex_of(
    pattern: &str,
    placeholder: &str,
    group: &str,
) -> Result<Regex, regex::Error> {
    let body = regex::escape(pattern.trim_start_matches("./").trim_start_matches('/'))
        .replace(&regex::escape(placeholder), group)
        .replace(r"\*\*/", "(?:.+/)?")
        .replace(r"\*", "[^/]*?");
    Regex::new(&format!("^{body}$"))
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
            ("day{id}.rs", "day07.rs", Some("07")),
        ] {
            let pattern = SourcePattern(regex_of(pattern, ID, ANY_ID).unwrap());
            assert_eq!(pattern.id_of(path).as_deref(), id);
        }
    }
}

//! How a solution is given a case, and where its answer is found.

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

/// No file system takes more.
const MAX_NAME_BYTES: usize = 255;

/// By default it has no arguments, and uses the standard streams.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Interface {
    pub args: Vec<String>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub extract: Option<Extract>,
}

/// A file directly in the working folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(String);

/// Picks the answer out of an output.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Extract(Regex);

impl FileName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match matches!(name.as_str(), "" | "." | "..")
            || name.contains(['/', '\0'])
            || name.len() > MAX_NAME_BYTES
        {
            true => Err(format!(
                "`{name}` is not the name of a file with no folder, such as \"input.txt\""
            )),
            false => Ok(Self(name)),
        }
    }
}

impl Extract {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The first group of the last match, or all of that match.
    pub fn find<'a>(&self, output: &'a [u8]) -> Option<&'a [u8]> {
        let last = self
            .0
            .find_iter(output)
            .filter(|found| !found.is_empty())
            .last()?;
        let group = self
            .0
            .captures_at(output, last.start())?
            .iter()
            .skip(1)
            .flatten()
            .next();
        Some(group.unwrap_or(last).as_bytes())
    }
}

impl TryFrom<String> for Extract {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        RegexBuilder::new(&pattern)
            .multi_line(true)
            .crlf(true)
            .build()
            .map(Self)
            .map_err(|error| {
                let why = error
                    .to_string()
                    .lines()
                    .last()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
                    .to_owned();
                format!("it is not a regular expression: {why}")
            })
    }
}

impl From<Extract> for String {
    fn from(extract: Extract) -> Self {
        extract.as_str().to_owned()
    }
}

impl PartialEq for Extract {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(pattern: &str, output: &str) -> Option<String> {
        let extract = Extract::try_from(pattern.to_owned()).unwrap();
        extract
            .find(output.as_bytes())
            .map(|found| String::from_utf8_lossy(found).into_owned())
    }

    #[test]
    fn the_last_match_gives_its_first_group_or_itself() {
        assert_eq!(
            find(r"best: (\d+) \((\d+)", "best: 1 (2 ms)\nbest: 30 (4 ms)\n").unwrap(),
            "30"
        );
        assert_eq!(find(r"^\d*$", "12\r\ntook 5\r\n").unwrap(), "12");
        assert_eq!(find(r"a=(\d)|b=(\d)", "a=1 b=2").unwrap(), "2");
        assert_eq!(find("x", "12"), None);
    }
}

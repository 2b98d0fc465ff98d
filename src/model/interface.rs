//! How a solution is given a case, and where its answer is found.

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

/// Stands for a problem's id in a setting.
pub const ID: &str = "{id}";
/// If this variable names a file, a module's entry writes its value there, as well as printing it.
pub const VALUE_VARIABLE: &str = "JUDGE_VALUE_FILE";
/// No file system takes a longer name.
const MAX_NAME_BYTES: usize = 255;

/// By default a solution has no arguments, and uses the standard streams.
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

    /// An id that is a path gives its last part, so that the file stays in the working folder.
    pub fn fill_in_id(&mut self, id: &str) {
        let last_part = id.rsplit('/').next().unwrap_or(id);
        self.0 = self.0.replace(ID, last_part);
    }
}

impl TryFrom<String> for FileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_special = matches!(name.as_str(), "" | "." | "..");
        if is_special || name.contains(['/', '\0']) || name.len() > MAX_NAME_BYTES {
            return Err(format!(
                "`{name}` is not the name of a file with no folder, such as \"input.txt\""
            ));
        }
        Ok(Self(name))
    }
}

impl Extract {
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The first group of the last match, or all of that match.
    pub fn find<'a>(&self, output: &'a [u8]) -> Option<&'a [u8]> {
        let matches = self.0.find_iter(output);
        let last = matches.filter(|found| !found.is_empty()).last()?;
        let groups = self.0.captures_at(output, last.start())?;
        let first_group = groups.iter().skip(1).flatten().next();
        Some(first_group.unwrap_or(last).as_bytes())
    }
}

impl TryFrom<String> for Extract {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        let regex = RegexBuilder::new(&pattern)
            .multi_line(true)
            .crlf(true)
            .build();
        regex.map(Self).map_err(|error| in_one_line(&error))
    }
}

/// The library's message draws the pattern, and gives the reason in its last line.
fn in_one_line(error: &regex::Error) -> String {
    let message = error.to_string();
    let last_line = message.lines().last().unwrap_or_default();
    let reason = last_line.trim_start_matches("error: ");
    format!("it is not a regular expression: {reason}")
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
    fn a_file_name_has_no_folder() {
        assert!(FileName::try_from("input.txt".to_owned()).is_ok());
        for name in ["", ".", "..", "a/b", "a\0", &"a".repeat(256)] {
            assert!(FileName::try_from(name.to_owned()).is_err(), "{name}");
        }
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

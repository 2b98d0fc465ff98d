//! What to try about a failure, and the words for that. In JSON a hint is its words.
//!
//! A student cannot change the settings or the machine, and so is told less of some hints.

use std::fmt;

use serde::{Deserialize, Serialize};
use toml_edit::{Key, Value};

use super::cause::Cause;
use crate::model::{Extract, Size, Verdict};
use crate::support::words::shell_word;

const AMONG_OTHER_TEXT: &str = "the answer is there, among other text; print only that";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Hint {
    // The solution is not written yet.
    UnsolvedTemplate,
    ReachesPlaceholder,

    // It passed a limit.
    DefaultTimeLimit,
    LargeGlobals {
        size: Size,
        limit: Size,
    },
    RecursionMayBeEndless,
    RecursionTooDeep,

    // It was run again, to find the line of its crash.
    LocatedByChecks,
    NotLocatedByChecks,
    DoesNotBuildWithChecks {
        error: String,
    },

    // It lacks a file, and the judge could not see which.
    DataFolder {
        folder: String,
    },

    // It uses files in place of the standard streams. The lines of a setting follow.
    UsesFiles {
        table: SettingsTable,
    },
    Setting {
        key: String,
        value: String,
    },
    SameForAllProblems,

    // It prints more than its answer.
    AnswerAmongText(LabelledAnswer),
    SetExtract {
        table: SettingsTable,
        extract: Extract,
    },

    // The judge chose its entry.
    GuessedEntry {
        call: String,
    },

    // Its problem has no answer yet.
    AcceptTheAnswer {
        problem: String,
    },
    DoesNotCompile,
    OnEmptyInput {
        verdict: Option<Verdict>,
        cause: Cause,
    },

    // The trouble is with the case or the machine.
    LoneCarriageReturn,
    OutputNotSaved {
        folder: String,
        error: String,
    },

    /// Words from a language, a comparer, a loader or the sandbox, or from a stored report.
    Text(String),
    /// Such words, where only the root's owner can act on them.
    ForOwner {
        words: String,
        /// What a student is told instead.
        for_student: Option<String>,
    },
}

/// An output, split around the word that is the right answer.
#[derive(Debug, Clone, PartialEq)]
pub struct LabelledAnswer {
    pub before: String,
    pub answer: String,
    pub after: String,
}

/// Where a setting goes in `judge.toml`.
#[derive(Debug, Clone, PartialEq)]
pub enum SettingsTable {
    Defaults,
    Problem(String),
}

impl Hint {
    /// A student is told nothing.
    pub fn for_owner(words: impl Into<String>) -> Self {
        Self::ForOwner {
            words: words.into(),
            for_student: None,
        }
    }

    pub fn for_each(owner: impl Into<String>, student: impl Into<String>) -> Self {
        Self::ForOwner {
            words: owner.into(),
            for_student: Some(student.into()),
        }
    }

    /// A student is told only the fact.
    pub fn with_remedy(fact: &str, remedy: &str) -> Self {
        Self::for_each(format!("{fact}; {remedy}"), fact)
    }

    /// The words that a student can act on, if any.
    pub fn for_a_student(&self) -> Option<String> {
        match self {
            Self::UnsolvedTemplate
            | Self::ReachesPlaceholder
            | Self::LargeGlobals { .. }
            | Self::RecursionMayBeEndless
            | Self::RecursionTooDeep
            | Self::AnswerAmongText(_)
            | Self::DoesNotCompile
            | Self::Text(_) => Some(self.to_string()),

            Self::SetExtract { .. } => Some(AMONG_OTHER_TEXT.into()),
            Self::GuessedEntry { call } => {
                Some(format!("it has no `main`, so the judge called `{call}`"))
            }
            Self::ForOwner { for_student, .. } => for_student.clone(),

            Self::DefaultTimeLimit
            | Self::LocatedByChecks
            | Self::NotLocatedByChecks
            | Self::DoesNotBuildWithChecks { .. }
            | Self::DataFolder { .. }
            | Self::UsesFiles { .. }
            | Self::Setting { .. }
            | Self::SameForAllProblems
            | Self::AcceptTheAnswer { .. }
            | Self::OnEmptyInput { .. }
            | Self::LoneCarriageReturn
            | Self::OutputNotSaved { .. } => None,
        }
    }
}

impl fmt::Display for SettingsTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Defaults => write!(f, "[defaults]"),
            Self::Problem(id) => write!(f, "[problems.{}]", Key::new(id)),
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnsolvedTemplate => write!(
                f,
                "this is an unsolved template: nothing has been written in it yet"
            ),
            Self::ReachesPlaceholder => write!(
                f,
                "it reaches a part that is not written yet, as in an unsolved template"
            ),

            Self::DefaultTimeLimit => write!(
                f,
                "that is the default limit; to raise it, pass `--time-limit 60s`, \
                 or write time-limit = \"60s\" under [defaults] in judge.toml"
            ),
            Self::LargeGlobals { size, limit } => write!(
                f,
                "its global arrays take {size}, and the memory limit is {limit}"
            ),
            Self::RecursionMayBeEndless => write!(
                f,
                "this recursion takes over a quarter of the memory limit; does it ever stop?"
            ),
            Self::RecursionTooDeep => write!(
                f,
                "make this recursion less deep or its variables smaller, or use a loop"
            ),

            Self::LocatedByChecks => write!(
                f,
                "a second run of this case, with checks, stopped at this fault; \
                 `--debug` checks every case"
            ),
            Self::NotLocatedByChecks => write!(
                f,
                "it was run again with checks, which did not find the line"
            ),
            Self::DoesNotBuildWithChecks { error } => write!(
                f,
                "checks might find the line, but it does not build with them: {error}"
            ),

            Self::DataFolder { folder } => {
                write!(f, "if it needs a data file, its path starts from {folder}/")
            }

            Self::UsesFiles { table } => write!(
                f,
                "it seems to use files in place of standard input or output; \
                 if the problem asks for that, write in judge.toml, under {table}:"
            ),
            Self::Setting { key, value } => write!(f, "  {key} = {}", Value::from(value)),
            Self::SameForAllProblems => {
                write!(f, "if every problem does so, write that under [defaults]")
            }

            Self::AnswerAmongText(_) => write!(f, "{AMONG_OTHER_TEXT}"),
            Self::SetExtract { table, extract } => write!(
                f,
                "the answer is there, among other text; \
                 in judge.toml, under {table}, write: extract = '{}'",
                extract.as_str()
            ),

            Self::GuessedEntry { call } => write!(
                f,
                "the judge called `{call}`, as no other public function can start it; \
                 the setting `entry` names another call"
            ),

            Self::AcceptTheAnswer { problem } => write!(
                f,
                "once you know that it is right, `judge accept {}` stores it",
                shell_word(problem)
            ),
            Self::DoesNotCompile => write!(f, "it does not compile"),
            Self::OnEmptyInput { verdict, cause } => match verdict {
                Some(verdict) => write!(f, "on empty input it gets {verdict}: {cause}"),
                None => write!(f, "on empty input it {cause}"),
            },

            Self::LoneCarriageReturn => write!(
                f,
                "the input has a CR with no LF after it; save it with LF or CRLF line ends"
            ),
            Self::OutputNotSaved { folder, error } => {
                write!(f, "the output could not be saved in {folder}: {error}")
            }

            Self::Text(words) | Self::ForOwner { words, .. } => write!(f, "{words}"),
        }
    }
}

impl From<String> for Hint {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Hint> for String {
    fn from(hint: Hint) -> Self {
        hint.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_plain_text_in_json() {
        let json = r#""it does not compile""#;
        assert_eq!(serde_json::to_string(&Hint::DoesNotCompile).unwrap(), json);
        let stored: Hint = serde_json::from_str(json).unwrap();
        assert_eq!(stored, Hint::Text("it does not compile".into()));
    }
}

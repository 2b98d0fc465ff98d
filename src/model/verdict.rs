//! The verdicts, and the exit codes of a command.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "PE")]
    PresentationError,
    #[serde(rename = "IC")]
    InvalidOutput,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "CE")]
    CompileError,
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    /// The worst first, as Kattis ranks them.
    pub const OF_FAILED_CASES: [Self; 7] = {
        use Verdict::*;
        [
            RuntimeError,
            MemoryLimit,
            TimeLimit,
            OutputLimit,
            WrongAnswer,
            InvalidOutput,
            PresentationError,
        ]
    };

    /// The best first.
    pub const ALL: [Self; 10] = {
        use Verdict::*;
        [
            Accepted,
            PresentationError,
            InvalidOutput,
            WrongAnswer,
            RuntimeError,
            OutputLimit,
            MemoryLimit,
            TimeLimit,
            CompileError,
            JudgeError,
        ]
    };

    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::PresentationError => "PE",
            Self::InvalidOutput => "IC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::OutputLimit => "OLE",
            Self::MemoryLimit => "MLE",
            Self::TimeLimit => "TLE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "Accepted",
            Self::PresentationError => "Presentation error",
            Self::InvalidOutput => "Invalid character or image",
            Self::WrongAnswer => "Wrong answer",
            Self::RuntimeError => "Runtime error",
            Self::OutputLimit => "Output limit exceeded",
            Self::MemoryLimit => "Memory limit exceeded",
            Self::TimeLimit => "Time limit exceeded",
            Self::CompileError => "Compile error",
            Self::JudgeError => "Judge error",
        }
    }

    /// `RE or MLE`.
    pub fn any_of(verdicts: &[Self]) -> String {
        let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
        codes.join(" or ")
    }

    pub fn is_accepted(self) -> bool {
        self == Self::Accepted
    }

    /// The four ways for a run to fail rank alike, so that the first such case decides.
    fn severity(self) -> u8 {
        match self {
            Self::Accepted => 0,
            Self::PresentationError => 1,
            Self::InvalidOutput => 2,
            Self::WrongAnswer => 3,
            Self::RuntimeError | Self::OutputLimit | Self::MemoryLimit | Self::TimeLimit => 4,
            Self::CompileError => 5,
            Self::JudgeError => 6,
        }
    }

    /// The worst verdict; the earliest of those that rank alike.
    pub fn worst(verdicts: impl IntoIterator<Item = Self>) -> Option<Self> {
        verdicts
            .into_iter()
            .min_by_key(|verdict| std::cmp::Reverse(verdict.severity()))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// How a command ended. A later variant wins over an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Failure = 1,
    Error = 2,
    Interrupted = 130,
}

#[cfg(test)]
mod tests {
    use super::Verdict::{self, *};

    #[test]
    fn the_first_failed_run_outranks_wrong_answers_and_later_failed_runs() {
        assert_eq!(
            Verdict::worst([WrongAnswer, RuntimeError, TimeLimit]),
            Some(RuntimeError)
        );
        assert_eq!(
            Verdict::worst([TimeLimit, MemoryLimit, JudgeError]),
            Some(JudgeError)
        );
        assert_eq!(
            Verdict::worst([PresentationError, InvalidOutput, Accepted]),
            Some(InvalidOutput)
        );
        assert_eq!(Verdict::worst([]), None);
    }
}

//! Why a case or a solution got its verdict, and the words for that.
//!
//! To add a cause, add a variant and its words here, and return it from where it is seen. Every
//! report then shows it. A student sees it too, unless the case is hidden or the verdict is JE.
//! Give it a row in `cause/tests.rs`. If it holds measurements, `report/grouping.rs` should erase
//! them, so that failures which differ only in those are told once.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::millis;
use crate::model::{Location, Size, Time, Verdict};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Cause {
    // The solution passed a limit.
    TimeLimit {
        #[serde(rename = "cpu_ms", with = "millis")]
        cpu: Duration,
        #[serde(rename = "limit_ms", with = "millis")]
        limit: Duration,
    },
    /// The kernel's signal came before the judge had measured the limit as passed.
    StoppedAtTimeLimit {
        #[serde(rename = "cpu_ms", with = "millis")]
        cpu: Duration,
        #[serde(rename = "limit_ms", with = "millis")]
        limit: Duration,
    },
    Idle {
        #[serde(rename = "cpu_ms", with = "millis")]
        cpu: Duration,
        #[serde(rename = "wall_ms", with = "millis")]
        wall: Duration,
    },
    /// The solution and the interactor waited for each other.
    Deadlock {
        #[serde(rename = "wall_ms", with = "millis")]
        wall: Duration,
    },
    MemoryLimit {
        used_bytes: u64,
        limit_bytes: u64,
    },
    MemoryRefused {
        limit_bytes: u64,
    },
    OutputLimit {
        limit_bytes: u64,
    },

    // The solution ended badly. Its last words are the end of its standard error.
    Exited {
        code: i32,
        last_words: Option<String>,
    },
    Killed {
        signal: i32,
        /// Signals are numbered and named by the system that the program ran on.
        description: String,
        last_words: Option<String>,
    },
    /// The solution's runtime reported an error, as in a stack trace.
    Crash {
        ending: Box<Cause>,
        error: String,
        location: Option<Location>,
    },
    CannotStart {
        error: String,
    },

    // The solution's output is wrong.
    /// A comparer describes the first difference.
    Difference {
        description: String,
    },
    /// The image comparer says how many pixels differ and where, and describes the first.
    WrongPixels {
        extent: String,
        first: String,
    },
    BadOutputFile {
        name: String,
        fault: FileFault,
    },
    NothingExtracted {
        pattern: String,
    },
    Rejected {
        by: CheckerRole,
        reason: Option<String>,
    },
    /// The output broke a checker that accepts a right answer.
    UnreadableOutput,

    // The solution did not run, or not on this case.
    DoesNotCompile {
        error: String,
    },
    Skipped {
        reason: String,
    },
    /// A student has several programs for one problem, and their marks differ.
    SeveralPrograms {
        problem: String,
        files: String,
    },
    RunStopped,
    /// The solution got this verdict before any case. With none, it was skipped.
    NotRun {
        solution_verdict: Option<Verdict>,
    },

    // The solution does not do what it is meant to.
    UnmetExpectation {
        expected: Vec<Verdict>,
    },
    GetsAllPoints,

    // The fault is the problem's, the machine's or the judge's.
    CheckerFailed {
        role: CheckerRole,
        fault: CheckerFault,
    },
    /// A build that is never the solution's fault, such as a checker's.
    OtherBuildFailed {
        subject: String,
        error: String,
    },
    /// The numbers are text, since JSON has no infinity.
    ScoreOutOfRange {
        group: Option<String>,
        score: String,
        lowest: String,
        highest: String,
    },
    MachineBusy {
        #[serde(rename = "cpu_ms", with = "millis")]
        cpu: Duration,
        #[serde(rename = "wall_ms", with = "millis")]
        wall: Duration,
    },
    /// One of the system's hard limits is below the problem's.
    SystemLimit {
        description: String,
    },
    Cancelled,
    JudgeFailed {
        error: String,
    },

    // Nothing failed.
    NearLimit {
        percent: u64,
        limit: Limit,
    },
    RanWithoutChecks,
    /// A run with no answer to compare with.
    Trial {
        printed: String,
        #[serde(rename = "cpu_ms", with = "millis")]
        cpu: Duration,
        memory_bytes: u64,
    },
    NoAnswerYet {
        trial: Box<Cause>,
    },

    /// Another cause, and advice on a file that may be behind it.
    Advised {
        cause: Box<Cause>,
        advice: String,
    },
    /// Words that are already final: from another version's report, or on a student's page.
    Text {
        text: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    #[serde(rename = "cpu_ms", with = "millis")]
    Cpu(Duration),
    #[serde(rename = "wall_ms", with = "millis")]
    Wall(Duration),
    MemoryBytes(u64),
    OutputBytes(u64),
}

/// What is wrong with the file that a solution was to write.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FileFault {
    Missing,
    PrintedInstead,
    Link,
    NotRegular,
    Unreadable(String),
}

/// Which of the problem's own programs gave a verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckerRole {
    Checker,
    Interactor,
}

/// How a checker or an interactor broke its protocol.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CheckerFault {
    #[serde(with = "millis")]
    UnfinishedAfter(Duration),
    OverALimit,
    /// Under Jutge's protocol, it printed this in place of a verdict.
    NoVerdict(String),
    /// Kattis's protocol has no use for exit code 0.
    ExitedWithZero,
    Ended(Box<Cause>),
    /// What it did wrong with its score, as the end of a sentence about it.
    BadScore(String),
}

impl Cause {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into() }
    }

    pub fn judge_failed(error: impl Into<String>) -> Self {
        Self::JudgeFailed {
            error: error.into(),
        }
    }

    /// The words, in two lines where they are too long for one.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::WrongPixels { extent, first } => {
                vec![extent.clone(), format!("first at {first}")]
            }
            _ => vec![self.to_string()],
        }
    }

    /// The system's error or the checker's last words, where a judge error quotes them.
    pub fn quoted_error(&self) -> Option<&str> {
        match self {
            Self::JudgeFailed { error } => Some(error),
            Self::CheckerFailed {
                fault: CheckerFault::Ended(ending),
                ..
            } => ending.quoted_error(),
            Self::Exited { last_words, .. } | Self::Killed { last_words, .. } => {
                last_words.as_deref()
            }
            _ => None,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TimeLimit { cpu, limit } => write!(
                f,
                "used {} of CPU, over the time limit of {}",
                Time(*cpu),
                Time(*limit)
            ),
            Self::StoppedAtTimeLimit { cpu, limit } => write!(
                f,
                "was stopped at the time limit of {}, after {} of CPU",
                Time(*limit),
                Time(*cpu)
            ),
            Self::Idle { cpu, wall } => write!(
                f,
                "idle: still running after {}, with {} of CPU; it sleeps, or waits for something",
                Time(*wall),
                Time(*cpu)
            ),
            Self::Deadlock { wall } => write!(
                f,
                "idle: after {} each side still waited for the other; is the output flushed?",
                Time(*wall)
            ),
            Self::MemoryLimit {
                used_bytes,
                limit_bytes,
            } => write!(
                f,
                "reached {}, over the memory limit of {}",
                Size(*used_bytes),
                Size(*limit_bytes)
            ),
            Self::MemoryRefused { limit_bytes } => write!(
                f,
                "asked for far more than the memory limit of {}, and was refused",
                Size(*limit_bytes)
            ),
            Self::OutputLimit { limit_bytes } => write!(
                f,
                "wrote more than the output limit of {}",
                Size(*limit_bytes)
            ),

            Self::Exited { code, last_words } => {
                write!(f, "exited with code {code}")?;
                write_last_words(f, last_words.as_deref())
            }
            Self::Killed {
                description,
                last_words,
                ..
            } => {
                write!(f, "{description}")?;
                write_last_words(f, last_words.as_deref())
            }
            Self::Crash {
                ending,
                error,
                location,
            } => {
                if let Some(location) = location {
                    write!(f, "{location}: ")?;
                }
                write!(f, "{ending}: {error}")
            }
            Self::CannotStart { error } => {
                write!(f, "its build made no program that can be started: {error}")
            }

            Self::Difference { description } => write!(f, "{description}"),
            Self::WrongPixels { .. } => write!(f, "{}", self.lines().join("; ")),
            Self::BadOutputFile { name, fault } => write_file_fault(f, name, fault),
            Self::NothingExtracted { pattern } => write!(
                f,
                "nothing in the output matches `extract`, which is '{pattern}'"
            ),
            Self::Rejected { by, reason } => match reason {
                Some(reason) => write!(f, "the {by} says: {reason}"),
                None => write!(f, "the {by} rejects it, and gives no reason"),
            },
            Self::UnreadableOutput => write!(f, "this output could not be read"),

            Self::DoesNotCompile { error } => write!(f, "{error}"),
            Self::Skipped { reason } => write!(f, "skipped: {reason}"),
            Self::SeveralPrograms { problem, files } => write!(
                f,
                "skipped: there are several files for {problem} ({files}), and only one may count"
            ),
            Self::RunStopped => write!(f, "not run: the run was stopped first"),
            Self::NotRun { solution_verdict } => write!(
                f,
                "not run: the solution is {}",
                solution_verdict.map_or("skipped", Verdict::code)
            ),

            Self::UnmetExpectation { expected } => write!(
                f,
                "it is meant to get {}, and does not",
                Verdict::any_of(expected)
            ),
            Self::GetsAllPoints => write!(
                f,
                "it is meant to get only a part of the points, and gets them all"
            ),

            Self::CheckerFailed { role, fault } => write!(f, "the {role} {fault}"),
            Self::OtherBuildFailed { subject, error } => {
                write!(f, "{subject} does not build: {error}")
            }
            Self::ScoreOutOfRange {
                group,
                score,
                lowest,
                highest,
            } => {
                match group {
                    Some(name) => write!(f, "the group `{name}`")?,
                    None => write!(f, "the whole")?,
                }
                write!(
                    f,
                    " scores {score}, outside its range of {lowest} to {highest}"
                )
            }
            Self::MachineBusy { cpu, wall } => write!(
                f,
                "the machine is too busy: in {} it got only {} of CPU",
                Time(*wall),
                Time(*cpu)
            ),
            Self::SystemLimit { description } => write!(f, "the system stopped it: {description}"),
            Self::Cancelled => write!(f, "the run was cancelled"),
            Self::JudgeFailed { error } => write!(f, "{error}"),

            Self::NearLimit { percent, limit } => write!(f, "used {percent}% of {limit}"),
            Self::RanWithoutChecks => write!(
                f,
                "ran without checks, as they needed too much time or memory"
            ),
            Self::Trial {
                printed,
                cpu,
                memory_bytes,
            } => write!(
                f,
                "printed {printed} in {}, with {} of memory",
                Time(*cpu),
                Size(*memory_bytes)
            ),
            Self::NoAnswerYet { trial } => write!(f, "no answer yet; {trial}"),

            Self::Advised { cause, advice } => write!(f, "{cause}; {advice}"),
            Self::Text { text } => write!(f, "{text}"),
        }
    }
}

fn write_last_words(f: &mut fmt::Formatter<'_>, last_words: Option<&str>) -> fmt::Result {
    match last_words {
        Some(words) => write!(f, ": {words}"),
        None => Ok(()),
    }
}

fn write_file_fault(f: &mut fmt::Formatter<'_>, name: &str, fault: &FileFault) -> fmt::Result {
    match fault {
        FileFault::Missing => write!(f, "it wrote no {name} in its working folder"),
        FileFault::PrintedInstead => write!(
            f,
            "it printed something, but wrote no {name} in its working folder"
        ),
        FileFault::Link => write!(f, "{name} is a link, not a file of its own"),
        FileFault::NotRegular => write!(f, "{name} is not a regular file"),
        FileFault::Unreadable(error) => write!(f, "{name} cannot be read: {error}"),
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Cpu(time) => write!(f, "the time limit of {}", Time(time)),
            Self::Wall(time) => write!(f, "the wall-clock limit of {}", Time(time)),
            Self::MemoryBytes(bytes) => write!(f, "the memory limit of {}", Size(bytes)),
            Self::OutputBytes(bytes) => write!(f, "the output limit of {}", Size(bytes)),
        }
    }
}

impl fmt::Display for CheckerRole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Checker => write!(f, "checker"),
            Self::Interactor => write!(f, "interactor"),
        }
    }
}

impl fmt::Display for CheckerFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnfinishedAfter(wall) => write!(f, "had not finished after {}", Time(*wall)),
            Self::OverALimit => write!(f, "passed its limit on memory or output"),
            Self::NoVerdict(printed) => write!(
                f,
                "printed \"{printed}\", not AC, PE, WA or IC; is its `protocol` another?"
            ),
            Self::ExitedWithZero => write!(f, "exited with code 0, not 42 or 43"),
            Self::Ended(ending) => match **ending {
                Cause::Killed { .. } => write!(f, "was {ending}"),
                _ => write!(f, "{ending}"),
            },
            Self::BadScore(mistake) => write!(f, "{mistake}"),
        }
    }
}

#[cfg(test)]
mod tests;

//! How a run ended, and what it used.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::reads::Reads;
use super::signals;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    /// Why the supervisor ended the program, if it did.
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// How much of `wall` went on waiting for a core. It is measured only in a timed job.
    pub starved: Duration,
    pub memory_bytes: u64,
    /// `None` when the output was too long to send, and is in the supervisor's spill file.
    pub stdout: Option<Vec<u8>>,
    pub stdout_bytes: u64,
    pub stderr_tail: Vec<u8>,
    pub stderr_bytes: u64,
    /// How much the program added to the scratch folder.
    pub file_bytes: u64,
    /// The size of the data files that were copied to the scratch folder during the run.
    pub copied_bytes: u64,
    pub reads: Reads,
    /// The refusals that the judge can see. The kernel makes others without a word.
    pub refusals: Vec<Refusal>,
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signaled(i32),
}

/// Why a supervisor ended a program. The first four are limits that it passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    /// The machine gave it so little of a core that it could be neither finished nor blamed.
    Starved,
    Cancelled,
}

/// What a confined program was not allowed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    Process {
        limit: u32,
    },
    Network,
    /// A change to the mode, the times or the length of a file.
    Attributes,
    /// To enter a folder, or to start a program, that it made in `/tmp`.
    Temporary,
    /// The judge finds `Read` and `Write` itself, so a supervisor never sends them.
    #[serde(skip)]
    Read(PathBuf),
    #[serde(skip)]
    Write(PathBuf),
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.stopped.is_none() && self.end == End::Exited(0)
    }

    pub fn may_have_been_killed(&self) -> bool {
        self.stopped.is_none() && self.end.may_come_from_outside()
    }

    pub fn output_bytes(&self) -> u64 {
        self.stdout_bytes + self.file_bytes
    }
}

impl End {
    pub const SEGMENTATION_FAULT: Self = Self::Signaled(libc::SIGSEGV);
    pub const CPU_LIMIT: Self = Self::Signaled(libc::SIGXCPU);
    pub const FILE_SIZE_LIMIT: Self = Self::Signaled(libc::SIGXFSZ);

    /// Whether a person, or a system that is short of memory, ends a program in this way.
    pub fn may_come_from_outside(self) -> bool {
        let signal = match self {
            Self::Signaled(signal) => signal,
            // A shell exits with 128 plus the signal that ended its child.
            Self::Exited(code) => code - 128,
        };
        [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(&signal)
    }

    /// The end in words, with no guess at its cause.
    pub fn in_brief(self) -> String {
        match self {
            Self::Exited(code) => format!("exited with code {code}"),
            Self::Signaled(signal) => format!("killed by {}", signals::name(signal)),
        }
    }
}

impl Default for End {
    fn default() -> Self {
        Self::Exited(0)
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_brief())?;
        if let Self::Signaled(signal) = *self
            && let Some(meaning) = signals::meaning(signal)
        {
            write!(f, " ({meaning})")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_end_has_words_and_may_not_be_the_programs_doing() {
        for (end, words, is_from_outside) in [
            (End::Exited(9), "exited with code 9", false),
            (End::Exited(137), "exited with code 137", true),
            (End::Signaled(9), "killed by SIGKILL", true),
            (
                End::Signaled(8),
                "killed by SIGFPE (as from a division by zero)",
                false,
            ),
            (End::Signaled(99), "killed by signal 99", false),
        ] {
            assert_eq!(end.to_string(), words);
            assert_eq!(end.may_come_from_outside(), is_from_outside, "{words}");
        }
    }
}

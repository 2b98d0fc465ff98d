//! What the judge and a supervisor say to each other.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::reads::{PathFilter, Reads};
use super::signals;
use super::supplier::DataFolders;
use crate::model::{Limits, Size};

/// A compiler may well have a thread for each core.
const TOOL_PROCESSES: u32 = 1024;

/// The first message. It holds for all of a supervisor's runs.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    /// `None` observes nothing.
    pub filter: Option<PathFilter>,
    pub counts_processes: bool,
    pub is_sandboxed: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Command {
    /// The first is the program's path; no search is made.
    pub args: Vec<OsString>,
    /// The whole environment, but for `TMPDIR`.
    pub env: Vec<(OsString, OsString)>,
}

/// Limits on a whole process tree.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Budget {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// `None` keeps the judge's own.
    pub stack_bytes: Option<u64>,
    /// Standard output and the files in the scratch folder together.
    pub output_bytes: u64,
    /// With threads. It holds only where the supervisor counts them.
    pub processes: Option<u32>,
    /// Its figures are not reported, and its limits are far off, so it is looked at less often.
    pub is_rough: bool,
}

/// Travels with descriptors: the working folder, standard input, perhaps standard output, and in a sandbox the
/// ruleset.
#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    pub budget: Budget,
    pub stderr_to_stdout: bool,
    pub is_observed: bool,
    pub is_timed: bool,
    /// The size of the data files that the scratch folder starts with.
    pub preloaded_bytes: u64,
    pub data: DataFolders,
    /// In a sandbox, the folders that it may change.
    pub writable: Vec<OsString>,
    /// A core is to spare, so both sides stay awake for a moment rather than sleep between quick runs.
    pub eager: bool,
}

pub type Reply = Result<Outcome, Mishap>;

/// Why there is no outcome.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mishap {
    pub message: String,
    /// Otherwise the error is the supervisor's own.
    pub is_no_program: bool,
}

/// What a confined program was not allowed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    Process {
        limit: u32,
    },
    Network,
    /// A change to the mode or the times of a file.
    Attributes,
    /// To enter a folder, or to start a program, that it made in `/tmp`.
    Temporary,
    /// Only the judge's side finds these two.
    #[serde(skip)]
    Read(PathBuf),
    #[serde(skip)]
    Write(PathBuf),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    /// Why the supervisor ended it, if it did.
    pub stopped: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// How much of `wall` went on waiting for a core, if that was asked.
    pub starved: Duration,
    pub memory_bytes: u64,
    /// `None` when it was too long to send, and is in the supervisor's spill file.
    pub stdout: Option<Vec<u8>>,
    pub stdout_bytes: u64,
    pub stderr_tail: Vec<u8>,
    pub stderr_bytes: u64,
    /// What it added to the scratch folder.
    pub file_bytes: u64,
    /// The size of the data files that were copied there for it.
    pub supplied_bytes: u64,
    pub reads: Reads,
    /// Those that the judge can see.
    pub refusals: Vec<Refusal>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signaled(i32),
}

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

impl End {
    pub const SEGMENTATION_FAULT: Self = Self::Signaled(libc::SIGSEGV);
    pub const CPU_LIMIT: Self = Self::Signaled(libc::SIGXCPU);
    pub const FILE_SIZE_LIMIT: Self = Self::Signaled(libc::SIGXFSZ);

    /// Whether a person, or a system that is short of memory, ends a program so. A shell adds 128 to the signal.
    pub fn may_come_from_outside(self) -> bool {
        let signal = match self {
            Self::Signaled(signal) => signal,
            Self::Exited(code) => code - 128,
        };
        [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(&signal)
    }

    /// With no guess at the cause.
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

impl Budget {
    /// For compilers and version checks, which only need to end.
    pub fn for_tool(wall: Duration) -> Self {
        let (memory_bytes, output_bytes) = (Size::mib(8192).0, Size::mib(4096).0);
        let processes = Some(TOOL_PROCESSES);
        Self {
            cpu: wall * 64,
            wall,
            memory_bytes,
            stack_bytes: None,
            output_bytes,
            processes,
            is_rough: true,
        }
    }
}

impl From<Limits> for Budget {
    fn from(limits: Limits) -> Self {
        let Limits {
            cpu,
            memory,
            stack,
            output,
            processes,
        } = limits;
        Self {
            cpu,
            wall: limits.wall(),
            memory_bytes: memory.0,
            stack_bytes: Some(stack.0),
            output_bytes: output.0,
            processes,
            is_rough: false,
        }
    }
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

impl std::fmt::Display for End {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.in_brief())?;
        let meaning = if let Self::Signaled(signal) = *self {
            signals::meaning(signal)
        } else {
            None
        };
        meaning
            .into_iter()
            .try_for_each(|meaning| write!(f, " ({meaning})"))
    }
}

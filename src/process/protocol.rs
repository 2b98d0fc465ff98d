//! What the judge and a supervisor say to each other.
//!
//! The judge sends a [`Greeting`], and gets a [`GreetingReply`]. Then it sends a [`RunRequest`] for
//! each run, and gets a [`RunReply`]. Paths travel as `OsString`, since they need not be UTF-8.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::command::Command;
use super::outcome::Outcome;
use super::reads::PathFilter;
use crate::support::files;

/// The only argument of a supervisor.
pub const SUPERVISOR_ARGUMENT: &str = "--internal-supervisor";

/// What holds for all of a supervisor's runs.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    /// `None` observes nothing.
    pub filter: Option<PathFilter>,
    pub counts_processes: bool,
    pub is_sandboxed: bool,
}

/// The supervisor's scratch folder, or why it cannot serve.
pub type GreetingReply = Result<OsString, String>;

/// A request comes with open files, in this order: the working folder, standard input, standard
/// output unless it is captured, and in a sandbox the ruleset.
#[derive(Debug, Serialize, Deserialize)]
pub struct RunRequest {
    pub command: Command,
    pub budget: Budget,
    pub stderr_to_stdout: bool,
    pub is_observed: bool,
    pub is_timed: bool,
    /// The size of the files that the scratch folder starts with.
    pub preloaded_bytes: u64,
    pub data: DataFolders,
    /// In a sandbox, the folders that the program may change.
    pub writable: Vec<OsString>,
    /// Both sides stay awake for the next message, as `busy_wait.rs` explains.
    pub busy_waits: bool,
}

/// The user's folders in which a program's relative paths find files.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DataFolders {
    /// A relative path leads to a file in the first of these that has it.
    pub folders: Vec<OsString>,
    /// The names of the program's own products, for which an old file must not pass.
    pub withheld: Vec<OsString>,
    /// In a sandbox, files come only from these places.
    pub readable: Option<Vec<OsString>>,
    /// A program that asks for the first file gets a copy of the second.
    pub substitute: Option<(OsString, OsString)>,
}

pub type RunReply = Result<Outcome, RunError>;

/// Why a run has no outcome.
#[derive(Debug, Serialize, Deserialize)]
pub enum RunError {
    /// The file is missing, or is no program.
    NoProgram(String),
    /// The machine was short of something, or the supervisor failed.
    Machine(String),
}

impl DataFolders {
    /// Where a program starts, below the scratch folder's `work`. That is as deep as the folder
    /// that it stands for, so that `..` stays in the scratch folder.
    pub fn working_folder(&self, work: &Path) -> PathBuf {
        match self.folders.first() {
            Some(nearest) => work.join(files::relative(nearest.as_ref(), "/".as_ref())),
            None => work.to_owned(),
        }
    }
}

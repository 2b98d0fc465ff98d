//! What the judge asks of a supervisor.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::process::{Budget, Command, Grants};

/// One run of a program.
#[derive(Default)]
pub struct Job<'a> {
    pub command: Command,
    pub budget: Budget,
    /// `None` is empty input.
    pub stdin: Option<OwnedFd>,
    /// `None` captures the output.
    pub stdout: Option<OwnedFd>,
    pub stderr_to_stdout: bool,
    /// The working folder. `None` is an empty scratch folder.
    pub folder: Option<&'a Path>,
    /// A folder whose content the scratch folder starts with.
    pub data_files: Option<&'a Path>,
    /// The user's folders in which the program's relative paths find files, the nearest first.
    pub data_folders: &'a [PathBuf],
    /// A program that asks for the first of these data files gets a copy of the second.
    pub substitute: Option<(&'a Path, &'a Path)>,
    /// The name of a file for the working folder, and what to fill it with.
    pub input_file: Option<(&'a str, File)>,
    /// A file that the program is meant to write. Like its image, it is never given as a data file.
    pub output_file: Option<&'a str>,
    /// Notes what the program reads, where the system can.
    pub is_observed: bool,
    /// Measures how long the program waits for a core.
    pub is_timed: bool,
    /// In a sandbox, what the program may use besides the system and its scratch folder.
    pub grants: Option<&'a Grants>,
}

/// What holds for all the jobs of a supervisor.
#[derive(Clone)]
pub enum Confinement {
    None,
    /// Processes are counted, because some budget limits their number.
    Counted,
    /// The sandbox is on, and every program may use these files.
    Sandbox(Arc<Grants>),
}

impl Job<'_> {
    pub fn new(command: Command, budget: impl Into<Budget>) -> Self {
        Self {
            command,
            budget: budget.into(),
            ..Self::default()
        }
    }
}

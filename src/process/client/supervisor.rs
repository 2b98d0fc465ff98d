//! The judge's handle on a supervisor.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::command_log;
use super::connection::Connection;
use super::job::{Confinement, Job};
use crate::model::Size;
use crate::process::protocol::RunError;
use crate::process::{Outcome, PathFilter, Stop};
use crate::support::cancel::Cancel;
use crate::support::files;

/// The supervisor's process starts on first use, and again after it is lost.
pub struct Supervisor {
    cancel: Cancel,
    /// `None` observes nothing.
    filter: Option<PathFilter>,
    confinement: Confinement,
    connection: Option<Connection>,
    /// Whether there is a core for this thread besides the program's.
    pub has_spare_core: bool,
}

/// The file is missing, or is no program.
#[derive(Debug)]
pub struct CannotStart {
    pub program: PathBuf,
    pub cause: String,
}

impl Supervisor {
    pub fn new(filter: Option<PathFilter>, confinement: Confinement, cancel: &Cancel) -> Self {
        Self {
            cancel: cancel.clone(),
            filter,
            confinement,
            connection: None,
            has_spare_core: false,
        }
    }

    /// Fails if the supervisor is asked to count processes, and this system cannot.
    pub fn check(mut self) -> Result<()> {
        if let Confinement::Counted = self.confinement
            && let Err(error) = self.connection()
        {
            return Err(anyhow!(
                "cannot enforce `process-limit`: {}",
                error.root_cause()
            ));
        }
        Ok(())
    }

    /// Another supervisor like this one, with a process of its own.
    pub fn another(&self) -> Self {
        Self::new(self.filter.clone(), self.confinement.clone(), &self.cancel)
    }

    /// An error is the judge's. Whatever the program does is an outcome.
    pub fn run(&mut self, job: Job<'_>) -> Result<Outcome> {
        if !log::log_enabled!(log::Level::Debug) {
            return self.run_unlogged(job);
        }
        let command = command_log::command_line(&job.command, job.folder);
        let result = self.run_unlogged(job);
        match &result {
            Ok(outcome) => log::debug!("ran {command}: {}", command_log::ending(outcome)),
            Err(error) => log::debug!("could not run {command}: {error:#}"),
        }
        result
    }

    /// Lets another thread end the next run early. The supervisor's process is then replaced.
    pub fn stopper(&mut self) -> Result<Cancel> {
        let stopper = Cancel::default();
        stopper.hang_up(&self.connection()?.socket);
        Ok(stopper)
    }

    /// Where the last program ran. If it has put a link in that folder's place, this leads nowhere.
    pub fn work_folder(&mut self) -> Result<PathBuf> {
        let connection = self.connection()?;
        let scratch = &connection.scratch;
        let relative = connection.working_folder.strip_prefix(&scratch.work)?;
        match files::open_folder_beneath(&scratch.work, relative) {
            Ok(_) => Ok(connection.working_folder.clone()),
            Err(_) => Ok(scratch.root.join("gone")),
        }
    }

    /// What a program reads below this folder counts as the same path from `/`.
    pub fn mirror_folder(&mut self) -> Result<PathBuf> {
        Ok(self.connection()?.scratch.mirror_folder())
    }

    /// Where the last program's standard output is, when its outcome does not hold it.
    pub fn spill_file(&mut self) -> Result<PathBuf> {
        Ok(self.connection()?.scratch.stdout_file())
    }

    /// A free path for a temporary file or folder, which goes when the supervisor does.
    pub fn temporary(&mut self, name: &str) -> Result<PathBuf> {
        let connection = self.connection()?;
        connection.forget_ruleset();
        let path = connection.scratch.root.join(name);
        files::discard(&path);
        Ok(path)
    }

    /// The last program's standard output.
    pub fn printed<'a>(&mut self, outcome: &'a Outcome) -> Result<Box<dyn BufRead + 'a>> {
        Ok(match &outcome.stdout {
            Some(bytes) => Box::new(bytes.as_slice()),
            None => Box::new(BufReader::new(File::open(self.spill_file()?)?)),
        })
    }

    /// The last program's standard error. If it is too long to keep, a line stands for its middle.
    pub fn stderr(&self, outcome: &Outcome) -> Vec<u8> {
        let before_tail = outcome.stderr_bytes - outcome.stderr_tail.len() as u64;
        let mut text = Vec::new();
        if before_tail > 0
            && let Some(connection) = &self.connection
            && let Ok((head, _)) = files::read_start(&connection.scratch.stderr_file(), before_tail)
        {
            text = head;
        }
        let lost = before_tail - text.len() as u64;
        if lost > 0 {
            text.extend(format!("\n[the judge left out {} here]\n", Size(lost)).bytes());
        }
        text.extend(&outcome.stderr_tail);
        text
    }

    fn run_unlogged(&mut self, job: Job<'_>) -> Result<Outcome> {
        let program = PathBuf::from(&job.command.args[0]);
        let has_spare_core = self.has_spare_core;
        let reply = self.connection()?.run(job, has_spare_core);

        // After an error, the program's files may be filling the disk. They go with the connection.
        let is_reusable =
            matches!(&reply, Ok(Ok(outcome)) if outcome.stopped != Some(Stop::Cancelled));
        if !is_reusable {
            self.connection = None;
        }
        match reply? {
            Ok(outcome) => Ok(outcome),
            Err(RunError::NoProgram(cause)) => Err(CannotStart { program, cause }.into()),
            // The words are the same, but no caller can take this error for the program's fault.
            Err(RunError::Machine(cause)) => Err(anyhow!("{}", CannotStart { program, cause })),
        }
    }

    fn connection(&mut self) -> Result<&mut Connection> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => Connection::open(self.filter.clone(), &self.confinement, &self.cancel)
                .context("cannot start a supervisor process")?,
        };
        Ok(self.connection.insert(connection))
    }
}

impl fmt::Display for CannotStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot run {}: {}", self.program.display(), self.cause)
    }
}

impl std::error::Error for CannotStart {}

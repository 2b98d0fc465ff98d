//! Why a build gave no program.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::{Detail, Hint, Size, Time};
use crate::process::{Outcome, Stop};
use crate::store::Store;
use crate::support::space;

/// More than any solution's executable takes.
pub const LINKER_SPACE: Size = Size::mib(256);

#[derive(Debug, Clone)]
pub enum Failure {
    /// CE.
    Compile {
        message: String,
        detail: Box<Detail>,
    },
    /// The compiler or the interpreter is not installed.
    MissingTool(String),
    /// The source is in a dialect of its language that is not supported.
    Dialect(String),
    /// JE.
    Judge(String),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Judge(format!("{:#}", error.into()))
    }
}

impl Failure {
    pub fn message(&self) -> &str {
        match self {
            Self::Compile { message, .. }
            | Self::MissingTool(message)
            | Self::Dialect(message)
            | Self::Judge(message) => message,
        }
    }

    /// CE, with no word from a compiler.
    pub(super) fn of_source(message: String) -> Self {
        Self::Compile {
            message,
            detail: Box::default(),
        }
    }

    /// JE. `sign` is what shows that the compiler was killed.
    pub(super) fn killed(sign: &str) -> Self {
        Self::Judge(format!(
            "something outside the judge ended the compiler ({sign}); \
             is the machine short of memory?"
        ))
    }

    /// These go before the hints that a CE has.
    pub(super) fn with_hints(mut self, hints: Vec<String>) -> Self {
        if let Self::Compile { detail, .. } = &mut self {
            detail.hints.splice(..0, hints.into_iter().map(Hint::Text));
        }
        self
    }

    /// Becomes JE with advice, if a full disk is to blame.
    pub(super) fn or_full_disk(self, store: &Store) -> Self {
        match self.full_folder(store) {
            Some(folder) => Self::Judge(space::advice(&folder)),
            None => self,
        }
    }

    /// A compiler removes what it could not finish, so the disk may no longer be quite full.
    fn full_folder(&self, store: &Store) -> Option<PathBuf> {
        let mut folders = written_folders(store).into_iter();
        match self {
            Self::Judge(why) if space::is_complaint(why) => {
                folders.min_by_key(|folder| space::free_bytes(folder))
            }
            Self::Compile { detail, .. } if has_bus_error(detail) => {
                folders.find(|it| space::is_full(it) || space::free_bytes(it) < LINKER_SPACE.0)
            }
            Self::Compile { .. } => folders.find(|folder| space::is_full(folder)),
            _ => None,
        }
    }
}

/// The folders in which a build writes.
pub fn written_folders(store: &Store) -> [PathBuf; 2] {
    [store.folder().to_owned(), std::env::temp_dir()]
}

/// A linker writes through a mapping, so a full disk kills it with SIGBUS.
fn has_bus_error(detail: &Detail) -> bool {
    let mut lines = detail.compiler.iter().flat_map(|excerpt| &excerpt.lines);
    lines.any(|line| line.contains("Bus error"))
}

/// A compiler that had to be stopped says nothing of the source, so it gets a message of ours.
pub fn check_finished(outcome: &Outcome, time_limit: Duration) -> Result<(), Failure> {
    let failure = match outcome.stopped {
        None if outcome.may_have_been_killed() => Failure::killed(&outcome.end.in_brief()),
        None => return Ok(()),
        Some(Stop::Cancelled) => Failure::Judge("the build was cancelled".into()),
        Some(Stop::Starved) => Failure::Judge("the machine is too busy to finish the build".into()),
        Some(Stop::Cpu | Stop::Wall) => Failure::of_source(format!(
            "the build did not finish in {}; `build-time-limit` sets that",
            Time(time_limit)
        )),
        Some(Stop::Memory) => Failure::of_source("the compiler ran out of memory".into()),
        Some(Stop::Output) => Failure::of_source("the compiler wrote without end".into()),
    };
    Err(failure)
}

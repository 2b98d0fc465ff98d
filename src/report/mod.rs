//! Tells people and programs what was found. Every report reads the same [`Run`].

mod causes;
pub mod console;
pub mod explain;
pub mod failures;
pub mod github;
mod golf;
mod html;
mod junit;
pub mod merge;
pub mod pictures;
mod preview;
pub mod summary;
pub mod terminal;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::model::Run;
use crate::support::files;
use crate::support::partial::{self, Pending};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Junit,
    Html,
}

/// A report that the user has asked for.
#[derive(Debug, Clone)]
pub struct Destination {
    pub format: Format,
    pub path: PathBuf,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.path == Path::new("-") || self.path == Path::new("/dev/stdout")
    }

    /// Such as `/dev/null` or a pipe, which can be written but not replaced.
    fn is_stream(&self) -> bool {
        self.path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    /// `judge run --json solution.py` is an easy slip for someone who takes the flag for a switch.
    fn may_replace(&self) -> bool {
        let Ok((start, _)) = files::read_start(&self.path, 1024) else { return !self.path.is_file() };
        let has = |mark: &str| memchr::memmem::find(&start, mark.as_bytes()).is_some();
        start.is_empty()
            || (start.starts_with(b"<?xml") && has("<testsuites name=\"judge\" "))
            || (start.starts_with(b"<!doctype html>") && has("\"default-src 'none'; ") && has("<title>judge: "))
            || merge::read(&self.path).is_ok()
    }

    /// Call it again before each write, since a run takes time.
    fn check_content(&self) -> Result<()> {
        ensure!(self.may_replace(), "it holds something other than a report, which would be lost");
        Ok(())
    }

    /// Fails now if writing would fail later.
    pub fn check(&self) -> Result<()> {
        let check = || {
            let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
            self.check_content()?;
            Ok(Pending::create(&self.path).map(drop)?)
        };
        let is_a_file = !self.is_stdout() && !self.is_stream();
        if is_a_file { check().with_context(|| format!("cannot write {}", self.path.display())) } else { Ok(()) }
    }

    pub fn write(&self, run: &Run) -> Result<()> {
        let text = match self.format {
            Format::Json => serde_json::to_string_pretty(run)? + "\n",
            Format::Junit => junit::render(run)?,
            Format::Html => html::render(run)?,
        };
        if self.is_stdout() {
            match std::io::stdout().write_all(text.as_bytes()) {
                Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                    Err(error).context("cannot write the report to standard output")
                }
                _ => Ok(()),
            }
        } else if self.is_stream() {
            std::fs::write(&self.path, text).with_context(|| format!("cannot write {}", self.path.display()))
        } else {
            self.check_content().with_context(|| format!("cannot write {}", self.path.display()))?;
            partial::write_atomically(&self.path, text)
        }
    }
}

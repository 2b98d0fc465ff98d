//! Tells people and programs what was found. Every report reads the same [`Run`].

pub mod bench;
mod causes;
pub mod class;
pub mod console;
pub mod explain;
pub mod failures;
pub mod feedback;
pub mod github;
mod golf;
pub mod handouts;
mod html;
mod junit;
pub mod merge;
pub mod pictures;
mod preview;
pub mod summary;
pub mod terminal;

use std::fs::File;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

use crate::model::{BENCH_FORMAT, Run, Size, Timings};
use crate::support::partial::{self, Pending};
use crate::support::{clean, files};

const MAX_JSON: Size = Size::mib(512);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Junit,
    Html,
    /// These two are of `judge bench`.
    Timings,
    Markdown,
    /// These two are of `judge grade`.
    Csv,
    Feedback,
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
        self.path
            .metadata()
            .is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    /// `judge run --json solution.py` is an easy slip for someone who takes the flag for a switch.
    fn may_replace(&self) -> bool {
        let Ok((start, _)) = files::read_start(&self.path, 1024) else {
            return !self.path.is_file();
        };
        let has = |mark: &str| memchr::memmem::find(&start, mark.as_bytes()).is_some();
        // Someone may have written a page around an earlier table.
        let is_a_table = |text: String| {
            text.starts_with(bench::MARKDOWN_START) && text.lines().all(|it| it.starts_with('|'))
        };
        let is_a_page = start.starts_with(b"<!doctype html>")
            && has("\"default-src 'none'; ")
            && has("<title>judge: ");
        match self.format {
            _ if start.is_empty() => true,
            Format::Timings => read_timings(&self.path).is_ok(),
            Format::Markdown => {
                has(bench::MARKDOWN_START)
                    && std::fs::read_to_string(&self.path).is_ok_and(is_a_table)
            }
            Format::Csv => {
                has("student,")
                    && std::fs::read_to_string(&self.path).is_ok_and(|it| class::is_own_csv(&it))
            }
            Format::Feedback => is_a_page && has("<title>judge: feedback for "),
            Format::Json | Format::Junit | Format::Html => {
                (start.starts_with(b"<?xml") && has("<testsuites name=\"judge\" "))
                    || is_a_page
                    || merge::read(&self.path).is_ok()
            }
        }
    }

    fn is_a_file(&self) -> bool {
        !self.is_stdout() && !self.is_stream()
    }

    /// Call it again before each write, since a run takes time.
    fn check_content(&self) -> Result<()> {
        let name = self.path.display();
        ensure!(
            self.may_replace(),
            "cannot write {name}: it holds something other than a report, which would be lost"
        );
        Ok(())
    }

    /// Fails now if writing would fail later.
    pub fn check(&self) -> Result<()> {
        self.check_place()?;
        // `Handouts` has stricter rules for the marks.
        if self.is_a_file() && self.format != Format::Csv {
            self.check_content()?;
        }
        Ok(())
    }

    fn check_place(&self) -> Result<()> {
        if !self.is_a_file() {
            return Ok(());
        }
        let cannot_write = || format!("cannot write {}", self.path.display());
        let folder = self
            .path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        ensure!(
            folder.is_dir(),
            "{}: there is no folder {}",
            cannot_write(),
            folder.display()
        );
        Pending::create(&self.path).with_context(cannot_write)?;
        Ok(())
    }

    pub fn write(&self, run: &Run) -> Result<()> {
        self.write_text(match self.format {
            Format::Junit => junit::render(run)?,
            Format::Html => html::render(run)?,
            _ => serde_json::to_string_pretty(run)? + "\n",
        })
    }

    pub fn write_text(&self, text: String) -> Result<()> {
        if self.is_stdout() {
            match std::io::stdout().write_all(text.as_bytes()) {
                Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                    Err(error).context("cannot write the report to standard output")
                }
                _ => Ok(()),
            }
        } else if self.is_stream() {
            std::fs::write(&self.path, text)
                .with_context(|| format!("cannot write {}", self.path.display()))
        } else {
            self.check_content()?;
            partial::write_atomically(&self.path, text)
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path, complaint: &'static str) -> Result<T> {
    let file = File::open(path)?;
    ensure!(
        file.metadata()?.len() <= MAX_JSON.0,
        "it is over the limit of {MAX_JSON} for a report"
    );
    serde_json::from_reader(BufReader::new(clean::decoded(file)?)).context(complaint)
}

pub fn read_timings(path: &Path) -> Result<Timings> {
    let timings: Timings = read_json(path, "it is not a file from `judge bench --save`")?;
    ensure!(
        timings.bench == BENCH_FORMAT,
        "this judge reads format {BENCH_FORMAT}, not {}",
        timings.bench
    );
    Ok(timings)
}

//! Where a report goes. It replaces only an earlier report.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{bench, feedback_zip, html, json, junit, spreadsheet};
use crate::model::Run;
use crate::support::files;
use crate::support::partial::{self, Pending};

/// A report that the user has asked for.
#[derive(Debug, Clone)]
pub struct Destination {
    pub format: Format,
    pub path: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Junit,
    Html,
    /// What `judge bench` saves as a baseline.
    Timings,
    /// The table of `judge bench`.
    Markdown,
    /// A class's marks.
    Csv,
    /// A page for one student.
    Feedback,
    /// The pages of all the students.
    FeedbackZip,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.path == Path::new("-") || self.path == Path::new("/dev/stdout")
    }

    /// Fails now if writing would fail later.
    pub fn check(&self) -> Result<()> {
        self.check_place()?;
        // `Handouts` has stricter rules for the marks and the pages.
        if self.is_a_file() && !matches!(self.format, Format::Csv | Format::FeedbackZip) {
            self.check_content()?;
        }
        Ok(())
    }

    pub fn write(&self, run: &Run) -> Result<()> {
        self.write_text(match self.format {
            Format::Junit => junit::render(run)?,
            Format::Html => html::render(run)?,
            _ => json::render(run)?,
        })
    }

    pub fn write_text(&self, text: impl AsRef<[u8]>) -> Result<()> {
        if self.is_stdout() {
            return write_to_stdout(text.as_ref());
        }
        if self.is_stream() {
            return fs::write(&self.path, text).with_context(|| self.cannot_write());
        }
        // A run takes time, so the file may have changed since it was checked.
        self.check_content()?;
        partial::write_atomically(&self.path, text)
    }

    pub(super) fn is_a_file(&self) -> bool {
        !self.is_stdout() && !self.is_stream()
    }

    pub(super) fn check_place(&self) -> Result<()> {
        if !self.is_a_file() {
            return Ok(());
        }
        let folder = match self.path.parent() {
            Some(folder) if folder != Path::new("") => folder,
            _ => Path::new("."),
        };
        ensure!(
            folder.is_dir(),
            "{}: there is no folder {}",
            self.cannot_write(),
            folder.display()
        );
        Pending::create(&self.path).with_context(|| self.cannot_write())?;
        Ok(())
    }

    /// `judge run --json solution.py` is an easy slip for someone who takes the flag for a switch.
    pub(super) fn may_replace(&self) -> bool {
        let Ok((start, _)) = files::read_start(&self.path, 1024) else {
            return !self.path.is_file();
        };
        if start.is_empty() {
            return true;
        }
        let start = String::from_utf8_lossy(&start);
        match self.format {
            Format::Timings => json::read_timings(&self.path).is_ok(),
            Format::Markdown => {
                start.starts_with(bench::MARKDOWN_START) && self.holds(bench::is_own_markdown)
            }
            Format::Csv => start.contains("student,") && self.holds(spreadsheet::is_own_csv),
            Format::Feedback => html::starts_own_feedback(&start),
            Format::FeedbackZip => feedback_zip::is_own(&self.path),
            Format::Json | Format::Junit | Format::Html => {
                junit::starts_own_report(&start)
                    || html::starts_own_page(&start)
                    || json::read_run(&self.path).is_ok()
            }
        }
    }

    fn holds(&self, is_wanted: fn(&str) -> bool) -> bool {
        fs::read_to_string(&self.path).is_ok_and(|text| is_wanted(&text))
    }

    /// A stream, such as `/dev/null` or a pipe, can be written but not replaced.
    fn is_stream(&self) -> bool {
        let metadata = self.path.metadata();
        metadata.is_ok_and(|file| !file.is_file() && !file.is_dir())
    }

    fn check_content(&self) -> Result<()> {
        ensure!(
            self.may_replace(),
            "{}: it holds something other than a report, which would be lost",
            self.cannot_write()
        );
        Ok(())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// A reader that has gone away is no error.
fn write_to_stdout(text: &[u8]) -> Result<()> {
    match io::stdout().write_all(text) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the report to standard output"),
    }
}

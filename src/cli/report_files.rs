//! The reports that a command line asks for, and their writing.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::context::Context;
use crate::model::{Exit, Run};
use crate::report::console::Console;
use crate::report::{Destination, Format, github, pictures, terminal};
use crate::support::files;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports (`-` is standard output)")]
pub struct ReportArgs {
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the results as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub struct Reports {
    pub console: Console,
    pub destinations: Vec<Destination>,
}

impl ReportArgs {
    pub fn prepare(&self, context: &Context) -> Result<Reports> {
        Reports::prepare(context, &self.wanted())
    }

    pub fn wanted(&self) -> [(Format, &Option<PathBuf>); 3] {
        [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Html, &self.html),
        ]
    }
}

impl Reports {
    /// Fails before any judging if a report could not be written.
    pub fn prepare(context: &Context, wanted: &[(Format, &Option<PathBuf>)]) -> Result<Self> {
        let mut destinations = Vec::new();
        let mut taken = Vec::new();
        for &(format, path) in wanted {
            let Some(path) = path.clone() else { continue };
            let place = real_place(&context.folder, &path);
            ensure!(
                !taken.contains(&place),
                "two reports cannot both go to {}",
                path.display()
            );
            taken.push(place);
            let destination = Destination { format, path };
            destination.check()?;
            destinations.push(destination);
        }
        let on_stderr = destinations.iter().any(Destination::is_stdout);
        let console = Console {
            on_stderr,
            ..context.console
        };
        Ok(Self {
            console,
            destinations,
        })
    }

    /// The full paths of the files that will be written.
    pub fn paths(&self, current_folder: &Path) -> Vec<PathBuf> {
        let paths = self
            .destinations
            .iter()
            .map(|report| current_folder.join(&report.path));
        paths.map(|path| files::normalized(&path)).collect()
    }

    /// Takes one report out, for a command that writes it in its own way.
    pub fn take(&mut self, format: Format) -> Option<Destination> {
        let index = self
            .destinations
            .iter()
            .position(|report| report.format == format)?;
        Some(self.destinations.remove(index))
    }

    /// `root` is where the run's files are, if they are on this machine.
    pub fn publish(&self, run: Run, root: Option<&Path>) -> Result<Exit> {
        terminal::conclude(self.console, &run, root);
        self.write(run, root)
    }

    /// Writes all but the terminal's. One report's failure does not cost the others.
    pub fn write(&self, mut run: Run, root: Option<&Path>) -> Result<Exit> {
        if let Some(root) = root {
            run.root = github::path_in_repository(root).or(run.root);
            if self.hold_files() {
                pictures::embed(&mut run, root);
            }
        }
        let mut outcome = Ok(());
        for destination in &self.destinations {
            outcome = outcome.and(destination.write(&run));
        }
        if github::is_active() {
            outcome = outcome.and(github::publish(self.console, &run, root));
        }
        outcome?;
        Ok(run.exit())
    }

    /// Whether some report has the images and the sources themselves.
    pub fn hold_files(&self) -> bool {
        self.destinations
            .iter()
            .any(|report| report.format != Format::Junit)
    }
}

/// Two spellings of one file give the same path.
fn real_place(current_folder: &Path, path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| files::normalized(&current_folder.join(path)))
}

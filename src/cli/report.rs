use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Context;
use crate::model::{Exit, Run};
use crate::report::console::Console;
use crate::report::terminal::{self, Table};
use crate::report::{Destination, Format, github, merge, pictures};
use crate::support::files;

#[derive(clap::Args)]
pub struct Args {
    /// The `--json` files of all the shards, or of one whole run
    #[arg(value_name = "RUN.json", required = true)]
    runs: Vec<PathBuf>,
    #[command(flatten)]
    reports: ReportArgs,
}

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
        let mut destinations: Vec<Destination> = Vec::new();
        let place = |path: &Path| {
            path.canonicalize()
                .unwrap_or_else(|_| files::normalized(&context.folder.join(path)))
        };
        for &(format, path) in wanted {
            let Some(path) = path.clone() else { continue };
            let is_taken = destinations
                .iter()
                .any(|other| place(&other.path) == place(&path));
            ensure!(
                !is_taken,
                "two reports cannot both go to {}",
                path.display()
            );
            let destination = Destination { format, path };
            destination.check()?;
            destinations.push(destination);
        }
        let console = Console {
            on_stderr: destinations.iter().any(Destination::is_stdout),
            ..context.console
        };
        Ok(Self {
            console,
            destinations,
        })
    }

    /// `root` is where the run's files are, if they are on this machine.
    pub fn publish(&self, run: Run, root: Option<&Path>) -> Result<Exit> {
        terminal::conclude(self.console, &run, root);
        self.write(run, root)
    }

    /// All but the terminal's. One report's failure does not cost the others.
    pub fn write(&self, mut run: Run, root: Option<&Path>) -> Result<Exit> {
        run.root = root.and_then(github::path_in_repository).or(run.root);
        if let Some(root) = root.filter(|_| {
            self.destinations
                .iter()
                .any(|report| report.format != Format::Junit)
        }) {
            pictures::embed(&mut run, root);
        }
        let mut results: Vec<_> = self
            .destinations
            .iter()
            .map(|destination| destination.write(&run))
            .collect();
        results.extend(github::is_active().then(|| github::publish(self.console, &run, root)));
        results
            .into_iter()
            .collect::<Result<()>>()
            .map(|()| run.exit())
    }
}

pub fn report(context: &Context, args: &Args) -> Result<Exit> {
    let reports = args.reports.prepare(context)?;
    let run = merge::merge(&args.runs)?;
    if run.students.is_empty() {
        Table::replay(reports.console, &run);
    }
    reports.publish(run, None)
}

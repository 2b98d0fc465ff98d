//! `judge run`: judges solutions, and reports.

use std::path::Path;

use anyhow::Result;

use super::context::Context;
use super::report_files::{ReportArgs, Reports};
use super::tuning::Tuning;
use crate::engine::{Reuse, RunOptions, Session, ShardChoice};
use crate::model::{Exit, Run};
use crate::report::console::Console;
use crate::report::terminal::{self, Table};
use crate::support::cancel::Cancel;
use crate::workspace::{Pattern, Request, Selection, Workspace};

const ONLY_A_PART: &str =
    "this was only what had failed or was untried; `judge run` shows whether the rest still passes";

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, globs, folders and source files
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,
    /// Only the cases whose names match; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    cases: Vec<Pattern>,
    /// Judge this file on the problem's cases, in place of its own solutions
    #[arg(long, value_name = "PATH")]
    solution: Option<String>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Only what failed last time, or is not known to pass
    #[arg(long, conflicts_with = "shard")]
    failed: bool,
    /// Judge again whatever a save affects; also polls, for drives that give no events
    #[arg(long, conflicts_with = "shard")]
    pub watch: bool,
    /// Skip cases that passed, if nothing that they depend on has changed
    #[arg(long)]
    cached: bool,
    /// Show each case's standard error, for passing cases too
    #[arg(long)]
    stderr: bool,
    /// Judge the Kth of N even parts of the solutions
    #[arg(long, value_name = "K/N")]
    shard: Option<ShardChoice>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    pub reports: ReportArgs,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.interruption()?;
    let reports = args.reports.prepare(context)?;
    let request = args.request(&context.folder);
    let workspace = Workspace::open(request)?;
    let options = args.options(context, &workspace, &reports);
    let selection = workspace.select(request)?;
    let session = Session::start(&workspace, options, &cancel)?;

    let mut run = judge_in_a_table(reports.console, session, selection);
    if args.failed && run.problems.is_empty() {
        run.notes.push("nothing failed last time".into());
    } else if args.failed && run.ok {
        run.notes.push(ONLY_A_PART.into());
    }
    reports.publish(run, Some(&workspace.root))
}

/// Prints each solution's line as it comes.
pub fn judge_in_a_table<'a>(
    console: Console,
    session: Session<'a>,
    selection: Selection<'a>,
) -> Run {
    let table = Table::new(console);
    session.run(selection, &|event| table.observe(event))
}

/// Judges a case that has just been saved, and shows the result.
pub fn show_case(
    context: &Context,
    root: &Path,
    target: String,
    case: &str,
    tuning: &Tuning,
    cancel: &Cancel,
) -> Result<()> {
    let workspace = Workspace::load(root)?.with_compilers(&tuning.compilers)?;
    let selection = workspace.select(Request {
        folder: &workspace.root,
        targets: &[target],
        cases: &[Pattern::literal(case)],
        solution: None,
        compilers: &tuning.compilers,
    })?;
    let options = RunOptions {
        reuse: Reuse::Nothing,
        ..tuning.options(context, &workspace)
    };
    let session = Session::start(&workspace, options, cancel)?;
    let run = judge_in_a_table(context.console, session, selection);
    terminal::conclude(context.console, &run, Some(&workspace.root));
    Ok(())
}

impl Args {
    pub fn request<'a>(&'a self, folder: &'a Path) -> Request<'a> {
        Request {
            folder,
            targets: &self.targets,
            cases: &self.cases,
            solution: self.solution.as_deref(),
            compilers: &self.tuning.compilers,
        }
    }

    pub fn options(
        &self,
        context: &Context,
        workspace: &Workspace,
        reports: &Reports,
    ) -> RunOptions {
        // A case that is not run has no standard error to show.
        let reuse = if self.cached && !self.stderr {
            Reuse::Passes
        } else {
            Reuse::Nothing
        };
        RunOptions {
            reports: reports.paths(&context.folder),
            fail_fast: self.fail_fast,
            only_failed: self.failed,
            reuse,
            stderr: self.stderr,
            shard: self.shard,
            ..self.tuning.options(context, workspace)
        }
    }
}

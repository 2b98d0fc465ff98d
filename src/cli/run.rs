use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::Result;

use super::Context;
use super::report::{ReportArgs, Reports};
use crate::engine::{self, Engine, ShardChoice};
use crate::model::{Checker, Exit, Factor, Run, Time};
use crate::report::console::Console;
use crate::report::terminal::{self, Table};
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::support::words::shell_word;
use crate::workspace::{self, Pattern, Request, Workspace, settings};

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

// How solutions are run, for every command that judges. A doc comment would become each one's summary in `--help`.
#[derive(clap::Args, Default)]
pub struct Tuning {
    /// How many programs run at once [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Use this compiler for its language, such as `P1++` or `pypy`; may be repeated
    #[arg(long = "compiler", value_name = "NAME")]
    pub compilers: Vec<String>,
    /// Build with run-time checks, which find faults such as an index out of bounds
    #[arg(long)]
    debug: bool,
    /// Use this checker, such as `loosy` or `epsilon,absolute=1e-4`
    #[arg(long, value_name = "KIND", value_parser = |text: &str| settings::parse_checker(text).map(|checker| (text.to_owned(), checker)))]
    checker: Option<(String, Checker)>,
    /// Use this CPU time limit, such as 2s or 500ms
    #[arg(long, value_name = "T")]
    time_limit: Option<Time>,
    /// Multiply every time limit, for a slow machine
    #[arg(long, value_name = "X")]
    time_scale: Option<Factor>,
}

impl Tuning {
    /// For a command that takes only these two of the flags.
    pub fn for_machine(jobs: Option<NonZeroUsize>, time_scale: Option<Factor>) -> Self {
        Self {
            jobs,
            time_scale,
            ..Self::default()
        }
    }

    pub fn options(&self, context: &Context, workspace: &Workspace) -> engine::Options {
        // A command to paste must find the same root, and judge by the same rules.
        let root = Some(&workspace.root)
            .filter(|root| **root != workspace::root_around(&context.shell_folder));
        let flags = [
            root.map(|root| {
                format!(
                    " -C {}",
                    shell_word(&files::shown(root, &context.shell_folder))
                )
            }),
            Some(" run".to_owned()),
            Some(
                self.compilers
                    .iter()
                    .map(|name| format!(" --compiler {}", shell_word(name)))
                    .collect(),
            ),
            context
                .sandbox
                .map(|is_on| if is_on { " --sandbox" } else { " --no-sandbox" }.to_owned()),
            self.debug.then(|| " --debug".to_owned()),
            self.checker
                .as_ref()
                .map(|(text, _)| format!(" --checker {}", shell_word(text))),
            self.time_limit
                .map(|limit| format!(" --time-limit {}s", limit.0.as_secs_f64())),
            self.time_scale
                .map(|scale| format!(" --time-scale {scale}")),
        ];
        let checker = self.checker.as_ref().map(|(_, checker)| checker.clone());
        if let Some(warning) = checker.as_ref().and_then(Checker::warning) {
            Console::warn(&warning);
        }
        let default = context.options(workspace);
        engine::Options {
            jobs: self.jobs.map_or(default.jobs, usize::from),
            debug: self.debug,
            checker,
            time_limit: self.time_limit,
            time_scale: self.time_scale.unwrap_or(Factor::ONE),
            rerun: flags
                .into_iter()
                .flatten()
                .fold("judge".to_owned(), |command, flag| command + &flag),
            ..default
        }
    }
}

impl Args {
    pub fn request<'a>(&'a self, folder: &'a Path) -> Request<'a> {
        let Self {
            targets,
            cases,
            solution,
            tuning,
            ..
        } = self;
        Request {
            folder,
            targets,
            cases,
            solution: solution.as_deref(),
            compilers: &tuning.compilers,
        }
    }

    pub fn options(
        &self,
        context: &Context,
        workspace: &Workspace,
        reports: &Reports,
    ) -> engine::Options {
        engine::Options {
            reports: reports
                .destinations
                .iter()
                .map(|it| files::normalized(&context.folder.join(&it.path)))
                .collect(),
            fail_fast: self.fail_fast,
            failed: self.failed,
            // A case that is not run has no standard error to show.
            cached: self.cached && !self.stderr,
            stderr: self.stderr,
            shard: self.shard,
            ..self.tuning.options(context, workspace)
        }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.interruption()?;
    let reports = args.reports.prepare(context)?;
    let request = args.request(&context.folder);
    let workspace = Workspace::open(request)?;
    let mut run = judge(
        reports.console,
        &workspace,
        request,
        &args.options(context, &workspace, &reports),
        &cancel,
    )?;
    if args.failed && run.problems.is_empty() {
        run.notes.push("nothing failed last time".into());
    } else if args.failed && run.ok {
        run.notes.push(
            "this was only what had failed or was untried; `judge run` shows whether the rest still passes".into(),
        );
    }
    reports.publish(run, Some(&workspace.root))
}

/// Prints each solution's line as it comes.
fn judge(
    console: Console,
    workspace: &Workspace,
    request: Request<'_>,
    options: &engine::Options,
    cancel: &Cancel,
) -> Result<Run> {
    let (selection, table) = (workspace.select(request)?, Table::new(console));
    Ok(Engine::new(workspace, options, cancel)?.run(selection, &|event| table.observe(event)))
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
    let request = Request {
        folder: &workspace.root,
        targets: &[target],
        cases: &[Pattern::literal(case)],
        solution: None,
        compilers: &tuning.compilers,
    };
    let options = engine::Options {
        cached: false,
        ..tuning.options(context, &workspace)
    };
    let run = judge(context.console, &workspace, request, &options, cancel)?;
    terminal::conclude(context.console, &run, Some(&workspace.root));
    Ok(())
}

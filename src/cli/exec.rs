//! `judge exec`: builds a solution, and runs it on the user's terminal.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::choose;
use super::context::Context;
use crate::author::overlay::{DataFiles, Overlay};
use crate::build::Runnable;
use crate::engine::{RunOptions, Session};
use crate::model::{Exit, Problem, Time};
use crate::process;
use crate::support::cancel::Cancel;

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id, or one solution as `run` takes it
    #[arg(value_name = "ID")]
    target: String,
    /// A file name in the problem's folder, or a path
    #[arg(long, value_name = "FILE")]
    solution: Option<String>,
    /// Use this compiler for its language, such as `P1++` or `pypy`; may be repeated
    #[arg(long = "compiler", value_name = "NAME")]
    compilers: Vec<String>,
    /// Build with run-time checks, which find faults such as an index out of bounds
    #[arg(long)]
    debug: bool,
    /// Passed on to the solution
    #[arg(last = true)]
    args: Vec<OsString>,
}

pub fn exec(context: &Context, args: Args) -> Result<Exit> {
    let workspace = context
        .workspace_for(&args.target)?
        .with_compilers(&args.compilers)?;
    let subject = workspace.subject(&context.folder, &args.target)?;
    let problem = subject.problem;
    let program = choose::solution(&workspace, subject, args.solution.as_deref())?;
    let options = RunOptions {
        // The solution runs with no time limit, so none is derived.
        time_limit: Some(Time::default()),
        debug: args.debug,
        ..context.options(&workspace)
    };
    ensure!(
        !options.sandbox,
        "`exec` gives the solution your terminal and your folder, which no sandbox can guard; \
         pass `--no-sandbox` if you trust it"
    );

    let mut session = Session::start(&workspace, options, &Cancel::default())?;
    let prepared = choose::prepare(&session, problem);
    let limits = prepared.apply_to(&problem.rules).limits;
    let program = prepared.checked(&program).unwrap_or(program);
    let runnable = session.build_one(&program)?;
    let usual_args = problem.rules.interface.args.iter().map(OsString::from);
    let command = runnable.command(&limits, usual_args.chain(args.args));
    // The supervisors end with the session, but the build must outlast it.
    let store = session.store().clone();
    let _in_use = store.mark_in_use()?;
    drop(session);

    let folder = working_folder(problem, &context.folder);
    let overlay = match data_files(problem, &runnable, folder) {
        Some(data) => Overlay::create(folder, data, store.folder())?,
        None => None,
    };
    let cannot_run = format!("cannot run {}", workspace.shown(&program.main));
    let Some(overlay) = overlay else {
        let error = process::replace_this_process(&command, limits.stack, folder);
        return Err(error).context(cannot_run);
    };
    let ending = process::run_in_the_foreground(&command, limits.stack, &overlay.path);
    overlay.finish()?;
    ending.context(cannot_run)?.repeat()
}

/// Inside its data folder, a solution could change the problem's own files.
fn working_folder<'a>(problem: &'a Problem, current: &'a Path) -> &'a Path {
    if let Some(data) = &problem.data_files
        && data
            .canonicalize()
            .is_ok_and(|data| current.starts_with(data))
    {
        return &problem.folder;
    }
    current
}

/// The files that the solution expects in its working folder, if they lie elsewhere.
fn data_files<'a>(
    problem: &'a Problem,
    runnable: &'a Runnable,
    working: &Path,
) -> Option<DataFiles<'a>> {
    if let Some(folder) = &problem.data_files {
        return Some(DataFiles {
            folder,
            takes_clutter: true,
        });
    }
    let folder = runnable.data_folders.first()?;
    if folder == working {
        return None;
    }
    Some(DataFiles {
        folder,
        takes_clutter: false,
    })
}

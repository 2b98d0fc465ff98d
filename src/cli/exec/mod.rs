//! `judge exec`: builds a solution, and runs it on the user's terminal.

mod case_input;
mod debugger;

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use self::case_input::CaseInput;
use self::debugger::Debugger;
use super::choose::{self, SolutionArgs};
use super::context::Context;
use crate::author::overlay::{DataFiles, Overlay};
use crate::build::Runnable;
use crate::engine::{RunOptions, Session};
use crate::model::{Exit, Problem, Time};
use crate::process::Foreground;
use crate::report::console::Console;
use crate::support::cancel::Cancel;
use crate::workspace::Pattern;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: SolutionArgs,
    /// Use this compiler for its language, such as `P1++` or `pypy`; may be repeated
    #[arg(long = "compiler", value_name = "NAME")]
    compilers: Vec<String>,
    /// Build with run-time checks, which find faults such as an index out of bounds
    #[arg(long)]
    debug: bool,
    /// Give it this case's input
    #[arg(long, value_name = "NAME")]
    case: Option<Pattern>,
    /// Open the build with checks in gdb, or else in lldb
    #[arg(long)]
    gdb: bool,
    /// Passed on to the solution
    #[arg(last = true)]
    args: Vec<OsString>,
}

pub fn exec(context: &Context, args: Args) -> Result<Exit> {
    let workspace = context
        .workspace_for(&args.named.target)?
        .with_compilers(&args.compilers)?;
    let subject = workspace.subject(&context.folder, &args.named.target)?;
    let problem = subject.problem;
    let program = choose::solution(&workspace, subject, args.named.solution.as_deref())?;
    let case = args.case.map(|name| case_input::case_named(problem, name));
    let case = case.transpose()?;
    let mut debugger = None;
    if args.gdb {
        debugger = Some(Debugger::for_program(&program, &workspace.root)?);
    }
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
    let own_rules = case.map_or(&*problem.rules, |case| case.rules_as_set(Some(&program)));
    let rules = prepared.apply_to(own_rules);
    let program = if args.gdb {
        program.for_a_debugger()
    } else {
        prepared.checked(&program).unwrap_or(program)
    };
    let runnable = session.build_one(&program)?;
    let usual_args = rules.interface.args.iter().map(OsString::from);
    let mut command = runnable.command(&rules.limits, usual_args.chain(args.args));
    // The supervisors end with the session, but the build must outlast it.
    let store = session.store().clone();
    let _in_use = store.mark_in_use()?;
    drop(session);

    let input = case.map(|case| CaseInput::copy(case, &rules, store.folder()));
    let input = input.transpose()?;
    let named_input = input.as_ref().and_then(CaseInput::as_named_file);
    let folder = working_folder(problem, &context.folder);
    let data = data_files(problem, &runnable, folder);
    let overlay = Overlay::create(folder, data, named_input, store.folder())?;
    let stream = input.as_ref().map(CaseInput::as_stream);
    let mut stdin = None;
    if let Some(debugger) = debugger {
        command = debugger.around(command, stream)?;
        Console::STDERR.say("Type `run` to start the solution, and `bt` to see where it stopped.");
    } else if let Some(stream) = stream {
        stdin = Some(File::open(stream)?);
    }

    let start = Foreground {
        command: &command,
        stack: rules.limits.stack,
        folder: overlay.as_ref().map_or(folder, |overlay| &overlay.path),
        stdin,
    };
    let cannot_run = format!("cannot run {}", workspace.shown(&program.main));
    if overlay.is_none() && input.is_none() {
        return Err(start.replace_this_process()).context(cannot_run);
    }
    let ending = start.run();
    if let Some(overlay) = overlay {
        overlay.finish()?;
    }
    drop(input);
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

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};

use super::{Context, choose};
use crate::author::overlay::{DataFiles, Overlay};
use crate::engine::{Engine, Options};
use crate::model::{Exit, Time};
use crate::process;
use crate::store::Store;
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
    let (problem, program) = (
        subject.problem,
        choose::solution(&workspace, subject, args.solution.as_deref())?,
    );
    // It runs with no time limit, so none is derived.
    let options = Options {
        time_limit: Some(Time::default()),
        debug: args.debug,
        ..context.options(&workspace)
    };
    ensure!(
        !options.sandbox,
        "`exec` gives the solution your terminal and your folder, which no sandbox can guard; \
         pass `--no-sandbox` if you trust it"
    );
    let mut engine = Engine::new(&workspace, &options, &Cancel::default())?;
    let prepared = choose::prepare(&engine, problem);
    let (limits, program) = (
        &prepared.rules(&problem.rules).limits,
        prepared.checked(&program).unwrap_or(program),
    );
    let runnable = engine.build(&[&program])?.remove(0);
    let command = runnable.command(
        limits,
        problem
            .rules
            .interface
            .args
            .iter()
            .map(OsString::from)
            .chain(args.args),
    );
    let store = Store::open(&workspace.root)?;
    let _in_use = store.mark_in_use()?;
    drop(engine);

    // Inside the data folder it could change the problem's own files.
    let is_inside = |data: &Path| {
        data.canonicalize()
            .is_ok_and(|data| context.folder.starts_with(data))
    };
    let data = problem.data_files.as_deref();
    let current = if data.is_some_and(is_inside) {
        &problem.folder
    } else {
        &context.folder
    };
    let cannot_run = || format!("cannot run {}", workspace.shown(&program.main));
    let own = data.map(|data| DataFiles {
        folder: data,
        takes_clutter: true,
    });
    let home = runnable
        .data_folders
        .first()
        .filter(|home| *home != current);
    let data = own.or(home.map(|folder| DataFiles {
        folder,
        takes_clutter: false,
    }));
    let Some(overlay) = data
        .map(|data| Overlay::create(current, data, store.folder()))
        .transpose()?
        .flatten()
    else {
        return Err(process::replace_this_process(
            &command,
            limits.stack,
            current,
        ))
        .with_context(cannot_run);
    };
    let end = process::run_in_the_foreground(&command, limits.stack, &overlay.path);
    overlay.finish()?;
    end.with_context(cannot_run)?.repeat()
}

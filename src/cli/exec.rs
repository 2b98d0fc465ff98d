use std::ffi::OsString;

use anyhow::{Context as _, Result};

use super::{Context, choose};
use crate::engine::{Engine, Options};
use crate::model::{Exit, Time};
use crate::process;
use crate::support::cancel::Cancel;

#[derive(clap::Args)]
pub struct Args {
    id: String,
    /// A file name in the problem's folder, or a path
    #[arg(long, value_name = "FILE")]
    solution: Option<String>,
    /// Passed on to the solution
    #[arg(last = true)]
    args: Vec<OsString>,
}

pub fn exec(context: &Context, args: Args) -> Result<Exit> {
    let workspace = context.workspace()?;
    let problem = workspace.problem(&args.id)?;
    let program = choose::solution(&workspace, problem, args.solution.as_deref())?;
    // It runs with no time limit, so none is derived.
    let options = Options { time_limit: Some(Time::default()), ..Options::default() };
    let mut engine = Engine::new(&workspace, &options, &Cancel::default())?;
    let limits = &engine.prepare(problem).rules(&problem.rules).limits;
    let runnable = engine.build(&[&program])?.remove(0);
    drop(engine);
    Err(process::replace_this_process(&runnable.command(limits, args.args), limits.stack))
        .with_context(|| format!("cannot run {}", workspace.shown(&program.main)))
}

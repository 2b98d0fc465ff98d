//! `judge bundle`: makes one file of a solution, judges that, and hands it over.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::choose::{self, SolutionArgs};
use super::context::Context;
use super::tuning::Tuning;
use crate::author::bundle_file;
use crate::build;
use crate::engine::{CompileError, Session};
use crate::model::{Exit, Problem, Program, Solution, Verdict};
use crate::report::console::{Console, Line};
use crate::report::terminal;
use crate::support::{files, words};
use crate::workspace::Task;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    named: SolutionArgs,
    /// Write it to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Only build it, and run no case
    #[arg(long)]
    no_judge: bool,
    #[command(flatten)]
    tuning: Tuning,
}

pub fn bundle(context: &Context, args: &Args) -> Result<Exit> {
    match make_and_hand_over(context, args) {
        Err(error) if error.is::<CompileError>() => {
            Console::error(&error);
            Ok(Exit::Failure)
        }
        other => other,
    }
}

fn make_and_hand_over(context: &Context, args: &Args) -> Result<Exit> {
    let workspace = context.workspace_for(&args.named.target)?;
    let workspace = workspace.with_compilers(&args.tuning.compilers)?;
    let subject = workspace.subject(&context.folder, &args.named.target)?;
    let problem = subject.problem;
    let program = choose::solution(&workspace, subject, args.named.solution.as_deref())?;
    let name = workspace.shown(&program.main);
    build::check_for_bundling(&program).with_context(|| format!("cannot bundle {name}"))?;
    let out = args.out.as_ref().filter(|path| path.as_os_str() != "-");
    if let Some(path) = out {
        bundle_file::check_place(path)?;
    }

    let options = args.tuning.options(context, &workspace);
    let mut session = Session::start(&workspace, options, &context.exit_on_interrupt()?)?;
    let program = bundled(program, &mut session)?;
    let code = fs::read_to_string(session.build_one(&program)?.bundle())?;
    let text = bundle_file::signed(&code, &program);
    let console = Console {
        on_stderr: true,
        ..context.console
    };
    let mut outcome = "builds alone, but was not judged".to_owned();
    if !args.no_judge && !problem.cases.is_empty() {
        let solution = as_a_solution(program, problem);
        let run = session.try_out(Task::whole(problem, &solution), &|_| {});
        if !run.ok {
            Console::STDERR.print([format!("The bundle of {name} does not pass.")]);
            terminal::conclude(console, &run, Some(&workspace.root));
            return Ok(run.exit());
        }
        outcome = format!("passes {}", words::counted(problem.cases.len(), "case"));
    }

    match out {
        Some(path) => {
            bundle_file::write(path, &text)?;
            context.announce("wrote", std::slice::from_ref(path));
        }
        None => Console::hand_over(&text).context("cannot write to standard output")?,
    }
    let size = words::grouped(text.len() as u64);
    console.say(Line::note(format!(
        "the bundle of {name} ({size} bytes) {outcome}"
    )));
    Ok(Exit::Success)
}

/// Only a build can tell which of the files beside a program are its parts.
fn bundled(mut program: Program, session: &mut Session<'_>) -> Result<Program> {
    if !program.others.is_empty() {
        let unlinked = session.build_one(&program)?.unlinked;
        program.others.retain(|part| !unlinked.contains(part));
    }
    program.is_bundled = true;
    Ok(program)
}

/// It is held to the limits of the solution that it was made from.
fn as_a_solution(program: Program, problem: &Problem) -> Solution {
    let original = problem.solutions.iter().find(|it| it.path == program.main);
    Solution {
        name: files::name_of(&program.main),
        path: program.main.clone(),
        expected: vec![Verdict::Accepted],
        is_partial: false,
        program: Ok(program),
        on_request: false,
        rivals: Vec::new(),
        guess: None,
        may_lack_tools: false,
        time_basis: original.and_then(|it| it.time_basis.clone()),
        student: None,
    }
}

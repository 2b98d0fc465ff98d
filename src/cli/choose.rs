//! Picks the program that a command is about, and checks that the command suits its problem.

use anyhow::{Result, bail, ensure};

use crate::compare::{Expected, Kind};
use crate::engine::{Prepared, Session};
use crate::model::{Problem, Program, Solution};
use crate::report::console::Console;
use crate::support::{files, words};
use crate::workspace::{Subject, Workspace};

// A doc comment here would become each command's summary in `--help`.
#[derive(clap::Args)]
pub struct SolutionArgs {
    /// A problem's id, or one solution as `run` takes it
    #[arg(value_name = "ID")]
    pub target: String,
    /// A file name in the problem's folder, or a path
    #[arg(long, value_name = "FILE")]
    pub solution: Option<String>,
}

/// The program that the flag or the target names. With neither, the problem's main solution.
pub fn solution(
    workspace: &Workspace,
    subject: Subject<'_>,
    flag: Option<&str>,
) -> Result<Program> {
    let program = match (flag, subject.solution) {
        (Some(name), _) => workspace.program_named(subject.problem, name)?,
        (None, Some(solution)) => solution.program_or_error()?,
        (None, None) => main_solution(workspace, subject.problem)?,
    };
    for remark in workspace.idle_compilers([&program].into_iter()) {
        Console::warn(&remark);
    }
    Ok(program)
}

/// The one that the settings name; else `solution.*`, or the only one.
pub fn main_solution(workspace: &Workspace, problem: &Problem) -> Result<Program> {
    if let Some(name) = &problem.main_solution {
        return workspace.program_named(problem, name);
    }
    let mut candidates: Vec<_> = problem.solutions.iter().collect();
    if candidates.iter().any(|solution| !solution.on_request) {
        candidates.retain(|solution| !solution.on_request);
    }
    let mut usual = candidates.clone();
    usual.retain(|solution| has_the_usual_name(solution));

    let id = &problem.id;
    match (&usual[..], &candidates[..]) {
        ([only], _) | ([], [only]) => only.program_or_error(),
        (_, []) => bail!("`{id}` has no solution"),
        _ => {
            let names = words::some_of(candidates.iter().map(|solution| &solution.name));
            bail!("`{id}` has several solutions ({names}); choose one with `--solution`")
        }
    }
}

fn has_the_usual_name(solution: &Solution) -> bool {
    files::stem_of(&solution.path) == "solution"
}

/// Settles the problem's rules, and tells the user of any limit that this system cannot give.
pub fn prepare<'a>(session: &Session<'a>, problem: &'a Problem) -> Prepared<'a> {
    let prepared = session.prepare(problem);
    for warning in prepared.warnings() {
        Console::warn(&warning);
    }
    prepared
}

/// Whether the problem's format says that its answers are images, or all its answers so far are.
pub fn is_graphic(problem: &Problem) -> bool {
    if problem.is_graphic {
        return true;
    }
    let sources = problem
        .all_cases()
        .filter_map(|case| case.expected.as_ref());
    let mut answers = sources.flat_map(Expected::of).peekable();
    answers.peek().is_some() && answers.all(|answer| answer.kind == Kind::Image)
}

/// For commands that take a solution's output as the expected one.
pub fn refuse_interactive(problem: &Problem) -> Result<()> {
    ensure!(
        !problem.is_interactive(),
        "`{}` is interactive, so a solution makes no expected output",
        problem.id
    );
    Ok(())
}

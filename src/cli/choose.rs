//! Picks the program that a command is about, and checks that the command suits its problem.

use anyhow::{Result, bail, ensure};

use crate::compare::{Expected, Kind};
use crate::engine::{Engine, Prepared};
use crate::model::{Problem, Program};
use crate::report::console::Console;
use crate::support::{files, words};
use crate::workspace::{Subject, Workspace};

/// The one named by the flag, or by the target; else `solution.*`, or the only one.
pub fn solution(
    workspace: &Workspace,
    subject: Subject<'_>,
    flag: Option<&str>,
) -> Result<Program> {
    let program = pick(workspace, subject, flag)?;
    workspace
        .idle_compilers([&program].into_iter())
        .iter()
        .for_each(|remark| Console::warn(remark));
    Ok(program)
}

fn pick(workspace: &Workspace, subject: Subject<'_>, flag: Option<&str>) -> Result<Program> {
    let problem = subject.problem;
    match (flag, subject.solution, problem.main_solution.as_deref()) {
        (Some(name), ..) | (None, None, Some(name)) => {
            return workspace.program_named(problem, name);
        }
        (None, Some(solution), _) => return solution.program_or_error(),
        (None, None, None) => {}
    }
    let are_all_on_request = problem.solutions.iter().all(|solution| solution.on_request);
    let all: Vec<_> = problem
        .solutions
        .iter()
        .filter(|it| are_all_on_request || !it.on_request)
        .collect();
    let id = &problem.id;
    let usual: Vec<_> = all
        .iter()
        .filter(|solution| files::stem_of(&solution.path) == "solution")
        .collect();
    let names = words::some_of(all.iter().map(|solution| &solution.name));
    match (&usual[..], &all[..]) {
        (&[only], _) | ([], [only]) => only.program_or_error(),
        (_, []) => bail!("`{id}` has no solution"),
        _ => bail!("`{id}` has several solutions ({names}); choose one with `--solution`"),
    }
}

/// Also tells the user of any limit that this system cannot give.
pub fn prepare<'a>(engine: &Engine<'a>, problem: &'a Problem) -> Prepared<'a> {
    let prepared = engine.prepare(problem);
    prepared
        .warnings()
        .iter()
        .for_each(|warning| Console::warn(warning));
    prepared
}

/// Whether its format says that its answers are images, or all its answers so far are.
pub fn is_graphic(problem: &Problem) -> bool {
    let mut answers = problem
        .all_cases()
        .filter_map(|case| Expected::of(case.expected.as_ref()?).ok())
        .peekable();
    problem.is_graphic
        || (answers.peek().is_some() && answers.all(|answer| answer.kind == Kind::Image))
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

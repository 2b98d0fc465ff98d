//! Picks the program that a command is about, and checks that the command suits its problem.

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::compare::{Expected, Kind};
use crate::engine::{Engine, Prepared};
use crate::model::{Obstacle, Problem, Program, Solution};
use crate::report::console::Console;
use crate::support::{files, words};
use crate::workspace::{Subject, Workspace};

/// The one named by the flag, or by the target; else `solution.*`, or the only one.
pub fn solution(workspace: &Workspace, subject: Subject<'_>, flag: Option<&str>) -> Result<Program> {
    let problem = subject.problem;
    match (flag, subject.solution, problem.main_solution.as_deref()) {
        (Some(name), ..) | (None, None, Some(name)) => return named(workspace, problem, name),
        (None, Some(solution), _) => return program_of(solution),
        (None, None, None) => {}
    }
    let are_all_on_request = problem.solutions.iter().all(|solution| solution.on_request);
    let all: Vec<_> = problem.solutions.iter().filter(|it| are_all_on_request || !it.on_request).collect();
    let id = &problem.id;
    let usual: Vec<_> = all.iter().filter(|solution| files::stem_of(&solution.path) == "solution").collect();
    let names = words::some_of(all.iter().map(|solution| &solution.name));
    match (&usual[..], &all[..]) {
        (&[only], _) | ([], [only]) => program_of(only),
        (_, []) => bail!("`{id}` has no solution"),
        _ => bail!("`{id}` has several solutions ({names}); choose one with `--solution`"),
    }
}

/// A file name in the problem's folder, or a path.
pub fn named(workspace: &Workspace, problem: &Problem, name: &str) -> Result<Program> {
    let paths = [problem.folder.join(name), std::path::absolute(name)?].map(|path| files::normalized(&path));
    let is_meant = |solution: &&Solution| solution.name == name || paths.contains(&solution.path);
    if let Some(solution) = problem.solutions.iter().find(is_meant) {
        return program_of(solution);
    }
    let names = problem.solutions.iter().map(|solution| solution.name.as_str());
    let path = paths.iter().find(|path| path.is_file());
    let path =
        path.with_context(|| format!("`{}` has no program `{name}`{}", problem.id, words::nearest(name, names)))?;
    workspace.settings.program(path).with_context(|| format!("no language is known for {}", workspace.shown(path)))
}

fn program_of(Solution { name, program, .. }: &Solution) -> Result<Program> {
    program.clone().map_err(|(Obstacle::Skipped(why) | Obstacle::Broken(why))| anyhow!("{name}: {why}"))
}

/// Also tells the user of any limit that this system cannot give.
pub fn prepare<'a>(engine: &Engine<'a>, problem: &'a Problem) -> Prepared<'a> {
    let prepared = engine.prepare(problem);
    prepared.warnings().iter().for_each(|warning| Console::warn(warning));
    prepared
}

/// Whether its format says that its answers are images, or all its answers so far are.
pub fn is_graphic(problem: &Problem) -> bool {
    let mut answers = problem.all_cases().filter_map(|case| Expected::open(case.expected.as_ref()?).ok()).peekable();
    problem.is_graphic || (answers.peek().is_some() && answers.all(|answer| answer.kind == Kind::Image))
}

/// For commands that take a solution's output as the expected one.
pub fn refuse_interactive(problem: &Problem) -> Result<()> {
    ensure!(!problem.is_interactive(), "`{}` is interactive, so a solution makes no expected output", problem.id);
    Ok(())
}

//! Picks the program that a command is about.

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::model::{Obstacle, Problem, Program, Solution};
use crate::support::{files, words};
use crate::workspace::Workspace;

/// The one named; else `solution.*`, or the only one.
pub fn solution(workspace: &Workspace, problem: &Problem, name: Option<&str>) -> Result<Program> {
    if let Some(name) = name.or(problem.main_solution.as_deref()) {
        return named(workspace, problem, name);
    }
    let (id, all) = (&problem.id, &problem.solutions);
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

/// For commands that take a solution's output as the expected one.
pub fn refuse_interactive(problem: &Problem) -> Result<()> {
    ensure!(!problem.is_interactive(), "`{}` is interactive, so a solution makes no expected output", problem.id);
    Ok(())
}

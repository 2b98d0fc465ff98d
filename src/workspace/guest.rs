//! Lets a command name any file as a program for a problem.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};

use super::programs::Entry;
use super::{Request, Workspace, solutions};
use crate::model::{Obstacle, Problem, Program, Solution, Verdict};
use crate::support::{files, words};

impl Workspace {
    /// A file name in the problem's folder, or a path.
    pub fn program_named(&self, problem: &Problem, name: &str) -> Result<Program> {
        let paths = [problem.folder.join(name), std::path::absolute(name)?].map(|path| files::normalized(&path));
        let is_meant = |solution: &&Solution| solution.name == name || paths.contains(&solution.path);
        if let Some(solution) = problem.solutions.iter().find(is_meant) {
            return solution.program_or_error();
        }
        let names = problem.solutions.iter().map(|solution| solution.name.as_str());
        let path = paths.iter().find(|path| path.is_file());
        let path =
            path.with_context(|| format!("`{}` has no program `{name}`{}", problem.id, words::nearest(name, names)))?;
        let mut program =
            self.settings.program(path).with_context(|| format!("no language is known for {}", self.shown(path)))?;
        if let Some(helper) = problem.helper_programs().find(|helper| helper.main == *path) {
            return Ok(helper.clone());
        }
        solutions::set_up(&mut program, &self.options[&problem.id], problem.is_in_collection);
        Ok(program)
    }

    /// In a function problem, the `main.*` that a solution in this language gets.
    fn driver_for(&self, problem: &Problem, program: &Program) -> Option<PathBuf> {
        let alike = problem.solutions.iter().flat_map(|it| &it.program).filter(|it| it.language == program.language);
        let main = problem.folder.join("main").with_extension(files::extension_of(&program.main));
        let is_appended = self.options[&problem.id].append_main == Some(true) && main.is_file() && main != program.main;
        alike.filter_map(|other| other.driver.clone()).next().or(is_appended.then_some(main))
    }

    /// Loads the root of the request's one problem, with the file `name` among its solutions.
    pub(super) fn open_with_guest(request: Request<'_>, name: &str) -> Result<Self> {
        let mut workspace = match request.targets {
            [] => Self::around(request.folder)?,
            [target] => Self::open_for(request.folder, target)?,
            _ => bail!("`--solution` goes with one problem"),
        };
        workspace.check_settings()?;
        let problem = workspace.host(request)?;
        let (id, program) = (problem.id.clone(), workspace.program_named(problem, name)?);
        let known = problem.solutions.iter().find(|solution| solution.program.as_ref() == Ok(&program));
        let (path, is_new) = (known.map_or(&program.main, |solution| &solution.path).clone(), known.is_none());
        let program = Program { driver: workspace.driver_for(problem, &program), ..program };
        let guest = Entry::runnable(program).into_solution(workspace.shown(&path), vec![Verdict::Accepted]);
        let hosts = workspace.problems.iter_mut().filter(|problem| is_new && problem.id == id);
        hosts.for_each(|problem| problem.solutions.push(guest.clone()));
        Ok(Self { guest: Some(path), ..workspace })
    }

    /// The problem that a guest is for.
    pub(super) fn host(&self, request: Request<'_>) -> Result<&Problem> {
        let with_cases: Vec<_> = self.problems.iter().filter(|problem| !problem.cases.is_empty()).collect();
        let problem = match (request.targets, &with_cases[..]) {
            ([target], _) => self.subject(request.folder, target)?.problem,
            (_, [only]) => only,
            _ => bail!("`--solution` needs the problem, as in `judge run ID --solution FILE`"),
        };
        // What stands for the problem's own folder says why no solution of it can be judged.
        let fault = problem.broken().find(|(solution, _)| solution.path == problem.folder);
        fault.map_or(Ok(problem), |(_, why)| Err(anyhow!("{why}")))
    }
}

impl Solution {
    pub fn program_or_error(&self) -> Result<Program> {
        self.program.clone().map_err(|(Obstacle::Skipped(why) | Obstacle::Broken(why))| anyhow!("{}: {why}", self.name))
    }
}

//! Loads the root that a command line means, which need not be the current one.

use std::path::Path;

use anyhow::{Result, bail};

use super::request::Request;
use super::subject::problem_of_given_solution;
use crate::support::files;
use crate::workspace::finding::programs::FoundSolution;
use crate::workspace::finding::{Layout, root};
use crate::workspace::loaded::Workspace;

impl Workspace {
    /// Loads the root in which the request finds something to judge.
    pub fn open(request: Request<'_>) -> Result<Self> {
        if let Some(name) = request.solution {
            return open_with_given_solution(request, name);
        }
        let mut first_error = None;
        for root in root::candidates(request.folder, request.targets) {
            let workspace = match Self::load_near(&root) {
                Ok(workspace) => workspace,
                Err(error) => return Err(first_error.unwrap_or(error)),
            };
            workspace.check_settings()?;
            let governs = governs(&workspace, request);
            match ready_for(workspace, request) {
                Ok(workspace) => return Ok(workspace),
                // A narrower root would lose the settings that govern these files.
                Err(error) if governs => return Err(error),
                Err(error) => {
                    log::debug!("passing over the root {}: {error}", root.display());
                    first_error.get_or_insert(error);
                }
            }
        }
        Err(first_error.expect("there is always a candidate"))
    }

    /// Loads the root that `run` would, for one target.
    /// Failing that, it loads the first in which the target names a problem.
    pub fn open_for(folder: &Path, target: &str) -> Result<Self> {
        let mut fallback = None;
        for root in root::candidates(folder, &[target.to_owned()]) {
            let Ok(workspace) = Self::load_near(&root) else {
                break;
            };
            let Ok(subject) = workspace.subject(folder, target) else {
                continue;
            };
            let has_cases = subject.problem.all_cases().next().is_some();
            if has_cases || matches!(workspace.layout, Layout::Workspace | Layout::Collection) {
                return Ok(workspace);
            }
            fallback.get_or_insert(workspace);
        }
        match fallback {
            Some(workspace) => Ok(workspace),
            None => Self::around(folder),
        }
    }
}

/// Fails if the request selects nothing in this root.
fn ready_for(workspace: Workspace, request: Request<'_>) -> Result<Workspace> {
    // A compiler may make a solution of a source that is none without it.
    let workspace = workspace.with_compilers(request.compilers)?;
    workspace.select(request)?;
    Ok(workspace)
}

/// Whether the root's settings are meant for the request's targets.
fn governs(workspace: &Workspace, request: Request<'_>) -> bool {
    let settings = &workspace.settings;
    match workspace.layout {
        Layout::Workspace => request.targets.iter().any(|target| {
            let path = files::normalized(&request.folder.join(target));
            path.starts_with(&settings.problems_dir) || path.starts_with(&settings.cases_dir)
        }),
        Layout::Collection => true,
        _ => root::marked_above(&workspace.root).is_some(),
    }
}

/// Loads the root of the request's one problem, with the file `name` among its solutions.
fn open_with_given_solution(request: Request<'_>, name: &str) -> Result<Workspace> {
    let workspace = match request.targets {
        [] => Workspace::around(request.folder)?,
        [target] => Workspace::open_for(request.folder, target)?,
        _ => bail!("`--solution` goes with one problem"),
    };
    workspace.check_settings()?;
    let mut workspace = workspace.with_compilers(request.compilers)?;
    let problem = problem_of_given_solution(&workspace, request)?;
    let program = workspace.program_named(problem, name)?;

    let mut solutions = problem.solutions.iter();
    if let Some(own) = solutions.find(|own| own.program.as_ref() == Ok(&program)) {
        workspace.given_solution = Some(own.path.clone());
        return Ok(workspace);
    }
    let id = problem.id.clone();
    let name = workspace.shown(&program.main);
    let given_solution =
        workspace.outside_solution(problem, FoundSolution::runnable(program), name);
    workspace.given_solution = Some(given_solution.path.clone());
    if let Some(problem) = workspace.problems.iter_mut().find(|own| own.id == id) {
        problem.solutions.push(given_solution);
    }
    Ok(workspace)
}

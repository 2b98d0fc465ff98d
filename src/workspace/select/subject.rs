//! Finds the one problem that a command is about.

use std::path::Path;

use anyhow::{Result, bail};

use super::request::Request;
use super::targets::{self, NamedProblem};
use crate::model::{Problem, Solution};
use crate::support::words;
use crate::workspace::loaded::Workspace;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub problem: &'a Problem,
    /// The solution, if the target names just one.
    pub solution: Option<&'a Solution>,
}

impl Workspace {
    /// Takes any target of `run` that stays within one problem.
    pub fn subject(&self, folder: &Path, target: &str) -> Result<Subject<'_>> {
        if let Some(problem) = self.problem(target.trim_end_matches('/')) {
            return Ok(Subject {
                problem,
                solution: None,
            });
        }
        let mut named = targets::named(self, folder, &[target.to_owned()]).unwrap_or_default();
        if named.len() > 1 && !self.has_cases_folder() {
            named.retain(|named| named.problem.gives_verdicts());
        }
        match &named[..] {
            [only] => Ok(Subject::of(only)),
            [] => {
                let nearest = words::nearest(target, self.ids());
                bail!("there is no problem `{target}`{nearest}")
            }
            several => {
                let ids = words::some_of(several.iter().map(|named| &named.problem.id));
                bail!("`{target}` names several problems: {ids}")
            }
        }
    }
}

impl<'a> Subject<'a> {
    fn of(named: &NamedProblem<'a>) -> Self {
        let solution = match &named.solutions[..] {
            [only] => Some(only.solution),
            _ => None,
        };
        Self {
            problem: named.problem,
            solution,
        }
    }
}

/// The problem that the file of `--solution` is for.
pub fn problem_of_given_solution<'a>(
    workspace: &'a Workspace,
    request: Request<'_>,
) -> Result<&'a Problem> {
    let mut with_cases: Vec<_> = workspace.problems.iter().collect();
    with_cases.retain(|problem| !problem.cases.is_empty());
    let problem = match (request.targets, &with_cases[..]) {
        ([target], _) => workspace.subject(request.folder, target)?.problem,
        (_, [only]) => only,
        _ => bail!("`--solution` needs the problem, as in `judge run ID --solution FILE`"),
    };
    if let Some(why) = problem.fault() {
        bail!("{why}");
    }
    Ok(problem)
}

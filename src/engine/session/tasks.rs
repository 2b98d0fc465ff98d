//! Each solution's share of the work, and the programs that it waits for.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use crate::build::{Built, Runnable};
use crate::engine::score::{self, Ending};
use crate::model::{Problem, Program, Solution};
use crate::support::digest::Digest;
use crate::workspace::Workspace;

pub struct Task<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub path: String,
    /// The error is why there is nothing to run.
    pub needs: Result<Needs, Ending>,
    /// What all its cases' cache keys share.
    pub key: OnceLock<Digest>,
    /// It ran out of wall time even with the machine to itself.
    pub known_to_idle: AtomicBool,
}

/// Indices of builds.
#[derive(Clone, Copy)]
pub struct Needs {
    own: usize,
    arbiter: Option<usize>,
}

pub struct Build<'a> {
    pub program: &'a Program,
    /// Indices of the tasks that wait for it.
    pub dependents: Vec<usize>,
    pub result: OnceLock<Built>,
}

/// A task's programs, built.
#[derive(Clone, Copy)]
pub struct Ready<'a> {
    pub program: &'a Runnable,
    pub arbiter: Option<&'a Runnable>,
}

/// A task for each solution, in order. The solutions of a problem share one build of its arbiter.
pub fn plan<'a>(workspace: &Workspace, problems: &'a [Problem]) -> (Vec<Task<'a>>, Vec<Build<'a>>) {
    let (mut tasks, mut builds) = (Vec::new(), Vec::new());
    for problem in problems {
        let mut arbiter = None;
        for solution in &problem.solutions {
            let mut add = |program| {
                builds.push(Build { program, dependents: Vec::new(), result: OnceLock::new() });
                builds.len() - 1
            };
            let needs = score::program_of(problem, solution).map(|program| {
                arbiter = arbiter.or_else(|| problem.arbiter().map(&mut add));
                Needs { own: add(program), arbiter }
            });
            for index in needs.iter().flat_map(|needs| [Some(needs.own), needs.arbiter]).flatten() {
                builds[index].dependents.push(tasks.len());
            }
            tasks.push(Task {
                problem,
                solution,
                path: workspace.shown(&solution.path),
                needs,
                key: OnceLock::new(),
                known_to_idle: AtomicBool::new(false),
            });
        }
    }
    (tasks, builds)
}

impl Task<'_> {
    /// `None` while one of its programs is still to be built.
    pub fn ready<'b>(&self, builds: &'b [Build<'_>], workspace: &Workspace) -> Option<Result<Ready<'b>, Ending>> {
        let needs = self.needs.as_ref().ok()?;
        let mut arbiter = None;
        if let Some(build) = needs.arbiter.map(|index| &builds[index]) {
            match build.result.get()? {
                Ok(runnable) => arbiter = Some(runnable),
                Err(failure) => return Some(Err(Ending::of_arbiter(&workspace.shown(&build.program.main), failure))),
            }
        }
        Some(match builds[needs.own].result.get()? {
            Ok(program) => Ok(Ready { program, arbiter }),
            Err(failure) => Err(Ending::of_build(self.problem, failure)),
        })
    }
}

impl<'a> Ready<'a> {
    pub fn programs(self) -> impl Iterator<Item = &'a Runnable> {
        [self.program].into_iter().chain(self.arbiter)
    }
}

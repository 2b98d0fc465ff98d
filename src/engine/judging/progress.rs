//! How far each task has come, and the programs that it waits for.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};

use super::score::{self, Ending};
use crate::build::{Built, Runnable};
use crate::engine::case::unlocated_crash::UnlocatedCrash;
use crate::engine::options::Reuse;
use crate::engine::prepare::Prepared;
use crate::engine::results::{CaseKeys, Judged, Past};
use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::{CaseResult, DATA_FOLDER, Program};
use crate::process::Reads;
use crate::support::digest::{Digest, Hasher};
use crate::workspace::{Task, Workspace};

/// A task, with all that judging it takes.
#[derive(Clone, Copy)]
pub struct Work<'a, 'w> {
    pub task: &'a Task<'w>,
    pub prepared: &'a Prepared<'w>,
    pub past: Option<&'a Past>,
}

pub struct Progress<'a, 'w> {
    pub task: &'a Task<'w>,
    pub prepared: &'a Prepared<'w>,
    pub past: Option<&'a Past>,
    /// The solution's path, from the root.
    pub path: String,
    /// The job number of its first case.
    pub first_job: usize,
    /// The indices of its builds. The error is why there is nothing to run.
    pub builds: Result<Cast<usize>, Ending>,
    /// `None` once the task has ended.
    pub so_far: Mutex<Option<SoFar>>,
    /// Set when its cases are queued, if nothing that its past depended on has changed.
    pub current_past: OnceLock<&'a Past>,
    /// It ran out of wall time even with the machine to itself.
    pub known_to_idle: AtomicBool,
    pub judged: OnceLock<Judged<'w>>,
}

/// One of something for each program of a run.
#[derive(Clone, Copy)]
pub struct Cast<T> {
    pub solution: T,
    /// The solution with checks, under `--debug`.
    pub checked: Option<T>,
    /// The checker's and the interactor's.
    pub helpers: [Option<T>; 2],
}

#[derive(Default)]
pub struct SoFar {
    /// Each result has its key for the cache, if it may be reused.
    pub cases: Vec<Option<(CaseResult, Option<Digest>)>>,
    pub finished: usize,
    pub reads: Reads,
    /// The first crash that named no line, with its case's number.
    pub unlocated_crash: Option<(usize, UnlocatedCrash)>,
    /// Its cases have been queued.
    pub is_released: bool,
}

pub struct Build<'a> {
    pub program: Cow<'a, Program>,
    /// Indices of the tasks that wait for it.
    pub dependents: Vec<usize>,
    pub built: OnceLock<Built>,
}

/// The tasks, and the builds that they wait for.
#[derive(Default)]
pub struct Schedule<'a, 'w> {
    pub tasks: Vec<Progress<'a, 'w>>,
    pub builds: Vec<Build<'a>>,
    /// The solutions of a problem share one build of its checker, and one of its interactor.
    last_helpers: Option<(&'a str, [Option<usize>; 2])>,
    jobs: usize,
}

impl<'a, 'w> Schedule<'a, 'w> {
    pub fn add(&mut self, work: Work<'a, 'w>, workspace: &Workspace) {
        let Work {
            task,
            prepared,
            past,
        } = work;
        let builds = score::program_of(task).map(|program| self.add_builds(program, prepared));
        for index in builds.iter().flat_map(Cast::all) {
            self.builds[index].dependents.push(self.tasks.len());
        }
        self.tasks.push(Progress {
            task,
            prepared,
            past,
            path: workspace.shown(&task.solution.path),
            first_job: self.jobs,
            builds,
            so_far: Mutex::new(Some(SoFar::default())),
            current_past: OnceLock::new(),
            known_to_idle: AtomicBool::new(false),
            judged: OnceLock::new(),
        });
        self.jobs += task.cases.len();
    }

    fn add_builds(&mut self, solution: &'a Program, prepared: &'a Prepared<'w>) -> Cast<usize> {
        Cast {
            helpers: self.add_helpers(prepared),
            solution: self.add_build(Cow::Borrowed(solution)),
            checked: prepared
                .checked(solution)
                .map(|checked| self.add_build(Cow::Owned(checked))),
        }
    }

    fn add_helpers(&mut self, prepared: &'a Prepared<'w>) -> [Option<usize>; 2] {
        let problem = prepared.problem;
        if let Some((id, helpers)) = self.last_helpers
            && id == problem.id
        {
            return helpers;
        }
        let programs = [prepared.checker(), problem.helpers.interactor.as_ref()];
        let helpers = programs.map(|program| Some(self.add_build(Cow::Borrowed(program?))));
        self.last_helpers = Some((&problem.id, helpers));
        helpers
    }

    fn add_build(&mut self, program: Cow<'a, Program>) -> usize {
        self.builds.push(Build {
            program,
            dependents: Vec::new(),
            built: OnceLock::new(),
        });
        self.builds.len() - 1
    }
}

impl Cast<usize> {
    fn all(&self) -> impl Iterator<Item = usize> {
        let [checker, interactor] = self.helpers;
        [Some(self.solution), self.checked, checker, interactor]
            .into_iter()
            .flatten()
    }
}

impl Progress<'_, '_> {
    /// Its programs, or why there is nothing to run. `None` while one is still to be built.
    pub fn programs<'b>(
        &self,
        builds: &'b [Build<'_>],
        workspace: &Workspace,
    ) -> Option<Result<Cast<&'b Runnable>, Ending>> {
        let indices = self.builds.as_ref().ok()?;
        if indices
            .all()
            .any(|index| builds[index].built.get().is_none())
        {
            return None;
        }
        Some(self.built_programs(indices, builds, workspace))
    }

    /// A helper that does not build outranks a solution that does not.
    fn built_programs<'b>(
        &self,
        indices: &Cast<usize>,
        builds: &'b [Build<'_>],
        workspace: &Workspace,
    ) -> Result<Cast<&'b Runnable>, Ending> {
        let result = |index: usize| builds[index].built.wait().result.as_ref();
        let helper = |index: usize| {
            result(index).map_err(|failure| {
                Ending::of_other_build(&workspace.shown(&builds[index].program.main), failure)
            })
        };
        let checker = indices.helpers[0].map(helper).transpose()?;
        let interactor = indices.helpers[1].map(helper).transpose()?;
        let solution = result(indices.solution)
            .map_err(|failure| Ending::of_build(self.task.solution, failure))?;
        let checked = indices.checked.map(result).transpose();
        let checked = checked
            .map_err(|failure| Ending::of_other_build("with the checks of --debug, it", failure))?;
        Ok(Cast {
            solution,
            checked,
            helpers: [checker, interactor],
        })
    }

    /// What its results depend on, given what its runs read.
    pub fn inputs(
        &self,
        reads: &Reads,
        builds: &[Build<'_>],
        keys: &CaseKeys,
        disk: &Disk,
    ) -> Inputs {
        let mut inputs = Inputs::new(self.terms(keys));
        for index in self.builds.iter().flat_map(Cast::all) {
            let Some(built) = builds[index].built.get() else {
                continue;
            };
            inputs.add_with_command(&built.inputs);
            if let Ok(runnable) = &built.result {
                runnable.add_unseen_inputs(&mut inputs, reads, disk);
            }
        }
        // The judge copies the data files, so nobody is seen to read them.
        inputs.add(
            &self.task.problem.folder.join(DATA_FOLDER),
            Aspect::Tree,
            disk,
        );
        inputs.add_reads(reads, Aspect::Content, disk);
        inputs
    }

    /// The settings that hold for all of its cases alike.
    fn terms(&self, keys: &CaseKeys) -> Digest {
        let Task {
            problem,
            solution,
            cases,
        } = self.task;
        let options = &self.prepared.options;
        let mut hasher = Hasher::default();
        if let Ok(program) = &solution.program {
            hasher.value(&program.way_of_calling());
        }
        if problem.is_interactive() {
            hasher.value(&problem.helpers.interaction);
        }
        // Only the first few failures are explained, so a failure depends on the other cases too.
        if options.reuse == Reuse::PassesAndFailures {
            hasher.value(&problem.diagnose);
            for case in cases {
                hasher.value(&(&case.name, case.is_hidden));
                hasher.digest(keys.of(self.task, case, options));
            }
        }
        hasher.finish()
    }
}

//! How far each task has come, and the programs that it waits for.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};

use crate::build::{Built, Runnable};
use crate::engine::case::unlocated_crash::UnlocatedCrash;
use crate::engine::judging::history::{History, Judged};
use crate::engine::judging::score::{self, Ending};
use crate::engine::prepare::Prepared;
use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::{CaseResult, DATA_FOLDER, Program};
use crate::process::Reads;
use crate::support::digest::{Digest, Hasher};
use crate::workspace::{Task, Workspace};

pub struct Progress<'a, 'w> {
    pub task: &'a Task<'w>,
    pub prepared: &'a Prepared<'w>,
    /// The solution's, from the root.
    pub path: String,
    /// The job number of its first case.
    pub first_job: usize,
    /// The indices of its builds. The error is why there is nothing to run.
    pub builds: Result<Cast<usize>, Ending>,
    /// `None` once the task has ended.
    pub so_far: Mutex<Option<SoFar>>,
    /// Set when its cases are queued: the inputs of its earlier passes, if those still hold.
    pub unchanged: OnceLock<Option<&'a Inputs>>,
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

impl Cast<usize> {
    fn all(&self) -> impl Iterator<Item = usize> {
        [self.solution]
            .into_iter()
            .chain(self.checked)
            .chain(self.helpers.into_iter().flatten())
    }
}

#[derive(Default)]
pub struct SoFar {
    /// Each with its key for `--cached`.
    pub cases: Vec<Option<(CaseResult, Option<Digest>)>>,
    pub finished: usize,
    pub reads: Reads,
    /// That of the first case that has one, with the case's number.
    pub unlocated_crash: Option<(usize, UnlocatedCrash)>,
    pub is_released: bool,
}

pub struct Build<'a> {
    pub program: Cow<'a, Program>,
    /// Indices of the tasks that wait for it.
    pub dependents: Vec<usize>,
    pub built: OnceLock<Built>,
}

/// The solutions of a problem share one build of its checker, and one of its interactor.
pub fn plan<'a, 'w>(
    workspace: &Workspace,
    work: &[(&'a Task<'w>, &'a Prepared<'w>)],
) -> (Vec<Progress<'a, 'w>>, Vec<Build<'a>>) {
    let (mut tasks, mut builds, mut jobs) = (Vec::<Progress<'_, '_>>::new(), Vec::new(), 0);
    let mut helpers = None;
    for &(task, prepared) in work {
        let mut add = |program| {
            builds.push(Build {
                program,
                dependents: Vec::new(),
                built: OnceLock::new(),
            });
            builds.len() - 1
        };
        helpers.take_if(|_| {
            tasks
                .last()
                .is_some_and(|last| last.task.problem.id != task.problem.id)
        });
        let needed = score::program_of(task).map(|program| {
            let wanted = || [prepared.checker(), task.problem.helpers.interactor.as_ref()];
            Cast {
                helpers: *helpers
                    .get_or_insert_with(|| wanted().map(|it| it.map(Cow::Borrowed).map(&mut add))),
                solution: add(Cow::Borrowed(program)),
                checked: prepared.checked(program).map(Cow::Owned).map(add),
            }
        });
        for index in needed.iter().flat_map(Cast::all) {
            builds[index].dependents.push(tasks.len());
        }
        tasks.push(Progress {
            task,
            prepared,
            path: workspace.shown(&task.solution.path),
            first_job: jobs,
            builds: needed,
            so_far: Mutex::new(Some(SoFar::default())),
            unchanged: OnceLock::new(),
            known_to_idle: AtomicBool::new(false),
            judged: OnceLock::new(),
        });
        jobs += task.cases.len();
    }
    (tasks, builds)
}

impl<'a> Progress<'a, '_> {
    /// Its programs, or why there is nothing to run. `None` while one is still to be built.
    pub fn programs<'b>(
        &self,
        builds: &'b [Build<'_>],
        workspace: &Workspace,
    ) -> Option<Result<Cast<&'b Runnable>, Ending>> {
        let (indices, mut helpers) = (self.builds.as_ref().ok()?, [None; 2]);
        for (helper, index) in helpers.iter_mut().zip(indices.helpers) {
            let Some(build) = index.map(|index| &builds[index]) else {
                continue;
            };
            match &build.built.get()?.result {
                Ok(runnable) => *helper = Some(runnable),
                Err(failure) => {
                    return Some(Err(Ending::of_other_build(
                        &workspace.shown(&build.program.main),
                        failure,
                    )));
                }
            }
        }
        let result = |index: usize| builds[index].built.get().map(|built| built.result.as_ref());
        let checked = indices
            .checked
            .map_or(Some(Ok(None)), |index| Some(result(index)?.map(Some)))?;
        Some(match (result(indices.solution)?, checked) {
            (Err(failure), _) => Err(Ending::of_build(self.task.solution, failure)),
            (_, Err(failure)) => Err(Ending::of_other_build(
                "with the checks of --debug, it",
                failure,
            )),
            (Ok(solution), Ok(checked)) => Ok(Cast {
                solution,
                checked,
                helpers,
            }),
        })
    }

    /// What its results depend on, given what its runs read.
    pub fn inputs(&self, reads: &Reads, builds: &[Build<'_>], disk: &Disk) -> Inputs {
        let problem = self.task.problem;
        let way_of_calling = self
            .task
            .solution
            .program
            .as_ref()
            .ok()
            .map(Program::way_of_calling);
        let interaction = problem
            .is_interactive()
            .then_some(problem.helpers.interaction);
        let mut inputs = Inputs::new(
            Hasher::default()
                .value(&(interaction, way_of_calling))
                .finish(),
        );
        let indices = self.builds.iter().flat_map(Cast::all);
        for built in indices.filter_map(|index| builds[index].built.get()) {
            inputs.command = Hasher::default()
                .digest(inputs.command)
                .digest(built.inputs.command)
                .finish();
            inputs.extend(&built.inputs);
            built
                .result
                .iter()
                .for_each(|runnable| runnable.add_unseen_inputs(&mut inputs, reads, disk));
        }
        // The judge copies the data files, so nobody is seen to read them.
        inputs.add(&problem.folder.join(DATA_FOLDER), Aspect::Tree, disk);
        inputs.add_reads(reads, Aspect::Content, disk);
        inputs
    }

    /// The inputs of its earlier results, if nothing in them has changed.
    pub fn unchanged_inputs(
        &self,
        history: &'a History,
        builds: &[Build<'_>],
        disk: &Disk,
    ) -> Option<&'a Inputs> {
        let past = &history.of(&self.path)?.inputs;
        (past.covers(&self.inputs(&Reads::default(), builds, disk)) && past.is_current(disk))
            .then_some(past)
    }
}

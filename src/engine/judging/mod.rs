//! Judges tasks: builds each solution, runs its cases, and concludes its result.

mod blame;
mod explaining;
pub mod history;
pub mod kattis_score;
pub mod plan;
mod progress;
pub mod score;
pub mod time_limit;

use std::path::Path;
use std::sync::RwLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use self::progress::{Build, Cast, Progress, SoFar};
use crate::build::{Builder, Runnable};
use crate::engine::case::case_run::{CaseOutcome, CaseRun};
use crate::engine::case::debug;
use crate::engine::case::failed_outputs::FailedOutputs;
use crate::engine::case::unlocated_crash::UnlocatedCrash;
use crate::engine::case::verdict;
use crate::engine::case::worker::Worker;
use crate::engine::judging::history::{History, Judged};
use crate::engine::judging::score::Ending;
use crate::engine::options::Options;
use crate::engine::prepare::Prepared;
use crate::engine::queue::Job;
use crate::engine::scheduler::{FollowUps, Scheduler};
use crate::inputs::{Disk, Inputs};
use crate::model::{CaseResult, Program, SolutionResult, Verdict};
use crate::process::{Outcome, Reads, Stop};
use crate::support::cancel::Cancel;
use crate::support::digest::Digest;
use crate::support::{files, visible};
use crate::workspace::{Task, Workspace};

pub enum Event<'a> {
    /// Every solution that will be reported, in order.
    Planned(&'a [Planned<'a>]),
    Building(&'a str),
    /// No build is in progress any more.
    Built,
    /// This many cases need no more work.
    Advanced(usize),
    /// Comes once for each planned solution, by its place in the plan, in any order.
    Judged(usize, &'a SolutionResult),
    /// At the end, for each solution: its problem's id, and what its result depends on.
    DependsOn(&'a str, &'a Inputs, &'a Disk),
}

pub struct Planned<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    pub cases: usize,
}

/// Called from the workers' threads.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

pub struct Judging<'a> {
    pub workspace: &'a Workspace,
    pub builder: &'a Builder,
    /// `None` saves none.
    pub failed_outputs: Option<&'a FailedOutputs>,
    pub history: &'a History,
    pub options: &'a Options,
    pub observer: Observer<'a>,
    pub cancel: &'a Cancel,
}

/// What the workers share while they judge.
struct Shared<'a, 'w> {
    judging: &'a Judging<'a>,
    tasks: Vec<Progress<'a, 'w>>,
    builds: Vec<Build<'a>>,
    building: AtomicUsize,
    /// Every job holds this for reading. A retry holds it for writing, and so runs alone.
    machine: RwLock<()>,
    workers: usize,
    /// Also cancelled by `--fail-fast`.
    stop: Cancel,
}

impl Judging<'_> {
    pub fn judge<'a, 'w>(&'a self, work: &[(&'a Task<'w>, &'a Prepared<'w>)]) -> Vec<Judged<'w>> {
        let (tasks, builds) = progress::plan(self.workspace, work);
        let outline = tasks.iter().map(|Progress { task, .. }| Planned {
            problem: &task.problem.id,
            solution: &task.solution.name,
            cases: task.cases.len(),
        });
        (self.observer)(Event::Planned(&outline.collect::<Vec<_>>()));
        let batches = self.builder.batches(
            &builds
                .iter()
                .map(|build| &*build.program)
                .collect::<Vec<_>>(),
        );
        let workers = self
            .options
            .jobs
            .min(tasks.iter().map(|it| it.task.cases.len()).sum());
        let (building, machine, stop) = (AtomicUsize::new(0), RwLock::new(()), self.cancel.child());
        let shared = Shared {
            judging: self,
            tasks,
            builds,
            building,
            machine,
            workers,
            stop,
        };

        for (index, task) in shared.tasks.iter().enumerate() {
            task.builds
                .as_ref()
                .err()
                .into_iter()
                .for_each(|ending| shared.finish(index, ending.clone()));
        }
        let mut scheduler = Scheduler::new(workers, &self.builder.disk, &shared.stop);
        scheduler.run(
            (0..batches.len()).map(Job::Build),
            |worker, job| match job {
                Job::Build(number) => shared.build(&batches[number], worker),
                Job::Run(number) => {
                    shared.judge_case(number, worker);
                    FollowUps::new()
                }
            },
        );
        self.builder.finish();
        (0..shared.tasks.len()).for_each(|index| shared.finish(index, Ending::Cases));

        let mut judged: Vec<_> = shared
            .tasks
            .into_iter()
            .filter_map(|task| task.judged.into_inner())
            .collect();
        Inputs::doubt_if_saved(
            judged.iter_mut().map(|judged| &mut judged.inputs),
            &self.builder.disk,
        );
        judged
    }
}

impl Shared<'_, '_> {
    fn build(&self, batch: &[usize], worker: &mut Worker) -> FollowUps {
        let Judging {
            workspace,
            builder,
            observer,
            ..
        } = self.judging;
        let programs: Vec<_> = batch
            .iter()
            .map(|&index| &*self.builds[index].program)
            .collect();
        self.building.fetch_add(1, Ordering::SeqCst);
        observer(Event::Building(&workspace.shown(&programs[0].main)));
        let beside_others = self.machine.read().unwrap();
        let results = builder.build(&programs, &mut worker.supervisor);
        drop(beside_others);
        if self.building.fetch_sub(1, Ordering::SeqCst) == 1 {
            observer(Event::Built);
        }
        let mut cases = FollowUps::new();
        // Whatever ends after a stop may have been cut short by it.
        for (&index, built) in batch
            .iter()
            .zip(results)
            .take_while(|_| !self.stop.is_cancelled())
        {
            let _ = self.builds[index].built.set(built);
            cases.extend(
                self.builds[index]
                    .dependents
                    .iter()
                    .flat_map(|&task| self.release(task)),
            );
        }
        cases
    }

    /// Gives a task's cases, or ends it, once its builds are over.
    fn release(&self, index: usize) -> FollowUps {
        let (
            Judging {
                workspace,
                builder,
                history,
                options,
                ..
            },
            progress,
        ) = (self.judging, &self.tasks[index]);
        // Under the lock, so that when two builds end together, exactly one of them releases the task.
        let programs = progress
            .so_far
            .lock()
            .unwrap()
            .as_mut()
            .filter(|it| !it.is_released)
            .and_then(|so_far| {
                let programs = progress.programs(&self.builds, workspace)?;
                (so_far.is_released, so_far.cases) = (true, vec![None; progress.task.cases.len()]);
                Some(programs)
            });
        let Some(programs) = programs else {
            return FollowUps::new();
        };
        if let Err(ending) = programs {
            self.finish(index, ending);
            return FollowUps::new();
        }
        // A run of every case starts afresh, which also forgets the inputs that no case reads any more.
        let builds_on_the_past = options.cached || !progress.task.is_whole();
        let unchanged = builds_on_the_past
            .then(|| progress.unchanged_inputs(history, &self.builds, &builder.disk));
        let _ = progress.unchanged.set(unchanged.flatten());

        // With one worker the order saves nothing, and `--fail-fast` should meet the cases in theirs.
        let past = history
            .of(&progress.path)
            .filter(|_| self.workers > 1 && !options.fail_fast);
        let took = |name: &str| {
            past.and_then(|past| past.cases.get(name))
                .map_or(Duration::ZERO, |case| case.wall)
        };
        (progress.first_job..)
            .zip(&progress.task.cases)
            .map(|(job, case)| (Job::Run(job), took(&case.name)))
            .collect()
    }

    fn judge_case(&self, job: usize, worker: &mut Worker) {
        let Judging {
            workspace,
            builder,
            history,
            options,
            ..
        } = self.judging;
        let index = self.tasks.partition_point(|task| task.first_job <= job) - 1;
        let (progress, number) = (&self.tasks[index], job - self.tasks[index].first_job);
        let Some(Ok(cast)) = progress.programs(&self.builds, workspace) else {
            return;
        };
        let Cast {
            solution: program,
            checked,
            helpers: [checker, interactor],
        } = cast;
        let (problem, case) = (progress.task.problem, progress.task.cases[number]);
        let rules = &progress.prepared.rules_for(progress.task.solution, case);
        let key = history::case_key(progress.task, case, options);
        if options.cached
            && let Some(Some(_)) = progress.unchanged.get()
            && let Some(result) = history.pass(&progress.path, case, rules, key)
        {
            return self.record(index, number, result, Some(key), Reads::default());
        }

        let run = CaseRun {
            root: &workspace.root,
            problem,
            case,
            rules,
            program,
            checker,
            interactor,
            is_observed: true,
            is_timed: false,
        };
        let mut judged = self.run_fairly(progress, &run, checked, worker);
        if progress.task.solution.student.is_some() {
            self.blame_the_output(&run, &mut judged.finding);
        }
        let unlocated_crash = UnlocatedCrash::of(&judged, &run)
            .filter(|_| !progress.task.expected().contains(&judged.finding.verdict));
        // A student is shown nothing of a hidden case.
        let rank = |number: usize| (progress.task.cases[number].is_hidden, number);
        if let Some(unlocated_crash) = unlocated_crash
            && let Some(so_far) = progress.so_far.lock().unwrap().as_mut()
            && so_far
                .unlocated_crash
                .as_ref()
                .is_none_or(|&(first, _)| rank(number) < rank(first))
        {
            so_far.unlocated_crash = Some((number, unlocated_crash));
        }
        if !judged.finding.verdict.is_accepted() {
            self.save_output(progress, number, &mut judged, worker);
        }
        let Outcome {
            stderr_tail,
            stderr_bytes,
            ..
        } = &judged.outcome;
        let stderr = (options.stderr && *stderr_bytes > 0)
            .then(|| visible::whole(stderr_tail, *stderr_bytes));
        // The case's own files are in its key, and are no concern of the other cases.
        let mut reads = std::mem::take(&mut judged.outcome.reads);
        reads
            .paths
            .retain(|path, _| case.files().all(|file| file != path));
        let was_saved = case
            .files()
            .any(|file| files::changed_since(file, builder.disk.started));
        let may_be_reused = !was_saved
            && verdict::is_repeatable(judged.finding.verdict, &judged.outcome, &rules.limits);
        let result = CaseResult {
            stderr,
            ..judged.into_result(&run)
        };
        self.record(index, number, result, may_be_reused.then_some(key), reads);
    }

    /// A wall-clock timeout beside other jobs may be their doing, so it is tried again alone before it counts.
    fn run_fairly(
        &self,
        progress: &Progress<'_, '_>,
        run: &CaseRun<'_>,
        checked: Option<&Runnable>,
        worker: &mut Worker,
    ) -> CaseOutcome {
        let beside_others = self.machine.read().unwrap();
        let first = debug::judge(worker, run, checked);
        drop(beside_others);
        let is_known = || {
            progress.known_to_idle.load(Ordering::Relaxed)
                && first.outcome.cpu < first.outcome.wall / 10
        };
        if first.outcome.stopped != Some(Stop::Wall) || self.workers == 1 || is_known() {
            return first;
        }
        let _alone = self.machine.write().unwrap();
        if is_known() || self.stop.is_cancelled() {
            return first;
        }
        let second = debug::judge(worker, run, checked);
        progress.known_to_idle.fetch_or(
            second.outcome.stopped == Some(Stop::Wall),
            Ordering::Relaxed,
        );
        second
    }

    fn record(
        &self,
        index: usize,
        number: usize,
        result: CaseResult,
        key: Option<Digest>,
        reads: Reads,
    ) {
        let (progress, task) = (&self.tasks[index], self.tasks[index].task);
        let is_fatal = result
            .verdict
            .is_some_and(|verdict| score::decides_failure(task, verdict));
        let finished = progress
            .so_far
            .lock()
            .unwrap()
            .as_mut()
            .filter(|_| !self.stop.is_cancelled())
            .map(|so_far| {
                so_far.cases[number] = Some((result, key));
                so_far.reads.merge(reads);
                so_far.finished += 1;
                so_far.finished
            });
        let Some(finished) = finished else { return };
        (self.judging.observer)(Event::Advanced(1));
        if finished == task.cases.len() || (is_fatal && self.judging.options.fail_fast) {
            self.finish(index, Ending::Cases);
        }
    }

    /// Concludes a task's result, the first time that it is called.
    fn finish(&self, index: usize, ending: Ending) {
        let (
            Judging {
                workspace,
                builder,
                history,
                options,
                observer,
                ..
            },
            progress,
        ) = (self.judging, &self.tasks[index]);
        let Some(SoFar {
            mut cases,
            finished,
            reads,
            unlocated_crash,
            ..
        }) = progress.so_far.lock().unwrap().take()
        else {
            return;
        };
        let Progress {
            task,
            prepared,
            path,
            ..
        } = progress;
        cases.resize(task.cases.len(), None);
        // A case that ended after a stop does not count.
        let unlocated_crash = unlocated_crash.filter(|(number, _)| cases[*number].is_some());
        let keys = cases.iter().map(|case| case.as_ref()?.1).collect();
        let cases = cases.into_iter().map(|case| Some(case?.0)).collect();
        let rerun = score::rerun_command(workspace, task, &options.rerun);
        let parts = task
            .solution
            .program
            .iter()
            .flat_map(Program::parts)
            .map(|part| workspace.shown(part))
            .collect();
        let mut result = SolutionResult {
            path: path.clone(),
            parts,
            rerun,
            ..score::conclude(task, prepared, cases, ending)
        };
        if result.is_red() && options.fail_fast {
            self.stop.cancel();
        }
        self.explain(progress, unlocated_crash, &mut result);
        if let Some(saved) = self.judging.failed_outputs
            && let Some(past) = history
                .of(path)
                .filter(|past| past.failed && result.verdict == Some(Verdict::Accepted))
        {
            let had_failed = |name: &str| {
                past.cases
                    .get(name)
                    .is_some_and(|past| !past.verdict.is_accepted())
            };
            let mended = result.cases.iter().filter(|case| had_failed(&case.name));
            mended.for_each(|case| saved.discard(Path::new(path), &case.name));
        }
        observer(Event::Advanced(task.cases.len() - finished));
        observer(Event::Judged(index, &result));

        let mut inputs = progress.inputs(&reads, &self.builds, &builder.disk);
        progress
            .unchanged
            .get()
            .copied()
            .flatten()
            .into_iter()
            .for_each(|past| inputs.extend(past));
        let _ = progress.judged.set(Judged {
            problem: task.problem,
            result,
            keys,
            inputs,
        });
    }
}

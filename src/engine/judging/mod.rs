//! Judges tasks: builds each solution, runs its cases, and concludes its result.

mod blame;
pub mod event;
mod explaining;
pub mod extract_hint;
pub mod kattis_score;
pub mod progress;
pub mod rivals;
pub mod score;
pub mod shard;
pub mod time_limit;
pub mod unproven;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use self::event::{Event, OnEvent, Planned};
use self::progress::{Build, Cast, Progress, Schedule, SoFar, Work};
use self::score::Ending;
use super::case::case_run::{CaseOutcome, CaseRun};
use super::case::failed_outputs::FailedOutputs;
use super::case::unlocated_crash::UnlocatedCrash;
use super::case::worker::Worker;
use super::case::{debug, verdict};
use super::options::{Reuse, RunOptions};
use super::queue::QueueItem;
use super::results::{CaseKeys, Judged};
use super::scheduler::{FollowUps, Scheduler};
use crate::build::{Builder, Runnable};
use crate::inputs::Inputs;
use crate::model::{Case, CaseResult, Program, Rules, SolutionResult};
use crate::process::{Reads, Stop};
use crate::support::cancel::Cancel;
use crate::support::digest::Digest;
use crate::support::{files, visible};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Judging<'a> {
    pub workspace: &'a Workspace,
    pub builder: &'a Builder,
    pub keys: &'a CaseKeys,
    /// `None` saves no output.
    pub failed_outputs: Option<&'a FailedOutputs>,
    pub options: &'a Arc<RunOptions>,
    pub observer: OnEvent<'a>,
    pub cancel: &'a Cancel,
}

/// What the workers share while they judge.
struct Shared<'a, 'w> {
    judging: &'a Judging<'a>,
    tasks: Vec<Progress<'a, 'w>>,
    builds: Vec<Build<'a>>,
    /// How many builds are in progress.
    building: AtomicUsize,
    /// Every job holds this for reading. A retry holds it for writing, and so runs alone.
    machine: RwLock<()>,
    workers: usize,
    /// Also cancelled by `--fail-fast`.
    stop: Cancel,
}

/// A case that needs no more work.
struct FinishedCase {
    result: CaseResult,
    /// `None` if the result must not be reused.
    key: Option<Digest>,
    reads: Reads,
}

impl Judging<'_> {
    /// Gives a result for each piece of work, in order.
    pub fn judge<'a, 'w>(&'a self, all_work: &[Work<'a, 'w>]) -> Vec<Judged<'w>> {
        let mut plan = Schedule::default();
        for &work in all_work {
            plan.add(work, self.workspace);
        }
        self.announce(all_work);
        let cases = all_work.iter().map(|work| work.task.cases.len()).sum();
        let shared = Shared {
            judging: self,
            tasks: plan.tasks,
            builds: plan.builds,
            building: AtomicUsize::new(0),
            machine: RwLock::new(()),
            workers: self.options.jobs.min(cases),
            stop: self.cancel.child(),
        };
        shared.do_every_job();

        let mut judged: Vec<_> = shared
            .tasks
            .into_iter()
            .filter_map(|task| task.judged.into_inner())
            .collect();
        let inputs = judged.iter_mut().map(|judged| &mut judged.inputs);
        Inputs::doubt_if_saved(inputs, &self.builder.disk);
        judged
    }

    fn announce(&self, all_work: &[Work<'_, '_>]) {
        let outline = all_work.iter().map(|work| Planned {
            problem: &work.task.problem.id,
            solution: &work.task.solution.name,
            cases: work.task.cases.len(),
        });
        (self.observer)(Event::Planned(&outline.collect::<Vec<_>>()));
    }
}

impl Shared<'_, '_> {
    fn do_every_job(&self) {
        let builder = self.judging.builder;
        let programs: Vec<_> = self.builds.iter().map(|build| &*build.program).collect();
        let batches = builder.batches(&programs);
        for (index, task) in self.tasks.iter().enumerate() {
            if let Err(ending) = &task.builds {
                self.finish(index, ending.clone());
            }
        }
        let mut scheduler = Scheduler::new(self.workers, &builder.disk, &self.stop);
        scheduler.run(
            (0..batches.len()).map(QueueItem::Build),
            |worker, job| match job {
                QueueItem::Build(number) => self.build(&batches[number], worker),
                QueueItem::Run(number) => {
                    self.judge_case(number, worker);
                    FollowUps::new()
                }
            },
        );
        builder.finish();
        // A stop leaves some tasks unfinished.
        for index in 0..self.tasks.len() {
            self.finish(index, Ending::Cases);
        }
    }

    /// Returns the cases that were waiting for these builds.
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
        for (&index, built) in batch.iter().zip(results) {
            // Whatever ends after a stop may have been cut short by it.
            if self.stop.is_cancelled() {
                break;
            }
            let build = &self.builds[index];
            let _ = build.built.set(built);
            for &task in &build.dependents {
                cases.extend(self.release(task));
            }
        }
        cases
    }

    /// Gives a task's cases, or ends it, once its builds are over.
    fn release(&self, index: usize) -> FollowUps {
        let progress = &self.tasks[index];
        match self.claim(progress) {
            None => FollowUps::new(),
            Some(Err(ending)) => {
                self.finish(index, ending);
                FollowUps::new()
            }
            Some(Ok(_)) => {
                self.check_the_past(progress);
                let jobs = (progress.first_job..).map(QueueItem::Run);
                let times = progress
                    .task
                    .cases
                    .iter()
                    .map(|case| self.last_time(progress, case));
                jobs.zip(times).collect()
            }
        }
    }

    /// When two builds end together, exactly one of them gets the task's programs.
    fn claim(&self, progress: &Progress<'_, '_>) -> Option<Result<Cast<&Runnable>, Ending>> {
        let mut so_far = progress.so_far.lock().unwrap();
        let so_far = so_far.as_mut().filter(|so_far| !so_far.is_released)?;
        let programs = progress.programs(&self.builds, self.judging.workspace)?;
        so_far.is_released = true;
        so_far.cases = vec![None; progress.task.cases.len()];
        Some(programs)
    }

    /// Notes whether the solution's earlier results still hold.
    fn check_the_past(&self, progress: &Progress<'_, '_>) {
        // A run of every case starts afresh, which forgets the inputs that no case reads any more.
        if self.judging.options.reuse == Reuse::Nothing && progress.task.is_whole() {
            return;
        }
        let path = &progress.path;
        let Some(past) = progress.past else {
            return log::debug!("{path} has no earlier results");
        };
        if !past
            .inputs
            .covers(&self.inputs_of(progress, &Reads::default()))
        {
            log::debug!("{path} has another build or other settings than its earlier results");
        } else if !past.inputs.is_current(&self.judging.builder.disk) {
            log::debug!("{path} has earlier results, but what they depend on may have changed");
        } else {
            let _ = progress.current_past.set(past);
        }
    }

    /// How long the case took last time, so that slow cases can start first.
    fn last_time(&self, progress: &Progress<'_, '_>, case: &Case) -> Duration {
        // With one worker the order saves nothing, and `--fail-fast` should meet cases in theirs.
        if self.workers == 1 || self.judging.options.fail_fast {
            return Duration::ZERO;
        }
        let past = progress.past.and_then(|past| past.cases.get(&case.name));
        past.map_or(Duration::ZERO, |case| case.wall)
    }

    fn judge_case(&self, job: usize, worker: &mut Worker) {
        let Judging {
            workspace,
            keys,
            options,
            ..
        } = self.judging;
        let index = self.tasks.partition_point(|task| task.first_job <= job) - 1;
        let progress = &self.tasks[index];
        let number = job - progress.first_job;
        let case = progress.task.cases[number];
        let rules = &progress.prepared.rules_for(progress.task.solution, case);
        let key = keys.of(progress.task, case, options);
        if let Some(result) = self.earlier_result(progress, case, rules, key) {
            let finished = FinishedCase {
                result,
                key: Some(key),
                reads: Reads::default(),
            };
            return self.record(index, number, finished);
        }

        let Some(Ok(programs)) = progress.programs(&self.builds, workspace) else {
            return;
        };
        let [checker, interactor] = programs.helpers;
        let run = CaseRun {
            root: &workspace.root,
            problem: progress.task.problem,
            case,
            rules,
            program: programs.solution,
            checker,
            interactor,
            is_observed: true,
            is_timed: false,
            may_lack_an_answer: false,
        };
        self.discard_earlier_output(progress, case);
        let mut outcome = self.run_fairly(progress, &run, programs.checked, worker);
        if progress.task.solution.student.is_some() {
            self.blame_the_output(&run, &mut outcome.finding);
        }
        if !outcome.finding.verdict.is_accepted() {
            note_an_unlocated_crash(progress, number, &outcome, &run);
            self.save_output(progress, number, &mut outcome, worker);
        }
        self.record(index, number, self.sum_up(outcome, &run, key));
    }

    fn earlier_result(
        &self,
        progress: &Progress<'_, '_>,
        case: &Case,
        rules: &Rules,
        key: Digest,
    ) -> Option<CaseResult> {
        let reuse = self.judging.options.reuse;
        if reuse == Reuse::Nothing {
            return None;
        }
        let result = progress.current_past.get()?.result(case, rules, key, reuse);
        match result {
            Ok(_) => log::debug!("{} on {} is cached", progress.path, case.name),
            Err(why) => log::debug!("{} on {} must run: {why}", progress.path, case.name),
        }
        result.ok()
    }

    /// What a failure left must not outlast it.
    fn discard_earlier_output(&self, progress: &Progress<'_, '_>, case: &Case) {
        if let Some(saved) = self.judging.failed_outputs
            && progress.past.is_some_and(|past| past.has_failed_on(case))
        {
            saved.discard(Path::new(&progress.path), &case.name);
        }
    }

    /// A wall-clock timeout beside other jobs may be their doing, so it is tried again alone.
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
        if first.outcome.stopped != Some(Stop::Wall) || self.workers == 1 {
            return first;
        }
        let has_idled = first.outcome.cpu < first.outcome.wall / 10;
        let idles_again = || has_idled && progress.known_to_idle.load(Ordering::Relaxed);
        if idles_again() {
            return first;
        }
        let _alone = self.machine.write().unwrap();
        if idles_again() || self.stop.is_cancelled() {
            return first;
        }
        let second = debug::judge(worker, run, checked);
        if second.outcome.stopped == Some(Stop::Wall) {
            progress.known_to_idle.store(true, Ordering::Relaxed);
        }
        second
    }

    fn sum_up(&self, mut judged: CaseOutcome, run: &CaseRun<'_>, key: Digest) -> FinishedCase {
        // The case's own files are in its key, and are no concern of the other cases.
        let mut reads = std::mem::take(&mut judged.outcome.reads);
        reads
            .paths
            .retain(|path, _| run.case.files().all(|file| file != path));

        let outcome = &judged.outcome;
        let mut stderr = None;
        if self.judging.options.stderr && outcome.stderr_bytes > 0 {
            stderr = Some(visible::whole(&outcome.stderr_tail, outcome.stderr_bytes));
        }
        let started = self.judging.builder.disk.started;
        let was_saved = run
            .case
            .files()
            .any(|file| files::changed_since(file, started));
        let is_repeatable =
            verdict::is_repeatable(judged.finding.verdict, outcome, &run.rules.limits);
        let key = if is_repeatable && !was_saved {
            Some(key)
        } else {
            None
        };
        let result = CaseResult {
            stderr,
            ..judged.into_result(run)
        };
        FinishedCase { result, key, reads }
    }

    fn record(&self, index: usize, number: usize, finished: FinishedCase) {
        let progress = &self.tasks[index];
        let task = progress.task;
        let verdict = finished.result.verdict;
        let is_last = {
            let mut so_far = progress.so_far.lock().unwrap();
            let Some(so_far) = so_far.as_mut() else {
                return;
            };
            if self.stop.is_cancelled() {
                return;
            }
            so_far.cases[number] = Some((finished.result, finished.key));
            so_far.reads.merge(finished.reads);
            so_far.finished += 1;
            so_far.finished == task.cases.len()
        };
        (self.judging.observer)(Event::Advanced(1));
        let is_fatal = verdict.is_some_and(|verdict| score::decides_failure(task, verdict));
        if is_last || (is_fatal && self.judging.options.fail_fast) {
            self.finish(index, Ending::Cases);
        }
    }

    /// Concludes a task's result, the first time that it is called.
    fn finish(&self, index: usize, ending: Ending) {
        let Judging {
            options, observer, ..
        } = self.judging;
        let progress = &self.tasks[index];
        let task = progress.task;
        let Some(so_far) = progress.so_far.lock().unwrap().take() else {
            return;
        };
        let SoFar {
            mut cases,
            finished,
            reads,
            unlocated_crash,
            ..
        } = so_far;
        cases.resize(task.cases.len(), None);
        // A case that ended after a stop does not count.
        let unlocated_crash = unlocated_crash.filter(|(number, _)| cases[*number].is_some());
        let keys = cases.iter().map(|case| case.as_ref()?.1).collect();
        let results = cases.into_iter().map(|case| Some(case?.0)).collect();

        let mut result = self.conclude(progress, results, ending);
        if result.is_red() && options.fail_fast {
            self.stop.cancel();
        }
        self.explain(progress, unlocated_crash, &mut result);
        observer(Event::Advanced(task.cases.len() - finished));
        observer(Event::Judged(index, &result));

        let mut inputs = self.inputs_of(progress, &reads);
        if let Some(past) = progress.current_past.get() {
            inputs.extend(&past.inputs);
        }
        let _ = progress.judged.set(Judged {
            problem: task.problem,
            result,
            keys,
            inputs,
        });
    }

    fn conclude(
        &self,
        progress: &Progress<'_, '_>,
        cases: Vec<Option<CaseResult>>,
        ending: Ending,
    ) -> SolutionResult {
        let Judging {
            workspace, options, ..
        } = self.judging;
        let task = progress.task;
        let parts = task.solution.program.iter().flat_map(Program::parts);
        let mut parts: Vec<_> = parts.collect();
        if let Some(Ok(programs)) = progress.programs(&self.builds, workspace) {
            parts.retain(|part| !programs.solution.unlinked.contains(part));
        }
        SolutionResult {
            path: progress.path.clone(),
            parts: parts.iter().map(|part| workspace.shown(part)).collect(),
            rerun: score::rerun_command(workspace, task, &options.rerun),
            ..score::conclude(task, progress.prepared, cases, ending)
        }
    }

    fn inputs_of(&self, progress: &Progress<'_, '_>, reads: &Reads) -> Inputs {
        progress.inputs(
            reads,
            &self.builds,
            self.judging.keys,
            &self.judging.builder.disk,
        )
    }
}

/// Only the first such crash is run again. A visible case comes before a hidden one, of which a
/// student is shown nothing.
fn note_an_unlocated_crash(
    progress: &Progress<'_, '_>,
    number: usize,
    outcome: &CaseOutcome,
    run: &CaseRun<'_>,
) {
    if progress.task.expected().contains(&outcome.finding.verdict) {
        return;
    }
    let Some(crash) = UnlocatedCrash::of(outcome, run) else {
        return;
    };
    let rank = |number: usize| (progress.task.cases[number].is_hidden, number);
    if let Some(so_far) = progress.so_far.lock().unwrap().as_mut()
        && so_far
            .unlocated_crash
            .as_ref()
            .is_none_or(|&(first, _)| rank(number) < rank(first))
    {
        so_far.unlocated_crash = Some((number, crash));
    }
}

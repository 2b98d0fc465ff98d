//! Judges a list of problems on several threads.

mod case;
mod tasks;

use std::path::Path;
use std::sync::{Condvar, Mutex, RwLock};
use std::time::{Duration, SystemTime};

use self::tasks::{Build, Ready, Task};
use super::evidence::Evidence;
use super::history::{self, History, Judged};
use super::queue::{Job, Queue};
use super::score::{self, Ending};
use super::worker::Worker;
use super::{Event, Observer, Options, Planned};
use crate::build::{Builder, Runnable};
use crate::model::{CaseResult, Problem, SolutionResult, Verdict};
use crate::support::cancel::Cancel;
use crate::support::digest::Digest;
use crate::support::files;
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub builder: &'a Builder,
    /// `None` saves no failed outputs.
    pub evidence: Option<&'a Evidence>,
    pub history: &'a History,
    pub options: &'a Options,
    pub observer: Observer<'a>,
    pub cancel: &'a Cancel,
}

#[derive(Default)]
struct Progress {
    cases: Vec<Option<(CaseResult, Option<Digest>)>>,
    unfinished: usize,
    released: bool,
    result: Option<(SolutionResult, Vec<Option<Digest>>)>,
}

struct State {
    queue: Queue,
    progress: Vec<Progress>,
}

struct Pool<'a> {
    session: Session<'a>,
    tasks: Vec<Task<'a>>,
    builds: Vec<Build<'a>>,
    state: Mutex<State>,
    queue_changed: Condvar,
    /// Every job shares this; a retry takes it alone.
    machine: RwLock<()>,
    workers: usize,
    /// Also cancelled by `--fail-fast`.
    stop: Cancel,
    started: SystemTime,
}

impl<'a> Session<'a> {
    pub fn judge<'p>(&self, problems: &'p [Problem]) -> Vec<Judged<'p>> {
        let pool = Pool::new(*self, problems);
        let outline: Vec<_> = pool
            .tasks
            .iter()
            .map(|task| Planned {
                problem: &task.problem.id,
                solution: &task.solution.name,
                cases: task.problem.cases.len(),
            })
            .collect();
        (self.observer)(Event::Planned(&outline));
        for (index, task) in pool.tasks.iter().enumerate() {
            if let Err(ending) = &task.needs {
                pool.finish(&mut pool.state.lock().unwrap(), index, ending.clone());
            }
        }
        std::thread::scope(|scope| {
            for _ in 1..pool.workers {
                scope.spawn(|| pool.work());
            }
            pool.work();
        });

        let mut state = pool.state.lock().unwrap();
        let ids = problems.iter().flat_map(|problem| problem.solutions.iter().map(|_| problem.id.as_str()));
        let judged = ids.enumerate().filter_map(|(index, problem)| {
            pool.finish(&mut state, index, Ending::Cases);
            state.progress[index].result.take().map(|(result, keys)| Judged { problem, result, keys })
        });
        judged.collect()
    }
}

impl<'a> Pool<'a> {
    fn new(session: Session<'a>, problems: &'a [Problem]) -> Self {
        let (tasks, builds) = tasks::plan(session.workspace, problems);
        let programs: Vec<_> = builds.iter().map(|build| build.program).collect();
        let progress = tasks.iter().map(|task| Progress {
            cases: vec![None; task.problem.cases.len()],
            unfinished: task.problem.cases.len(),
            ..Progress::default()
        });
        let workers = session.options.jobs.min(tasks.iter().map(|task| task.problem.cases.len()).sum()).max(1);
        Self {
            state: Mutex::new(State {
                queue: Queue::new(session.builder.batches(&programs), workers),
                progress: progress.collect(),
            }),
            queue_changed: Condvar::new(),
            machine: RwLock::new(()),
            stop: session.cancel.child(),
            started: SystemTime::now(),
            session,
            tasks,
            builds,
            workers,
        }
    }

    fn work(&self) {
        let mut worker = Worker::new(&self.stop);
        worker.supervisor.has_spare_core = 2 * self.workers <= super::cores();
        while let Some(job) = self.next_job() {
            match job {
                Job::Build(batch) => self.build(&batch, &mut worker),
                Job::Case { task, case } => self.judge_case(task, case, &mut worker),
            }
        }
    }

    fn next_job(&self) -> Option<Job> {
        let mut state = self.state.lock().unwrap();
        while !self.stop.is_cancelled() {
            match state.queue.take() {
                None if state.queue.may_grow() => state = self.queue_changed.wait(state).unwrap(),
                job => return job,
            }
        }
        None
    }

    fn build(&self, batch: &[usize], worker: &mut Worker) {
        let programs: Vec<_> = batch.iter().map(|&index| self.builds[index].program).collect();
        (self.session.observer)(Event::Building(&self.session.workspace.shown(&programs[0].main)));
        let shared = self.machine.read().unwrap();
        let results = self.session.builder.build(&programs, &mut worker.supervisor);
        drop(shared);

        let mut state = self.state.lock().unwrap();
        // Whatever ends after a stop may have been cut short by it.
        if !self.stop.is_cancelled() {
            for (&index, built) in batch.iter().zip(results) {
                let _ = self.builds[index].result.set(built);
                self.builds[index].dependents.iter().for_each(|&task| self.release(&mut state, task));
            }
        }
        state.queue.finish_build();
        if !state.queue.may_grow() {
            (self.session.observer)(Event::Built);
        }
        self.queue_changed.notify_all();
    }

    fn ready(&self, task: &Task<'_>) -> Option<Result<Ready<'_>, Ending>> {
        task.ready(&self.builds, self.session.workspace)
    }

    /// Queues a task's cases, or ends it, once its builds are over.
    fn release(&self, state: &mut State, index: usize) {
        let task = &self.tasks[index];
        let Some(ready) = self.ready(task) else { return };
        if std::mem::replace(&mut state.progress[index].released, true) {
            return;
        }
        match ready {
            Ok(ready) => ready.programs().for_each(|used| (self.session.observer)(Event::Uses(&task.problem.id, used))),
            Err(ending) => return self.finish(state, index, ending),
        }
        // With one worker the order saves nothing, and `--fail-fast` should meet the cases in theirs.
        let past = self.session.history.of(&task.path).filter(|_| self.workers > 1 && !self.session.options.fail_fast);
        for (number, case) in task.problem.cases.iter().enumerate() {
            let took = past.and_then(|past| past.cases.get(&case.name)).map_or(Duration::ZERO, |case| case.wall);
            state.queue.add_case(index, number, took);
        }
    }

    fn record(&self, index: usize, number: usize, result: CaseResult, key: Option<Digest>) {
        let mut state = self.state.lock().unwrap();
        if self.stop.is_cancelled() {
            return;
        }
        let is_fatal =
            result.verdict.is_some_and(|verdict| score::decides_failure(self.tasks[index].solution, verdict));
        let progress = &mut state.progress[index];
        progress.cases[number] = Some((result, key));
        progress.unfinished -= 1;
        (self.session.observer)(Event::Advanced(1));
        if progress.unfinished == 0 || (is_fatal && self.session.options.fail_fast) {
            self.finish(&mut state, index, Ending::Cases);
        }
    }

    /// After a save during the run, there is no telling which content a case met.
    fn was_disturbed(&self, task: &Task<'_>) -> bool {
        let Some(Ok(ready)) = self.ready(task) else { return false };
        let data: Vec<_> =
            task.problem.data_files.iter().flat_map(|folder| files::files_below(folder, |_| false).flatten()).collect();
        !history::is_unchanged(ready.programs().flat_map(Runnable::live_files).chain(&data), self.started)
    }

    fn finish(&self, state: &mut State, index: usize, ending: Ending) {
        let (task, progress) = (&self.tasks[index], &mut state.progress[index]);
        if progress.result.is_some() {
            return;
        }
        let (cases, mut keys): (Vec<_>, Vec<_>) = std::mem::take(&mut progress.cases)
            .into_iter()
            .map(|case| case.map_or((None, None), |(case, key)| (Some(case), key)))
            .unzip();
        if cases.iter().flatten().any(|case| !case.cached) && self.was_disturbed(task) {
            keys.fill(None);
        }
        let rerun =
            score::rerun_command(self.session.workspace, task.problem, task.solution, &self.session.options.rerun);
        let result = SolutionResult {
            path: task.path.clone(),
            rerun,
            ..score::conclude(task.problem, task.solution, cases, ending)
        };
        if let Some(evidence) = self.session.evidence
            && result.verdict == Some(Verdict::Accepted)
            && let Some(past) = self.session.history.of(&task.path).filter(|past| past.failed)
        {
            let mended = result
                .cases
                .iter()
                .filter(|case| past.cases.get(&case.name).is_some_and(|past| !past.verdict.is_accepted()));
            mended.for_each(|case| evidence.discard(Path::new(&task.path), &case.name));
        }
        (self.session.observer)(Event::Advanced(progress.unfinished));
        (self.session.observer)(Event::Judged(index, &result));
        if result.is_red() && self.session.options.fail_fast {
            self.stop.cancel();
        }
        progress.result = Some((result, keys));
    }
}

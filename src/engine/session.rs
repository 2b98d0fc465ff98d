//! Judges a list of problems on several threads.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, OnceLock, RwLock};
use std::time::{Duration, SystemTime};

use super::evidence::{self, Evidence};
use super::history::{self, History, Judged};
use super::queue::{Job, Queue};
use super::score::{self, Ending};
use super::worker::{Trial, Verdicted, Worker};
use super::{Event, Observer, Options};
use crate::build::{Builder, Built, Runnable};
use crate::model::{CaseResult, Problem, Program, Solution, SolutionResult, Verdict};
use crate::process::Stop;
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

/// One solution's share of the work.
struct Task<'a> {
    problem: &'a Problem,
    solution: &'a Solution,
    path: String,
    /// Indices of its program and of its problem's arbiter, or why there is nothing to run.
    programs: Result<(usize, Option<usize>), Ending>,
    /// What all its cases' cache keys share.
    key: OnceLock<Digest>,
    /// It ran out of wall time even with the machine to itself.
    known_to_idle: AtomicBool,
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
    programs: Vec<&'a Program>,
    /// For each program, the tasks that wait for it.
    dependents: Vec<Vec<usize>>,
    built: Vec<OnceLock<Built>>,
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
            .map(|task| (task.problem.id.as_str(), task.solution.name.as_str(), task.problem.cases.len()))
            .collect();
        (self.observer)(Event::Planned(&outline));
        for (index, task) in pool.tasks.iter().enumerate() {
            if let Err(ending) = &task.programs {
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
        let (mut tasks, mut programs, mut dependents) = (Vec::new(), Vec::new(), Vec::<Vec<usize>>::new());
        for problem in problems {
            let mut arbiter = None;
            for solution in &problem.solutions {
                let mut add = |program| {
                    programs.push(program);
                    programs.len() - 1
                };
                let indices = score::program_of(problem, solution).map(|program| {
                    arbiter = arbiter.or_else(|| problem.arbiter().map(&mut add));
                    (add(program), arbiter)
                });
                dependents.resize(programs.len(), Vec::new());
                for index in indices.iter().flat_map(|&(own, arbiter)| [Some(own), arbiter]).flatten() {
                    dependents[index].push(tasks.len());
                }
                let path = session.workspace.shown(&solution.path);
                tasks.push(Task {
                    problem,
                    solution,
                    path,
                    programs: indices,
                    key: OnceLock::new(),
                    known_to_idle: AtomicBool::new(false),
                });
            }
        }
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
            built: programs.iter().map(|_| OnceLock::new()).collect(),
            queue_changed: Condvar::new(),
            machine: RwLock::new(()),
            stop: session.cancel.child(),
            started: SystemTime::now(),
            session,
            tasks,
            programs,
            dependents,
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
        let programs: Vec<_> = batch.iter().map(|&index| self.programs[index]).collect();
        (self.session.observer)(Event::Building(&self.session.workspace.shown(&programs[0].main)));
        let shared = self.machine.read().unwrap();
        let results = self.session.builder.build(&programs, &mut worker.supervisor);
        drop(shared);

        let mut state = self.state.lock().unwrap();
        // Whatever ends after a stop may have been cut short by it.
        if !self.stop.is_cancelled() {
            for (&index, built) in batch.iter().zip(results) {
                let _ = self.built[index].set(built);
                self.dependents[index].iter().for_each(|&task| self.release(&mut state, task));
            }
        }
        state.queue.finish_build();
        if !state.queue.may_grow() {
            (self.session.observer)(Event::Built);
        }
        self.queue_changed.notify_all();
    }

    /// `None` while one of the task's programs is still to be built.
    fn runnables(&self, task: &Task<'_>) -> Option<Result<(&Runnable, Option<&Runnable>), Ending>> {
        let &(own, arbiter) = task.programs.as_ref().ok()?;
        let arbiter = match arbiter.map(|index| Some((index, self.built[index].get()?))) {
            None => None,
            Some(None) => return None,
            Some(Some((_, Ok(arbiter)))) => Some(arbiter),
            Some(Some((index, Err(failure)))) => {
                return Some(Err(Ending::of_arbiter(
                    &self.session.workspace.shown(&self.programs[index].main),
                    failure,
                )));
            }
        };
        Some(
            self.built[own]
                .get()?
                .as_ref()
                .map(|own| (own, arbiter))
                .map_err(|failure| Ending::of_build(task.problem, failure)),
        )
    }

    fn release(&self, state: &mut State, index: usize) {
        let task = &self.tasks[index];
        let Some(runnables) = self.runnables(task) else { return };
        if std::mem::replace(&mut state.progress[index].released, true) {
            return;
        }
        if let Err(ending) = runnables {
            return self.finish(state, index, ending);
        }
        // With one worker the order saves nothing, and `--fail-fast` should meet the cases in theirs.
        let past = self.session.history.of(&task.path).filter(|_| self.workers > 1 && !self.session.options.fail_fast);
        for (number, case) in task.problem.cases.iter().enumerate() {
            let took = past.and_then(|past| past.cases.get(&case.name)).map_or(Duration::ZERO, |case| case.wall);
            state.queue.add_case(index, number, took);
        }
    }

    fn judge_case(&self, index: usize, number: usize, worker: &mut Worker) {
        let task = &self.tasks[index];
        let Some(Ok((program, arbiter))) = self.runnables(task) else { return };
        let case = &task.problem.cases[number];
        let key =
            history::case_key(*task.key.get_or_init(|| history::solution_key(task.problem, program, arbiter)), case);
        let cached = self.session.options.cached.then(|| self.session.history.pass(&task.path, case, key)).flatten();
        let result = cached.unwrap_or_else(|| {
            let trial = Trial { root: &self.session.workspace.root, problem: task.problem, case, program, arbiter };
            let mut verdicted = self.run_fairly(task, &trial, worker);
            if !verdicted.finding.verdict.is_accepted() {
                self.document(index, number, &mut verdicted);
            }
            verdicted.into_result(case)
        });
        let is_trusted = result.cached || history::is_unchanged(case.files(), self.started);
        self.record(index, number, result, is_trusted.then_some(key));
    }

    /// A wall-clock timeout beside other jobs may be their doing, so it is tried again alone before it counts.
    fn run_fairly(&self, task: &Task<'_>, trial: &Trial<'_>, worker: &mut Worker) -> Verdicted {
        let shared = self.machine.read().unwrap();
        let first = worker.judge(trial);
        drop(shared);
        let is_known = || task.known_to_idle.load(Ordering::Relaxed) && first.outcome.cpu < first.outcome.wall / 10;
        if first.outcome.stopped != Some(Stop::Wall) || self.workers == 1 || is_known() {
            return first;
        }
        let _alone = self.machine.write().unwrap();
        if is_known() || self.stop.is_cancelled() {
            return first;
        }
        let second = worker.judge(trial);
        task.known_to_idle.fetch_or(second.outcome.stopped == Some(Stop::Wall), Ordering::Relaxed);
        second
    }

    /// Saves the output of a failure, unless enough earlier ones show the same.
    fn document(&self, index: usize, number: usize, verdicted: &mut Verdicted) {
        let task = &self.tasks[index];
        let verdict = Some(verdicted.finding.verdict);
        let earlier = self.state.lock().unwrap().progress[index]
            .cases
            .iter()
            .take(number)
            .flatten()
            .filter(|(case, _)| case.verdict == verdict)
            .count();
        match self.session.evidence.filter(|_| earlier < evidence::KEPT_PER_VERDICT) {
            Some(evidence) => evidence.attach(Path::new(&task.path), &task.problem.cases[number], verdicted),
            None => verdicted.finding.detail = None,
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
        let Some(Ok((program, arbiter))) = self.runnables(task) else { return false };
        let data: Vec<_> =
            task.problem.data_files.iter().flat_map(|folder| files::files_below(folder, |_| false).flatten()).collect();
        !history::is_unchanged(
            [program].into_iter().chain(arbiter).flat_map(Runnable::live_files).chain(&data),
            self.started,
        )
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

//! One case's way through the pool: from the cache, or run fairly and its failure kept.

use std::path::Path;
use std::sync::atomic::Ordering;

use super::Pool;
use super::tasks::{Ready, Task};
use crate::engine::worker::{Trial, Verdicted, Worker};
use crate::engine::{evidence, history};
use crate::process::Stop;

impl Pool<'_> {
    pub(super) fn judge_case(&self, index: usize, number: usize, worker: &mut Worker) {
        let task = &self.tasks[index];
        let Some(Ok(Ready { program, arbiter })) = self.ready(task) else { return };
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
}

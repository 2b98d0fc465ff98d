//! Shares jobs among workers. Every command builds and runs its programs through this.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use crate::engine::case::worker::Worker;
use crate::engine::queue::{Job, Queue};
use crate::inputs::Disk;
use crate::support::cancel::Cancel;

/// A search queues this many jobs at a time, since it may end long before its last.
const SEARCH_BLOCK: usize = 1024;

/// The jobs that a build has made possible, each with the time that it took last.
pub type FollowUps = Vec<(Job, Duration)>;

pub struct Scheduler {
    workers: Vec<Worker>,
    cancel: Cancel,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Scheduler {
    pub fn new(workers: usize, disk: &Disk, cancel: &Cancel) -> Self {
        let has_spare_core = 2 * workers <= cores();
        let workers = (0..workers.max(1))
            .map(|_| Worker::new(disk.supervisor(cancel), &disk.root, has_spare_core));
        Self {
            workers: workers.collect(),
            cancel: cancel.clone(),
        }
    }

    pub fn worker(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    /// Returns when the jobs and their follow-ups are done, or after a cancellation.
    pub fn run(
        &mut self,
        jobs: impl Iterator<Item = Job>,
        work: impl Fn(&mut Worker, Job) -> FollowUps + Sync,
    ) {
        let mut queue = Queue::new(self.workers.len());
        jobs.for_each(|job| queue.add(job, Duration::ZERO));
        let (queue, has_changed, cancel) = (Mutex::new(queue), Condvar::new(), &self.cancel);
        let next_job = || {
            let mut queue = queue.lock().unwrap();
            while !cancel.is_cancelled() {
                match queue.take() {
                    None if queue.may_grow() => queue = has_changed.wait(queue).unwrap(),
                    job => return job,
                }
            }
            None
        };
        let serve = |worker: &mut Worker| {
            while let Some(job) = next_job() {
                let follow_ups = catch_unwind(AssertUnwindSafe(|| work(worker, job)))
                    .unwrap_or_else(|panic| {
                        // The other workers may be waiting for what this job would have queued.
                        cancel.cancel();
                        drop(queue.lock());
                        has_changed.notify_all();
                        resume_unwind(panic)
                    });
                if let Job::Build(_) = job {
                    let mut queue = queue.lock().unwrap();
                    follow_ups
                        .into_iter()
                        .for_each(|(job, took)| queue.add(job, took));
                    queue.finish_build();
                    has_changed.notify_all();
                }
            }
        };
        let (first, others) = self.workers.split_at_mut(1);
        std::thread::scope(|scope| {
            for worker in others {
                scope.spawn(|| serve(worker));
            }
            serve(&mut first[0]);
        });
    }

    /// The result of `work` for each item, in order.
    pub fn map<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        work: impl Fn(&mut Worker, &I) -> T + Sync,
    ) -> Vec<T> {
        let results = self.collect(0..items.len(), |worker, index| {
            Some(work(worker, &items[index]))
        });
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// The lowest index below `count` for which `work` gives something, however many workers there are.
    pub fn find_first<T: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
    ) -> Option<(usize, T)> {
        let lowest = AtomicUsize::new(count);
        let attempt = |worker: &mut Worker, index: usize| {
            let found = (index < lowest.load(Ordering::SeqCst)).then(|| work(worker, index))??;
            lowest.fetch_min(index, Ordering::SeqCst);
            Some(found)
        };
        let mut blocks = (0..count)
            .step_by(SEARCH_BLOCK)
            .map(|start| start..count.min(start + SEARCH_BLOCK));
        blocks.find_map(|block| self.collect(block, attempt).into_iter().next())
    }

    fn collect<T: Send>(
        &mut self,
        indices: impl Iterator<Item = usize>,
        work: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
    ) -> Vec<(usize, T)> {
        let results = Mutex::new(Vec::new());
        self.run(
            indices.map(Job::Run),
            |worker, (Job::Build(index) | Job::Run(index))| {
                let result = work(worker, index);
                results
                    .lock()
                    .unwrap()
                    .extend(result.map(|result| (index, result)));
                FollowUps::new()
            },
        );
        let mut results = results.into_inner().unwrap();
        results.sort_by_key(|(index, _)| *index);
        results
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::process::{Confinement, Supervisor};

    #[test]
    fn a_build_that_panics_ends_the_run_and_leaves_no_worker_waiting() {
        let cancel = Cancel::default();
        let worker = |_| {
            Worker::new(
                Supervisor::new(None, Confinement::None, &cancel),
                Path::new(""),
                false,
            )
        };
        let mut scheduler = Scheduler {
            workers: (0..3).map(worker).collect(),
            cancel: cancel.clone(),
        };
        let run = || {
            scheduler.run([Job::Build(0)].into_iter(), |_, _| {
                panic!("a fault in a build's job")
            })
        };
        assert!(catch_unwind(AssertUnwindSafe(run)).is_err());
    }
}

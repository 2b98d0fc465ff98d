//! Shares jobs among workers. Every command builds and runs its programs through this.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use crate::engine::case::worker::Worker;
use crate::engine::queue::{Queue, QueueItem};
use crate::inputs::Disk;
use crate::support::cancel::Cancel;

/// A search queues this many jobs at a time, since it may end long before its last.
const SEARCH_BLOCK: usize = 1024;

/// The jobs that a build has made possible, each with the time that it took last.
pub type FollowUps = Vec<(QueueItem, Duration)>;

pub struct Scheduler {
    workers: Vec<Worker>,
    cancel: Cancel,
}

/// The queue, as the workers share it.
struct SharedQueue<'a> {
    queue: Mutex<Queue>,
    has_changed: Condvar,
    cancel: &'a Cancel,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Scheduler {
    pub fn new(workers: usize, disk: &Disk, cancel: &Cancel) -> Self {
        let has_spare_core = 2 * workers <= cores();
        let new_worker = |_| {
            let mut supervisor = disk.supervisor(cancel);
            supervisor.has_spare_core = has_spare_core;
            Worker::new(supervisor, &disk.root)
        };
        Self {
            workers: (0..workers.max(1)).map(new_worker).collect(),
            cancel: cancel.clone(),
        }
    }

    /// For work that needs only one.
    pub fn worker(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    /// Returns when the jobs and their follow-ups are done, or after a cancellation.
    pub fn run(
        &mut self,
        jobs: impl Iterator<Item = QueueItem>,
        work: impl Fn(&mut Worker, QueueItem) -> FollowUps + Sync,
    ) {
        let mut queue = Queue::new(self.workers.len());
        for job in jobs {
            queue.add(job, Duration::ZERO);
        }
        let shared = SharedQueue {
            queue: Mutex::new(queue),
            has_changed: Condvar::new(),
            cancel: &self.cancel,
        };
        let (first, others) = self.workers.split_at_mut(1);
        std::thread::scope(|scope| {
            for worker in others {
                scope.spawn(|| shared.serve(worker, &work));
            }
            shared.serve(&mut first[0], &work);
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

    /// The lowest index below `count` for which `work` gives something, with any number of workers.
    pub fn find_first<T: Send>(
        &mut self,
        count: usize,
        work: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
    ) -> Option<(usize, T)> {
        let lowest = AtomicUsize::new(count);
        let attempt = |worker: &mut Worker, index: usize| {
            if index >= lowest.load(Ordering::SeqCst) {
                return None;
            }
            let found = work(worker, index)?;
            lowest.fetch_min(index, Ordering::SeqCst);
            Some(found)
        };
        for start in (0..count).step_by(SEARCH_BLOCK) {
            let block = start..count.min(start + SEARCH_BLOCK);
            if let Some(first) = self.collect(block, attempt).into_iter().next() {
                return Some(first);
            }
        }
        None
    }

    /// Each index for which `work` gives something, with what it gives, in order.
    fn collect<T: Send>(
        &mut self,
        indices: impl Iterator<Item = usize>,
        work: impl Fn(&mut Worker, usize) -> Option<T> + Sync,
    ) -> Vec<(usize, T)> {
        let results = Mutex::new(Vec::new());
        self.run(indices.map(QueueItem::Run), |worker, job| {
            let (QueueItem::Build(index) | QueueItem::Run(index)) = job;
            if let Some(result) = work(worker, index) {
                results.lock().unwrap().push((index, result));
            }
            FollowUps::new()
        });
        let mut results = results.into_inner().unwrap();
        results.sort_by_key(|(index, _)| *index);
        results
    }
}

impl SharedQueue<'_> {
    fn serve(&self, worker: &mut Worker, work: &impl Fn(&mut Worker, QueueItem) -> FollowUps) {
        while let Some(job) = self.next_job() {
            let follow_ups = work(worker, job);
            if matches!(job, QueueItem::Build(_)) {
                self.finish_build(follow_ups);
            }
        }
    }

    /// Waits while a build may still queue something.
    fn next_job(&self) -> Option<QueueItem> {
        let mut queue = self.queue.lock().unwrap();
        while !self.cancel.is_cancelled() {
            match queue.take() {
                None if queue.may_grow() => queue = self.has_changed.wait(queue).unwrap(),
                job => return job,
            }
        }
        None
    }

    fn finish_build(&self, follow_ups: FollowUps) {
        let mut queue = self.queue.lock().unwrap();
        for (job, took) in follow_ups {
            queue.add(job, took);
        }
        queue.finish_build();
        self.has_changed.notify_all();
    }
}

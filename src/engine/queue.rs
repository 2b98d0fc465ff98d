//! Decides what a free worker does next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::time::Duration;

/// Differences between runs quicker than this are noise, and would only scramble their order.
const WORTH_STARTING_EARLY: Duration = Duration::from_millis(20);

/// The numbers mean whatever the caller wants. A build may queue runs, and a run queues nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QueueItem {
    Build(usize),
    Run(usize),
}

pub struct Queue {
    builds: VecDeque<usize>,
    building: usize,
    runs: BinaryHeap<(Duration, Reverse<usize>)>,
    workers: usize,
}

impl Queue {
    pub fn new(workers: usize) -> Self {
        Self {
            builds: VecDeque::new(),
            building: 0,
            runs: BinaryHeap::new(),
            workers,
        }
    }

    pub fn add(&mut self, job: QueueItem, took_last_time: Duration) {
        let priority = if took_last_time < WORTH_STARTING_EARLY {
            Duration::ZERO
        } else {
            took_last_time
        };
        match job {
            QueueItem::Build(number) => self.builds.push_back(number),
            QueueItem::Run(number) => self.runs.push((priority, Reverse(number))),
        }
    }

    /// Runs come first, slowest first, so that verdicts arrive early.
    /// One of several workers keeps building meanwhile.
    pub fn take(&mut self) -> Option<QueueItem> {
        let needs_a_builder = self.building == 0 && self.workers > 1;
        if (self.runs.is_empty() || needs_a_builder)
            && let Some(number) = self.builds.pop_front()
        {
            self.building += 1;
            return Some(QueueItem::Build(number));
        }
        self.runs
            .pop()
            .map(|(_, Reverse(number))| QueueItem::Run(number))
    }

    pub fn finish_build(&mut self) {
        self.building -= 1;
    }

    pub fn may_grow(&self) -> bool {
        self.building > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_cases_start_first_and_quick_ones_keep_their_order() {
        let mut queue = Queue::new(2);
        for (case, millis) in [3, 9, 500, 0, 900].into_iter().enumerate() {
            queue.add(QueueItem::Run(case), Duration::from_millis(millis));
        }
        let order: Vec<_> = std::iter::from_fn(|| queue.take()).collect();
        assert_eq!(order, [4, 2, 0, 1, 3].map(QueueItem::Run));
    }

    #[test]
    fn one_problem_is_judged_while_others_build() {
        let mut queue = Queue::new(2);
        (0..3).for_each(|number| queue.add(QueueItem::Build(number), Duration::ZERO));
        assert_eq!(
            (queue.take(), queue.take()),
            (Some(QueueItem::Build(0)), Some(QueueItem::Build(1)))
        );
        queue.finish_build();
        (0..2).for_each(|number| queue.add(QueueItem::Run(number), Duration::ZERO));
        assert_eq!(queue.take(), Some(QueueItem::Run(0)));
        queue.finish_build();
        assert_eq!(queue.take(), Some(QueueItem::Build(2)));
    }
}

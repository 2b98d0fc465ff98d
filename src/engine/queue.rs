//! Decides what a free worker does next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::time::Duration;

/// Differences between cases quicker than this are noise, and would only scramble their order.
const WORTH_STARTING_EARLY: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Job {
    /// Indices of programs.
    Build(Vec<usize>),
    Case {
        task: usize,
        case: usize,
    },
}

pub struct Queue {
    builds: VecDeque<Vec<usize>>,
    building: usize,
    cases: BinaryHeap<(Duration, Reverse<(usize, usize)>)>,
    workers: usize,
}

impl Queue {
    pub fn new(builds: Vec<Vec<usize>>, workers: usize) -> Self {
        Self { builds: builds.into(), building: 0, cases: BinaryHeap::new(), workers }
    }

    pub fn add_case(&mut self, task: usize, case: usize, took_last_time: Duration) {
        let priority = if took_last_time < WORTH_STARTING_EARLY { Duration::ZERO } else { took_last_time };
        self.cases.push((priority, Reverse((task, case))));
    }

    /// Cases come first, slowest first, so that verdicts arrive early. One of several workers keeps building meanwhile.
    pub fn take(&mut self) -> Option<Job> {
        if (self.cases.is_empty() || (self.building == 0 && self.workers > 1))
            && let Some(batch) = self.builds.pop_front()
        {
            self.building += 1;
            return Some(Job::Build(batch));
        }
        self.cases.pop().map(|(_, Reverse((task, case)))| Job::Case { task, case })
    }

    pub fn finish_build(&mut self) {
        self.building -= 1;
    }

    /// Only a build in progress can add jobs.
    pub fn may_grow(&self) -> bool {
        self.building > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_cases_start_first_and_quick_ones_keep_their_order() {
        let mut queue = Queue::new(Vec::new(), 2);
        for (case, millis) in [3, 9, 500, 0, 900].into_iter().enumerate() {
            queue.add_case(0, case, Duration::from_millis(millis));
        }
        let order: Vec<_> = std::iter::from_fn(|| queue.take()).collect();
        assert_eq!(order, [4, 2, 0, 1, 3].map(|case| Job::Case { task: 0, case }));
    }

    #[test]
    fn one_problem_is_judged_while_others_build() {
        let mut queue = Queue::new(vec![vec![0], vec![1], vec![2]], 2);
        assert_eq!((queue.take(), queue.take()), (Some(Job::Build(vec![0])), Some(Job::Build(vec![1]))));
        queue.finish_build();
        queue.add_case(0, 0, Duration::ZERO);
        queue.add_case(0, 1, Duration::ZERO);
        assert_eq!(queue.take(), Some(Job::Case { task: 0, case: 0 }));
        queue.finish_build();
        assert_eq!(queue.take(), Some(Job::Build(vec![2])));
    }
}

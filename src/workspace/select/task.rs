//! The unit of judging.

use crate::model::{Case, Obstacle, Problem, Solution, Verdict};

/// One solution, and the cases to judge it on.
pub struct Task<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub cases: Vec<&'a Case>,
}

impl<'a> Task<'a> {
    pub fn whole(problem: &'a Problem, solution: &'a Solution) -> Self {
        Self {
            problem,
            solution,
            cases: problem.cases.iter().collect(),
        }
    }

    /// A solution that the user has asked for by name is run even with no answer to judge it by.
    pub(super) fn named(problem: &'a Problem, solution: &'a Solution) -> Self {
        let mut task = Self::whole(problem, solution);
        if problem.why_no_cases.is_some() && solution.program.is_ok() && !problem.skip {
            task.cases.extend(&problem.trial);
        }
        task
    }

    pub fn is_trial(&self) -> bool {
        self.cases.first().is_some_and(|case| case.is_trial())
    }

    pub fn is_whole(&self) -> bool {
        self.cases.len() >= self.problem.cases.len()
    }

    pub fn reason_to_skip(&self) -> Option<&'a str> {
        if self.problem.skip {
            return Some("`skip = true`");
        }
        match &self.solution.program {
            Err(Obstacle::Skipped(why)) => Some(why),
            Ok(_) if self.problem.policy.may_lack_cases() && !self.is_trial() => {
                self.problem.why_no_cases.as_deref()
            }
            Ok(_) | Err(Obstacle::Broken(_)) => None,
        }
    }

    /// Whether one failed case fails the task.
    /// That is not so if the solution is meant to fail, or if the cases are added up.
    pub fn needs_every_case(&self) -> bool {
        self.solution.expected == [Verdict::Accepted] && self.problem.scoring.kattis().is_none()
    }

    /// The verdicts that the solution may get on these cases.
    pub fn expected(&self) -> Vec<Verdict> {
        let mut expected = self.solution.expected.clone();
        if self.is_whole() {
            return expected;
        }
        // A solution that is meant to fail may well pass some of the cases.
        if !expected.contains(&Verdict::Accepted) {
            expected.push(Verdict::Accepted);
        }
        // A solution that is meant to get a part of the points may fail any of them.
        if self.solution.is_partial {
            expected.extend(Verdict::OF_FAILED_CASES);
        }
        expected
    }
}

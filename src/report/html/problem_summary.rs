//! How a class did on one problem.

use std::cmp::Reverse;

use crate::model::{ProblemResult, Verdict};
use crate::report::grouping;
use crate::support::words::grouped;

const CASES_NAMED: usize = 3;

pub struct ProblemSummary<'a> {
    pub id: &'a str,
    pub passed: usize,
    pub handed_in: usize,
    /// What became of those who ran no case, such as `2 did not compile`.
    pub others: Vec<String>,
    /// Each case's name, and how many submissions failed it. The most failed is first.
    pub hardest: Vec<(&'a str, usize)>,
}

impl<'a> ProblemSummary<'a> {
    pub fn new(problem: &'a ProblemResult, students: usize) -> Self {
        let handed_in = problem.solutions.len();
        let mut others = Vec::new();
        for (number, words) in [
            (
                count(problem, Some(Verdict::CompileError)),
                "did not compile",
            ),
            (
                count(problem, Some(Verdict::JudgeError)),
                "met a judge error",
            ),
            (count(problem, None), "not judged"),
            (students.saturating_sub(handed_in), "missing"),
        ] {
            if number > 0 {
                others.push(format!("{} {words}", grouped(number as u64)));
            }
        }
        Self {
            id: &problem.id,
            passed: count(problem, Some(Verdict::Accepted)),
            handed_in,
            others,
            hardest: hardest_cases(problem),
        }
    }

    pub fn percent_passed(&self) -> usize {
        100 * self.passed / self.handed_in.max(1)
    }
}

fn count(problem: &ProblemResult, verdict: Option<Verdict>) -> usize {
    let solutions = problem.solutions.iter();
    solutions.filter(|it| it.verdict == verdict).count()
}

fn hardest_cases(problem: &ProblemResult) -> Vec<(&str, usize)> {
    let cases = problem.solutions.iter().flat_map(|it| &it.cases);
    let mut counts = Vec::new();
    for results in grouping::by_key(cases, |case| case.name.as_str()) {
        let failures = results.iter().filter(|case| case.failed()).count();
        if failures > 0 {
            counts.push((results[0].name.as_str(), failures));
        }
    }
    counts.sort_by_key(|(_, failures)| Reverse(*failures));
    counts.truncate(CASES_NAMED);
    counts
}

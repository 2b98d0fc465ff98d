//! The results of a whole run, which every report reads.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::marks::StudentResult;
use super::millis;
use super::solution_result::{SolutionResult, Standing};
use crate::model::{Exit, Verdict};

/// The version of the JSON report's format.
pub const SCHEMA: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub schema: u32,
    pub ok: bool,
    #[serde(default)]
    pub interrupted: bool,
    /// The solutions ran with run-time checks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub debug: bool,
    #[serde(default, rename = "elapsed_ms", with = "millis")]
    pub elapsed: Duration,
    #[serde(default)]
    pub shard: Option<Shard>,
    /// The root's path in its repository, when GitHub Actions tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<String>,
    #[serde(default)]
    pub warnings: Vec<String>,
    /// What was found and left alone, such as sources with no cases.
    #[serde(default)]
    pub notes: Vec<String>,
    /// Empty unless a class was graded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<StudentResult>,
    pub problems: Vec<ProblemResult>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Counts from 1.
    pub index: usize,
    pub count: usize,
    /// A digest of the work that all the shards divide.
    pub plan: String,
    /// How many solutions the shards divide.
    pub solutions: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemResult {
    pub id: String,
    pub solutions: Vec<SolutionResult>,
}

impl Run {
    pub fn solutions(&self) -> impl Iterator<Item = (&ProblemResult, &SolutionResult)> {
        self.problems.iter().flat_map(|problem| {
            let solutions = problem.solutions.iter();
            solutions.map(move |solution| (problem, solution))
        })
    }

    pub fn solutions_mut(&mut self) -> impl Iterator<Item = &mut SolutionResult> {
        let problems = self.problems.iter_mut();
        problems.flat_map(|problem| &mut problem.solutions)
    }

    pub fn red_first(&self) -> Vec<&SolutionResult> {
        let mut solutions: Vec<_> = self.solutions().map(|(_, solution)| solution).collect();
        solutions.sort_by_key(|solution| !solution.is_red());
        solutions
    }

    pub fn count(&self, standing: Standing) -> usize {
        self.solutions()
            .filter(|(_, solution)| solution.standing() == standing)
            .count()
    }

    /// Adds a solution to its problem, which is the last one or a new one.
    pub fn push(&mut self, id: &str, solution: SolutionResult) {
        match self.problems.last_mut() {
            Some(problem) if problem.id == id => problem.solutions.push(solution),
            _ => self.problems.push(ProblemResult {
                id: id.to_owned(),
                solutions: vec![solution],
            }),
        }
    }

    pub fn exit(&self) -> Exit {
        if self.interrupted {
            Exit::Interrupted
        } else if self.count(Standing::Error) > 0 || self.has_skipped_everything() {
            Exit::Error
        } else if self.count(Standing::Failed) > 0 && self.students.is_empty() {
            Exit::Failure
        } else {
            Exit::Success
        }
    }

    /// Fills in what follows from all the solutions together.
    pub fn conclude(&mut self) {
        for problem in &mut self.problems {
            rank_by_size(&mut problem.solutions);
        }
        self.schema = SCHEMA;
        self.ok = self.exit() == Exit::Success;
    }

    /// One shard may be empty or all skipped. A whole run that judged nothing is never green.
    fn has_skipped_everything(&self) -> bool {
        let is_whole = self.shard.as_ref().is_none_or(|shard| shard.count == 1);
        let mut verdicts = self.solutions().map(|(_, solution)| solution.verdict);
        is_whole && !self.problems.is_empty() && verdicts.all(|verdict| verdict.is_none())
    }
}

fn rank_by_size(solutions: &mut [SolutionResult]) {
    let mut scores: Vec<u64> = solutions.iter().filter_map(golf_score).collect();
    scores.sort();
    for solution in solutions {
        let score = golf_score(solution);
        solution.rank = score.map(|own| 1 + scores.partition_point(|&other| other < own));
    }
}

fn golf_score(solution: &SolutionResult) -> Option<u64> {
    match solution.verdict {
        Some(Verdict::Accepted) => solution.bytes,
        _ => None,
    }
}

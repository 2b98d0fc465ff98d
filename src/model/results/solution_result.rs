//! The result of one solution on its cases.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::case_result::CaseResult;
use super::cause::Cause;
use super::{message, points};
use crate::model::{Detail, Size, Verdict};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SolutionResult {
    pub name: String,
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// The other files that were taken for parts of the solution, from the root.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// The named compiler, or else the language. `None` when the solution is no program.
    #[serde(default)]
    pub compiler: Option<String>,
    /// `None` when the solution was skipped, or the run stopped first.
    pub verdict: Option<Verdict>,
    pub expected: Vec<Verdict>,
    /// Why the solution did not get as far as its cases, or what is wrong with its score.
    #[serde(flatten, with = "message")]
    pub cause: Option<Cause>,
    #[serde(serialize_with = "points::optional")]
    pub points: Option<f64>,
    /// The best score, where the problem's `scoring` bounds it.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "points::optional"
    )]
    pub best_points: Option<f64>,
    /// The solution is meant to be accepted with less than the best score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// The verdict is as expected, but the score is not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unexpected_points: bool,
    #[serde(default)]
    pub groups: Vec<GroupResult>,
    /// The size of the source, for a golf problem.
    pub bytes: Option<u64>,
    /// The place by size among the accepted solutions of a golf problem.
    #[serde(default)]
    pub rank: Option<usize>,
    /// The command that judges the solution again.
    #[serde(default)]
    pub rerun: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    #[serde(serialize_with = "points::plain")]
    pub points: f64,
    /// `None` when some of the group's cases did not run.
    pub passed: Option<bool>,
    /// Under `scoring`, a group may earn a part of its points.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "points::optional"
    )]
    pub earned: Option<f64>,
}

/// Where a solution stands against what was expected of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Passed,
    NotRun,
    Failed,
    /// JE.
    Error,
}

impl SolutionResult {
    pub fn standing(&self) -> Standing {
        match self.verdict {
            None => Standing::NotRun,
            Some(Verdict::JudgeError) => Standing::Error,
            Some(_) if self.unexpected_points => Standing::Failed,
            Some(verdict) if self.expected.contains(&verdict) => Standing::Passed,
            Some(_) => Standing::Failed,
        }
    }

    /// Whether the solution failed, or is JE.
    pub fn is_red(&self) -> bool {
        matches!(self.standing(), Standing::Failed | Standing::Error)
    }

    /// Whether the case's verdict is neither AC nor one that the solution is meant to get.
    pub fn is_unexpected(&self, case: &CaseResult) -> bool {
        let scored_too_well = self.partial && self.unexpected_points;
        if !self.is_red() || scored_too_well {
            return false;
        }
        case.verdict
            .is_some_and(|verdict| !verdict.is_accepted() && !self.expected.contains(&verdict))
    }

    pub fn accepted_cases(&self) -> usize {
        self.cases.iter().filter(|case| case.passed()).count()
    }

    pub fn max_cpu(&self) -> Duration {
        let times = self.cases.iter().map(|case| case.cpu);
        times.max().unwrap_or_default()
    }

    pub fn max_memory(&self) -> Size {
        let sizes = self.cases.iter().map(|case| case.memory);
        sizes.max().unwrap_or_default()
    }
}

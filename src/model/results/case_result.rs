//! The result of one solution on one case.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use super::{kibibytes, message, millis, points};
use crate::model::{Case, Detail, Excerpt, Rules, Size, Verdict};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    /// `None` when the case did not run.
    pub verdict: Option<Verdict>,
    #[serde(rename = "cpu_ms", with = "millis")]
    pub cpu: Duration,
    #[serde(rename = "wall_ms", with = "millis")]
    pub wall: Duration,
    #[serde(rename = "memory_kib", with = "kibibytes")]
    pub memory: Size,
    #[serde(default, rename = "time_limit_ms", with = "millis")]
    pub time_limit: Duration,
    #[serde(default, rename = "memory_limit_kib", with = "kibibytes")]
    pub memory_limit: Size,
    pub cached: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The score that the checker gave.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "points::optional"
    )]
    pub score: Option<f64>,
    /// Why the case failed or did not run. On a pass, the limit that it or its checks came near.
    #[serde(flatten, with = "message")]
    pub cause: Option<Cause>,
    /// Standard error, when the user has asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
    /// Only a solution's first few failures keep their detail.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    /// A result with no verdict and no usage.
    pub fn blank(case: &Case, rules: &Rules) -> Self {
        Self {
            name: case.name.clone(),
            hidden: case.is_hidden,
            time_limit: rules.limits.cpu,
            memory_limit: rules.limits.memory,
            ..Self::default()
        }
    }

    /// Whether it has a time and a memory to show. A hidden case has none on a student's page.
    pub fn has_figures(&self) -> bool {
        let is_withheld = self.hidden && self.time_limit.is_zero();
        self.verdict.is_some() && !is_withheld
    }

    /// `None` for a case that did not run, and for JE, which says nothing of the solution.
    pub fn true_verdict(&self) -> Option<Verdict> {
        self.verdict
            .filter(|&verdict| verdict != Verdict::JudgeError)
    }

    pub fn passed(&self) -> bool {
        self.verdict == Some(Verdict::Accepted)
    }

    pub fn failed(&self) -> bool {
        self.verdict.is_some_and(|verdict| !verdict.is_accepted())
    }
}

//! A student's marks.

use serde::{Deserialize, Serialize};

use super::points;
use super::solution_result::SolutionResult;
use crate::model::{Excerpt, Verdict};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudentResult {
    /// No other student of the class has this name.
    pub name: String,
    /// The id in Moodle's or Canvas's download.
    #[serde(default)]
    pub id: Option<String>,
    /// One for each problem, in their order.
    pub marks: Vec<Mark>,
    /// `None` if some mark has no points.
    #[serde(serialize_with = "points::optional")]
    pub total: Option<f64>,
    /// Remarks on the files that were not judged.
    pub remarks: Vec<String>,
    /// Their code, so that a report stands without the files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceFile>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    /// The file, from the root.
    pub path: String,
    /// The file, from its student's folder.
    pub name: String,
    pub text: Excerpt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub problem: String,
    pub submitted: bool,
    /// `None` when nothing was judged.
    pub verdict: Option<Verdict>,
    /// `None` for JE, which is no fault of the student's.
    #[serde(serialize_with = "points::optional")]
    pub points: Option<f64>,
    /// What the problem is worth. `None` where more points are not better, or nothing bounds them.
    #[serde(default, serialize_with = "points::optional")]
    pub best_points: Option<f64>,
    /// The mark comes from an earlier run.
    pub cached: bool,
}

impl StudentResult {
    pub fn new(name: String, id: Option<String>, marks: Vec<Mark>, remarks: Vec<String>) -> Self {
        let total = marks
            .iter()
            .try_fold(0.0, |sum, mark| Some(points::rounded(sum + mark.points?)));
        Self {
            name,
            id,
            marks,
            total,
            remarks,
            sources: Vec::new(),
        }
    }

    /// `None` unless every problem has a highest score.
    pub fn best_total(&self) -> Option<f64> {
        let sum: Option<f64> = self.marks.iter().map(|mark| mark.best_points).sum();
        sum.map(points::rounded)
    }

    /// Each file that is no submission has a remark.
    pub fn has_handed_in_nothing(&self) -> bool {
        self.remarks.is_empty() && self.marks.iter().all(|mark| !mark.submitted)
    }
}

impl Mark {
    /// `result` is `None` when nothing was handed in.
    pub fn new(
        problem: &str,
        best_points: Option<f64>,
        result: Option<&SolutionResult>,
        cached: bool,
    ) -> Self {
        let points = match result {
            Some(result) if result.verdict.is_some() => result.points.map(points::rounded),
            _ => Some(0.0),
        };
        Self {
            problem: problem.to_owned(),
            submitted: result.is_some(),
            verdict: result.and_then(|result| result.verdict),
            points,
            best_points,
            cached,
        }
    }

    /// Whether nothing is left to gain.
    pub fn is_full(&self) -> bool {
        self.verdict == Some(Verdict::Accepted) && self.points >= self.best_points
    }

    pub fn is_not_judged(&self) -> bool {
        self.submitted && self.verdict.is_none()
    }

    /// The verdict's code, or why there is no verdict.
    pub fn outcome(&self) -> &'static str {
        match self.verdict {
            Some(verdict) => verdict.code(),
            None if self.submitted => "not judged",
            None => "missing",
        }
    }
}

//! A student's marks. These types are in the JSON report, field for field.

use serde::{Deserialize, Serialize};

use super::{SolutionResult, Verdict, points};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudentResult {
    /// No other student of the class has it.
    pub name: String,
    /// One for each problem, in their order.
    pub marks: Vec<Mark>,
    /// `None` if some mark has no points.
    #[serde(serialize_with = "points::optional")]
    pub total: Option<f64>,
    /// On the files that were not judged.
    pub remarks: Vec<String>,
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
    /// It comes from an earlier run.
    pub cached: bool,
}

impl StudentResult {
    pub fn new(name: String, marks: Vec<Mark>, remarks: Vec<String>) -> Self {
        let total = marks
            .iter()
            .try_fold(0.0, |sum, mark| Some(points::rounded(sum + mark.points?)));
        Self {
            name,
            marks,
            total,
            remarks,
        }
    }
}

impl Mark {
    pub fn new(problem: &str, result: Option<&SolutionResult>, cached: bool) -> Self {
        let verdict = result.and_then(|result| result.verdict);
        let points = if verdict.is_some() {
            result.and_then(|it| it.points).map(points::rounded)
        } else {
            Some(0.0)
        };
        Self {
            problem: problem.to_owned(),
            submitted: result.is_some(),
            verdict,
            points,
            cached,
        }
    }

    /// Its verdict's code, or why it has none.
    pub fn outcome(&self) -> &'static str {
        self.verdict.map_or(
            if self.submitted {
                "not judged"
            } else {
                "missing"
            },
            Verdict::code,
        )
    }
}

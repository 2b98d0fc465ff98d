//! What judging found. These types are the JSON report, field for field.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Case, Detail, Excerpt, Exit, Rules, Size, StudentResult, Verdict};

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
    /// Only when a class was graded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<StudentResult>,
    pub problems: Vec<ProblemResult>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// A digest of the work that all the shards divide.
    pub plan: String,
    /// How many solutions they divide.
    pub solutions: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProblemResult {
    pub id: String,
    pub solutions: Vec<SolutionResult>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SolutionResult {
    pub name: String,
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// The other files that were taken for parts of it, from the root.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// Its named compiler, or else its language. `None` when it is no program.
    #[serde(default)]
    pub compiler: Option<String>,
    /// `None` when it was skipped, or the run stopped first.
    pub verdict: Option<Verdict>,
    pub expected: Vec<Verdict>,
    pub message: Option<String>,
    #[serde(serialize_with = "points::optional")]
    pub points: Option<f64>,
    /// The best score, where the problem's `scoring` bounds it.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "points::optional"
    )]
    pub best_points: Option<f64>,
    /// It is meant to be accepted with less than the best score.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub partial: bool,
    /// Its verdict is as expected, but its score is not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unexpected_points: bool,
    #[serde(default)]
    pub groups: Vec<GroupResult>,
    pub bytes: Option<u64>,
    /// Its place by size among the accepted solutions of a golf problem.
    #[serde(default)]
    pub rank: Option<usize>,
    /// The command that judges it again.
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
    /// `None` when some of its cases did not run.
    pub passed: Option<bool>,
    /// Under `scoring`, a group may earn a part of its points.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "points::optional"
    )]
    pub earned: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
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
    /// What the checker gave it.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "points::optional"
    )]
    pub score: Option<f64>,
    /// Why it failed or did not run; on a pass, the limit that it or its checks came close to.
    pub message: Option<String>,
    /// Only when the user has asked for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
    /// Kept for a solution's first few failures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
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

impl Run {
    pub fn solutions(&self) -> impl Iterator<Item = (&ProblemResult, &SolutionResult)> {
        self.problems.iter().flat_map(|problem| {
            problem
                .solutions
                .iter()
                .map(move |solution| (problem, solution))
        })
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
        match self.problems.last_mut().filter(|problem| problem.id == id) {
            Some(problem) => problem.solutions.push(solution),
            None => self.problems.push(ProblemResult {
                id: id.to_owned(),
                solutions: vec![solution],
            }),
        }
    }

    pub fn exit(&self) -> Exit {
        // One shard may be empty or all skipped. A whole run that judged nothing is never green.
        let whole = self.shard.as_ref().is_none_or(|shard| shard.count == 1);
        let all_skipped = !self.problems.is_empty()
            && self
                .solutions()
                .all(|(_, solution)| solution.verdict.is_none());
        if self.interrupted {
            Exit::Interrupted
        } else if self.count(Standing::Error) > 0 || (whole && all_skipped) {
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
            let mut scores: Vec<u64> = problem
                .solutions
                .iter()
                .filter_map(SolutionResult::golf_score)
                .collect();
            scores.sort();
            for solution in &mut problem.solutions {
                solution.rank = solution
                    .golf_score()
                    .map(|own| 1 + scores.partition_point(|&other| other < own));
            }
        }
        self.schema = SCHEMA;
        self.ok = self.exit() == Exit::Success;
    }
}

impl SolutionResult {
    pub fn standing(&self) -> Standing {
        match self.verdict {
            None => Standing::NotRun,
            Some(Verdict::JudgeError) => Standing::Error,
            Some(verdict) if self.expected.contains(&verdict) && !self.unexpected_points => {
                Standing::Passed
            }
            Some(_) => Standing::Failed,
        }
    }

    /// Failed, or JE.
    pub fn is_red(&self) -> bool {
        matches!(self.standing(), Standing::Failed | Standing::Error)
    }

    /// Whether the case's verdict is neither AC nor one that the solution is meant to get.
    pub fn is_unexpected(&self, case: &CaseResult) -> bool {
        let scored_too_well = self.partial && self.unexpected_points;
        self.is_red()
            && !scored_too_well
            && case.failed()
            && !case
                .verdict
                .is_some_and(|verdict| self.expected.contains(&verdict))
    }

    pub fn accepted_cases(&self) -> usize {
        self.cases
            .iter()
            .filter(|case| case.verdict == Some(Verdict::Accepted))
            .count()
    }

    pub fn max_cpu(&self) -> Duration {
        self.cases
            .iter()
            .map(|case| case.cpu)
            .max()
            .unwrap_or_default()
    }

    pub fn max_memory(&self) -> Size {
        self.cases
            .iter()
            .map(|case| case.memory)
            .max()
            .unwrap_or_default()
    }

    fn golf_score(&self) -> Option<u64> {
        self.bytes
            .filter(|_| self.verdict == Some(Verdict::Accepted))
    }
}

impl CaseResult {
    /// With no verdict and no usage.
    pub fn blank(case: &Case, Rules { limits, .. }: &Rules) -> Self {
        let (name, hidden) = (case.name.clone(), case.is_hidden);
        Self {
            name,
            hidden,
            time_limit: limits.cpu,
            memory_limit: limits.memory,
            ..Self::default()
        }
    }

    /// A hidden case has none in a student's feedback.
    pub fn has_figures(&self) -> bool {
        self.verdict.is_some() && !(self.hidden && self.time_limit.is_zero())
    }

    pub fn failed(&self) -> bool {
        self.verdict.is_some_and(|verdict| !verdict.is_accepted())
    }
}

pub(super) mod millis {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(time: &Duration, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_f64(time.as_micros() as f64 / 1e3)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Duration, D::Error> {
        match f64::deserialize(input)? {
            millis @ 0.0..1e15 => Ok(Duration::from_micros((millis * 1e3).round() as u64)),
            other => Err(de::Error::custom(format!("{other} is not a time"))),
        }
    }
}

pub(super) mod kibibytes {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Size;

    pub fn serialize<S: Serializer>(size: &Size, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_u64(size.as_kib())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Size, D::Error> {
        u64::deserialize(input).map(Size::kib)
    }
}

/// Whole points are written `45`, not `45.0`.
pub mod points {
    use serde::Serializer;

    /// Without the crumbs that adding fractions leaves.
    pub fn rounded(points: f64) -> f64 {
        (points * 1e6).round() / 1e6
    }

    pub fn plain<S: Serializer>(points: &f64, output: S) -> Result<S::Ok, S::Error> {
        if *points == *points as i64 as f64 {
            output.serialize_i64(*points as i64)
        } else {
            output.serialize_f64(*points)
        }
    }

    pub fn optional<S: Serializer>(points: &Option<f64>, output: S) -> Result<S::Ok, S::Error> {
        match points {
            Some(points) => plain(points, output),
            None => output.serialize_none(),
        }
    }
}

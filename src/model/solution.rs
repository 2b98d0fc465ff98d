//! A program that is judged, and what it is meant to get.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::anyhow;

use super::{Factor, Program, Verdict};

#[derive(Debug, Clone)]
pub struct Solution {
    /// Its path from the problem's folder.
    pub name: String,
    pub path: PathBuf,
    pub expected: Vec<Verdict>,
    /// It is meant to be accepted with less than the best score.
    pub is_partial: bool,
    pub program: Result<Program, Obstacle>,
    /// It may not be meant as a solution of these cases, so it is judged only when it is named.
    pub on_request: bool,
    /// The solutions of which it may be only a helper or a test.
    /// With any, a run tries it on the visible cases first, even if it is `on_request`.
    pub rivals: Vec<PathBuf>,
    /// What finding it has only guessed. A failure names that.
    pub guess: Option<String>,
    /// If its compiler is not installed, it is skipped, not JE.
    pub may_lack_tools: bool,
    pub time_basis: Option<TimeBasis>,
    /// Who handed it in, if it is a submission.
    pub student: Option<String>,
}

/// Why something cannot be run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// It is listed, and is no failure.
    Skipped(String),
    /// It is JE.
    Broken(String),
}

/// Makes each case's time limit follow from the time of another solution on it.
#[derive(Debug, Clone)]
pub struct TimeBasis {
    pub solution: PathBuf,
    pub factor: Factor,
    pub constant: Duration,
    pub least: Duration,
}

impl Solution {
    /// Whether it is meant to be accepted, with all the points.
    pub fn is_meant_to_pass(&self) -> bool {
        self.expected == [Verdict::Accepted] && !self.is_partial
    }

    pub fn program_or_error(&self) -> anyhow::Result<Program> {
        let program = self.program.clone();
        program.map_err(|obstacle| obstacle.into_error(&self.name))
    }
}

impl Obstacle {
    /// `name` is that of what cannot be run.
    pub fn into_error(self, name: &str) -> anyhow::Error {
        let (Self::Skipped(why) | Self::Broken(why)) = self;
        anyhow!("{name}: {why}")
    }
}

impl TimeBasis {
    pub fn limit(&self, time: Duration) -> Duration {
        (self.factor.of(time) + self.constant).max(self.least)
    }
}

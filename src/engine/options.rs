//! What a command line can say about judging.

use std::path::PathBuf;
use std::str::FromStr;

use crate::engine::scheduler::cores;
use crate::model::{Checker, Factor, Time};

#[derive(Debug, Clone)]
pub struct Options {
    pub jobs: usize,
    pub fail_fast: bool,
    /// Only what failed last time.
    pub failed: bool,
    pub cached: bool,
    /// Solutions run with run-time checks.
    pub debug: bool,
    pub sandbox: bool,
    /// Every case keeps its standard error.
    pub stderr: bool,
    pub shard: Option<ShardChoice>,
    pub checker: Option<Checker>,
    pub time_limit: Option<Time>,
    pub time_scale: Factor,
    /// What a command that repeats a part of this run starts with.
    pub rerun: String,
    /// The files that the command will write.
    pub reports: Vec<PathBuf>,
}

/// `K/N`.
#[derive(Debug, Clone, Copy)]
pub struct ShardChoice {
    pub index: usize,
    pub count: usize,
}

impl Default for Options {
    /// For the commands other than `run`. What they skip as cached is the timing that derives a time limit.
    fn default() -> Self {
        Self {
            jobs: cores(),
            fail_fast: false,
            failed: false,
            cached: true,
            debug: false,
            sandbox: false,
            stderr: false,
            shard: None,
            checker: None,
            time_limit: None,
            time_scale: Factor::ONE,
            rerun: "judge run".into(),
            reports: Vec::new(),
        }
    }
}

impl FromStr for ShardChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let choice = numbers.map(|(index, count)| Self { index, count });
        choice
            .filter(|choice| (1..=choice.count).contains(&choice.index))
            .ok_or("a shard is K/N, with K from 1 to N")
    }
}

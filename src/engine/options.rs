//! What a command line can say about judging.

use std::path::PathBuf;
use std::str::FromStr;

use super::scheduler::cores;
use crate::model::{Checker, Factor, Time};

#[derive(Debug, Clone)]
pub struct RunOptions {
    pub jobs: usize,
    pub fail_fast: bool,
    /// Judges only what is not known to pass.
    pub only_failed: bool,
    pub reuse: Reuse,
    /// Solutions run with run-time checks.
    pub debug: bool,
    pub sandbox: bool,
    /// Every case keeps its standard error.
    pub stderr: bool,
    pub shard: Option<ShardChoice>,
    pub checker: Option<Checker>,
    pub time_limit: Option<Time>,
    pub time_scale: Factor,
    /// The start of a command that repeats a part of this run.
    pub rerun: String,
    /// The files that the command will write.
    pub reports: Vec<PathBuf>,
}

/// Which earlier results may stand for a run, if nothing that they depend on has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reuse {
    Nothing,
    Passes,
    /// Failures are what takes longest in a class. One that met a limit is still run again.
    PassesAndFailures,
}

/// `K/N`: the Kth of N parts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ShardChoice {
    pub index: usize,
    pub count: usize,
}

impl Default for RunOptions {
    /// For the commands other than `run`. What they reuse is the timing that derives a time limit.
    fn default() -> Self {
        Self {
            jobs: cores(),
            fail_fast: false,
            only_failed: false,
            reuse: Reuse::Passes,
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
        const FORM: &str = "a shard is K/N, with K from 1 to N";
        let (index, count) = text.split_once('/').ok_or(FORM)?;
        let index = index.parse().or(Err(FORM))?;
        let count = count.parse().or(Err(FORM))?;
        if index == 0 || index > count {
            return Err(FORM);
        }
        Ok(Self { index, count })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_is_one_of_its_parts() {
        assert_eq!("2/3".parse(), Ok(ShardChoice { index: 2, count: 3 }));
        for text in ["0/3", "4/3", "1/0", "1", "1/2/3", "-1/2", "a/b", ""] {
            assert!(text.parse::<ShardChoice>().is_err(), "{text}");
        }
    }
}

//! What decides a case's verdict, besides its files.

use std::time::Duration;

use serde::Serialize;

use super::{Checker, Interface, ScoreRule, Size};

/// The cache of results hashes every field, so a result is never reused under other rules.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Rules {
    pub limits: Limits,
    pub checker: Checker,
    /// A setting or a flag chose the checker. Otherwise it is only the usual one.
    pub is_checker_set: bool,
    pub interface: Interface,
    /// Case files are taken byte for byte.
    pub raw: bool,
    /// There is no PE or IC, and an output may hold any character.
    pub wrong_is_always_wa: bool,
    pub score: ScoreRule,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Limits {
    pub cpu: Duration,
    pub memory: Size,
    pub stack: Size,
    pub output: Size,
    /// Threads count too. A sandbox has a limit even when this is `None`.
    pub processes: Option<u32>,
}

impl Limits {
    /// The backstop for a program that waits instead of computing.
    pub fn wall(&self) -> Duration {
        (self.cpu * 3).max(self.cpu + Duration::from_secs(1))
    }
}

impl Default for Limits {
    fn default() -> Self {
        let memory = Size::mib(512);
        Self {
            cpu: Duration::from_secs(2),
            memory,
            stack: memory,
            output: Size::mib(256),
            processes: None,
        }
    }
}

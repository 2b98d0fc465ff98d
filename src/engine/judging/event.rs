//! What judging tells its caller while it works.

use crate::inputs::{Disk, Inputs};
use crate::model::SolutionResult;

pub enum Event<'a> {
    /// Every solution that will be reported, in order.
    Planned(&'a [Planned<'a>]),
    /// A build has started, of what this names.
    Building(&'a str),
    /// No build is in progress any more.
    Built,
    /// This many cases need no more work.
    Advanced(usize),
    /// Comes once for each planned solution, by its place in the plan, in any order.
    Judged(usize, &'a SolutionResult),
    /// At the end, for each solution: its problem's id, and what its result depends on.
    DependsOn(&'a str, &'a Inputs, &'a Disk),
}

pub struct Planned<'a> {
    pub problem: &'a str,
    pub solution: &'a str,
    pub cases: usize,
}

/// Called from the workers' threads.
pub type OnEvent<'a> = &'a (dyn Fn(Event<'_>) + Sync);

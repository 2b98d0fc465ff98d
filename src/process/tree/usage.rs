//! One sample of a process tree.

use std::time::Duration;

/// What the live processes use at one moment.
#[derive(Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The resident memory of the largest process.
    pub largest: u64,
    /// The memory of all processes, with shared pages counted once. It is measured only where
    /// there are several, and the sum may be a new peak. Otherwise it is zero.
    pub together: u64,
    /// Some process is running, or waiting for a core.
    pub is_busy: bool,
}

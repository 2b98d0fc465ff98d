//! The limits on one run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Limits, Size};

/// A compiler may well have a thread for each core.
const TOOL_PROCESSES: u32 = 1024;

/// Limits on a program and all its descendants together.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Budget {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_bytes: u64,
    /// `None` keeps the judge's own stack limit.
    pub stack_bytes: Option<u64>,
    /// For standard output and the files in the scratch folder together.
    pub output_bytes: u64,
    /// For processes and threads together. It holds only where the supervisor counts them.
    pub processes: Option<u32>,
    /// The run's figures are not reported, and its limits are far off. So it is sampled less often.
    pub is_rough: bool,
}

impl Budget {
    /// One byte over the output limit, so that a file of this size proves that it was passed.
    pub(super) fn max_file_bytes(&self) -> u64 {
        self.output_bytes + 1
    }

    /// For compilers and version checks, which only need to end.
    pub fn for_tool(wall: Duration) -> Self {
        Self {
            cpu: wall * 64,
            wall,
            memory_bytes: Size::mib(8192).0,
            stack_bytes: None,
            output_bytes: Size::mib(4096).0,
            processes: Some(TOOL_PROCESSES),
            is_rough: true,
        }
    }
}

impl From<Limits> for Budget {
    fn from(limits: Limits) -> Self {
        Self {
            cpu: limits.cpu,
            wall: limits.wall(),
            memory_bytes: limits.memory.0,
            stack_bytes: Some(limits.stack.0),
            output_bytes: limits.output.0,
            processes: limits.processes,
            is_rough: false,
        }
    }
}

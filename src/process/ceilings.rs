//! The limits that the system puts on the judge, which its programs cannot pass either.

use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use super::outcome::{End, Outcome};
use crate::model::{Limits, Size, Time};

/// Few programs need a larger stack. macOS allows nearly twice this.
const AMPLE_STACK: Size = Size::mib(32);

/// One of the system's hard limits, which is below the limit that a problem asks for.
pub struct Ceiling {
    resource: Resource,
    /// `hard` and `wanted` are in the resource's own unit: bytes, or seconds.
    hard: u64,
    wanted: u64,
}

impl Ceiling {
    pub fn all_below(limits: &Limits) -> impl Iterator<Item = Self> + use<> {
        let wanted = [
            (Resource::Stack, limits.stack.0),
            (Resource::As, limits.memory.0),
            (Resource::Fsize, limits.output.0),
            (Resource::Cpu, limits.cpu.as_secs_f64().ceil() as u64),
        ];
        wanted.into_iter().filter_map(|(resource, wanted)| {
            let hard = getrlimit(resource).maximum?;
            if hard >= wanted {
                return None;
            }
            Some(Self {
                resource,
                hard,
                wanted,
            })
        })
    }

    pub fn limits_the_stack() -> bool {
        static IS_LIMITED: LazyLock<bool> =
            LazyLock::new(|| getrlimit(Resource::Stack).maximum.is_some());
        *IS_LIMITED
    }

    pub fn is_on_the_stack(&self) -> bool {
        self.resource == Resource::Stack
    }

    /// Whether to say so before any run has met it.
    pub fn deserves_a_warning(&self) -> bool {
        !self.is_on_the_stack() || self.hard < AMPLE_STACK.0
    }

    /// Whether this limit is what ended a run that failed by itself.
    pub fn has_stopped(&self, outcome: &Outcome, was_refused_memory: bool) -> bool {
        match self.resource {
            Resource::Stack => {
                matches!(outcome.end, End::Signaled(_)) && outcome.memory_bytes >= self.hard
            }
            Resource::As => was_refused_memory,
            Resource::Fsize => {
                outcome.end == End::FILE_SIZE_LIMIT || outcome.file_bytes >= self.hard
            }
            _ => outcome.end == End::CPU_LIMIT || outcome.end == End::Signaled(libc::SIGKILL),
        }
    }

    fn amount(&self, number: u64) -> String {
        match self.resource {
            Resource::Cpu => Time(Duration::from_secs(number)).to_string(),
            _ => Size(number).to_string(),
        }
    }
}

impl fmt::Display for Ceiling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, flag) = match self.resource {
            Resource::Stack => ("stack", 's'),
            Resource::As => ("memory", 'v'),
            Resource::Fsize => ("output", 'f'),
            _ => ("time", 't'),
        };
        let wanted = self.amount(self.wanted);
        let hard = self.amount(self.hard);
        write!(
            f,
            "the {name} limit is {wanted}, but this system's hard limit is {hard} \
             (`ulimit -H{flag}`)"
        )
    }
}

//! The limits that the system puts on the judge, which its programs cannot pass either.

use std::time::Duration;

use rustix::process::{Resource, getrlimit};

use crate::model::{Limits, Size, Time};

/// A warning for each of these limits that the system does not allow.
pub fn unreachable_limits(limits: &Limits) -> impl Iterator<Item = String> + use<> {
    let size: fn(u64) -> String = |bytes| Size(bytes).to_string();
    let time: fn(u64) -> String = |seconds| Time(Duration::from_secs(seconds)).to_string();
    let wanted = [
        ("stack", 's', Resource::Stack, limits.stack.0, size),
        ("memory", 'v', Resource::As, limits.memory.0, size),
        ("output", 'f', Resource::Fsize, limits.output.0, size),
        ("time", 't', Resource::Cpu, limits.cpu.as_secs_f64().ceil() as u64, time),
    ];
    wanted.into_iter().filter_map(|(name, flag, resource, wanted, shown)| {
        let (hard, wanted) = (shown(getrlimit(resource).maximum.filter(|&hard| hard < wanted)?), shown(wanted));
        Some(format!(
            "the {name} limit is {wanted}, but this system's hard limit is {hard} (`ulimit -H{flag}`), \
             so a right solution may fail"
        ))
    })
}

//! Runs a case with run-time checks, for `--debug`.

use crate::build::Runnable;
use crate::engine::case::case_run::{CaseOutcome, CaseRun};
use crate::engine::case::crash::Crash;
use crate::engine::case::worker::Worker;
use crate::model::{Limits, Rules, Size, Verdict};

const TIME_FACTOR: u32 = 5;
/// What the address sanitizer holds back of the memory that is freed.
const QUARANTINE: Size = Size::mib(256);
const MAX_EXTRA_MEMORY: Size = Size::mib(1024);
/// What the address sanitizer says when the program leaves no room for its own memory.
const NO_ROOM: [&str; 3] = [
    "ASan cannot proceed",
    "ERROR: Failed to mmap",
    "Sanitizer failed to allocate",
];
const UNCHECKED: &str = "ran without checks, as they needed too much time or memory";

/// What a run with checks is allowed.
pub fn with_room(rules: &Rules) -> Rules {
    let Limits { cpu, memory, .. } = rules.limits;
    let memory = Size(memory.0 + memory.min(MAX_EXTRA_MEMORY).0 + QUARANTINE.0);
    Rules {
        limits: Limits {
            cpu: cpu * TIME_FACTOR,
            memory,
            ..rules.limits
        },
        ..rules.clone()
    }
}

/// With `checked`, that build is judged. Checks cost time, memory and stack, so the usual build decides on those.
pub fn judge(worker: &mut Worker, run: &CaseRun<'_>, checked: Option<&Runnable>) -> CaseOutcome {
    let Some(program) = checked else {
        return worker.judge(run);
    };
    let judged = worker.judge(&CaseRun {
        program,
        rules: &with_room(run.rules),
        ..*run
    });
    let (
        CaseOutcome {
            finding, outcome, ..
        },
        limits,
    ) = (&judged, &run.rules.limits);
    let was_cut_short = matches!(finding.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        || NO_ROOM
            .iter()
            .any(|words| memchr::memmem::find(&outcome.stderr_tail, words.as_bytes()).is_some())
        || Crash::behind(finding.verdict, outcome, program).is_some_and(|crash| crash.is_overflow);
    let is_within = outcome.cpu <= limits.cpu
        && outcome.wall <= limits.wall()
        && outcome.memory_bytes <= limits.memory.0;
    if !was_cut_short && (is_within || finding.verdict == Verdict::RuntimeError) {
        return judged;
    }
    let mut usual = worker.judge(run);
    if was_cut_short && usual.finding.verdict.is_accepted() {
        usual.finding.message = Some(UNCHECKED.into());
    }
    usual
}

//! Runs a case with run-time checks, for `--debug`.

use super::case_run::{CaseOutcome, CaseRun};
use super::crash::Crash;
use super::worker::Worker;
use crate::build::Runnable;
use crate::model::{Cause, Limits, Rules, Size, Verdict};
use crate::process::Outcome;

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

/// Judges the `checked` build, if there is one. Checks cost time, memory and stack, so the usual
/// build decides on those.
pub fn judge(worker: &mut Worker, run: &CaseRun<'_>, checked: Option<&Runnable>) -> CaseOutcome {
    let Some(program) = checked else {
        return worker.judge(run);
    };
    let judged = worker.judge(&CaseRun {
        program,
        rules: &with_room(run.rules),
        ..*run
    });
    let was_cut_short = was_cut_short(&judged, program);
    let has_crashed = judged.finding.verdict == Verdict::RuntimeError;
    if !was_cut_short && (has_crashed || is_within(&judged.outcome, &run.rules.limits)) {
        return judged;
    }
    log::debug!(
        "case {} runs again without checks: they passed a limit",
        run.case.name
    );
    let mut usual = worker.judge(run);
    if was_cut_short && usual.finding.verdict.is_accepted() {
        usual.finding.cause = Some(Cause::RanWithoutChecks);
    }
    usual
}

/// The rules with what a run with checks needs beyond them.
pub(super) fn with_room(rules: &Rules) -> Rules {
    let mut rules = rules.clone();
    let limits = &mut rules.limits;
    limits.cpu *= TIME_FACTOR;
    limits.memory.0 += limits.memory.min(MAX_EXTRA_MEMORY).0 + QUARANTINE.0;
    rules
}

/// Whether the checks ran out of time, memory or stack before the program's end.
fn was_cut_short(judged: &CaseOutcome, program: &Runnable) -> bool {
    let verdict = judged.finding.verdict;
    let outcome = &judged.outcome;
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        || NO_ROOM.iter().any(|words| has_said(outcome, words))
        || Crash::behind(verdict, outcome, program).is_some_and(|crash| crash.is_stack_overflow)
}

fn has_said(outcome: &Outcome, words: &str) -> bool {
    memchr::memmem::find(&outcome.stderr_tail, words.as_bytes()).is_some()
}

fn is_within(outcome: &Outcome, limits: &Limits) -> bool {
    outcome.cpu <= limits.cpu
        && outcome.wall <= limits.wall()
        && outcome.memory_bytes <= limits.memory.0
}

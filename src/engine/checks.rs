//! Runs a case with run-time checks: for `--debug`, or to find the line of a crash that named none.

use super::case_run::{CaseOutcome, CaseRun};
use super::crash::{self, Crash};
use super::worker::Worker;
use crate::build::Runnable;
use crate::model::{CaseResult, Limits, Rules, Size, Verdict};
use crate::process::End;

const TIME_FACTOR: u32 = 5;
/// What the address sanitizer holds back of the memory that is freed.
const QUARANTINE: Size = Size::mib(256);
const MAX_EXTRA_MEMORY: Size = Size::mib(1024);
/// A virtual machine takes several times the size of a stack, and many seconds, to report its overflow.
const VIRTUAL_STACK_DIVISOR: u64 = 4;
const FOUND_BY_CHECKS: &str = "a second run, with checks, found this; `--debug` checks every case";
const UNCHECKED: &str = "ran without checks, as they took too much time or memory";

/// A crash or an MLE that names no line.
pub struct Mystery {
    crash: Option<Crash>,
    verdict: Verdict,
    end: End,
    ending: String,
}

fn with_room(rules: &Rules) -> Rules {
    let Limits { cpu, memory, .. } = rules.limits;
    let memory = Size(memory.0 + memory.min(MAX_EXTRA_MEMORY).0 + QUARANTINE.0);
    Rules { limits: Limits { cpu: cpu * TIME_FACTOR, memory, ..rules.limits }, ..rules.clone() }
}

/// With `checked`, that build is judged. Checks cost time, memory and stack, so the usual build decides on those.
pub fn judge(worker: &mut Worker, run: &CaseRun<'_>, checked: Option<&Runnable>) -> CaseOutcome {
    let Some(program) = checked else { return worker.judge(run) };
    let judged = worker.judge(&CaseRun { program, rules: &with_room(run.rules), ..*run });
    let (CaseOutcome { finding, outcome, .. }, limits) = (&judged, &run.rules.limits);
    let was_cut_short = matches!(finding.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        || Crash::behind(finding.verdict, outcome, program).is_some_and(|crash| crash.is_overflow);
    let is_within =
        outcome.cpu <= limits.cpu && outcome.wall <= limits.wall() && outcome.memory_bytes <= limits.memory.0;
    if !was_cut_short && (is_within || finding.verdict == Verdict::RuntimeError) {
        return judged;
    }
    let mut usual = worker.judge(run);
    if was_cut_short && usual.finding.verdict.is_accepted() {
        usual.finding.message = Some(UNCHECKED.into());
    }
    usual
}

impl Mystery {
    /// `None` for any other result, and for a program that chose its own exit code.
    pub fn of(CaseOutcome { finding, outcome, .. }: &CaseOutcome, run: &CaseRun<'_>) -> Option<Self> {
        let verdict = finding.verdict;
        let is_located = finding.detail.as_ref().is_some_and(|detail| detail.location.is_some());
        if is_located || !matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit) {
            return None;
        }
        let (crash, end) = (Crash::behind(verdict, outcome, run.program), outcome.end);
        let is_a_crash = verdict == Verdict::MemoryLimit || crash.is_some() || matches!(end, End::Signaled(_));
        is_a_crash.then(|| Self {
            crash,
            verdict,
            end,
            ending: crash::how_it_ended(verdict, outcome, &run.rules.limits),
        })
    }

    /// Endless recursion fills the memory before the stack, so an MLE may be a stack overflow in any language.
    pub fn may_be_an_overflow(&self) -> bool {
        self.crash.as_ref().map_or(self.verdict == Verdict::MemoryLimit, |crash| crash.is_overflow)
    }

    /// Runs the case again, and adds what that shows to its result. `run` has the build with checks, if there is one.
    pub fn solve(&self, worker: &mut Worker, run: &CaseRun<'_>, result: &mut CaseResult) {
        let mut rules = with_room(run.rules);
        if self.may_be_an_overflow() && run.program.interpreter.is_some() {
            rules.limits.stack = rules.limits.stack.min(Size(run.rules.limits.memory.0 / VIRTUAL_STACK_DIVISOR));
        }
        // An overflow of an integer on the way, as in a hash, must not hide the crash.
        let program = &run.program.clone().with_variable("UBSAN_OPTIONS", "print_stacktrace=1".into());
        let outcome = worker.judge(&CaseRun { program, rules: &rules, ..*run }).outcome;
        let found = Crash::of(&outcome, program).filter(|found| outcome.stopped.is_none() && self.may_be(found));
        let detail = result.detail.get_or_insert_default();
        match found {
            Some(crash) => {
                result.message = Some(crash.message(&self.ending));
                detail.location = crash.location;
                detail.hints.extend((!crash.is_overflow).then(|| FOUND_BY_CHECKS.into()));
            }
            None if self.verdict == Verdict::RuntimeError => {
                detail.hints.push("it was run again with checks, which did not find the line".into());
            }
            None => {}
        }
    }

    /// Checks may stop a program at a fault that has nothing to do with the one that it was seen to have.
    fn may_be(&self, found: &Crash) -> bool {
        match (&self.crash, self.end) {
            _ if self.may_be_an_overflow() => found.is_overflow,
            (Some(own), End::Exited(_)) => own.cause == found.cause,
            _ => true,
        }
    }
}

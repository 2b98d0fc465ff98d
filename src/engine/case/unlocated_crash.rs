//! Runs a case again, to find the line of a crash or an MLE that named none.

use crate::build::{Failure, Runnable};
use crate::engine::case::case_run::{CaseOutcome, CaseRun};
use crate::engine::case::crash::{self, Crash};
use crate::engine::case::debug;
use crate::engine::case::worker::Worker;
use crate::model::{CaseResult, Size, Verdict};
use crate::process::End;

/// Endless recursion fills the memory before it fills the stack, so it shows only with a smaller one. That is also
/// quicker: a virtual machine takes several times the stack's size, and many seconds, to report its overflow.
const STACK_DIVISOR: u64 = 4;
const FOUND: &str =
    "a second run of this case, with checks, stopped at this fault; `--debug` checks every case";
const NOT_FOUND: &str = "it was run again with checks, which did not find the line";
const TOO_DEEP: &str =
    "this recursion takes over a quarter of the memory limit; does it ever stop?";
const FINITE: &str = "deep recursion, which ends if it is given more memory";
const LESS_DEEP: &str = "make this recursion less deep or its variables smaller, or use a loop";

pub struct UnlocatedCrash {
    crash: Option<Crash>,
    verdict: Verdict,
    end: End,
    ending: String,
}

impl UnlocatedCrash {
    /// `None` for any other result, and for a program that chose its own exit code.
    pub fn of(
        CaseOutcome {
            finding, outcome, ..
        }: &CaseOutcome,
        run: &CaseRun<'_>,
    ) -> Option<Self> {
        let verdict = finding.verdict;
        let is_located = finding
            .detail
            .as_ref()
            .is_some_and(|detail| detail.location.is_some());
        if is_located || !matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit) {
            return None;
        }
        let (crash, end) = (Crash::behind(verdict, outcome, run.program), outcome.end);
        let is_a_crash =
            verdict == Verdict::MemoryLimit || crash.is_some() || matches!(end, End::Signaled(_));
        is_a_crash.then(|| Self {
            crash,
            verdict,
            end,
            ending: crash::how_it_ended(verdict, outcome, &run.rules.limits),
        })
    }

    /// Adds what it finds to the case's result. `build` gives the program with checks, if its language has any.
    pub fn solve(
        &self,
        worker: &mut Worker,
        run: &CaseRun<'_>,
        build: impl FnOnce(&mut Worker) -> Option<Result<Runnable, Failure>>,
        result: &mut CaseResult,
    ) {
        let (mut rules, hints) = (
            debug::with_room(run.rules),
            &mut result.detail.get_or_insert_default().hints,
        );
        if self.may_be_an_overflow() {
            rules.limits.stack = rules
                .limits
                .stack
                .min(Size(run.rules.limits.memory.0 / STACK_DIVISOR));
        }
        let usual = run;
        let run = &CaseRun {
            rules: &rules,
            ..*usual
        };
        // A compiled program's frames grow with checks, so its usual build must overflow too.
        let needs_proof =
            self.crash.is_none() && self.may_be_an_overflow() && run.program.interpreter.is_none();
        if needs_proof && worker.judge(run).finding.verdict != Verdict::RuntimeError {
            return;
        }
        let program = &match build(worker) {
            // An overflow of an integer on the way, as in a hash, must not hide the crash.
            Some(Ok(checked)) => {
                checked.with_variable("UBSAN_OPTIONS", "print_stacktrace=1".into())
            }
            Some(Err(why)) => {
                return hints.push(format!(
                    "checks might find the line, but it does not build with them: {}",
                    why.message()
                ));
            }
            None if self.may_be_an_overflow() => run.program.clone(),
            None => return,
        };
        let outcome = worker.judge(&CaseRun { program, ..*run }).outcome;
        let mut found = Crash::of(&outcome, program)
            .filter(|found| outcome.stopped.is_none() && self.may_be(found));
        let is_recursion = self.crash.is_none() && self.may_be_an_overflow() && found.is_some();
        let is_finite = is_recursion && ends_with_more_room(worker, usual);
        if let Some(crash) = found.as_mut().filter(|_| is_finite) {
            crash.cause = FINITE.into();
        }
        let hint = match (&found, self.verdict) {
            _ if is_finite => Some(LESS_DEEP),
            (Some(crash), Verdict::MemoryLimit) if crash.is_overflow => Some(TOO_DEEP),
            (Some(_), _) => Some(FOUND),
            (None, verdict) => (verdict == Verdict::RuntimeError).then_some(NOT_FOUND),
        };
        hints.extend(hint.map(str::to_owned));
        if let Some(crash) = found {
            result.message = Some(crash.message(&self.ending));
            result.detail.get_or_insert_default().location = crash.location;
        }
    }

    fn may_be_an_overflow(&self) -> bool {
        self.crash
            .as_ref()
            .map_or(self.verdict == Verdict::MemoryLimit, |crash| {
                crash.is_overflow
            })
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

/// Whether the program comes to its end when both its memory and its stack are well over their limits.
fn ends_with_more_room(worker: &mut Worker, run: &CaseRun<'_>) -> bool {
    let mut rules = debug::with_room(run.rules);
    rules.limits.stack = rules.limits.memory;
    worker
        .judge(&CaseRun {
            rules: &rules,
            ..*run
        })
        .outcome
        .succeeded()
}

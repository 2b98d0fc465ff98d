//! Runs a case again, to find the line of a crash or an MLE that named none.

use super::case_run::{CaseOutcome, CaseRun};
use super::crash::Crash;
use super::worker::Worker;
use super::{debug, ending};
use crate::build::{Failure, Runnable};
use crate::model::{CaseResult, Cause, Hint, Rules, Size, Verdict};
use crate::process::End;

/// Endless recursion fills the memory before it fills the stack, so it shows only with a smaller
/// stack. That is also quicker: a virtual machine takes several times the stack's size, and many
/// seconds, to report its overflow.
const STACK_DIVISOR: u64 = 4;
const FINITE: &str = "deep recursion, which ends if it is given more memory";

pub struct UnlocatedCrash {
    /// What the first run reported, if anything.
    reported: Option<Crash>,
    verdict: Verdict,
    end: End,
    ending: Cause,
}

impl UnlocatedCrash {
    /// `None` for any other result, and for a program that chose its own exit code.
    pub fn of(judged: &CaseOutcome, run: &CaseRun<'_>) -> Option<Self> {
        let verdict = judged.finding.verdict;
        let outcome = &judged.outcome;
        let detail = judged.finding.detail.as_ref();
        let is_located = detail.is_some_and(|detail| detail.location.is_some());
        if is_located || !matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit) {
            return None;
        }
        let reported = Crash::behind(verdict, outcome, run.program);
        let has_exited = matches!(outcome.end, End::Exited(_));
        if verdict == Verdict::RuntimeError && has_exited && reported.is_none() {
            return None;
        }
        Some(Self {
            reported,
            verdict,
            end: outcome.end,
            ending: ending::of_crash(judged.finding.cause.as_ref(), outcome),
        })
    }

    /// Adds what it finds to the case's result. `build` gives the program with checks, if its
    /// language has any.
    pub fn locate(
        &self,
        worker: &mut Worker,
        usual: &CaseRun<'_>,
        build: impl FnOnce(&mut Worker) -> Option<Result<Runnable, Failure>>,
        result: &mut CaseResult,
    ) {
        log::debug!(
            "case {} runs again, to find the line of its crash",
            usual.case.name
        );
        let detail = result.detail.get_or_insert_default();
        let rules = &self.rules_for_second_run(usual.rules);
        let run = CaseRun { rules, ..*usual };
        // A compiled program's frames grow with checks, so its usual build must overflow too.
        let needs_proof = self.is_silent_mle() && run.program.interpreter.is_none();
        if needs_proof && worker.judge(&run).finding.verdict != Verdict::RuntimeError {
            return;
        }
        let program = &match build(worker) {
            // An overflow of an integer on the way, as in a hash, must not hide the crash.
            Some(Ok(checked)) => {
                checked.with_variable("UBSAN_OPTIONS", "print_stacktrace=1".into())
            }
            Some(Err(failure)) => {
                let error = failure.message().to_owned();
                detail.hints.push(Hint::DoesNotBuildWithChecks { error });
                return;
            }
            None if self.may_be_a_stack_overflow() => run.program.clone(),
            None => return,
        };
        let Some(mut crash) = self.reproduce(worker, &CaseRun { program, ..run }) else {
            if self.verdict == Verdict::RuntimeError {
                detail.hints.push(Hint::NotLocatedByChecks);
            }
            return;
        };
        let hint = if self.is_silent_mle() && ends_with_more_room(worker, usual) {
            crash.error = FINITE.into();
            Hint::RecursionTooDeep
        } else if self.verdict == Verdict::MemoryLimit && crash.is_stack_overflow {
            Hint::RecursionMayBeEndless
        } else {
            Hint::LocatedByChecks
        };
        detail.hints.push(hint);
        result.cause = Some(crash.cause(self.ending.clone()));
        detail.location = crash.location;
    }

    fn rules_for_second_run(&self, usual: &Rules) -> Rules {
        let mut rules = debug::with_room(usual);
        if self.may_be_a_stack_overflow() {
            let small_stack = Size(usual.limits.memory.0 / STACK_DIVISOR);
            rules.limits.stack = rules.limits.stack.min(small_stack);
        }
        rules
    }

    fn reproduce(&self, worker: &mut Worker, run: &CaseRun<'_>) -> Option<Crash> {
        let outcome = worker.judge(run).outcome;
        if outcome.stopped.is_some() {
            return None;
        }
        Crash::of(&outcome, run.program).filter(|found| self.may_be(found))
    }

    /// Checks may stop a program at a fault that has nothing to do with the one that was seen.
    fn may_be(&self, found: &Crash) -> bool {
        if self.may_be_a_stack_overflow() {
            return found.is_stack_overflow;
        }
        match (&self.reported, self.end) {
            (Some(reported), End::Exited(_)) => reported.error == found.error,
            _ => true,
        }
    }

    fn is_silent_mle(&self) -> bool {
        self.verdict == Verdict::MemoryLimit && self.reported.is_none()
    }

    fn may_be_a_stack_overflow(&self) -> bool {
        let reported = self.reported.as_ref();
        self.is_silent_mle() || reported.is_some_and(|crash| crash.is_stack_overflow)
    }
}

/// Whether the program comes to its end when its memory and its stack are well over their limits.
fn ends_with_more_room(worker: &mut Worker, run: &CaseRun<'_>) -> bool {
    let mut rules = debug::with_room(run.rules);
    rules.limits.stack = rules.limits.memory;
    let roomy = CaseRun {
        rules: &rules,
        ..*run
    };
    worker.judge(&roomy).outcome.succeeded()
}

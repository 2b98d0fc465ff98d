//! Decides from what was measured whether a run counts at all.

use super::ending;
use crate::compare::Finding;
use crate::language::own_stack;
use crate::model::{Cause, Language, Limit, Limits, Verdict};
use crate::process::{Ceiling, End, Outcome, Refusal, Stop};
use crate::support::space;

/// A pass that uses more of a limit than this came near it.
const NEAR_PERCENT: u128 = 80;

/// `None` when the program ended well and within every limit.
pub fn run_failure(outcome: &Outcome, limits: &Limits, language: &Language) -> Option<Finding> {
    // Limits come before signals, which a limit may have caused.
    let (verdict, cause) = match passed_limit(outcome, limits) {
        Some(failure) => failure,
        None if outcome.succeeded() => return None,
        None => own_failure(outcome, limits, language),
    };
    Some(Finding::failed(verdict, cause))
}

/// Whether the same program on the same case is sure to get this verdict again.
pub fn is_repeatable(verdict: Verdict, outcome: &Outcome, limits: &Limits) -> bool {
    match verdict {
        Verdict::Accepted => true,
        Verdict::JudgeError | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
            false
        }
        _ => {
            let mut refusals = outcome.refusals.iter();
            let met_the_process_limit =
                refusals.any(|refusal| matches!(refusal, Refusal::Process { .. }));
            !met_the_process_limit
                && !outcome.may_have_been_killed()
                && Ceiling::all_below(limits).next().is_none()
        }
    }
}

/// The first limit that a pass came near.
pub fn near_limit(outcome: &Outcome, limits: &Limits) -> Option<Cause> {
    let uses = [
        (outcome.cpu.as_micros(), Limit::Cpu(limits.cpu)),
        (
            outcome.memory_bytes.into(),
            Limit::MemoryBytes(limits.memory.0),
        ),
        (
            outcome.output_bytes().into(),
            Limit::OutputBytes(limits.output.0),
        ),
        (outcome.wall.as_micros(), Limit::Wall(limits.wall())),
    ];
    for (used, limit) in uses {
        let allowed = match limit {
            Limit::Cpu(time) | Limit::Wall(time) => time.as_micros(),
            Limit::MemoryBytes(bytes) | Limit::OutputBytes(bytes) => bytes.into(),
        };
        if used * 100 > allowed * NEAR_PERCENT {
            let percent = (used * 100 / allowed.max(1)) as u64;
            return Some(Cause::NearLimit { percent, limit });
        }
    }
    None
}

/// Whether a full disk may have caused this failure.
pub fn lacked_space(finding: &Finding, outcome: &Outcome, limits: &Limits) -> bool {
    match finding.verdict {
        Verdict::Accepted => false,
        // A passed limit is always the program's own doing.
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => false,
        Verdict::JudgeError => {
            let error = finding.cause.as_ref().and_then(Cause::quoted_error);
            error.is_some_and(space::is_complaint)
        }
        _ => {
            let folder = std::env::temp_dir();
            // A program may remove what it wrote before it ends.
            let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
            space::is_full(&folder)
                || (space::is_complaint(&stderr) && space::free_bytes(&folder) < limits.output.0)
        }
    }
}

/// The limit that the judge measured as passed, or any other reason why it stopped the run.
fn passed_limit(outcome: &Outcome, limits: &Limits) -> Option<(Verdict, Cause)> {
    let Outcome { cpu, wall, .. } = *outcome;
    // Any other limit stops a run at once, so memory that is found over was passed first.
    if outcome.memory_bytes > limits.memory.0 {
        return Some((Verdict::MemoryLimit, ending::out_of_memory(outcome, limits)));
    }
    let wrote_too_much = match outcome.stopped {
        Some(stop) => stop == Stop::Output,
        None => outcome.output_bytes() > limits.output.0,
    };
    if wrote_too_much {
        return Some(output_limit(limits));
    }
    if cpu > limits.cpu {
        let limit = limits.cpu;
        return Some((Verdict::TimeLimit, Cause::TimeLimit { cpu, limit }));
    }
    Some(match outcome.stopped? {
        Stop::Wall => (Verdict::TimeLimit, Cause::Idle { cpu, wall }),
        Stop::Starved => (Verdict::JudgeError, Cause::MachineBusy { cpu, wall }),
        _ => (Verdict::JudgeError, Cause::Cancelled),
    })
}

/// Why a run failed that the judge did not stop.
fn own_failure(outcome: &Outcome, limits: &Limits, language: &Language) -> (Verdict, Cause) {
    let was_refused_memory = was_refused_memory(outcome, language);
    let mut ceilings = Ceiling::all_below(limits)
        .filter(|ceiling| !(ceiling.is_on_the_stack() && own_stack::is_used_by(language)));
    if let Some(ceiling) = ceilings.find(|ceiling| ceiling.has_stopped(outcome, was_refused_memory))
    {
        let description = ceiling.to_string();
        (Verdict::JudgeError, Cause::SystemLimit { description })
    } else if outcome.end == End::CPU_LIMIT {
        let cause = Cause::StoppedAtTimeLimit {
            cpu: outcome.cpu,
            limit: limits.cpu,
        };
        (Verdict::TimeLimit, cause)
    } else if outcome.end == End::FILE_SIZE_LIMIT {
        output_limit(limits)
    } else if was_refused_memory {
        (Verdict::MemoryLimit, ending::out_of_memory(outcome, limits))
    } else {
        (Verdict::RuntimeError, ending::with_last_words(outcome))
    }
}

fn output_limit(limits: &Limits) -> (Verdict, Cause) {
    let limit_bytes = limits.output.0;
    (Verdict::OutputLimit, Cause::OutputLimit { limit_bytes })
}

fn was_refused_memory(outcome: &Outcome, language: &Language) -> bool {
    let Some(words) = ending::last_words(outcome) else {
        return false;
    };
    language
        .out_of_memory
        .iter()
        .any(|sign| words.contains(sign))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::model::Verdict::*;

    const MIB: u64 = 1 << 20;
    const CRASH: End = End::Signaled(11);

    /// What the table is about, how the run differs from a quiet one, and its verdict.
    type Row = (&'static str, fn(&mut Outcome), Option<Verdict>);

    #[test]
    fn a_run_gets_its_verdict_under_the_default_limits() {
        let table: &[Row] = &[
            ("a quiet run", |_| {}, None),
            (
                "time at the limit",
                |run| run.cpu = Duration::from_secs(2),
                None,
            ),
            (
                "memory at the limit",
                |run| run.memory_bytes = 512 * MIB,
                None,
            ),
            (
                "output at the limit",
                |run| run.stdout_bytes = 256 * MIB,
                None,
            ),
            (
                "time over",
                |run| run.cpu = Duration::from_micros(2_000_001),
                Some(TimeLimit),
            ),
            (
                "an exit code",
                |run| run.end = End::Exited(1),
                Some(RuntimeError),
            ),
            ("a signal", |run| run.end = CRASH, Some(RuntimeError)),
            (
                "the time limit's signal",
                |run| run.end = End::CPU_LIMIT,
                Some(TimeLimit),
            ),
            (
                "the output limit's signal",
                |run| run.end = End::FILE_SIZE_LIMIT,
                Some(OutputLimit),
            ),
            (
                "sleeping",
                |run| run.stopped = Some(Stop::Wall),
                Some(TimeLimit),
            ),
            (
                "a busy machine",
                |run| run.stopped = Some(Stop::Starved),
                Some(JudgeError),
            ),
            (
                "Ctrl-C",
                |run| run.stopped = Some(Stop::Cancelled),
                Some(JudgeError),
            ),
            (
                "memory explains a signal",
                |run| {
                    run.end = CRASH;
                    run.memory_bytes = 513 * MIB;
                },
                Some(MemoryLimit),
            ),
            (
                "a refusal explains a signal",
                |run| {
                    run.end = CRASH;
                    run.stderr_tail = b"std::bad_alloc".into();
                },
                Some(MemoryLimit),
            ),
            (
                "output explains a signal",
                |run| {
                    run.end = CRASH;
                    run.file_bytes = 257 * MIB;
                },
                Some(OutputLimit),
            ),
            (
                "a spike of memory before a timeout",
                |run| {
                    run.stopped = Some(Stop::Cpu);
                    run.cpu = Duration::from_secs(3);
                    run.memory_bytes = 600 * MIB;
                },
                Some(MemoryLimit),
            ),
        ];
        let language = Language {
            out_of_memory: vec!["bad_alloc".into()],
            ..Language::default()
        };
        for (subject, change, verdict) in table {
            let mut outcome = Outcome::default();
            change(&mut outcome);
            let failure = run_failure(&outcome, &Limits::default(), &language);
            assert_eq!(
                failure.map(|finding| finding.verdict),
                *verdict,
                "{subject}"
            );
        }
    }

    #[test]
    fn a_pass_is_near_a_limit_past_eighty_percent() {
        let limits = Limits::default();
        let limit = Limit::Cpu(Duration::from_secs(2));
        for (millis, cause) in [
            (1600, None),
            (1700, Some(Cause::NearLimit { percent: 85, limit })),
        ] {
            let outcome = Outcome {
                cpu: Duration::from_millis(millis),
                ..Outcome::default()
            };
            assert_eq!(near_limit(&outcome, &limits), cause);
        }
    }
}

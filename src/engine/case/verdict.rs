//! Decides from what was measured whether a run counts at all.

use std::fmt::Display;

use crate::compare::Finding;
use crate::engine::case::crash::{ending, how_it_ended, last_words};
use crate::model::{Language, Limits, Size, Time, Verdict};
use crate::process::{Ceiling, End, Outcome, Refusal, Stop};

/// `None` when it ended well and within every limit. Limits come before signals, which a limit may have caused.
pub fn run_failure(outcome: &Outcome, limits: &Limits, language: &Language) -> Option<Finding> {
    let (memory, cpu) = (Size(outcome.memory_bytes), Time(outcome.cpu));
    // Any other limit stops a run at once, so memory that is found over was passed first.
    let (verdict, message) = if memory > limits.memory {
        (
            Verdict::MemoryLimit,
            how_it_ended(Verdict::MemoryLimit, outcome, limits),
        )
    } else if outcome.stopped == Some(Stop::Output)
        || (outcome.stopped.is_none() && outcome.output_bytes() > limits.output.0)
    {
        (
            Verdict::OutputLimit,
            format!("wrote more than the output limit of {}", limits.output),
        )
    } else if outcome.cpu > limits.cpu {
        (
            Verdict::TimeLimit,
            format!(
                "used {cpu} of CPU, over the time limit of {}",
                Time(limits.cpu)
            ),
        )
    } else if outcome.stopped == Some(Stop::Wall) {
        let state = format!(
            "still running after {}, with {cpu} of CPU",
            Time(outcome.wall)
        );
        (
            Verdict::TimeLimit,
            format!("idle: {state}; it sleeps, or waits for something"),
        )
    } else if outcome.stopped == Some(Stop::Starved) {
        (
            Verdict::JudgeError,
            format!(
                "the machine is too busy: in {} it got only {cpu} of CPU",
                Time(outcome.wall)
            ),
        )
    } else if outcome.stopped.is_some() {
        (Verdict::JudgeError, "the run was cancelled".to_owned())
    } else if outcome.succeeded() {
        return None;
    } else if let Some(ceiling) = ceiling_met(outcome, limits, language) {
        (
            Verdict::JudgeError,
            format!("the system stopped it: {ceiling}"),
        )
    } else if outcome.end == End::CPU_LIMIT {
        (
            Verdict::TimeLimit,
            format!(
                "was stopped at the time limit of {}, after {cpu} of CPU",
                Time(limits.cpu)
            ),
        )
    } else if outcome.end == End::FILE_SIZE_LIMIT {
        (
            Verdict::OutputLimit,
            format!("wrote more than the output limit of {}", limits.output),
        )
    } else if was_refused_memory(outcome, language) {
        (
            Verdict::MemoryLimit,
            how_it_ended(Verdict::MemoryLimit, outcome, limits),
        )
    } else {
        (Verdict::RuntimeError, ending(outcome))
    };
    Some(Finding::new(verdict, message))
}

/// Whether the same program on the same case is sure to get this verdict again, so that it may be reused.
pub fn is_repeatable(verdict: Verdict, outcome: &Outcome, limits: &Limits) -> bool {
    match verdict {
        Verdict::Accepted => true,
        Verdict::JudgeError | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
            false
        }
        _ => {
            let met_the_process_limit = outcome
                .refusals
                .iter()
                .any(|it| matches!(it, Refusal::Process { .. }));
            !met_the_process_limit
                && !outcome.may_have_been_killed()
                && Ceiling::all_below(limits).next().is_none()
        }
    }
}

fn ceiling_met(outcome: &Outcome, limits: &Limits, language: &Language) -> Option<Ceiling> {
    Ceiling::all_below(limits)
        .find(|ceiling| ceiling.has_stopped(outcome, was_refused_memory(outcome, language)))
}

fn was_refused_memory(outcome: &Outcome, language: &Language) -> bool {
    last_words(outcome).is_some_and(|line| {
        language
            .out_of_memory
            .iter()
            .any(|sign| line.contains(sign))
    })
}

/// For a pass that used more than four fifths of a limit.
pub fn close_call(outcome: &Outcome, limits: &Limits) -> Option<String> {
    let uses: [(&str, u128, u128, &dyn Display); 4] = [
        (
            "time",
            outcome.cpu.as_micros(),
            limits.cpu.as_micros(),
            &Time(limits.cpu),
        ),
        (
            "memory",
            outcome.memory_bytes.into(),
            limits.memory.0.into(),
            &limits.memory,
        ),
        (
            "output",
            outcome.output_bytes().into(),
            limits.output.0.into(),
            &limits.output,
        ),
        (
            "wall-clock",
            outcome.wall.as_micros(),
            limits.wall().as_micros(),
            &Time(limits.wall()),
        ),
    ];
    let (name, used, limit, shown) = uses
        .into_iter()
        .find(|(_, used, limit, _)| used * 5 > limit * 4)?;
    Some(format!(
        "used {}% of the {name} limit of {shown}",
        used * 100 / limit.max(1)
    ))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn verdict(outcome: Outcome) -> Option<Verdict> {
        let language = Language {
            out_of_memory: vec!["bad_alloc".into()],
            ..Language::default()
        };
        run_failure(&outcome, &Limits::default(), &language).map(|finding| finding.verdict)
    }

    #[test]
    fn a_limit_explains_the_signal() {
        let crashed = Outcome {
            end: End::Signaled(11),
            ..Outcome::default()
        };
        assert_eq!(verdict(crashed.clone()), Some(Verdict::RuntimeError));
        assert_eq!(
            verdict(Outcome {
                memory_bytes: 513 << 20,
                ..crashed.clone()
            }),
            Some(Verdict::MemoryLimit)
        );
        assert_eq!(
            verdict(Outcome {
                stderr_tail: b"std::bad_alloc".into(),
                ..crashed.clone()
            }),
            Some(Verdict::MemoryLimit)
        );
        assert_eq!(
            verdict(Outcome {
                file_bytes: 257 << 20,
                ..crashed
            }),
            Some(Verdict::OutputLimit)
        );
    }

    #[test]
    fn a_limit_s_own_signal_is_that_limit_at_any_time() {
        assert_eq!(
            verdict(Outcome {
                end: End::CPU_LIMIT,
                ..Outcome::default()
            }),
            Some(Verdict::TimeLimit)
        );
        assert_eq!(
            verdict(Outcome {
                end: End::FILE_SIZE_LIMIT,
                ..Outcome::default()
            }),
            Some(Verdict::OutputLimit)
        );
        assert_eq!(
            verdict(Outcome {
                stopped: Some(Stop::Starved),
                ..Outcome::default()
            }),
            Some(Verdict::JudgeError)
        );
    }

    #[test]
    fn a_limit_may_be_reached_but_not_passed() {
        let at_limit = Outcome {
            cpu: Duration::from_secs(2),
            memory_bytes: 512 << 20,
            stdout_bytes: 256 << 20,
            ..Outcome::default()
        };
        assert_eq!(verdict(at_limit.clone()), None);
        assert_eq!(
            verdict(Outcome {
                cpu: Duration::from_micros(2_000_001),
                ..at_limit
            }),
            Some(Verdict::TimeLimit)
        );
    }

    #[test]
    fn a_spike_of_memory_before_a_timeout_is_mle() {
        let outcome = Outcome {
            stopped: Some(Stop::Cpu),
            cpu: Duration::from_secs(3),
            memory_bytes: 600 << 20,
            ..Outcome::default()
        };
        assert_eq!(verdict(outcome), Some(Verdict::MemoryLimit));
    }

    #[test]
    fn a_close_call_starts_past_eighty_percent() {
        let after = |millis| {
            close_call(
                &Outcome {
                    cpu: Duration::from_millis(millis),
                    ..Outcome::default()
                },
                &Limits::default(),
            )
        };
        assert_eq!(after(1600), None);
        assert_eq!(after(1700).unwrap(), "used 85% of the time limit of 2 s");
    }
}

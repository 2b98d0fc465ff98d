//! Reads a checker's verdict from how it ended and what it printed, under each protocol.

use crate::compare::Finding;
use crate::engine::case::ending;
use crate::language::trace::Trace;
use crate::model::{Cause, CheckerFault, CheckerRole, Protocol, Verdict};
use crate::process::{End, Outcome, Stop};
use crate::support::visible;

/// How much is read of what a checker says.
pub const MESSAGE_BYTES: u64 = 4096;
const REASON_COLUMNS: usize = 300;
/// How each runtime names a failed assertion.
const ASSERTIONS: [&str; 4] = [
    "AssertionError",
    "java.lang.AssertionError",
    "assertion failed: ",
    "assertion `left ",
];
const KATTIS_ACCEPTED: End = End::Exited(42);
const KATTIS_REJECTED: End = End::Exited(43);

/// A finished run of a checker or an interactor.
pub struct Reply<'a> {
    pub role: CheckerRole,
    pub protocol: Protocol,
    pub outcome: &'a Outcome,
    pub printed: &'a [u8],
}

/// How a program that accepts ends. Jutge's protocol also needs a word.
pub fn acceptance(protocol: Protocol) -> End {
    match protocol {
        Protocol::Kattis => KATTIS_ACCEPTED,
        _ => End::Exited(0),
    }
}

impl Reply<'_> {
    /// `message` is what the program left in its feedback folder.
    pub fn finding(&self, message: &[u8]) -> Finding {
        let role = self.role;
        match self.verdict() {
            Some(Verdict::Accepted) => Finding::ACCEPTED,
            Some(verdict) => {
                let reason = self.reason(message);
                Finding::failed(verdict, Cause::Rejected { by: role, reason })
            }
            None => {
                let fault = self.fault();
                let cause = Cause::CheckerFailed { role, fault };
                let mut finding = Finding::failed(Verdict::JudgeError, cause);
                if let Some(stderr) = ending::stderr_excerpt(self.outcome) {
                    finding.detail().stderr = Some(stderr);
                }
                finding
            }
        }
    }

    /// `None` when the program broke its protocol.
    fn verdict(&self) -> Option<Verdict> {
        if self.outcome.stopped.is_some() {
            return None;
        }
        match (self.protocol, self.outcome.end) {
            (Protocol::Jutge, End::Exited(0)) => match self.first_word() {
                b"AC" => Some(Verdict::Accepted),
                b"PE" => Some(Verdict::PresentationError),
                b"WA" => Some(Verdict::WrongAnswer),
                b"IC" => Some(Verdict::InvalidOutput),
                _ => None,
            },
            (Protocol::Kattis, KATTIS_ACCEPTED) => Some(Verdict::Accepted),
            (Protocol::Kattis, KATTIS_REJECTED) => Some(Verdict::WrongAnswer),
            (Protocol::Testlib | Protocol::Oj, End::Exited(0)) => Some(Verdict::Accepted),
            _ if has_crashed(self.outcome) => None,
            (Protocol::Testlib, End::Exited(1)) => Some(Verdict::WrongAnswer),
            (Protocol::Testlib, End::Exited(2)) => Some(Verdict::PresentationError),
            (Protocol::Oj, End::Exited(_)) => Some(Verdict::WrongAnswer),
            _ => None,
        }
    }

    fn first_word(&self) -> &[u8] {
        let mut words = self
            .printed
            .trim_ascii_start()
            .split(u8::is_ascii_whitespace);
        words.next().unwrap_or_default()
    }

    /// Why the program rejects the output, from the first place where it says anything.
    fn reason(&self, message: &[u8]) -> Option<String> {
        let printed = match self.protocol {
            Protocol::Jutge => &self.printed.trim_ascii_start()[self.first_word().len()..],
            _ => self.printed,
        };
        let complaint = without_trace(&self.outcome.stderr_tail);
        let texts = [message, printed, &complaint].map(<[u8]>::trim_ascii);
        let text = texts.into_iter().find(|text| !text.is_empty())?;
        Some(visible::brief(text, REASON_COLUMNS))
    }

    fn fault(&self) -> CheckerFault {
        let outcome = self.outcome;
        match (outcome.stopped, outcome.end, self.protocol) {
            (Some(Stop::Cpu | Stop::Wall | Stop::Starved), ..) => {
                CheckerFault::UnfinishedAfter(outcome.wall)
            }
            (Some(_), ..) => CheckerFault::OverALimit,
            (None, End::Exited(0), Protocol::Jutge) => {
                CheckerFault::NoVerdict(visible::brief(self.printed.trim_ascii(), 40))
            }
            (None, End::Exited(0), Protocol::Kattis) => CheckerFault::ExitedWithZero,
            (None, ..) => CheckerFault::Ended(Box::new(ending::with_last_words(outcome))),
        }
    }
}

/// Of a failed assertion, only its message. The trace would show a student the checker's source.
fn without_trace(stderr: &[u8]) -> Vec<u8> {
    match Trace::find(&String::from_utf8_lossy(stderr)) {
        Some(trace) => trace.cause.into_bytes(),
        None => stderr.to_vec(),
    }
}

/// Runtimes and shells report a crash with the same exit codes that these protocols use for WA.
fn has_crashed(outcome: &Outcome) -> bool {
    if matches!(outcome.end, End::Exited(126..=159)) {
        return true;
    }
    // A failed `assert` is how many `oj` checkers reject an output, so that is no crash.
    let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
    Trace::find(&stderr).is_some_and(|trace| trace.is_uncaught && !trace.is_any(&ASSERTIONS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Protocol::*;
    use crate::model::Verdict::*;

    fn finding(protocol: Protocol, code: i32, printed: &str, message: &str) -> Finding {
        let outcome = Outcome {
            end: End::Exited(code),
            ..Outcome::default()
        };
        let reply = Reply {
            role: CheckerRole::Checker,
            protocol,
            outcome: &outcome,
            printed: printed.as_bytes(),
        };
        reply.finding(message.as_bytes())
    }

    #[test]
    fn only_a_clear_verdict_counts() {
        for (protocol, code, printed, verdict) in [
            (Jutge, 0, " AC\n", Accepted),
            (Jutge, 0, "PE", PresentationError),
            (Jutge, 0, "WA too low", WrongAnswer),
            (Jutge, 0, "IC", InvalidOutput),
            (Jutge, 0, "ACCEPTED", JudgeError),
            (Jutge, 0, "", JudgeError),
            (Jutge, 1, "AC", JudgeError),
            (Kattis, 42, "", Accepted),
            (Kattis, 43, "", WrongAnswer),
            (Kattis, 0, "", JudgeError),
            (Testlib, 0, "", Accepted),
            (Testlib, 1, "", WrongAnswer),
            (Testlib, 2, "", PresentationError),
            (Testlib, 3, "", JudgeError),
            (Oj, 0, "", Accepted),
            (Oj, 7, "", WrongAnswer),
            (Oj, 127, "", JudgeError),
        ] {
            let found = finding(protocol, code, printed, "").verdict;
            assert_eq!(found, verdict, "{protocol:?} {code} {printed}");
        }
    }

    #[test]
    fn the_reason_is_the_message_or_else_what_was_printed() {
        for (protocol, code, printed, message, reason) in [
            (Jutge, 0, "WA too low\n", "", Some("too low")),
            (Jutge, 0, "WA\n", "", None),
            (Kattis, 43, "printed", "left\n", Some("left")),
            (Kattis, 43, "printed", "", Some("printed")),
        ] {
            let cause = Cause::Rejected {
                by: CheckerRole::Checker,
                reason: reason.map(String::from),
            };
            assert_eq!(finding(protocol, code, printed, message).cause, Some(cause));
        }
    }
}

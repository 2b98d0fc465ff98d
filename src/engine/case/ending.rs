//! Reads how a failed run ended from its exit status and its standard error.

use crate::language::trace::Trace;
use crate::model::{Cause, Excerpt, Limits};
use crate::process::{End, Outcome};
use crate::support::visible;

const STDERR_LINES: usize = 10;
const LAST_WORDS_COLUMNS: usize = 120;
/// How the lines start that runtimes print after an error.
const AFTERWORDS: [&str; 5] = ["\t", "    ", "note: ", "}", "-----"];

/// The exit code or the signal, with its usual meaning and the program's last words.
pub fn with_last_words(outcome: &Outcome) -> Cause {
    let last_words = last_words(outcome).map(|line| visible::brief(line, LAST_WORDS_COLUMNS));
    match outcome.end {
        End::Exited(code) => Cause::Exited { code, last_words },
        End::Signaled(signal) => Cause::Killed {
            signal,
            description: outcome.end.to_string(),
            last_words,
        },
    }
}

/// How an RE or an MLE ended, with no guess at the reason: the crash's own report gives that.
pub fn of_crash(cause: Option<&Cause>, outcome: &Outcome) -> Cause {
    match cause {
        Some(Cause::Crash { ending, .. }) => Cause::clone(ending),
        Some(Cause::Advised { cause, .. }) => of_crash(Some(cause), outcome),
        Some(Cause::Exited { .. } | Cause::Killed { .. }) | None => in_brief(outcome.end),
        Some(other) => other.clone(),
    }
}

fn in_brief(end: End) -> Cause {
    match end {
        End::Exited(code) => Cause::Exited {
            code,
            last_words: None,
        },
        End::Signaled(signal) => Cause::Killed {
            signal,
            description: end.in_brief(),
            last_words: None,
        },
    }
}

pub fn out_of_memory(outcome: &Outcome, limits: &Limits) -> Cause {
    let limit_bytes = limits.memory.0;
    if outcome.memory_bytes <= limit_bytes {
        return Cause::MemoryRefused { limit_bytes };
    }
    Cause::MemoryLimit {
        used_bytes: outcome.memory_bytes,
        limit_bytes,
    }
}

/// The error in a trace, or else the last line that is no frame or footnote.
pub fn last_words(outcome: &Outcome) -> Option<String> {
    let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
    if let Some(trace) = Trace::find(&stderr) {
        return Some(trace.cause);
    }
    let line = stderr.lines().rfind(|line| !is_afterword(line))?;
    Some(line.trim().to_owned())
}

/// The end of standard error. Of a long report it is the start, which has the error.
pub fn stderr_excerpt(outcome: &Outcome) -> Option<Excerpt> {
    if outcome.stderr_bytes == 0 {
        return None;
    }
    let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
    let mut excerpt = match Trace::find(&stderr).and_then(|trace| trace.report) {
        Some(report) if report.lines().count() > STDERR_LINES => {
            start_of_report(report, &stderr, outcome)
        }
        _ => visible::tail(&outcome.stderr_tail, outcome.stderr_bytes, STDERR_LINES),
    };
    // Traces are indented with tabs, which are no fault here.
    for line in &mut excerpt.lines {
        if line.starts_with("\\t") {
            line.replace_range(..2, "    ");
        }
    }
    Some(excerpt)
}

fn start_of_report(report: &str, stderr: &str, outcome: &Outcome) -> Excerpt {
    let length = report.len() as u64;
    let mut excerpt = visible::head(report.as_bytes(), length, STDERR_LINES);
    let has_all_of_stderr = outcome.stderr_bytes == outcome.stderr_tail.len() as u64;
    let is_alone = has_all_of_stderr && stderr.trim_start().len() == report.len();
    if !is_alone {
        excerpt.bytes_before = outcome.stderr_bytes.saturating_sub(length);
    }
    excerpt
}

fn is_afterword(line: &str) -> bool {
    let is_native_frame = line
        .trim_start()
        .trim_start_matches(|digit: char| digit.is_ascii_digit())
        .starts_with(": 0x");
    line.trim().is_empty()
        || is_native_frame
        || AFTERWORDS.iter().any(|start| line.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn last_words_skip_frames_and_footnotes() {
        for (stderr, words) in [
            ("", None),
            ("first\nsecond \n\n", Some("second")),
            (
                "bad input\n\tat somewhere\nnote: try again\n",
                Some("bad input"),
            ),
            ("bad input\n  12: 0x55aa - main\n", Some("bad input")),
        ] {
            let outcome = Outcome {
                stderr_tail: stderr.into(),
                ..Outcome::default()
            };
            assert_eq!(last_words(&outcome).as_deref(), words, "{stderr}");
        }
    }
}

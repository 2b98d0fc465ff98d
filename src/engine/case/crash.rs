//! Reads from a failed run's standard error, and from its program, why it failed and where.

use std::collections::HashSet;

use crate::build::Runnable;
use crate::compare::Finding;
use crate::language::source;
use crate::language::trace::Trace;
use crate::model::{Excerpt, Limits, Location, Size, Verdict};
use crate::process::{End, Outcome};
use crate::support::{files, visible};

const STDERR_LINES: usize = 10;
const CAUSE_COLUMNS: usize = 160;
const SOURCE_COLUMNS: usize = 160;
/// What `todo!()`, `unimplemented!()` and their kin in Python and Kotlin say.
const PLACEHOLDERS: [&str; 4] = [
    "not yet implemented",
    "not implemented",
    "NotImplementedError",
    "kotlin.NotImplementedError",
];
const UNSOLVED: &str = "it reaches a part that is not written yet, as in an unsolved template";

/// What a failed run's own report says.
pub struct Crash {
    pub cause: String,
    pub is_overflow: bool,
    is_placeholder: bool,
    /// The deepest frame in the user's own code.
    pub location: Option<Location>,
}

impl Crash {
    pub fn of(outcome: &Outcome, program: &Runnable) -> Option<Self> {
        let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
        let trace = Trace::find(&stderr)?;
        let (own_file, mut seen) = (program.origins.finder(), HashSet::new());
        let location =
            trace
                .places()
                .filter(|place| seen.insert(*place))
                .find_map(|(name, line)| {
                    // A program may print any trace, and must not get a line of an answer quoted by that.
                    let file = own_file(name).filter(|file| program.may_read(file))?;
                    let source = visible::brief(
                        source::read(&file)
                            .lines()
                            .nth(line.checked_sub(1)? as usize)?
                            .trim(),
                        SOURCE_COLUMNS,
                    );
                    Some(Location {
                        path: files::shown(&file, &program.origins.root),
                        line,
                        column: None,
                        source: Some(source),
                    })
                });
        Some(Self {
            cause: visible::brief(trace.in_plain_words(), CAUSE_COLUMNS),
            is_overflow: trace.is_overflow(),
            is_placeholder: trace.is_any(&PLACEHOLDERS),
            location,
        })
    }

    /// The one that caused this verdict. A run that did not fail by itself may have reported an error that it caught.
    pub fn behind(verdict: Verdict, outcome: &Outcome, program: &Runnable) -> Option<Self> {
        let may_be_a_crash = matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit);
        let has_failed_alone = outcome.stopped.is_none() && !outcome.succeeded();
        may_be_a_crash
            .then(|| Self::of(outcome, program))?
            .filter(|crash| has_failed_alone || crash.is_overflow)
    }

    /// `a.py:3: exited with code 1: KeyError: 7`, where the middle part is `ending`.
    pub fn message(&self, ending: &str) -> String {
        let place = self
            .location
            .iter()
            .map(|location| format!("{}: ", visible::visible(location.to_string())));
        format!("{}{ending}: {}", place.collect::<String>(), self.cause)
    }
}

/// Why it ended, most likely: the cause in a trace, or the last line that is no frame or footnote.
pub fn last_words(outcome: &Outcome) -> Option<String> {
    let is_afterword = |line: &str| {
        let is_native_frame = line
            .trim_start()
            .trim_start_matches(|digit: char| digit.is_ascii_digit())
            .starts_with(": 0x");
        line.trim().is_empty()
            || is_native_frame
            || ["\t", "    ", "note: ", "}", "-----"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
    let last_line = || {
        stderr
            .lines()
            .rfind(|line| !is_afterword(line))
            .map(|line| line.trim().to_owned())
    };
    Trace::find(&stderr)
        .map(|trace| trace.cause)
        .or_else(last_line)
}

pub fn ending(outcome: &Outcome) -> String {
    last_words(outcome).map_or_else(
        || outcome.end.to_string(),
        |line| format!("{}: {}", outcome.end, visible::brief(line, 120)),
    )
}

/// Shows the end of standard error. Of a long report it shows the start, which has the cause.
pub fn attach_stderr(finding: &mut Finding, outcome: &Outcome) {
    let (kept, total) = (&outcome.stderr_tail, outcome.stderr_bytes);
    if total == 0 {
        return;
    }
    let text = String::from_utf8_lossy(kept);
    let report = Trace::find(&text).and_then(|trace| trace.report);
    let is_all =
        |report: &str| total == kept.len() as u64 && text.trim_start().len() == report.len();
    let mut excerpt = match report.filter(|report| report.lines().count() > STDERR_LINES) {
        Some(report) => Excerpt {
            bytes_before: if is_all(report) {
                0
            } else {
                total.saturating_sub(report.len() as u64)
            },
            ..visible::head(report.as_bytes(), report.len() as u64, STDERR_LINES)
        },
        None => visible::tail(kept, total, STDERR_LINES),
    };
    // Traces are indented with tabs, which are no fault here.
    for line in excerpt
        .lines
        .iter_mut()
        .filter(|line| line.starts_with("\\t"))
    {
        line.replace_range(..2, "    ");
    }
    finding.detail().stderr = Some(excerpt);
}

pub fn explain(finding: &mut Finding, outcome: &Outcome, program: &Runnable, limits: &Limits) {
    attach_stderr(finding, outcome);
    let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
    let hint = program
        .interpreter
        .as_ref()
        .and_then(|path| program.language.family().runtime.run_hint(&stderr, path));
    hint.into_iter()
        .for_each(|hint| finding.detail().hints.push(hint));
    // The kernel kills a program whose arrays it cannot make room for, before its first line.
    if finding.verdict == Verdict::RuntimeError
        && outcome.end == End::SEGMENTATION_FAULT
        && let Some(size) = static_size(program).filter(|&size| size > limits.memory)
    {
        let hint = format!(
            "its global arrays take {size}, and the memory limit is {}",
            limits.memory
        );
        finding.detail().hints.push(hint);
    }
    if let Some(crash) = Crash::behind(finding.verdict, outcome, program) {
        finding.message = Some(crash.message(&how_it_ended(finding.verdict, outcome, limits)));
        finding
            .detail()
            .hints
            .extend(crash.is_placeholder.then(|| UNSOLVED.into()));
        finding.detail().location = crash.location;
    }
}

pub fn how_it_ended(verdict: Verdict, outcome: &Outcome, limits: &Limits) -> String {
    match (verdict, Size(outcome.memory_bytes)) {
        (Verdict::RuntimeError, _) => outcome.end.in_brief(),
        (_, used) if used > limits.memory => {
            format!("reached {used}, over the memory limit of {}", limits.memory)
        }
        _ => format!(
            "asked for far more than the memory limit of {}, and was refused",
            limits.memory
        ),
    }
}

/// The largest segment of a 64-bit, little-endian ELF program.
fn static_size(program: &Runnable) -> Option<Size> {
    let (elf, _) = files::read_start(&program.executable(), 4096).ok()?;
    let number = |at: usize| Some(u64::from_le_bytes(*elf.get(at..)?.first_chunk()?));
    let (table, count) = (
        number(32).filter(|_| elf.starts_with(b"\x7fELF\x02\x01"))?,
        number(56)? as u16,
    );
    let memory_sizes = (0..usize::from(count))
        .map_while(|index| number((table as usize).checked_add(56 * index + 40)?));
    memory_sizes.max().map(Size)
}

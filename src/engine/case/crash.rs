//! Reads a crash's own report, and finds its line in the user's code.

use std::collections::HashSet;
use std::path::Path;

use crate::build::Runnable;
use crate::language::source;
use crate::language::trace::Trace;
use crate::model::{Cause, Location, Verdict};
use crate::process::Outcome;
use crate::support::{files, visible};

const ERROR_COLUMNS: usize = 160;
const SOURCE_COLUMNS: usize = 160;
/// What `todo!()`, `unimplemented!()` and their kin in Python and Kotlin say.
const PLACEHOLDERS: [&str; 4] = [
    "not yet implemented",
    "not implemented",
    "NotImplementedError",
    "kotlin.NotImplementedError",
];

pub struct Crash {
    pub error: String,
    pub is_stack_overflow: bool,
    /// The program reached a part that is not written yet.
    pub is_placeholder: bool,
    /// The deepest frame in the user's own code.
    pub location: Option<Location>,
}

impl Crash {
    /// The crash that standard error reports, if any.
    pub fn of(outcome: &Outcome, program: &Runnable) -> Option<Self> {
        let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
        let trace = Trace::find(&stderr)?;
        Some(Self {
            error: visible::brief(trace.in_plain_words(), ERROR_COLUMNS),
            is_stack_overflow: trace.is_overflow(),
            is_placeholder: trace.is_any(&PLACEHOLDERS),
            location: locate(&trace, program),
        })
    }

    /// The crash that caused this verdict.
    pub fn behind(verdict: Verdict, outcome: &Outcome, program: &Runnable) -> Option<Self> {
        if !matches!(verdict, Verdict::RuntimeError | Verdict::MemoryLimit) {
            return None;
        }
        // A run that did not fail by itself may have reported an error that it caught.
        let has_failed_by_itself = outcome.stopped.is_none() && !outcome.succeeded();
        Self::of(outcome, program).filter(|crash| has_failed_by_itself || crash.is_stack_overflow)
    }

    pub fn cause(&self, ending: Cause) -> Cause {
        let location = self.location.as_ref().map(|location| Location {
            path: visible::visible(&location.path),
            source: None,
            ..*location
        });
        Cause::Crash {
            ending: Box::new(ending),
            error: self.error.clone(),
            location,
        }
    }
}

fn locate(trace: &Trace<'_>, program: &Runnable) -> Option<Location> {
    let find_own_file = program.origins.finder();
    let mut seen = HashSet::new();
    for (name, line) in trace.places() {
        // A program may print any trace, and must not get a line of an answer quoted by that.
        if seen.insert((name, line))
            && let Some((file, line)) = find_own_file(name, line)
            && program.may_read(&file)
            && let Some(source) = source_line(&file, line)
        {
            return Some(Location {
                path: files::shown(&file, &program.origins.root),
                line,
                column: None,
                source: Some(source),
            });
        }
    }
    None
}

fn source_line(file: &Path, number: u32) -> Option<String> {
    let index = number.checked_sub(1)? as usize;
    let text = source::read(file);
    let line = text.lines().nth(index)?;
    Some(visible::brief(line.trim(), SOURCE_COLUMNS))
}

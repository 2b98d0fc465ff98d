//! Reads from a failed run's standard error, and from its program, why it failed.

use crate::build::Runnable;
use crate::compare::Finding;
use crate::model::{Excerpt, Limits, Size, Verdict};
use crate::process::{End, Outcome};
use crate::support::{files, visible};

const STDERR_LINES: usize = 10;
/// Some runtimes print the cause and then a long trace. The line with the cause starts with one of these.
const HEADLINES: [&str; 5] = ["Exception in thread ", "Caused by: ", "panic: ", "fatal error: ", MONO];
const MONO: &str = "[ERROR] FATAL UNHANDLED EXCEPTION: ";

/// Where the last headline starts.
fn headline(stderr: &[u8]) -> Option<usize> {
    let mut starts = memchr::memrchr_iter(b'\n', stderr).map(|newline| newline + 1).chain([0]);
    let is_nodes = memchr::memmem::rfind(stderr, b"\nNode.js v").is_some();
    starts.find(|&start| {
        let first_word = stderr[start..].split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
        HEADLINES.iter().any(|headline| stderr[start..].starts_with(headline.as_bytes()))
            || (is_nodes && first_word.ends_with(b"Error"))
            || is_rubys(&stderr[start..])
    })
}

/// Whether it starts with a line such as ``a.rb:1:in `f': boom (RuntimeError)``.
fn is_rubys(text: &[u8]) -> bool {
    let line = &text[..memchr::memchr(b'\n', text).unwrap_or(text.len())];
    line.ends_with(b")")
        && !line.starts_with(b"\t")
        && memchr::memmem::find(line, b".rb:").is_some_and(|at| {
            line[at + 4..].splitn(2, |byte| !byte.is_ascii_digit()).nth(1).is_some_and(|rest| rest.starts_with(b"in "))
        })
}

/// If a runtime reports an uncaught exception or a panic: the text from where it says which.
pub fn uncaught(stderr: &str) -> Option<&str> {
    let after = |mark: &str| stderr.rsplit_once(mark).map(|(_, rest)| rest);
    let python = after("Traceback (most recent call last)")
        .map(|trace| trace.lines().skip(1).find(|line| !line.starts_with(' ')).unwrap_or_default());
    let java = || after("Exception in thread \"").map(|rest| rest.split_once("\" ").map_or(rest, |(_, name)| name));
    let rust = || after(" panicked at ").map(|rest| rest.split_once('\n').map_or(rest, |(_, message)| message));
    let node_or_go = || {
        after("\nNode.js v")
            .or(after("\ngoroutine "))
            .map(|_| headline(stderr.as_bytes()).map_or("", |at| &stderr[at..]))
    };
    let ruby = || stderr.lines().find(|line| is_rubys(line.as_bytes()));
    python.or_else(java).or_else(rust).or_else(node_or_go).or_else(|| after(MONO)).or_else(ruby)
}

/// The line that most likely says why it ended: a headline, or the last that is no stack trace or footnote.
pub fn last_words(outcome: &Outcome) -> Option<String> {
    let is_afterword = |line: &str| {
        let is_native_frame =
            line.trim_start().trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with(": 0x");
        line.trim().is_empty()
            || is_native_frame
            || ["\t", "    ", "note: ", "Node.js v", "}", "-----"].iter().any(|start| line.starts_with(start))
    };
    let start = headline(&outcome.stderr_tail);
    let text = String::from_utf8_lossy(&outcome.stderr_tail[start.unwrap_or(0)..]);
    let line = if start.is_some() { text.lines().next() } else { text.lines().rfind(|line| !is_afterword(line)) };
    line.map(|line| line.trim().to_owned())
}

pub fn ending(outcome: &Outcome) -> String {
    last_words(outcome)
        .map_or_else(|| outcome.end.to_string(), |line| format!("{}: {}", outcome.end, visible::brief(line, 120)))
}

/// Shows the end of standard error. Of a long stack trace it shows the start, which has the cause.
pub fn attach_stderr(finding: &mut Finding, outcome: &Outcome) {
    let (kept, total) = (&outcome.stderr_tail, outcome.stderr_bytes);
    if total == 0 {
        return;
    }
    let trace = headline(kept).map(|start| &kept[start..]);
    let long_trace = trace.filter(|trace| memchr::memchr_iter(b'\n', trace).count() > STDERR_LINES);
    let mut excerpt = match long_trace.map(|trace| (trace, trace.len() as u64)) {
        Some((trace, size)) => Excerpt { bytes_before: total - size, ..visible::head(trace, size, STDERR_LINES) },
        None => visible::tail(kept, total, STDERR_LINES),
    };
    // Traces are indented with tabs, which are no fault here.
    for line in excerpt.lines.iter_mut().filter(|line| line.starts_with("\\t")) {
        line.replace_range(..2, "    ");
    }
    finding.detail().stderr = Some(excerpt);
}

pub fn explain(finding: &mut Finding, outcome: &Outcome, program: &Runnable, limits: &Limits) {
    attach_stderr(finding, outcome);
    let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
    let hint = program.interpreter.as_ref().and_then(|path| program.language.family().run_hint(&stderr, path));
    hint.into_iter().for_each(|hint| finding.detail().hints.push(hint));
    // The kernel kills a program whose arrays it cannot make room for, before its first line.
    if finding.verdict == Verdict::RuntimeError
        && outcome.end == End::SEGMENTATION_FAULT
        && let Some(size) = static_size(program).filter(|&size| size > limits.memory)
    {
        let hint = format!("its global arrays take {size}, and the memory limit is {}", limits.memory);
        finding.detail().hints.push(hint);
    }
}

/// The largest segment of a 64-bit, little-endian ELF program.
fn static_size(program: &Runnable) -> Option<Size> {
    let (elf, _) = files::read_start(&program.executable(), 4096).ok()?;
    let number = |at: usize| Some(u64::from_le_bytes(*elf.get(at..)?.first_chunk()?));
    let (table, count) = (number(32).filter(|_| elf.starts_with(b"\x7fELF\x02\x01"))?, number(56)? as u16);
    let memory_sizes =
        (0..usize::from(count)).map_while(|index| number((table as usize).checked_add(56 * index + 40)?));
    memory_sizes.max().map(Size)
}

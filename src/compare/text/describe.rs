//! Says in one line what the first difference is.

use super::scanner::{Window, is_space};
use crate::support::visible::{brief, is_continuation, last_characters, visible};
use crate::support::words::grouped;

const WORD_COLUMNS: usize = 30;

/// `line 3`, with the column when the line is too long to take in.
pub fn place(window: &Window) -> String {
    let line = format!("line {}", grouped(window.place.line + 1));
    if window.place.column < 60 {
        line
    } else {
        format!("{line}, column {}", grouped(window.place.column + 1))
    }
}

/// For windows at the first words that differ.
pub fn words(expected: &Window, actual: &Window) -> String {
    let place = place(actual);
    match (word(expected), word(actual)) {
        (Some(ours), None) if actual.from_start && actual.before.is_empty() => {
            format!("printed nothing; expected {ours}")
        }
        (Some(ours), None) => format!(
            "{}: expected {ours}, but the output ends",
            self::place(expected)
        ),
        (None, Some(theirs)) => format!("{place}: expected nothing more, got {theirs}"),
        (ours, theirs) => format!(
            "{place}: expected {}, got {}",
            ours.unwrap_or_default(),
            theirs.unwrap_or_default()
        ),
    }
}

/// For windows at the first bytes that differ, which may be whitespace.
pub fn bytes(expected: &Window, actual: &Window) -> String {
    let (ours, theirs) = (
        expected.after.first().copied(),
        actual.after.first().copied(),
    );
    if !ours.is_none_or(is_space) && !theirs.is_none_or(is_space) {
        return words(expected, actual);
    }
    let at_line_start = actual.place.column == 0;
    let ends_line = |window: &Window| {
        window
            .after
            .iter()
            .find(|&&byte| byte != b' ' && byte != b'\t')
            .is_none_or(|&byte| byte == b'\n')
    };
    let what = match (ours, theirs) {
        (Some(b'\n') | None, Some(b' ' | b'\t')) if ends_line(actual) => "trailing space".into(),
        (Some(b' ' | b'\t'), Some(b'\n') | None) if ends_line(expected) => {
            "the expected line has a trailing space".into()
        }
        (_, Some(b'\n')) if at_line_start => "extra blank line".into(),
        (Some(b'\n'), _) if at_line_start => "missing blank line".into(),
        (Some(b'\n'), None) => "missing newline at the end".into(),
        _ => format!("expected {}, got {}", name(expected), name(actual)),
    };
    format!("{}: {what}", place(actual))
}

fn name(window: &Window) -> String {
    match window.after.first() {
        None => "the end of the output".into(),
        Some(b' ') => "a space".into(),
        Some(b'\t') => "a tab".into(),
        Some(b'\n') => "a newline".into(),
        Some(b'\r') => "a carriage return".into(),
        Some(&byte) if is_space(byte) => visible([byte]),
        Some(_) => word(window).unwrap_or_default(),
    }
}

/// The word that holds the window's place.
fn word(window: &Window) -> Option<String> {
    let start = window
        .before
        .rsplit(|&byte| is_space(byte))
        .next()
        .unwrap_or_default();
    let end = window
        .after
        .split(|&byte| is_space(byte))
        .next()
        .unwrap_or_default();
    // The place may be inside a character, so the halves are joined before they are shown.
    let kept = last_characters(start, WORD_COLUMNS);
    let cut = if kept.len() < start.len() { "…" } else { "" };
    let columns = kept.iter().filter(|&&byte| !is_continuation(byte)).count() + WORD_COLUMNS;
    let whole = [kept, end].concat();
    (!whole.is_empty()).then(|| format!("{cut}{}", brief(whole, columns)))
}

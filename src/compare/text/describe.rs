//! Says in one line what the first difference is.

use super::scanner::{Window, Windows, is_space};
use crate::support::visible::{brief, is_continuation, last_characters, visible};
use crate::support::words::grouped;

/// How much of a word is shown on each side of the difference.
const WORD_COLUMNS: usize = 30;
/// From this column on, a line is too long to take in at a glance.
const FAR_COLUMN: u64 = 60;

/// `line 3`, or `line 3, column 200` in a long line.
pub fn place(window: &Window) -> String {
    let line = grouped(window.position.line + 1);
    if window.position.column < FAR_COLUMN {
        return format!("line {line}");
    }
    let column = grouped(window.position.column + 1);
    format!("line {line}, column {column}")
}

/// Describes the first words that differ.
pub fn words(Windows { expected, actual }: &Windows) -> String {
    match (word(expected), word(actual)) {
        (Some(wanted), None) if actual.from_start && actual.before.is_empty() => {
            format!("printed nothing; expected {wanted}")
        }
        (Some(wanted), None) => {
            format!(
                "{}: expected {wanted}, but the output ends",
                place(expected)
            )
        }
        (None, Some(got)) => format!("{}: expected nothing more, got {got}", place(actual)),
        (wanted, got) => {
            let wanted = wanted.unwrap_or_default();
            let got = got.unwrap_or_default();
            format!("{}: expected {wanted}, got {got}", place(actual))
        }
    }
}

/// Describes the first bytes that differ, which may be whitespace.
pub fn bytes(windows: &Windows) -> String {
    let Windows { expected, actual } = windows;
    let wanted = expected.after.first().copied();
    let got = actual.after.first().copied();
    if !wanted.is_none_or(is_space) && !got.is_none_or(is_space) {
        return words(windows);
    }
    let at_line_start = actual.position.column == 0;
    let what = match (wanted, got) {
        (Some(b'\n') | None, Some(b' ' | b'\t')) if rest_of_line_is_blank(actual) => {
            "trailing space".into()
        }
        (Some(b' ' | b'\t'), Some(b'\n') | None) if rest_of_line_is_blank(expected) => {
            "the expected line has a trailing space".into()
        }
        (_, Some(b'\n')) if at_line_start => "extra blank line".into(),
        (Some(b'\n'), _) if at_line_start => "missing blank line".into(),
        (Some(b'\n'), None) => "missing newline at the end".into(),
        _ => format!(
            "expected {}, got {}",
            what_follows(expected),
            what_follows(actual)
        ),
    };
    format!("{}: {what}", place(actual))
}

fn rest_of_line_is_blank(window: &Window) -> bool {
    let mut rest = window.after.iter();
    let first_other = rest.find(|&&byte| byte != b' ' && byte != b'\t');
    matches!(first_other, None | Some(b'\n'))
}

fn what_follows(window: &Window) -> String {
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

/// The word that holds the window's position.
fn word(window: &Window) -> Option<String> {
    let start = window.before.rsplit(|&byte| is_space(byte)).next()?;
    let end = window.after.split(|&byte| is_space(byte)).next()?;
    let kept = last_characters(start, WORD_COLUMNS);
    // The position may be inside a character, so the halves are joined before they are shown.
    let whole = [kept, end].concat();
    if whole.is_empty() {
        return None;
    }
    let ellipsis = if kept.len() < start.len() { "…" } else { "" };
    let kept_columns = kept.iter().filter(|&&byte| !is_continuation(byte)).count();
    Some(format!(
        "{ellipsis}{}",
        brief(whole, kept_columns + WORD_COLUMNS)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::text::scanner::{Scanner, skip_common};

    fn first_difference(expected: &str, actual: &str) -> String {
        let mut expected = Scanner::new(expected.as_bytes());
        let mut actual = Scanner::new(actual.as_bytes());
        skip_common(&mut expected, &mut actual).unwrap();
        bytes(&Windows {
            expected: expected.window().unwrap(),
            actual: actual.window().unwrap(),
        })
    }

    #[test]
    fn each_kind_of_difference_has_its_words() {
        for (expected, actual, words) in [
            ("1\n25\n", "1\n26\n", "line 2: expected 25, got 26"),
            ("café\n", "cafè\n", "line 1: expected café, got cafè"),
            ("1\n", "1 \n", "line 1: trailing space"),
            (
                "1 \n",
                "1\n",
                "line 1: the expected line has a trailing space",
            ),
            ("1\n2\n", "1\n\n2\n", "line 2: extra blank line"),
            ("1\n\n2\n", "1\n2\n", "line 2: missing blank line"),
            ("1\n", "1", "line 1: missing newline at the end"),
            ("1 2\n", "1\t2\n", "line 1: expected a space, got a tab"),
        ] {
            assert_eq!(first_difference(expected, actual), words);
        }
    }

    #[test]
    fn a_long_line_gets_a_column() {
        let start = "0 ".repeat(50);
        let words = first_difference(&format!("{start}1"), &format!("{start}2"));
        assert_eq!(words, "line 1, column 101: expected 1, got 2");
    }
}

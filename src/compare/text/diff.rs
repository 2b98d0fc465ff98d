//! A short diff of the lines around a difference, with the changed words marked.

use std::ops::Range;

use similar::DiffTag;

use super::alignment;
use super::scanner::Window;
use crate::model::{DiffLine, Span, TextDiff};
use crate::support::visible::{first_characters, last_characters, visible};

const LINES_BEFORE: usize = 2;
const LINES_COMPARED: usize = 40;
/// Each side shows this many, so that a long run of expected lines cannot crowd out the output.
const LINES_SHOWN: usize = 7;
const COLUMNS: usize = 100;
/// A difference further right than this would hardly show, so its line loses its start.
const FAR_COLUMN: u64 = 80;
const COLUMNS_BEFORE_FAR_DIFFERENCE: usize = 40;

/// A window, with the number of lines in its whole text.
pub struct Side<'a> {
    pub window: &'a Window,
    pub total_lines: u64,
}

pub fn diff(expected: Side<'_>, actual: Side<'_>) -> TextDiff {
    let column = u64::max(
        expected.window.position.column,
        actual.window.position.column,
    );
    let old = NearbyLines::around(expected.window, column);
    let new = NearbyLines::around(actual.window, column);
    let lines = diff_lines(&old, &new);

    let mut last_expected_line = old.first_number - 1;
    let mut last_actual_line = new.first_number - 1;
    for line in &lines {
        last_expected_line = line.expected_line.unwrap_or(last_expected_line);
        last_actual_line = line.actual_line.unwrap_or(last_actual_line);
    }
    TextDiff {
        lines,
        expected_hidden: expected.total_lines.saturating_sub(last_expected_line),
        actual_hidden: actual.total_lines.saturating_sub(last_actual_line),
    }
}

fn diff_lines(old: &NearbyLines, new: &NearbyLines) -> Vec<DiffLine> {
    let old_lines = old.slices();
    let new_lines = new.slices();

    let mut lines = Vec::new();
    let operations = alignment::operations(&old_lines, &new_lines);
    for (index, operation) in operations.iter().enumerate() {
        let old_range = operation.old_range();
        let new_range = operation.new_range();
        if operation.tag() == DiffTag::Equal {
            for (old_index, new_index) in shown(old_range).zip(shown(new_range)) {
                lines.push(DiffLine {
                    expected_line: Some(old.number_of(old_index)),
                    actual_line: Some(new.number_of(new_index)),
                    spans: spans(&[(false, old_lines[old_index].to_vec())], true),
                });
            }
            continue;
        }
        // The two windows may open a line apart, which is no difference between the texts.
        if index == 0 && old_range.end < old.count_before && new_range.end < new.count_before {
            continue;
        }
        let [removed, added] = alignment::mark_changed_words(
            &old_lines[shown(old_range.clone())],
            &new_lines[shown(new_range.clone())],
        );
        for (old_index, pieces) in old_range.zip(removed) {
            lines.push(DiffLine {
                expected_line: Some(old.number_of(old_index)),
                actual_line: None,
                spans: spans(&pieces, false),
            });
        }
        for (new_index, pieces) in new_range.zip(added) {
            lines.push(DiffLine {
                expected_line: None,
                actual_line: Some(new.number_of(new_index)),
                spans: spans(&pieces, false),
            });
        }
    }
    lines
}

fn shown(lines: Range<usize>) -> Range<usize> {
    lines.start.min(LINES_SHOWN)..lines.end.min(LINES_SHOWN)
}

/// One side's lines, cut to a width that can be read. Each has its newline if it had one.
struct NearbyLines {
    lines: Vec<Vec<u8>>,
    first_number: u64,
    /// How many lines come before the line of the difference.
    count_before: usize,
}

impl NearbyLines {
    /// `column` is that of the difference, on the side where it is further right.
    fn around(window: &Window, column: u64) -> Self {
        let line_start = memchr::memrchr(b'\n', &window.before).map_or(0, |newline| newline + 1);
        let (earlier, line_so_far) = window.before.split_at(line_start);
        // The window's first line may lack its start.
        let whole_lines = lines_of(earlier).skip(usize::from(!window.from_start));
        let mut lines: Vec<_> = whole_lines.map(|line| cut(line, window)).collect();
        lines.drain(..lines.len().saturating_sub(LINES_BEFORE));
        let count_before = lines.len();

        let mut kept = line_so_far;
        if column > FAR_COLUMN {
            kept = last_characters(line_so_far, COLUMNS_BEFORE_FAR_DIFFERENCE);
        }
        let ellipsis = if kept.len() < line_so_far.len() {
            "…"
        } else {
            ""
        };
        let rest = [ellipsis.as_bytes(), kept, &window.after].concat();
        for line in lines_of(&rest).take(LINES_COMPARED) {
            lines.push(cut(line, window));
        }

        let first_number = window.position.line + 1 - count_before as u64;
        Self {
            lines,
            first_number,
            count_before,
        }
    }

    fn slices(&self) -> Vec<&[u8]> {
        self.lines.iter().map(Vec::as_slice).collect()
    }

    fn number_of(&self, index: usize) -> u64 {
        self.first_number + index as u64
    }
}

fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|&byte| byte == b'\n')
}

/// Ends a line with `…` if it is too wide, or if the window ends inside it.
fn cut(line: &[u8], window: &Window) -> Vec<u8> {
    let body = line.strip_suffix(b"\n").unwrap_or(line);
    let kept = first_characters(body, COLUMNS);
    let has_its_end = line.ends_with(b"\n") || window.to_end;
    if has_its_end && kept.len() == body.len() {
        line.to_vec()
    } else {
        [kept, "…\n".as_bytes()].concat()
    }
}

/// `pieces` make up one line, and each says whether it has changed.
fn spans(pieces: &[(bool, Vec<u8>)], is_context: bool) -> Vec<Span> {
    let mut line = Vec::new();
    for (_, piece) in pieces {
        line.extend_from_slice(piece);
    }
    let body = line.strip_suffix(b"\n").unwrap_or(&line);
    let inner = between_edge_spaces(body);

    let mut spans = Vec::new();
    let mut offset = 0;
    for &(changed, ref piece) in pieces {
        let piece = &piece[..piece.len().min(body.len().saturating_sub(offset))];
        for run in piece.chunk_by(|left, right| (*left == b' ') == (*right == b' ')) {
            // Spaces are drawn where they may be the fault: at an edge, or changed by themselves.
            let is_at_edge = !inner.contains(&offset);
            let is_the_change = changed && (run.len() > 1 || run.len() == piece.len());
            if run[0] == b' ' && !is_context && (is_at_edge || is_the_change) {
                add_text(&mut spans, "·".repeat(run.len()), changed);
            } else {
                add_text(&mut spans, visible(run), changed);
            }
            offset += run.len();
        }
    }
    if !line.ends_with(b"\n") && !is_context {
        add_text(&mut spans, " (no newline)".into(), true);
    }
    spans
}

/// The part of a line that is left without the spaces at its start and its end.
fn between_edge_spaces(line: &[u8]) -> Range<usize> {
    let first = line.iter().position(|&byte| byte != b' ');
    let last = line.iter().rposition(|&byte| byte != b' ');
    match (first, last) {
        (Some(first), Some(last)) => first..last + 1,
        _ => 0..0,
    }
}

fn add_text(spans: &mut Vec<Span>, text: String, changed: bool) {
    match spans.last_mut() {
        Some(last) if last.changed == changed => last.text += &text,
        _ => spans.push(Span { text, changed }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The line, with what has changed in brackets.
    fn drawn(pieces: &[(bool, &str)]) -> String {
        let pieces: Vec<_> = pieces
            .iter()
            .map(|(changed, text)| (*changed, text.as_bytes().to_vec()))
            .collect();
        let mut line = String::new();
        for span in spans(&pieces, false) {
            if span.changed {
                line += &format!("[{}]", span.text);
            } else {
                line += &span.text;
            }
        }
        line
    }

    #[test]
    fn spaces_are_drawn_only_where_they_may_be_the_fault() {
        assert_eq!(
            drawn(&[(false, "a "), (true, "b c"), (false, "\n")]),
            "a [b c]"
        );
        assert_eq!(drawn(&[(false, "a"), (true, " "), (false, "b\n")]), "a[·]b");
        assert_eq!(drawn(&[(false, " a b  \n")]), "·a b··");
        assert_eq!(drawn(&[(false, "a")]), "a[ (no newline)]");
    }
}

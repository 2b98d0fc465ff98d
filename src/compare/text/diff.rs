//! A short diff of the lines around a difference, with the changed words marked.

use std::time::{Duration, Instant};

use similar::DiffTag;

use super::scanner::Window;
use crate::model::{DiffLine, Span, TextDiff};
use crate::support::visible::{first_characters, last_characters, visible};

const LINES_BEFORE: usize = 2;
const LINES_COMPARED: usize = 40;
const LINES_SHOWN: usize = 7;
const COLUMNS: usize = 100;
const COLUMNS_BEFORE_DIFFERENCE: usize = 40;
const PATIENCE: Duration = Duration::from_millis(200);

/// A window, with the number of lines in its whole text.
pub struct Side<'a> {
    pub window: &'a Window,
    pub total_lines: u64,
}

pub fn diff(expected: Side<'_>, actual: Side<'_>) -> TextDiff {
    let far_in =
        expected.window.place.column.max(actual.window.place.column) as usize > COLUMNS - 20;
    let (ours, theirs) = (
        Lines::around(expected.window, far_in),
        Lines::around(actual.window, far_in),
    );
    let (our_lines, their_lines) = (ours.slices(), theirs.slices());
    let deadline = Instant::now() + PATIENCE;
    let changes = similar::TextDiff::configure()
        .deadline(deadline)
        .diff_slices(&our_lines, &their_lines);

    // Each side has its own allowance, so that a long run of expected lines cannot crowd out the output.
    let mut shown = TextDiff::default();
    let (mut ours_shown, mut theirs_shown) = (0, 0);
    for (index, operation) in changes.ops().iter().enumerate() {
        // The two windows may open a line apart, which is no difference between the texts.
        let is_context = operation.tag() == DiffTag::Equal;
        let comes_before =
            operation.old_range().end < ours.context && operation.new_range().end < theirs.context;
        if index == 0 && !is_context && comes_before {
            continue;
        }
        for change in changes.iter_inline_changes_deadline(operation, Some(deadline)) {
            if change
                .old_index()
                .into_iter()
                .chain(change.new_index())
                .any(|index| index >= LINES_SHOWN)
            {
                continue;
            }
            ours_shown = change
                .old_index()
                .map_or(ours_shown, |index| index as u64 + 1);
            theirs_shown = change
                .new_index()
                .map_or(theirs_shown, |index| index as u64 + 1);
            shown.lines.push(DiffLine {
                expected_line: change
                    .old_index()
                    .map(|index| ours.first_number + index as u64),
                actual_line: change
                    .new_index()
                    .map(|index| theirs.first_number + index as u64),
                spans: spans(change.values(), is_context),
            });
        }
    }
    shown.expected_hidden =
        (expected.total_lines + 1).saturating_sub(ours.first_number + ours_shown);
    shown.actual_hidden =
        (actual.total_lines + 1).saturating_sub(theirs.first_number + theirs_shown);
    shown
}

/// Lines cut to a width that can be read, each with its newline if it had one.
struct Lines {
    first_number: u64,
    /// How many come before the line of the difference.
    context: usize,
    lines: Vec<Vec<u8>>,
}

impl Lines {
    fn around(window: &Window, far_in: bool) -> Self {
        let line_start = memchr::memrchr(b'\n', &window.before).map_or(0, |newline| newline + 1);
        let (earlier, line_so_far) = window.before.split_at(line_start);
        let whole_earlier_lines = earlier
            .split_inclusive(|&byte| byte == b'\n')
            .skip(usize::from(!window.from_start));
        let mut lines: Vec<_> = whole_earlier_lines.map(|line| cut(line, true)).collect();
        lines.drain(..lines.len().saturating_sub(LINES_BEFORE));
        let context = lines.len();

        let kept = if far_in {
            last_characters(line_so_far, COLUMNS_BEFORE_DIFFERENCE)
        } else {
            line_so_far
        };
        let ellipsis = if kept.len() < line_so_far.len() {
            "…"
        } else {
            ""
        };
        let rest = [ellipsis.as_bytes(), kept, &window.after].concat();
        let later = rest
            .split_inclusive(|&byte| byte == b'\n')
            .take(LINES_COMPARED);
        lines.extend(later.map(|line| cut(line, window.to_end)));
        Self {
            first_number: window.place.line + 1 - context as u64,
            context,
            lines,
        }
    }

    fn slices(&self) -> Vec<&[u8]> {
        self.lines.iter().map(Vec::as_slice).collect()
    }
}

/// A line with no newline is the text's last if `may_be_last`; otherwise the window cut it.
fn cut(line: &[u8], may_be_last: bool) -> Vec<u8> {
    let body = line.strip_suffix(b"\n").unwrap_or(line);
    let kept = first_characters(body, COLUMNS);
    let is_whole = kept.len() == body.len() && (may_be_last || body.len() < line.len());
    if is_whole {
        line.to_vec()
    } else {
        [kept, "…\n".as_bytes()].concat()
    }
}

fn spans(pieces: &[(bool, &[u8])], is_context: bool) -> Vec<Span> {
    let line: Vec<u8> = pieces
        .iter()
        .flat_map(|(_, piece)| piece.iter().copied())
        .collect();
    let body = line.strip_suffix(b"\n").unwrap_or(&line);
    let words = match body.iter().position(|&byte| byte != b' ') {
        Some(first) => first..body.iter().rposition(|&byte| byte != b' ').unwrap_or(first) + 1,
        None => 0..0,
    };
    let mut spans: Vec<Span> = Vec::new();
    let mut push = |text: String, changed: bool| match spans.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.changed == changed => last.text += &text,
        _ => spans.push(Span { text, changed }),
    };
    let mut offset = 0;
    for &(changed, piece) in pieces {
        let piece = &piece[..piece.len().min(body.len().saturating_sub(offset))];
        for run in piece.chunk_by(|left, right| (*left == b' ') == (*right == b' ')) {
            // Spaces are drawn where they may be the fault: at a line's edges, or changed by themselves.
            let is_suspect = run[0] == b' '
                && !is_context
                && (!words.contains(&offset)
                    || (changed && (run.len() > 1 || run.len() == piece.len())));
            push(
                if is_suspect {
                    "·".repeat(run.len())
                } else {
                    visible(run)
                },
                changed,
            );
            offset += run.len();
        }
    }
    if body.len() == line.len() && !is_context {
        push(" (no newline)".into(), true);
    }
    spans
}

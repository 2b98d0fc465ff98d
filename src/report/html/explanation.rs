//! A failure's input, its difference and its hints, as every page shows them.

use askama::Template;

use super::figures::Figures;
use crate::model::{Detail, DiffLine, Excerpt, TextDiff};
use crate::report::console::plain;
use crate::report::explain;
use crate::support::visible::visible;

#[derive(Template)]
#[template(path = "explanation.html", config = "src/report/html/askama.toml")]
pub struct Explanation<'a> {
    detail: &'a Detail,
    /// The browser need not lay out what starts folded.
    is_open: bool,
}

impl<'a> Explanation<'a> {
    pub fn new(detail: &'a Detail, is_open: bool) -> Self {
        Self { detail, is_open }
    }
}

pub fn excerpt_text(excerpt: &Excerpt) -> String {
    plain(&explain::excerpt_lines(excerpt, ""))
}

/// The expected text on the left and the output on the right, each line with its number. A changed
/// line faces the one that replaced it.
fn side_by_side(diff: &TextDiff) -> Vec<[Option<(u64, &DiffLine)>; 2]> {
    let mut rows = Vec::new();
    for hunk in diff
        .lines
        .chunk_by(|above, below| above.sign() != ' ' && below.sign() != ' ')
    {
        let mut left = hunk
            .iter()
            .filter_map(|line| Some((line.expected_line?, line)));
        let mut right = hunk
            .iter()
            .filter_map(|line| Some((line.actual_line?, line)));
        loop {
            match [left.next(), right.next()] {
                [None, None] => break,
                row => rows.push(row),
            }
        }
    }
    rows
}

//! The table of `judge bench`, for the terminal and in Markdown.

use std::time::Duration;

use super::console::{BOLD, DIM, Line, PLAIN, RED, padded, width};
use super::github::cell;
use crate::model::{Change, Time, Timing};

/// A table in Markdown starts with this.
pub const MARKDOWN_START: &str = "| Problem | Solution | Time | ± | Memory |";
const HEADINGS: [&str; 7] = [
    "Problem", "Solution", "Time", "±", "Memory", "Rank", "Baseline",
];
/// These columns hold amounts, which line up on the right.
const AMOUNTS: std::ops::Range<usize> = 2..5;

pub struct Entry<'a> {
    pub timing: &'a Timing,
    pub change: Option<Change>,
    pub is_slower: bool,
}

pub struct Table {
    /// Each with whether it is slower. A column that is empty throughout is left out.
    rows: Vec<(Vec<String>, bool)>,
    headings: Vec<&'static str>,
}

impl Table {
    /// The entries of a problem are together.
    pub fn new(mut entries: Vec<Entry<'_>>, has_baseline: bool) -> Self {
        let (mut rows, mut fastest) = (Vec::new(), Vec::new());
        for rivals in
            entries.chunk_by_mut(|left, right| left.timing.problem == right.timing.problem)
        {
            rivals.sort_by_cached_key(|entry| entry.timing.figures().median);
            let best = rivals[0].timing.figures().median;
            fastest.push(best);
            for (
                rank,
                Entry {
                    timing,
                    change,
                    is_slower,
                },
            ) in (1..).zip(&*rivals)
            {
                let figures = timing.figures();
                let rank = match rank {
                    _ if rivals.len() == 1 => String::new(),
                    1 => "1".into(),
                    _ => {
                        format!(
                            "{rank} ({:.2}×)",
                            figures
                                .median
                                .div_duration_f64(best.max(Duration::from_micros(1)))
                        )
                    }
                };
                let since = change.map(|change| {
                    let verdict = if *is_slower { ", slower" } else { "" };
                    format!(
                        "{:.2}× of {}{verdict}",
                        change.ratio(),
                        Time(change.before.median)
                    )
                });
                let since = since.unwrap_or_else(|| if has_baseline { "new" } else { "" }.into());
                let [median, spread] =
                    [figures.median, figures.spread].map(|time| Time(time).to_string());
                let names = [timing.problem.clone(), timing.name.clone()];
                rows.push((
                    [
                        &names[..],
                        &[median, spread, timing.memory.to_string(), rank, since],
                    ]
                    .concat(),
                    *is_slower,
                ));
            }
        }
        if fastest.len() > 1 {
            let which = if fastest.len() < entries.len() {
                "the fastest of each"
            } else {
                ""
            };
            let mut total = vec![
                "total".into(),
                which.into(),
                Time(fastest.iter().sum()).to_string(),
            ];
            total.resize(HEADINGS.len(), String::new());
            rows.push((total, false));
        }
        let mut headings = HEADINGS.to_vec();
        for column in (AMOUNTS.end..HEADINGS.len()).rev() {
            if rows.iter().all(|(cells, _)| cells[column].is_empty()) {
                headings.remove(column);
                rows.iter_mut()
                    .for_each(|(cells, _)| drop(cells.remove(column)));
            }
        }
        Self { rows, headings }
    }

    pub fn lines(&self) -> Vec<Line> {
        let headings: Vec<_> = self
            .headings
            .iter()
            .map(|heading| heading.to_lowercase())
            .collect();
        let all = || self.rows.iter().map(|(cells, _)| cells).chain([&headings]);
        let widths: Vec<_> = (0..headings.len())
            .map(|at| all().map(|cells| width(&cells[at])).max().unwrap_or(0))
            .collect();
        let laid_out = |cells: &[String]| {
            let placed = cells
                .iter()
                .zip(&widths)
                .enumerate()
                .map(|(column, (text, &columns))| {
                    if AMOUNTS.contains(&column) {
                        format!("  {text:>columns$}")
                    } else {
                        format!("  {}", padded(text, columns))
                    }
                });
            placed.collect::<Vec<_>>()
        };
        let rows = self.rows.iter().map(|(cells, is_slower)| {
            let cells = laid_out(cells);
            Line::new(BOLD, &cells[0])
                .add(if *is_slower { RED } else { PLAIN }, cells[1..].concat())
        });
        [Line::new(DIM, laid_out(&headings).concat())]
            .into_iter()
            .chain(rows)
            .collect()
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rules = (0..self.headings.len()).map(|column| {
            if AMOUNTS.contains(&column) {
                "--:"
            } else {
                "---"
            }
            .into()
        });
        let rows = self.rows.iter().map(|(cells, _)| {
            let (names, figures) = cells.split_at(AMOUNTS.start);
            line(
                names
                    .iter()
                    .map(|name| cell(name))
                    .chain(figures.iter().cloned())
                    .collect(),
            )
        });
        line(
            self.headings
                .iter()
                .map(|&heading| heading.into())
                .collect(),
        ) + &line(rules.collect())
            + &rows.collect::<String>()
    }
}

/// Someone may have written a page around an earlier table.
pub fn is_own_markdown(text: &str) -> bool {
    text.starts_with(MARKDOWN_START) && text.lines().all(|line| line.starts_with('|'))
}

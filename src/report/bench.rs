//! The table of `judge bench`, for the terminal and in Markdown.

use std::ops::Range;
use std::time::Duration;

use super::console::{BOLD, DIM, Line, PLAIN, RED, padded, width};
use super::markdown::cell;
use crate::model::{Time, TimeChange, Timing};

/// A table in Markdown starts with this.
pub const MARKDOWN_START: &str = "| Problem | Solution | Time | ± | Memory |";
const HEADINGS: [&str; 7] = [
    "Problem", "Solution", "Time", "±", "Memory", "Rank", "Baseline",
];
/// These columns hold amounts, which line up on the right.
const AMOUNTS: Range<usize> = 2..5;

pub struct TimingTable {
    /// A column that is empty throughout is left out.
    headings: Vec<&'static str>,
    rows: Vec<BenchRow>,
}

pub struct TimingRow<'a> {
    pub timing: &'a Timing,
    pub change: Option<TimeChange>,
    pub is_slower: bool,
}

struct BenchRow {
    cells: Vec<String>,
    is_slower: bool,
}

impl TimingTable {
    /// The entries of a problem are together.
    pub fn new(mut entries: Vec<TimingRow<'_>>, has_baseline: bool) -> Self {
        let mut rows = Vec::new();
        let mut best_times = Vec::new();
        for rivals in
            entries.chunk_by_mut(|left, right| left.timing.problem == right.timing.problem)
        {
            rivals.sort_by_cached_key(TimingRow::median);
            best_times.push(rivals[0].median());
            for (index, entry) in rivals.iter().enumerate() {
                rows.push(entry.row(rank(rivals, index), has_baseline));
            }
        }
        if best_times.len() > 1 {
            rows.push(total(&best_times, entries.len()));
        }
        let mut table = Self {
            headings: HEADINGS.to_vec(),
            rows,
        };
        table.drop_empty_columns();
        table
    }

    pub fn lines(&self) -> Vec<Line> {
        let headings: Vec<_> = self
            .headings
            .iter()
            .map(|heading| heading.to_lowercase())
            .collect();
        let widths = self.widths();
        let mut lines = vec![Line::new(DIM, aligned(&headings, &widths).concat())];
        for row in &self.rows {
            let cells = aligned(&row.cells, &widths);
            let color = if row.is_slower { RED } else { PLAIN };
            lines.push(Line::new(BOLD, &cells[0]).add(color, cells[1..].concat()));
        }
        lines
    }

    pub fn markdown(&self) -> String {
        let mut rules = vec!["---"; self.headings.len()];
        rules[AMOUNTS].fill("--:");
        let mut text = format!("| {} |\n", self.headings.join(" | "));
        text += &format!("| {} |\n", rules.join(" | "));
        for row in &self.rows {
            let mut cells = row.cells.clone();
            for name in &mut cells[..AMOUNTS.start] {
                *name = cell(name);
            }
            text += &format!("| {} |\n", cells.join(" | "));
        }
        text
    }

    fn drop_empty_columns(&mut self) {
        for column in (AMOUNTS.end..HEADINGS.len()).rev() {
            if self.rows.iter().all(|row| row.cells[column].is_empty()) {
                self.headings.remove(column);
                for row in &mut self.rows {
                    row.cells.remove(column);
                }
            }
        }
    }

    fn widths(&self) -> Vec<usize> {
        let mut widths: Vec<_> = self.headings.iter().copied().map(width).collect();
        for row in &self.rows {
            for (widest, text) in widths.iter_mut().zip(&row.cells) {
                *widest = width(text).max(*widest);
            }
        }
        widths
    }
}

/// Someone may have written a page around an earlier table.
pub fn is_own_markdown(text: &str) -> bool {
    text.starts_with(MARKDOWN_START) && text.lines().all(|line| line.starts_with('|'))
}

impl TimingRow<'_> {
    fn median(&self) -> Duration {
        self.timing.figures().median
    }

    fn row(&self, rank: String, has_baseline: bool) -> BenchRow {
        let figures = self.timing.figures();
        let baseline = match self.change {
            Some(change) => self.describe(change),
            None if has_baseline => "new".into(),
            None => String::new(),
        };
        BenchRow {
            cells: vec![
                self.timing.problem.clone(),
                self.timing.name.clone(),
                Time(figures.median).to_string(),
                Time(figures.spread).to_string(),
                self.timing.memory.to_string(),
                rank,
                baseline,
            ],
            is_slower: self.is_slower,
        }
    }

    fn describe(&self, change: TimeChange) -> String {
        let verdict = if self.is_slower { ", slower" } else { "" };
        let before = Time(change.before.median);
        format!("{:.2}× of {before}{verdict}", change.ratio())
    }
}

/// `2 (1.50×)`. The rivals are in order, the fastest first.
fn rank(rivals: &[TimingRow<'_>], index: usize) -> String {
    if rivals.len() == 1 {
        return String::new();
    }
    if index == 0 {
        return "1".into();
    }
    let best = rivals[0].median().max(Duration::from_micros(1));
    let ratio = rivals[index].median().div_duration_f64(best);
    format!("{} ({ratio:.2}×)", index + 1)
}

fn total(best_times: &[Duration], solutions: usize) -> BenchRow {
    let mut cells = vec![String::new(); HEADINGS.len()];
    cells[0] = "total".into();
    if best_times.len() < solutions {
        cells[1] = "the fastest of each".into();
    }
    cells[2] = Time(best_times.iter().sum()).to_string();
    BenchRow {
        cells,
        is_slower: false,
    }
}

fn aligned(cells: &[String], widths: &[usize]) -> Vec<String> {
    let mut aligned = Vec::new();
    for (column, (text, &width)) in cells.iter().zip(widths).enumerate() {
        if AMOUNTS.contains(&column) {
            aligned.push(format!("  {text:>width$}"));
        } else {
            aligned.push(format!("  {}", padded(text, width)));
        }
    }
    aligned
}

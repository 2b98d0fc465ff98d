//! One self-contained page. The template escapes every value.

use std::collections::HashMap;

use anyhow::Result;
use askama::Template;

use super::console::plain;
use super::explain::{self, Failure, code};
use super::golf::{self, Standings};
use super::summary;
use crate::model::{CaseResult, DiffLine, Excerpt, Picture, Run, SolutionResult, Standing, TextDiff, Time};
use crate::support::visible::visible;
use crate::support::words::counted;

/// What keeps the page quick to open. Whatever is left out is counted on it.
const MAX_CARDS: usize = 200;
const MAX_CELLS: usize = 30_000;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    run: &'a Run,
    rows: Vec<Row<'a>>,
    cards: Vec<Card<'a>>,
    golf: Vec<Standings>,
    asides: Vec<String>,
    left_out: Vec<String>,
}

struct Row<'a> {
    solution: &'a SolutionResult,
    class: &'static str,
    cells: Vec<Cell<'a>>,
    /// The number of its first card.
    card: Option<usize>,
}

struct Cell<'a> {
    case: &'a CaseResult,
    card: Option<usize>,
}

struct Card<'a> {
    solution: &'a SolutionResult,
    failure: Failure<'a>,
}

pub fn render(run: &Run) -> Result<String> {
    let (solutions, mut cards) = (run.red_first(), Vec::new());
    for (row, &solution) in solutions.iter().enumerate() {
        let failures = explain::failures(solution).into_iter().enumerate();
        cards.extend(failures.map(|(place, failure)| (place, row, Card { solution, failure })));
    }
    let failures = cards.len();
    // Every failing solution gets its first card before any gets its second.
    cards.retain(|(place, _, card)| *place == 0 || card.failure.detail.is_some());
    cards.sort_by_key(|(place, row, _)| (*place, *row));
    cards.truncate(MAX_CARDS);
    cards.sort_by_key(|(place, row, _)| (*row, *place));

    let mut cells_left = MAX_CELLS;
    let rows = solutions.iter().enumerate().map(|(row, &solution)| {
        let own = || (0..cards.len()).filter(|&number| cards[number].1 == row);
        let shown: HashMap<_, _> = own().filter_map(|it| Some((&cards[it].2.failure.case?.name, it))).collect();
        let card_of = |case: &CaseResult| shown.get(&case.name).copied();
        let cells: Vec<_> =
            solution.cases.iter().take(cells_left).map(|case| Cell { case, card: card_of(case) }).collect();
        cells_left -= cells.len();
        let class = match solution.standing() {
            Standing::Passed => "good",
            Standing::NotRun => "none",
            Standing::Failed | Standing::Error => "bad",
        };
        Row { solution, class, cells, card: own().next() }
    });
    let rows: Vec<_> = rows.collect();

    let hidden_cells = rows.iter().map(|row| row.solution.cases.len() - row.cells.len()).sum::<usize>();
    let (unexplained, hidden) = (counted(failures - cards.len(), "failure"), counted(hidden_cells, "case"));
    let advice = "the list of a solution's cases gives each one's message";
    let left_out = [
        (failures > cards.len()).then(|| format!("The explanation of {unexplained} is left out; {advice}.")),
        (hidden_cells > 0).then(|| format!("The grid leaves out {hidden}; the totals count them.")),
    ];
    let page = Page {
        run,
        rows,
        cards: cards.into_iter().map(|(.., card)| card).collect(),
        golf: golf::standings(run),
        asides: summary::asides(run).collect(),
        left_out: left_out.into_iter().flatten().collect(),
    };
    Ok(page.render()?)
}

/// A use against its limit.
struct Gauge {
    text: String,
    percent: u128,
}

fn time_gauge(case: &CaseResult) -> Gauge {
    Gauge {
        text: format!("{} of {}", Time(case.cpu), Time(case.time_limit)),
        percent: 100 * case.cpu.as_micros() / case.time_limit.as_micros().max(1),
    }
}

fn memory_gauge(case: &CaseResult) -> Gauge {
    Gauge {
        text: format!("{} of {}", case.memory, case.memory_limit),
        percent: 100 * u128::from(case.memory.0) / u128::from(case.memory_limit.0.max(1)),
    }
}

impl Row<'_> {
    /// Time and memory, each of the case that used most.
    fn gauges(&self) -> Vec<(&'static str, Gauge)> {
        let ran = || self.solution.cases.iter().filter(|case| case.verdict.is_some());
        let time = ran().max_by_key(|case| case.cpu).map(|case| ("time", time_gauge(case)));
        let memory = ran().max_by_key(|case| case.memory).map(|case| ("memory", memory_gauge(case)));
        time.into_iter().chain(memory).collect()
    }
}

impl Cell<'_> {
    fn class(&self) -> &'static str {
        match self.case.verdict {
            None => "none",
            Some(_) if self.case.failed() => "bad",
            Some(_) if self.case.cached => "good cached",
            Some(_) => "good",
        }
    }

    /// One field to a line: the tooltip, from which the script also makes the list of cases.
    fn title(&self) -> String {
        let case = self.case;
        let usage = |gauge: fn(&CaseResult) -> Gauge| case.verdict.map(|_| gauge(case).text).unwrap_or_default();
        let verdict = format!("{}{}", code(case.verdict), if case.cached { " (cached)" } else { "" });
        let message = case.message.as_ref().map(visible).unwrap_or_default();
        [visible(&case.name), verdict, usage(time_gauge), usage(memory_gauge), message].join("\n")
    }
}

/// Expected on the left and output on the right, with a changed line facing the one that replaced it.
fn side_by_side(diff: &TextDiff) -> Vec<[Option<(u64, &DiffLine)>; 2]> {
    let mut rows = Vec::new();
    for run in diff.lines.chunk_by(|left, right| left.sign() != ' ' && right.sign() != ' ') {
        let mut left = run.iter().filter_map(|line| Some((line.expected_line?, line)));
        let mut right = run.iter().filter_map(|line| Some((line.actual_line?, line)));
        rows.extend(std::iter::from_fn(|| {
            Some([left.next(), right.next()]).filter(|row| row.iter().any(Option::is_some))
        }));
    }
    rows
}

fn excerpt_text(excerpt: &Excerpt) -> String {
    plain(&explain::excerpt_lines(excerpt, ""))
}

/// Where the embedded part starts in the whole image.
fn origin(picture: &Picture) -> (u32, u32) {
    picture.crop.map_or((0, 0), |crop| (crop.x, crop.y))
}

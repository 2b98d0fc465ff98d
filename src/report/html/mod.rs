//! One self-contained page. The template escapes every value.

mod figures;

use anyhow::Result;
use askama::Template;

use self::figures::Figures;
use super::class::points_text;
use super::console::plain;
use super::explain::{self, Failure, code};
use super::golf::{self, Standings};
use super::summary;
use crate::model::{
    CaseResult, Detail, DiffLine, Excerpt, Mark, Run, SolutionResult, Standing, StudentResult,
    TextDiff, Time, Verdict,
};
use crate::support::visible::visible;
use crate::support::words::{case_option, counted};

/// What keeps the page quick to open. Whatever is left out is counted on it.
const MAX_DETAILS: usize = 2_000;
const MAX_CELLS: usize = 30_000;
/// The details of later cards start folded, so that the browser need not lay them out.
const OPEN_CARDS: usize = 30;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(include_str!("page.js"), include_str!("viewer.js"));

#[derive(Template)]
#[template(path = "page.html", config = "src/report/html/askama.toml")]
struct Page<'a> {
    run: &'a Run,
    /// Set on a page of feedback, which has no commands to run.
    reader: Option<&'a StudentResult>,
    rows: Vec<Row<'a>>,
    cards: Vec<Card<'a>>,
    /// Those that some solution or case has.
    verdicts: Vec<Verdict>,
    golf: Vec<Standings>,
    asides: Vec<String>,
    left_out: Vec<String>,
}

struct Row<'a> {
    solution: &'a SolutionResult,
    class: &'static str,
    cells: Vec<Cell<'a>>,
    /// The id of its first card.
    card: Option<String>,
}

struct Cell<'a> {
    case: &'a CaseResult,
}

/// The script makes a card for any other failed case, from its cell.
struct Card<'a> {
    /// `f3-7` for the case 7 of the row 3, and `f3` for its solution as a whole.
    id: String,
    /// Among the failures of its solution.
    place: usize,
    solution: &'a SolutionResult,
    failure: Failure<'a>,
    detail: Option<&'a Detail>,
}

pub fn render(run: &Run) -> Result<String> {
    page(run, None)
}

/// For the run's one student.
pub fn feedback(run: &Run) -> Result<String> {
    page(run, run.students.first())
}

/// Whether a file that starts so is one of the judge's pages.
pub fn starts_own_page(start: &str) -> bool {
    start.starts_with("<!doctype html>")
        && start.contains("\"default-src 'none'; ")
        && start.contains("<title>judge: ")
}

pub fn starts_own_feedback(start: &str) -> bool {
    starts_own_page(start) && start.contains("<title>judge: feedback for ")
}

fn page(run: &Run, reader: Option<&StudentResult>) -> Result<String> {
    let (mut rows, mut cards, mut cells_left) = (Vec::new(), Vec::new(), MAX_CELLS);
    for (row, solution) in run.red_first().into_iter().enumerate() {
        let own = Card::all_of(solution, row);
        let cells: Vec<_> = solution
            .cases
            .iter()
            .take(cells_left)
            .map(|case| Cell { case })
            .collect();
        cells_left -= cells.len();
        let class = match solution.standing() {
            Standing::Passed => "good",
            Standing::NotRun => "none",
            Standing::Failed | Standing::Error => "bad",
        };
        rows.push(Row {
            solution,
            class,
            cells,
            card: own.first().map(|card| card.id.clone()),
        });
        cards.extend(own);
    }
    // Every failing solution gets its first details before any gets its second.
    let mut detailed: Vec<_> = cards
        .iter_mut()
        .filter(|card| card.detail.is_some())
        .collect();
    detailed.sort_by_key(|card| card.place);
    let undetailed = detailed
        .into_iter()
        .skip(MAX_DETAILS)
        .map(|card| card.detail = None)
        .count();

    let hidden = rows
        .iter()
        .map(|row| row.solution.cases.len() - row.cells.len())
        .sum::<usize>();
    let left_out = [
        (undetailed > 0).then(|| {
            format!(
                "Only the cause and the command are given for {}.",
                counted(undetailed, "failure")
            )
        }),
        (hidden > 0).then(|| {
            format!(
                "The grid leaves out {}; the totals count them.",
                counted(hidden, "case")
            )
        }),
    ];
    let is_given = |verdict: &Verdict| {
        run.solutions().any(|(_, it)| {
            it.verdict == Some(*verdict) || it.cases.iter().any(|it| it.verdict == Some(*verdict))
        })
    };
    let page = Page {
        run,
        reader,
        rows,
        cards,
        verdicts: Verdict::ALL.into_iter().filter(is_given).collect(),
        golf: golf::standings(run),
        asides: summary::asides(run).collect(),
        left_out: left_out.into_iter().flatten().collect(),
    };
    Ok(page.render()?)
}

impl<'a> Card<'a> {
    /// For its first failure, and each other that has details.
    fn all_of(solution: &'a SolutionResult, row: usize) -> Vec<Self> {
        let failures = explain::failures(solution).into_iter().enumerate();
        let card = |(place, failure): (usize, Failure<'a>)| {
            let number = failure
                .case
                .and_then(|case| solution.cases.element_offset(case));
            let id = number.map_or_else(|| format!("f{row}"), |number| format!("f{row}-{number}"));
            Self {
                id,
                place,
                solution,
                detail: failure.detail,
                failure,
            }
        };
        failures
            .filter(|(place, failure)| *place == 0 || failure.detail.is_some())
            .map(card)
            .collect()
    }
}

fn name(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("Not judged", Verdict::name)
}

fn class_of(mark: &Mark) -> &'static str {
    mark.verdict.map_or(
        "none",
        |verdict| if verdict.is_accepted() { "good" } else { "bad" },
    )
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
    /// Time and memory, each with the case that used most.
    fn gauges(&self) -> Vec<(&'static str, &CaseResult, Gauge)> {
        let ran = || self.solution.cases.iter().filter(|case| case.has_figures());
        let time = ran()
            .max_by_key(|case| case.cpu)
            .map(|case| ("slowest", case, time_gauge(case)));
        let memory = ran()
            .max_by_key(|case| case.memory)
            .map(|case| ("most memory", case, memory_gauge(case)));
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
        let usage = |gauge: fn(&CaseResult) -> Gauge| {
            if case.has_figures() {
                gauge(case).text
            } else {
                String::new()
            }
        };
        let cached = if case.cached { " (cached)" } else { "" };
        let verdict = format!("{}: {}{cached}", name(case.verdict), code(case.verdict));
        let message = case
            .cause
            .as_ref()
            .map(|cause| visible(cause.to_string()))
            .unwrap_or_default();
        [
            visible(&case.name),
            verdict,
            usage(time_gauge),
            usage(memory_gauge),
            message,
        ]
        .join("\n")
    }
}

/// Expected on the left and output on the right, with a changed line facing the one that replaced it.
fn side_by_side(diff: &TextDiff) -> Vec<[Option<(u64, &DiffLine)>; 2]> {
    let mut rows = Vec::new();
    for run in diff
        .lines
        .chunk_by(|left, right| left.sign() != ' ' && right.sign() != ' ')
    {
        let mut left = run
            .iter()
            .filter_map(|line| Some((line.expected_line?, line)));
        let mut right = run
            .iter()
            .filter_map(|line| Some((line.actual_line?, line)));
        rows.extend(std::iter::from_fn(|| {
            Some([left.next(), right.next()]).filter(|row| row.iter().any(Option::is_some))
        }));
    }
    rows
}

fn excerpt_text(excerpt: &Excerpt) -> String {
    plain(&explain::excerpt_lines(excerpt, ""))
}

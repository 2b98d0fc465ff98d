//! One self-contained page. The template escapes every value.

mod card;
mod figures;
mod grid;

use std::collections::HashSet;

use anyhow::Result;
use askama::Template;

use self::card::{Card, side_by_side};
use self::figures::Figures;
use self::grid::{Row, name};
use super::class::points_text;
use super::console::plain;
use super::explain::{self, code};
use super::golf::{self, Standings};
use super::summary;
use crate::model::{Excerpt, Mark, Run, StudentResult, Verdict};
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
struct ReportPage<'a> {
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
    let mut rows = Vec::new();
    let mut cards = Vec::new();
    let mut cells_left = MAX_CELLS;
    let mut hidden_cases = 0;
    for (number, solution) in run.red_first().into_iter().enumerate() {
        let own_cards = Card::all_of(solution, number);
        let first_card = own_cards.first().map(|card| card.id.clone());
        let row = Row::new(solution, first_card, cells_left);
        cells_left -= row.cells.len();
        hidden_cases += solution.cases.len() - row.cells.len();
        rows.push(row);
        cards.extend(own_cards);
    }
    let undetailed = card::drop_surplus_details(&mut cards, MAX_DETAILS);
    let page = ReportPage {
        run,
        reader,
        rows,
        cards,
        verdicts: verdicts_in(run),
        golf: golf::standings(run),
        asides: summary::asides(run).collect(),
        left_out: what_is_left_out(undetailed, hidden_cases),
    };
    Ok(page.render()?)
}

fn verdicts_in(run: &Run) -> Vec<Verdict> {
    let mut given = HashSet::new();
    for (_, solution) in run.solutions() {
        given.extend(solution.verdict);
        given.extend(solution.cases.iter().filter_map(|case| case.verdict));
    }
    Verdict::ALL
        .into_iter()
        .filter(|verdict| given.contains(verdict))
        .collect()
}

fn what_is_left_out(undetailed: usize, hidden_cases: usize) -> Vec<String> {
    let mut lines = Vec::new();
    if undetailed > 0 {
        let failures = counted(undetailed, "failure");
        lines.push(format!(
            "Only the cause and the command are given for {failures}."
        ));
    }
    if hidden_cases > 0 {
        let cases = counted(hidden_cases, "case");
        lines.push(format!(
            "The grid leaves out {cases}; the totals count them."
        ));
    }
    lines
}

fn class_of(mark: &Mark) -> &'static str {
    match mark.verdict {
        None => "none",
        Some(Verdict::Accepted) => "good",
        Some(_) => "bad",
    }
}

fn excerpt_text(excerpt: &Excerpt) -> String {
    plain(&explain::excerpt_lines(excerpt, ""))
}

//! The page of a run: a grid of solutions by cases, and a card for each failure.

use std::collections::HashSet;

use anyhow::Result;
use askama::Template;

use super::card::{self, Card};
use super::explanation::{Explanation, excerpt_text};
use super::grid::{Row, name};
use crate::model::{Run, Verdict};
use crate::report::explain::code;
use crate::report::golf::{self, Standings};
use crate::report::summary;
use crate::support::visible::visible;
use crate::support::words::{case_option, counted};

/// What keeps the page quick to open. Whatever is left out is counted on it.
const MAX_DETAILS: usize = 2_000;
const MAX_CELLS: usize = 30_000;
/// The details of later cards start folded.
const OPEN_CARDS: usize = 30;

const FILTER_LABEL: &str = "Filter by solution, case or verdict";
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    include_str!("base.js"),
    include_str!("viewer.js"),
    include_str!("controls.js"),
    include_str!("run.js")
);

#[derive(Template)]
#[template(path = "run.html", config = "src/report/html/askama.toml")]
struct RunPage<'a> {
    run: &'a Run,
    rows: Vec<Row<'a>>,
    cards: Vec<Card<'a>>,
    /// Those that some solution or case has.
    verdicts: Vec<Verdict>,
    golf: Vec<Standings>,
    asides: Vec<String>,
    left_out: Vec<String>,
}

pub fn render(run: &Run) -> Result<String> {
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
    let page = RunPage {
        run,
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

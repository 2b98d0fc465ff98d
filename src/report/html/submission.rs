//! One mark, with the failures and the source behind it. A teacher and a student see it alike.

use askama::Template;

use super::failure::{Failure, without_the_folder};
use super::grid::{Row, name};
use super::listing::Listing;
use crate::model::{Mark, SolutionResult, SourceFile, Verdict};
use crate::report::class::points_text;
use crate::report::explain::code;
use crate::report::summary;
use crate::support::visible::visible;
use crate::support::words::counted;

/// The details of later failures start folded.
const OPEN_CARDS: usize = 5;

#[derive(Template)]
#[template(path = "submission.html", config = "src/report/html/askama.toml")]
pub struct Submission<'a> {
    /// The id of everything in it starts with this.
    pub id: String,
    pub mark: &'a Mark,
    /// `None` when nothing was handed in.
    row: Option<Row<'a>>,
    cards: Vec<Failure<'a>>,
    /// The failures that get a line each.
    unexplained: Vec<Failure<'a>>,
    /// The failures of which a student is told only the verdict.
    withheld: Vec<Failure<'a>>,
    listings: Vec<Listing<'a>>,
}

/// How much of one submission a page holds.
#[derive(Clone, Copy)]
pub struct Room {
    pub cases: usize,
    pub cards: usize,
}

impl<'a> Submission<'a> {
    pub fn new(
        id: String,
        mark: &'a Mark,
        solution: Option<&'a SolutionResult>,
        sources: &'a [SourceFile],
        room: Room,
    ) -> Self {
        let mut submission = Self {
            id,
            mark,
            row: None,
            cards: Vec::new(),
            unexplained: Vec::new(),
            withheld: Vec::new(),
            listings: Vec::new(),
        };
        if let Some(solution) = solution {
            submission.row = Some(Row::new(solution, None, room.cases));
            submission.listings = Listing::all_of(solution, sources, &submission.id);
            for failure in Failure::all_of(solution, &submission.id) {
                submission.add(failure, room);
            }
        }
        submission
    }

    pub fn solution(&self) -> Option<&'a SolutionResult> {
        self.row.as_ref().map(|row| row.solution)
    }

    /// What its student should look at first. `None` if nothing is left to gain.
    pub fn first_step(&self) -> Option<String> {
        if self.mark.is_full() {
            return None;
        }
        if let Some(first) = self.cards.first() {
            return Some(format!("{}: {}", first.title(), first.message));
        }
        if !self.withheld.is_empty() {
            let cases = counted(self.withheld.len(), "hidden case");
            return Some(format!(
                "It fails only {cases}. Try inputs at the limits that the problem gives."
            ));
        }
        if self.mark.submitted {
            return Some("It passes every case, but a better answer earns more points.".into());
        }
        Some("No program was found. Its file must be named after the problem.".into())
    }

    pub fn is_explained(&self) -> bool {
        !self.cards.is_empty()
    }

    /// The names of the cases that it failed, a line each.
    pub fn failed_cases(&self) -> String {
        let cases = self.solution().into_iter().flat_map(|it| &it.cases);
        let failed = cases.filter(|case| case.failed());
        Vec::from_iter(failed.map(|case| visible(&case.name))).join("\n")
    }

    /// The class that gives its mark a colour.
    pub fn tone(&self) -> &'static str {
        match self.mark.verdict {
            _ if self.mark.is_full() => "good",
            _ if !self.mark.submitted => "none",
            None | Some(Verdict::Accepted | Verdict::JudgeError) => "doubt",
            Some(_) => "bad",
        }
    }

    /// `Wrong answer`, `Not judged` or `Missing`.
    pub fn outcome(&self) -> &'static str {
        if self.mark.submitted {
            name(self.mark.verdict)
        } else {
            "Missing"
        }
    }

    pub fn score(&self) -> String {
        score(self.mark.points, self.mark.best_points)
    }

    fn add(&mut self, mut failure: Failure<'a>, room: Room) {
        let is_a_judge_error = failure.verdict == Some(Verdict::JudgeError);
        let has_all_to_say = failure.detail.is_some() || failure.case.is_none() || is_a_judge_error;
        if failure.case.is_some_and(|case| !case.has_figures()) {
            self.withheld.push(failure);
        } else if has_all_to_say && self.cards.len() < room.cards {
            failure.is_open = self.cards.len() < OPEN_CARDS;
            self.cards.push(failure);
        } else if self.unexplained.len() < room.cases {
            self.unexplained.push(failure);
        }
    }

    fn close_call(&self) -> Option<String> {
        let solution = self.solution()?;
        let line = summary::close_call(solution)?;
        Some(without_the_folder(&line, solution).to_owned())
    }
}

/// `30 of 100`. A judge error leaves no points to give.
pub fn score(points: Option<f64>, best: Option<f64>) -> String {
    match (points, best) {
        (None, _) => "no mark yet".into(),
        (Some(_), None) => points_text(points),
        (Some(points), Some(best)) => format!("{points} of {best}"),
    }
}

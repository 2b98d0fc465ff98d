//! The end of the report on the terminal: the failures, the asides, and a summary.

use std::path::Path;

use super::console::{BOLD, Console, DIM, GREEN, Line, PLAIN, RED, Verbosity, YELLOW};
use super::explain::{self, code};
use super::failures::{self, indented};
use super::golf::{self, Standings};
pub use super::table::Table;
use super::{class, summary};
use crate::model::{Run, SolutionResult};
use crate::support::words::grouped;

/// Everything after the table. Without a `root`, images come from the run itself.
pub fn conclude(console: Console, run: &Run, root: Option<&Path>) {
    if run.students.is_empty() {
        console.print(failures::lines(console, run, root));
    } else {
        console.print(class::lines(console, run, root));
    }
    for (_, solution) in run.solutions() {
        if solution.verdict.is_none() {
            console.print(trial_lines(solution));
        }
    }
    let is_quiet = console.verbosity == Verbosity::Quiet;
    if run
        .solutions()
        .any(|(_, solution)| solution.is_red() || !is_quiet)
    {
        console.print([Line::default()]);
    }
    if !is_quiet {
        console.print(asides(run));
    }
    for warning in &run.warnings {
        Console::warn(warning);
    }
    let color = if run.ok { GREEN } else { RED };
    let headline = Line::new(color.bold(), summary::headline(run));
    console.print([headline.add(PLAIN, format!(" · {}", summary::particulars(run)))]);
}

/// What a solution printed, for a problem with no answer yet.
fn trial_lines(solution: &SolutionResult) -> Vec<Line> {
    let Some(detail) = &solution.detail else {
        return Vec::new();
    };
    let heading = Line::new(YELLOW.bold(), format!("{:<5}", code(None))).add(BOLD, &solution.path);
    let mut lines = vec![Line::default(), heading];
    if let Some(cause) = &solution.cause {
        lines.push(indented(cause.to_string().into()));
    }
    lines.extend(explain::detail_lines(detail).into_iter().map(indented));
    lines
}

fn asides(run: &Run) -> Vec<Line> {
    let mut lines: Vec<_> = golf::standings(run).iter().map(golf_line).collect();
    // A class's close calls are in its students' feedback.
    if run.students.is_empty() {
        for close_call in summary::close_calls(run) {
            lines.push(Line::new(YELLOW, "close: ").add(PLAIN, close_call));
        }
    }
    for note in &run.notes {
        lines.push(Line::note(note));
    }
    lines
}

fn golf_line(standings: &Standings) -> Line {
    let mut entries: Vec<_> = standings
        .ranked()
        .map(|(rank, name, bytes)| format!("{rank}. {name} {}", grouped(bytes)))
        .collect();
    entries.extend(standings.note.map(|note| format!("({note})")));
    Line::new(DIM, "golf: ")
        .add(BOLD, &standings.title)
        .add(PLAIN, format!("  {}", entries.join("   ")))
}

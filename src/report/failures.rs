//! The failures on the terminal. Each cause is told once, and very many of them become a short list.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use super::console::{BOLD, CYAN, Console, DIM, Line, PLAIN, RED, Verbosity};
use super::explain::{self, Failure, code};
use super::{causes, preview};
use crate::model::{Detail, Run, SolutionResult, Standing};
use crate::support::visible::brief;
use crate::support::words::{counted, grouped};

const INDENT: &str = "     ";
/// Failures that take more lines than this are summarised.
const MAX_LINES: usize = 200;
/// A summary explains the commonest causes in about this many lines, and then lists some more.
const SUMMARY_LINES: usize = 36;
const LISTED_CAUSES: usize = 20;
const LISTED_COLUMNS: usize = 100;
/// How many further cases, or further solutions, get a line each under a failure.
const BRIEF_FAILURES: usize = 5;

/// Without a `root`, images come from the run itself.
pub fn lines(console: Console, run: &Run, root: Option<&Path>) -> Vec<Line> {
    if console.verbosity == Verbosity::Verbose {
        return run
            .solutions()
            .flat_map(|(_, solution)| of_solution(console, solution, root))
            .collect();
    }
    let mut groups = causes::of_run(run);
    let in_full = |group: &[&SolutionResult]| {
        [
            of_solution(console, group[0], root),
            of_sharers(&group[1..]),
        ]
        .concat()
    };
    let all: Vec<_> = groups
        .iter()
        .flat_map(|group| in_full(group))
        .take(MAX_LINES + 1)
        .collect();
    if all.len() <= MAX_LINES {
        return all;
    }
    // A JE decides the exit code, so it must not be crowded out.
    groups.sort_by_key(|group| Reverse((group[0].standing() == Standing::Error, group.len())));
    let (mut lines, mut rest) = (Vec::new(), &groups[..]);
    while let Some(group) = (lines.len() < SUMMARY_LINES)
        .then(|| rest.split_off_first())
        .flatten()
    {
        lines.extend(in_full(group));
    }
    lines.extend(listing(rest));
    lines
}

/// A line for each cause, and how to see more.
fn listing(groups: &[Vec<&SolutionResult>]) -> Vec<Line> {
    let Some(first) = groups.first() else {
        return Vec::new();
    };
    let (listed, unlisted) = groups.split_at(groups.len().min(LISTED_CAUSES));
    let mut lines = vec![Line::default()];
    for group in listed {
        let sharers = (group.len() > 1).then(|| {
            format!(
                "  and {} like it",
                counted(group.len() - 1, "more solution")
            )
        });
        lines.push(
            heading(&explain::failures(group[0])[0], "")
                .then(in_brief(group[0]))
                .add(DIM, sharers.unwrap_or_default()),
        );
    }
    let by_verdict = causes::grouped(unlisted.iter().flatten(), |solution| solution.verdict);
    let counts = by_verdict
        .iter()
        .map(|alike| format!("{} {}", grouped(alike.len() as u64), code(alike[0].verdict)));
    let (total, counts) = (
        counted(by_verdict.iter().flatten().count(), "more solution"),
        Vec::from_iter(counts).join(", "),
    );
    lines.extend(
        (!unlisted.is_empty())
            .then(|| indented(Line::new(DIM, format!("… and {total}: {counts}")))),
    );
    let example = Line::from("To see one in full, name it: ").add(CYAN, &first[0].rerun);
    lines.extend([
        Line::default(),
        example,
        "To see them all, add -v, or --html report.html".into(),
    ]);
    lines
}

fn heading(failure: &Failure<'_>, subject: &str) -> Line {
    Line::new(RED.bold(), format!("{:<5}", code(failure.verdict))).add(BOLD, subject)
}

/// A red solution's deciding failure.
fn in_brief(solution: &SolutionResult) -> Line {
    let failure = &explain::failures(solution)[0];
    // The subject has named the file already.
    let own_line = failure
        .message
        .strip_prefix(&format!("{}:", solution.path))
        .map(|rest| format!("line {rest}"));
    let message = brief(
        own_line.as_ref().unwrap_or(&failure.message),
        LISTED_COLUMNS,
    );
    Line::from(format!("{}: {message}", failure.subject(solution)))
}

fn of_sharers(solutions: &[&SolutionResult]) -> Vec<Line> {
    let Some(first) = solutions.first() else {
        return Vec::new();
    };
    let count = Line::new(BOLD, counted(solutions.len(), "more solution"))
        .add(PLAIN, "; to see one: ")
        .add(CYAN, &first.rerun);
    let listed = solutions
        .iter()
        .take(BRIEF_FAILURES)
        .map(|solution| in_brief(solution));
    let more = (solutions.len() > BRIEF_FAILURES).then(|| Line::new(DIM, "…"));
    explain::section("same in", [count].into_iter().chain(listed).chain(more))
        .map(indented)
        .collect()
}

/// The first failure of each verdict in full; with `-v`, all that have an explanation.
fn of_solution(console: Console, solution: &SolutionResult, root: Option<&Path>) -> Vec<Line> {
    let (is_verbose, mut seen) = (console.verbosity == Verbosity::Verbose, HashSet::new());
    let groups = match is_verbose {
        true => explain::failures(solution)
            .into_iter()
            .map(|failure| vec![failure])
            .collect(),
        false => causes::of_solution(solution),
    };
    let (full, brief): (Vec<_>, Vec<_>) = groups.into_iter().partition(|alike| {
        seen.insert(alike[0].verdict) || (is_verbose && alike[0].detail.is_some())
    });
    let and_more = |alike: &[Failure<'_>]| {
        if alike.len() > 1 {
            format!(" and {} more", grouped(alike.len() as u64 - 1))
        } else {
            String::new()
        }
    };
    let mut lines = Vec::new();
    for alike in &full {
        let failure = &alike[0];
        lines.extend([
            Line::default(),
            heading(failure, &(failure.subject(solution) + &and_more(alike))),
        ]);
        lines.extend(
            opening(console, &failure.message, failure.detail, root)
                .chain(failure.lines())
                .map(indented),
        );
    }
    let (shown, hidden) = brief.split_at(if is_verbose {
        brief.len()
    } else {
        brief.len().min(BRIEF_FAILURES)
    });
    let one_line = |alike: &Vec<Failure<'_>>| {
        let Failure {
            verdict,
            case,
            message,
            detail,
            ..
        } = &alike[0];
        let (name, message) = (
            case.map_or("", |case| &case.name),
            message_lines(message, *detail)[0].plain(),
        );
        Line::new(RED, code(*verdict))
            .add(PLAIN, format!(" on {name}{}: {message}", and_more(alike)))
    };
    let more = (!hidden.is_empty()).then(|| {
        Line::new(
            DIM,
            format!(
                "… and {}",
                counted(hidden.iter().flatten().count(), "more case")
            ),
        )
    });
    lines.extend(explain::section("also", shown.iter().map(one_line).chain(more)).map(indented));
    lines
}

/// A failure's message, and its previews where there is colour.
pub fn opening(
    console: Console,
    text: &str,
    detail: Option<&Detail>,
    root: Option<&Path>,
) -> impl Iterator<Item = Line> {
    let image = detail
        .and_then(|detail| detail.image.as_ref())
        .filter(|_| console.in_color());
    let columns = console.columns().saturating_sub(INDENT.len() + 2);
    message_lines(text, detail).into_iter().chain(
        image
            .map(|image| preview::in_color(image, root, columns))
            .unwrap_or_default(),
    )
}

pub fn indented(line: Line) -> Line {
    Line::from(INDENT).then(line)
}

/// An image's message is too long for one line.
fn message_lines(message: &str, detail: Option<&Detail>) -> Vec<Line> {
    let is_of_pixels = detail
        .and_then(|detail| detail.image.as_ref())
        .is_some_and(|image| image.pixels.is_some());
    match message.split_once("; first at ").filter(|_| is_of_pixels) {
        Some((count, first)) => vec![count.into(), format!("first at {first}").into()],
        None => vec![message.into()],
    }
}

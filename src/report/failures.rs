//! The failures on the terminal. Each cause is told once, and very many become a short list.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;

use super::console::{BOLD, CYAN, Console, DIM, Line, PLAIN, RED, Verbosity};
use super::explain::{self, ShownFailure, code};
use super::{grouping, preview};
use crate::model::{Cause, Detail, Run, SolutionResult, Standing};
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

/// Solutions that fail in the same way. There is at least one.
type Alike<'a> = Vec<&'a SolutionResult>;

/// Without a `root`, images come from the run itself.
pub fn lines(console: Console, run: &Run, root: Option<&Path>) -> Vec<Line> {
    let mut lines = Vec::new();
    if console.verbosity == Verbosity::Verbose {
        for (_, solution) in run.solutions() {
            lines.extend(of_solution(console, solution, root));
        }
        return lines;
    }
    let groups = grouping::of_run(run);
    for group in &groups {
        lines.extend(of_group(console, group, root));
        if lines.len() > MAX_LINES {
            return summarised(console, groups, root);
        }
    }
    lines
}

/// A failure's message, and its previews where there is colour.
pub fn opening(
    console: Console,
    cause: Option<&Cause>,
    detail: Option<&Detail>,
    root: Option<&Path>,
) -> impl Iterator<Item = Line> + use<> {
    let message = cause.map_or(vec![String::new()], Cause::lines);
    let mut lines: Vec<_> = message.into_iter().map(Line::from).collect();
    if console.in_color()
        && let Some(image) = detail.and_then(|detail| detail.image.as_ref())
    {
        let columns = console.columns().saturating_sub(INDENT.len() + 2);
        lines.extend(preview::in_color(image, root, columns));
    }
    lines.into_iter()
}

pub fn indented(line: Line) -> Line {
    Line::from(INDENT).then(line)
}

fn summarised(console: Console, mut groups: Vec<Alike<'_>>, root: Option<&Path>) -> Vec<Line> {
    // A JE decides the exit code, so it must not be crowded out.
    groups.sort_by_key(|group| Reverse((group[0].standing() == Standing::Error, group.len())));
    let mut lines = Vec::new();
    let mut rest = &groups[..];
    while lines.len() < SUMMARY_LINES
        && let Some(group) = rest.split_off_first()
    {
        lines.extend(of_group(console, group, root));
    }
    lines.extend(listing(rest));
    lines
}

/// A line for each cause, and how to see more.
fn listing(groups: &[Alike<'_>]) -> Vec<Line> {
    let Some(first) = groups.first() else {
        return Vec::new();
    };
    let (listed, unlisted) = groups.split_at(groups.len().min(LISTED_CAUSES));
    let mut lines = vec![Line::default()];
    for group in listed {
        let mut line = heading(&explain::failures(group[0])[0], "").then(in_brief(group[0]));
        if group.len() > 1 {
            let others = counted(group.len() - 1, "more solution");
            line = line.add(DIM, format!("  and {others} like it"));
        }
        lines.push(line);
    }
    if !unlisted.is_empty() {
        lines.push(indented(count_by_verdict(&unlisted.concat())));
    }
    lines.push(Line::default());
    lines.push(Line::from("To see one in full, name it: ").add(CYAN, &first[0].rerun));
    lines.push("To see them all, add -v, or --html report.html".into());
    lines
}

/// `… and 7 more solutions: 5 WA, 2 RE`.
fn count_by_verdict(solutions: &[&SolutionResult]) -> Line {
    let mut counts = Vec::new();
    for alike in grouping::by_key(solutions, |solution| solution.verdict) {
        counts.push(format!(
            "{} {}",
            grouped(alike.len() as u64),
            code(alike[0].verdict)
        ));
    }
    let total = counted(solutions.len(), "more solution");
    Line::new(DIM, format!("… and {total}: {}", counts.join(", ")))
}

/// The first solution in full, and a line for some of the others.
fn of_group(console: Console, group: &[&SolutionResult], root: Option<&Path>) -> Vec<Line> {
    let mut lines = of_solution(console, group[0], root);
    let others = &group[1..];
    let Some(example) = others.first() else {
        return lines;
    };
    let count = Line::new(BOLD, counted(others.len(), "more solution"))
        .add(PLAIN, "; to see one: ")
        .add(CYAN, &example.rerun);
    let mut body = vec![count];
    for solution in others.iter().take(BRIEF_FAILURES) {
        body.push(in_brief(solution));
    }
    if others.len() > BRIEF_FAILURES {
        body.push(Line::new(DIM, "…"));
    }
    lines.extend(explain::section("same in", body).into_iter().map(indented));
    lines
}

/// The first failure of each verdict in full; with `-v`, all that have an explanation.
fn of_solution(console: Console, solution: &SolutionResult, root: Option<&Path>) -> Vec<Line> {
    let is_verbose = console.verbosity == Verbosity::Verbose;
    let groups = if is_verbose {
        let failures = explain::failures(solution).into_iter();
        failures.map(|failure| vec![failure]).collect()
    } else {
        grouping::of_solution(solution)
    };
    let mut lines = Vec::new();
    let mut verdicts_told = HashSet::new();
    let mut others = Vec::new();
    for alike in groups {
        let failure = &alike[0];
        if verdicts_told.insert(failure.verdict) || (is_verbose && failure.detail.is_some()) {
            let subject = failure.subject(solution) + &and_more(&alike);
            lines.push(Line::default());
            lines.push(heading(failure, &subject));
            let opening = opening(console, Some(&failure.cause), failure.detail, root);
            lines.extend(opening.chain(failure.lines()).map(indented));
        } else {
            others.push(alike);
        }
    }
    let limit = if is_verbose {
        usize::MAX
    } else {
        BRIEF_FAILURES
    };
    let others = explain::section("also", one_line_each(&others, limit));
    lines.extend(others.into_iter().map(indented));
    lines
}

fn one_line_each(groups: &[Vec<ShownFailure<'_>>], limit: usize) -> Vec<Line> {
    let (shown, hidden) = groups.split_at(groups.len().min(limit));
    let mut lines = Vec::new();
    for alike in shown {
        let failure = &alike[0];
        let name = failure.case.map_or("", |case| &case.name);
        let message = &failure.cause.lines()[0];
        let rest = format!(" on {name}{}: {message}", and_more(alike));
        lines.push(Line::new(RED, code(failure.verdict)).add(PLAIN, rest));
    }
    if !hidden.is_empty() {
        let cases = counted(hidden.iter().flatten().count(), "more case");
        lines.push(Line::new(DIM, format!("… and {cases}")));
    }
    lines
}

fn and_more(alike: &[ShownFailure<'_>]) -> String {
    match alike.len() {
        0 | 1 => String::new(),
        count => format!(" and {} more", grouped(count as u64 - 1)),
    }
}

fn heading(failure: &ShownFailure<'_>, subject: &str) -> Line {
    Line::new(RED.bold(), format!("{:<5}", code(failure.verdict))).add(BOLD, subject)
}

/// A red solution's deciding failure.
fn in_brief(solution: &SolutionResult) -> Line {
    let failure = &explain::failures(solution)[0];
    let message = brief(
        words_after_the_path(&failure.cause, &solution.path),
        LISTED_COLUMNS,
    );
    Line::from(format!("{}: {message}", failure.subject(solution)))
}

/// The cause's words, for a line that has named the file `path` already.
fn words_after_the_path(cause: &Cause, path: &str) -> String {
    match cause {
        Cause::Crash {
            ending,
            error,
            location: Some(location),
        } if location.path == path => {
            format!("line {}: {ending}: {error}", location.line)
        }
        // A compiler starts its error with the place.
        Cause::DoesNotCompile { error } => match error.strip_prefix(&format!("{path}:")) {
            Some(rest) => format!("line {rest}"),
            None => error.clone(),
        },
        _ => cause.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Location;

    fn crash_in(path: &str) -> Cause {
        Cause::Crash {
            ending: Box::new(Cause::Exited {
                code: 1,
                last_words: None,
            }),
            error: "KeyError".into(),
            location: Some(Location {
                path: path.into(),
                line: 3,
                column: None,
                source: None,
            }),
        }
    }

    #[test]
    fn a_brief_line_names_the_solution_once() {
        let error = "a.py:3: bad syntax".to_owned();
        for (cause, words) in [
            (crash_in("a.py"), "line 3: exited with code 1: KeyError"),
            (
                crash_in("util.py"),
                "util.py:3: exited with code 1: KeyError",
            ),
            (Cause::DoesNotCompile { error }, "line 3: bad syntax"),
            (
                Cause::judge_failed("a.py: no such file"),
                "a.py: no such file",
            ),
        ] {
            assert_eq!(words_after_the_path(&cause, "a.py"), words);
        }
    }
}

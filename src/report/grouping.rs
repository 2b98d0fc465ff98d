//! Finds the failures that have one cause, so that a report can tell it once.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use super::explain::{self, ShownFailure};
use crate::model::{Cause, Detail, Run, SolutionResult, Verdict};
use crate::support::files;

/// The failures of one solution, by cause. The deciding one is first.
pub fn of_solution(solution: &SolutionResult) -> Vec<Vec<ShownFailure<'_>>> {
    let failures = explain::failures(solution);
    by_key(failures, |failure| (failure.verdict, Likeness::of(failure)))
}

/// The red solutions, by how they fail.
pub fn of_run(run: &Run) -> Vec<Vec<&SolutionResult>> {
    let solutions = run.solutions().map(|(_, solution)| solution);
    let red = solutions.filter(|solution| solution.is_red());
    by_key(red, |solution| signatures(solution))
}

/// The groups are in the order of their first items.
pub fn by_key<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut numbers = HashMap::new();
    for item in items {
        let number = *numbers.entry(key(&item)).or_insert(groups.len());
        if number == groups.len() {
            groups.push(Vec::new());
        }
        groups[number].push(item);
    }
    groups
}

/// What two failures of one solution must share, to be told as one.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Cause(Cause),
    Case(Option<&'a str>),
}

impl<'a> Likeness<'a> {
    fn of(failure: &ShownFailure<'a>) -> Self {
        use Verdict::{JudgeError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit};
        match (failure.verdict, &failure.cause) {
            // In bare words, a line's number cannot be told from a figure that does not matter.
            (Some(JudgeError), cause) | (Some(RuntimeError), cause @ Cause::Text { .. }) => {
                Self::Cause(cause.clone())
            }
            (Some(RuntimeError | TimeLimit | MemoryLimit | OutputLimit), cause) => {
                Self::Cause(without_figures(cause))
            }
            // One message on two outputs does not show that they have one cause.
            _ => Self::Case(failure.case.map(|case| case.name.as_str())),
        }
    }
}

/// The cause without what differs from run to run, or from case to case.
fn without_figures(cause: &Cause) -> Cause {
    let mut cause = cause.clone();
    erase_figures(&mut cause);
    cause
}

/// A crash keeps its line, its exit code and its signal.
fn erase_figures(cause: &mut Cause) {
    match cause {
        Cause::TimeLimit { cpu, limit: other }
        | Cause::StoppedAtTimeLimit { cpu, limit: other }
        | Cause::Idle { cpu, wall: other } => {
            *cpu = Duration::ZERO;
            *other = Duration::ZERO;
        }
        Cause::Deadlock { wall } => *wall = Duration::ZERO,
        Cause::MemoryLimit {
            used_bytes,
            limit_bytes,
        } => {
            *used_bytes = 0;
            *limit_bytes = 0;
        }
        Cause::MemoryRefused { limit_bytes } | Cause::OutputLimit { limit_bytes } => {
            *limit_bytes = 0;
        }
        Cause::Exited {
            last_words: Some(text),
            ..
        }
        | Cause::Killed {
            last_words: Some(text),
            ..
        }
        | Cause::Text { text } => *text = without_digits(text),
        Cause::Crash {
            ending: inner,
            error: text,
            ..
        }
        | Cause::Advised {
            cause: inner,
            advice: text,
        } => {
            erase_figures(inner);
            *text = without_digits(text);
        }
        _ => {}
    }
}

fn without_digits(text: &str) -> String {
    text.replace(|letter: char| letter.is_ascii_digit() || letter == '.', "")
}

/// What two solutions must share, to be told as one: a signature for each of their verdicts.
fn signatures(solution: &SolutionResult) -> Vec<(Option<Verdict>, Vec<String>)> {
    let by_verdict = by_key(explain::failures(solution), |failure| failure.verdict);
    let firsts = by_verdict.iter().map(|alike| &alike[0]);
    firsts
        .map(|failure| (failure.verdict, signature(solution, failure)))
        .collect()
}

/// What is left of a failure without the solution's name, or what depends on its problem.
fn signature(solution: &SolutionResult, failure: &ShownFailure<'_>) -> Vec<String> {
    let no_detail = Detail::default();
    let detail = failure.detail.unwrap_or(&no_detail);
    let message = unnamed(&failure.message(), solution);
    let mut signature = match (failure.verdict, &detail.location) {
        (Some(Verdict::CompileError), Some(place)) => {
            vec![message, unnamed(&place.to_string(), solution)]
        }
        // The same line of source may stand anywhere in another file.
        (_, Some(place)) => vec![
            without_digits(&message),
            place.source.clone().unwrap_or_default(),
        ],
        (Some(Verdict::TimeLimit | Verdict::MemoryLimit), _) => {
            vec![unnamed(
                &without_figures(&failure.cause).to_string(),
                solution,
            )]
        }
        // A hint on an output names the cause, whatever the output is.
        (Some(Verdict::WrongAnswer | Verdict::InvalidOutput), _) if !detail.hints.is_empty() => {
            Vec::new()
        }
        (Some(Verdict::WrongAnswer), _) => whole_output(detail).unwrap_or_else(|| vec![message]),
        _ => vec![message],
    };
    for hint in &detail.hints {
        signature.push(without_digits(&unnamed(&hint.to_string(), solution)));
    }
    signature
}

fn unnamed(text: &str, solution: &SolutionResult) -> String {
    let file_name = files::name_of(solution.path.as_ref());
    text.replace(&solution.path, "").replace(&file_name, "")
}

/// The output's lines. `None` unless the explanation shows all of them.
fn whole_output(detail: &Detail) -> Option<Vec<String>> {
    let Some(diff) = &detail.diff else {
        let output = detail
            .output
            .as_ref()
            .filter(|output| output.bytes_after == 0)?;
        return Some(output.lines.clone());
    };
    let first_number = diff.lines.iter().find_map(|line| line.actual_line);
    if diff.actual_hidden > 0 || first_number.is_some_and(|number| number != 1) {
        return None;
    }
    let mut lines = Vec::new();
    for line in diff.lines.iter().filter(|line| line.actual_line.is_some()) {
        lines.push(line.spans.iter().map(|span| span.text.as_str()).collect());
    }
    Some(lines)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::*;
    use crate::model::{CaseResult, Location};

    fn slow(millis: u64) -> Cause {
        Cause::TimeLimit {
            cpu: Duration::from_millis(millis),
            limit: Duration::from_millis(500),
        }
    }

    fn exited(code: i32) -> Cause {
        Cause::Exited {
            code,
            last_words: None,
        }
    }

    fn crash(line: u32, error: &str) -> Cause {
        let location = Location {
            path: "a.py".into(),
            line,
            column: None,
            source: None,
        };
        Cause::Crash {
            ending: Box::new(exited(1)),
            error: error.into(),
            location: Some(location),
        }
    }

    fn solution(verdict: Verdict, causes: &[Cause]) -> SolutionResult {
        let cases = causes.iter().enumerate().map(|(number, cause)| CaseResult {
            name: number.to_string(),
            verdict: Some(verdict),
            cause: Some(cause.clone()),
            ..CaseResult::default()
        });
        SolutionResult {
            path: "a.py".into(),
            verdict: Some(verdict),
            expected: vec![Accepted],
            cases: cases.collect(),
            ..SolutionResult::default()
        }
    }

    #[test]
    fn two_cases_are_one_group_if_they_differ_only_in_figures() {
        let idle = Cause::Idle {
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
        };
        for (verdict, causes, groups) in [
            (TimeLimit, [slow(600), slow(2500)], 1),
            (TimeLimit, [slow(600), idle], 2),
            (
                TimeLimit,
                [Cause::text("took 2.1 s"), Cause::text("took 3 s")],
                1,
            ),
            (
                RuntimeError,
                [crash(3, "KeyError: 7"), crash(3, "KeyError: 80")],
                1,
            ),
            (
                RuntimeError,
                [crash(3, "KeyError: 7"), crash(4, "KeyError: 7")],
                2,
            ),
            (
                RuntimeError,
                [crash(3, "KeyError: 7"), crash(3, "IndexError")],
                2,
            ),
            (RuntimeError, [exited(1), exited(2)], 2),
            (
                RuntimeError,
                [Cause::text("code 1"), Cause::text("code 2")],
                2,
            ),
            (JudgeError, [Cause::Cancelled, Cause::Cancelled], 1),
            (
                WrongAnswer,
                [Cause::UnreadableOutput, Cause::UnreadableOutput],
                2,
            ),
        ] {
            let solution = solution(verdict, &causes);
            assert_eq!(of_solution(&solution).len(), groups, "{causes:?}");
        }
    }

    #[test]
    fn two_solutions_are_one_group_if_they_fail_alike() {
        for (verdict, causes, groups) in [
            (TimeLimit, [slow(600), slow(2500)], 1),
            (RuntimeError, [exited(1), exited(1)], 1),
            (RuntimeError, [exited(1), exited(2)], 2),
        ] {
            let mut run = Run::default();
            for cause in &causes {
                run.push("sum", solution(verdict, std::slice::from_ref(cause)));
            }
            assert_eq!(of_run(&run).len(), groups, "{causes:?}");
        }
    }
}

//! Finds the failures that have one cause, so that a report can tell it once.

use std::collections::HashMap;
use std::hash::Hash;

use super::explain::{self, Failure};
use crate::model::{Detail, Run, SolutionResult, Verdict};
use crate::support::files;

/// The failures of one solution, by cause. The deciding one is first.
pub fn of_solution(solution: &SolutionResult) -> Vec<Vec<Failure<'_>>> {
    grouped(
        explain::failures(solution),
        |Failure {
             verdict,
             case,
             message,
             ..
         }| {
            // The first part of a crash's message is its place, or its exit code.
            let (start, rest) = message.split_once(": ").unwrap_or((message, ""));
            let cause = match verdict {
                Some(Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit) => {
                    without_figures(message)
                }
                Some(Verdict::RuntimeError) => start.to_owned() + &without_figures(rest),
                Some(Verdict::JudgeError) => message.clone(),
                // One message on two outputs does not show that they have one cause.
                _ => case.iter().map(|case| case.name.as_str()).collect(),
            };
            (*verdict, cause)
        },
    )
}

/// The red solutions, by how they fail.
pub fn of_run(run: &Run) -> Vec<Vec<&SolutionResult>> {
    let red = run
        .solutions()
        .map(|(_, solution)| solution)
        .filter(|solution| solution.is_red());
    grouped(red, |solution| {
        let by_verdict = grouped(explain::failures(solution), |failure| failure.verdict);
        Vec::from_iter(
            by_verdict
                .iter()
                .map(|alike| (alike[0].verdict, signature(solution, &alike[0]))),
        )
    })
}

/// What is left of a failure without the solution's name, or what depends on its problem.
fn signature(solution: &SolutionResult, failure: &Failure<'_>) -> Vec<String> {
    let unnamed = |text: &str| {
        text.replace(&solution.path, "")
            .replace(&files::name_of(solution.path.as_ref()), "")
    };
    let (message, none) = (unnamed(&failure.message), Detail::default());
    let detail = failure.detail.unwrap_or(&none);
    let hints: Vec<_> = detail
        .hints
        .iter()
        .map(|hint| without_figures(&unnamed(hint)))
        .collect();
    let core = match (failure.verdict, &detail.location) {
        (Some(Verdict::CompileError), place) => {
            vec![
                message,
                place.iter().map(|it| unnamed(&it.to_string())).collect(),
            ]
        }
        (_, Some(place)) => vec![
            without_figures(&message),
            place.source.clone().unwrap_or_default(),
        ],
        (Some(Verdict::TimeLimit | Verdict::MemoryLimit), _) => vec![without_figures(&message)],
        // A hint on an output names the cause, whatever the output is.
        (Some(Verdict::WrongAnswer | Verdict::InvalidOutput), _) if !hints.is_empty() => Vec::new(),
        (Some(Verdict::WrongAnswer), _) => whole_output(detail).unwrap_or_else(|| vec![message]),
        _ => vec![message],
    };
    [core, hints].concat()
}

/// `None` unless the explanation shows all of it.
fn whole_output(detail: &Detail) -> Option<Vec<String>> {
    let Some(diff) = &detail.diff else {
        return detail
            .output
            .as_ref()
            .filter(|output| output.bytes_after == 0)
            .map(|output| output.lines.clone());
    };
    let own = || diff.lines.iter().filter(|line| line.actual_line.is_some());
    let is_whole = diff.actual_hidden == 0
        && own()
            .next()
            .is_none_or(|first| first.actual_line == Some(1));
    is_whole.then(|| {
        own()
            .map(|line| line.spans.iter().map(|span| span.text.as_str()).collect())
            .collect()
    })
}

fn without_figures(text: &str) -> String {
    text.replace(|letter: char| letter.is_ascii_digit() || letter == '.', "")
}

/// In the order of each group's first item.
pub fn grouped<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut numbers) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let number = *numbers.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(numbers.len(), Vec::new);
        groups[number].push(item);
    }
    groups
}

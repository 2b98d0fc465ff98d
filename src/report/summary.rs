//! The figures that every report gives.

use std::path::Path;

use super::{class, explain};
use crate::model::{CaseResult, Run, SolutionResult, Standing, Time, Verdict, points};
use crate::support::files;
use crate::support::words::{counted, grouped};

/// `2 of 3 solutions failed`.
pub fn headline(run: &Run) -> String {
    if !run.students.is_empty() {
        return class::headline(run);
    }
    let (passed, red) = (
        run.count(Standing::Passed),
        run.count(Standing::Failed) + run.count(Standing::Error),
    );
    match (passed, red) {
        (0, 0) => "no solution was judged".into(),
        (_, 0) => format!("{} passed", counted(passed, "solution")),
        _ => format!(
            "{} of {} failed",
            grouped(red as u64),
            counted(passed + red, "solution")
        ),
    }
}

/// What follows the headline.
pub fn particulars(run: &Run) -> String {
    if !run.students.is_empty() {
        return class::particulars(run);
    }
    let cases = |wanted: fn(&CaseResult) -> bool| {
        run.solutions()
            .flat_map(|(_, solution)| &solution.cases)
            .filter(|case| wanted(case))
            .count() as u64
    };
    let accepted = cases(|case| case.verdict == Some(Verdict::Accepted));
    let (judged, cached) = (
        cases(|case| case.verdict.is_some()),
        cases(|case| case.cached),
    );
    let not_run = run.count(Standing::NotRun);
    let parts = [
        (judged > 0).then(|| {
            format!(
                "{} of {} passed",
                grouped(accepted),
                counted(judged, "case")
            )
        }),
        (cached > 0).then(|| format!("{} cached", grouped(cached))),
        (not_run > 0).then(|| format!("{} not judged", counted(not_run, "solution"))),
        run.shard
            .as_ref()
            .map(|shard| format!("shard {}/{}", shard.index, shard.count)),
        run.debug.then(|| "with --debug".into()),
        run.interrupted.then(|| "interrupted".into()),
        Some(Time(run.elapsed).to_string()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// `9/10`, or nothing when no case ran.
pub fn tally(solution: &SolutionResult) -> Option<String> {
    let has_run = solution.cases.iter().any(|case| case.verdict.is_some());
    has_run.then(|| format!("{}/{}", solution.accepted_cases(), solution.cases.len()))
}

/// Points, size, expectations and the like, each in a few words.
pub fn remarks(solution: &SolutionResult) -> Vec<String> {
    let cached = solution.cases.iter().filter(|case| case.cached).count();
    let is_meant_to_fail =
        solution.expected != [Verdict::Accepted] && solution.verdict.is_some() && !solution.partial;
    let remarks = [
        points(solution),
        match (solution.partial, solution.standing()) {
            (true, Standing::Passed) => {
                Some("partial, as expected".into()).filter(|_| solution.points.is_some())
            }
            (true, Standing::Failed) => Some("expected a part of the points".into()),
            _ => solution
                .unexpected_points
                .then(|| "expected the best score".into()),
        },
        solution.bytes.map(|bytes| counted(bytes, "byte")),
        solution.rank.map(|rank| format!("rank {rank}")),
        is_meant_to_fail.then(|| match solution.standing() {
            // It was judged on some of its cases, or may get several verdicts.
            Standing::Passed if solution.verdict == Some(Verdict::Accepted) => {
                let others = solution
                    .expected
                    .iter()
                    .filter(|verdict| !verdict.is_accepted())
                    .map(|verdict| verdict.code());
                format!("did not get {}", others.collect::<Vec<_>>().join(" or "))
            }
            Standing::Passed => "as expected".into(),
            _ => format!("expected {}", explain::expectation(solution)),
        }),
        parts(&solution.parts),
        (cached > 0).then(|| format!("{cached} cached")),
        solution
            .message
            .clone()
            .filter(|_| solution.verdict.is_none()),
    ];
    remarks.into_iter().flatten().collect()
}

/// `45/100 points`, or `45 points` where no score is the best.
fn points(solution: &SolutionResult) -> Option<String> {
    let is_all_or_nothing =
        solution.groups.iter().all(|group| group.earned.is_none()) && !solution.groups.is_empty();
    let best = solution
        .best_points
        .or(is_all_or_nothing.then(|| solution.groups.iter().map(|group| group.points).sum()));
    let points = points::rounded(solution.points?);
    Some(match best.map(points::rounded) {
        Some(best) if best >= points => format!("{points}/{best} points"),
        _ => format!("{points} points"),
    })
}

/// `with util.cc, io.cc`. All are named, since any of them might have been meant as a solution.
pub fn parts(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Option<String> {
    let names: Vec<_> = files
        .into_iter()
        .map(|file| files::name_of(file.as_ref()))
        .collect();
    (!names.is_empty()).then(|| format!("with {}", names.join(", ")))
}

/// What is worth knowing, though it fails nothing.
pub fn asides(run: &Run) -> impl Iterator<Item = String> {
    run.warnings
        .iter()
        .chain(&run.notes)
        .cloned()
        .chain(close_calls(run))
}

/// Passes that came close to a limit: the first of each solution, and how many more it has.
pub fn close_calls(run: &Run) -> impl Iterator<Item = String> {
    run.solutions().filter_map(|(_, solution)| {
        let passed = solution
            .cases
            .iter()
            .filter(|case| case.verdict == Some(Verdict::Accepted));
        let mut close = passed.filter_map(|case| Some((&case.name, case.message.as_ref()?)));
        let ((name, message), more) = (close.next()?, close.count());
        let others = if more > 0 {
            format!("; {} close too", counted(more, "more case"))
        } else {
            String::new()
        };
        Some(format!("{} on {name} {message}{others}", solution.path))
    })
}

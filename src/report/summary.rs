//! The figures that every report gives.

use std::path::Path;

use super::class;
use crate::model::{Run, SolutionResult, Standing, Time, Verdict, points};
use crate::support::files;
use crate::support::words::{counted, grouped};

/// `2 of 3 solutions failed`.
pub fn headline(run: &Run) -> String {
    if !run.students.is_empty() {
        return class::headline(run);
    }
    let passed = run.count(Standing::Passed);
    let red = run.count(Standing::Failed) + run.count(Standing::Error);
    if red > 0 {
        let judged = counted(passed + red, "solution");
        format!("{} of {judged} failed", grouped(red as u64))
    } else if passed > 0 {
        format!("{} passed", counted(passed, "solution"))
    } else {
        "no solution was judged".into()
    }
}

/// What follows the headline.
pub fn particulars(run: &Run) -> String {
    let mut parts = if run.students.is_empty() {
        counts(run)
    } else {
        class::counts(run)
    };
    if run.interrupted {
        parts.push("interrupted".into());
    }
    parts.push(Time(run.elapsed).to_string());
    parts.join(" · ")
}

/// `9/10`, or nothing when no case ran.
pub fn tally(solution: &SolutionResult) -> Option<String> {
    if solution.cases.iter().all(|case| case.verdict.is_none()) {
        return None;
    }
    Some(format!(
        "{}/{}",
        solution.accepted_cases(),
        solution.cases.len()
    ))
}

/// Points, size, expectations and the like, each in a few words.
pub fn remarks(solution: &SolutionResult) -> Vec<String> {
    let mut remarks = Vec::new();
    remarks.extend(points(solution));
    remarks.extend(on_expected_points(solution).map(String::from));
    remarks.extend(solution.bytes.map(|bytes| counted(bytes, "byte")));
    remarks.extend(solution.rank.map(|rank| format!("rank {rank}")));
    remarks.extend(on_expected_verdicts(solution));
    remarks.extend(parts(&solution.parts));
    let cached = solution.cases.iter().filter(|case| case.cached).count();
    if cached > 0 {
        remarks.push(format!("{cached} cached"));
    }
    if solution.verdict.is_none()
        && let Some(cause) = &solution.cause
    {
        remarks.push(cause.to_string());
    }
    remarks
}

/// `with util.cc, io.cc`. All are named, since any of them might have been meant as a solution.
pub fn parts(files: impl IntoIterator<Item = impl AsRef<Path>>) -> Option<String> {
    let names: Vec<_> = files
        .into_iter()
        .map(|file| files::name_of(file.as_ref()))
        .collect();
    if names.is_empty() {
        return None;
    }
    Some(format!("with {}", names.join(", ")))
}

/// What is worth knowing, though it fails nothing.
pub fn asides(run: &Run) -> impl Iterator<Item = String> {
    let said = run.warnings.iter().chain(&run.notes);
    said.cloned().chain(close_calls(run))
}

/// A line for each solution that came close to a limit on a case that it passed.
pub fn close_calls(run: &Run) -> impl Iterator<Item = String> {
    run.solutions()
        .filter_map(|(_, solution)| close_call(solution))
}

pub fn close_call(solution: &SolutionResult) -> Option<String> {
    let passed = solution.cases.iter().filter(|case| case.passed());
    let mut close = passed.filter_map(|case| Some((&case.name, case.cause.as_ref()?)));
    let (name, cause) = close.next()?;
    let mut line = format!("{} on {name} {cause}", solution.path);
    let more = close.count();
    if more > 0 {
        line += &format!("; {} close too", counted(more, "more case"));
    }
    Some(line)
}

fn counts(run: &Run) -> Vec<String> {
    let mut accepted = 0;
    let mut judged = 0;
    let mut cached = 0;
    for case in run.solutions().flat_map(|(_, solution)| &solution.cases) {
        accepted += u64::from(case.passed());
        judged += u64::from(case.verdict.is_some());
        cached += u64::from(case.cached);
    }
    let mut parts = Vec::new();
    if judged > 0 {
        let judged = counted(judged, "case");
        parts.push(format!("{} of {judged} passed", grouped(accepted)));
    }
    if cached > 0 {
        parts.push(format!("{} cached", grouped(cached)));
    }
    let not_run = run.count(Standing::NotRun);
    if not_run > 0 {
        parts.push(format!("{} not judged", counted(not_run, "solution")));
    }
    if let Some(shard) = &run.shard {
        parts.push(format!("shard {}/{}", shard.index, shard.count));
    }
    if run.debug {
        parts.push("with --debug".into());
    }
    parts
}

/// `45/100 points`, or `45 points` where no score is the best.
fn points(solution: &SolutionResult) -> Option<String> {
    let points = points::rounded(solution.points?);
    Some(match best_points(solution).map(points::rounded) {
        Some(best) if best >= points => format!("{points}/{best} points"),
        _ => format!("{points} points"),
    })
}

fn best_points(solution: &SolutionResult) -> Option<f64> {
    let groups = &solution.groups;
    let is_all_or_nothing = !groups.is_empty() && groups.iter().all(|group| group.earned.is_none());
    if solution.best_points.is_none() && is_all_or_nothing {
        return Some(groups.iter().map(|group| group.points).sum());
    }
    solution.best_points
}

fn on_expected_points(solution: &SolutionResult) -> Option<&'static str> {
    match solution.standing() {
        Standing::Passed if solution.partial && solution.points.is_some() => {
            Some("partial, as expected")
        }
        Standing::Failed if solution.partial => Some("expected a part of the points"),
        _ if solution.unexpected_points => Some("expected the best score"),
        _ => None,
    }
}

/// `None` unless the solution is meant to fail.
fn on_expected_verdicts(solution: &SolutionResult) -> Option<String> {
    let verdict = solution.verdict?;
    if solution.expected == [Verdict::Accepted] || solution.partial {
        return None;
    }
    if solution.standing() != Standing::Passed {
        return Some(format!("expected {}", Verdict::any_of(&solution.expected)));
    }
    if !verdict.is_accepted() {
        return Some("as expected".into());
    }
    // The solution was judged on some of its cases, or may get several verdicts.
    let mut failures = solution.expected.clone();
    failures.retain(|verdict| !verdict.is_accepted());
    Some(format!("did not get {}", Verdict::any_of(&failures)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::*;

    #[test]
    fn a_remark_holds_the_verdict_against_what_was_expected() {
        for (verdict, expected, remark) in [
            (WrongAnswer, vec![Accepted], ""),
            (WrongAnswer, vec![WrongAnswer], "as expected"),
            (
                Accepted,
                vec![TimeLimit, MemoryLimit],
                "expected TLE or MLE",
            ),
            (Accepted, vec![Accepted, TimeLimit], "did not get TLE"),
        ] {
            let solution = SolutionResult {
                verdict: Some(verdict),
                expected,
                ..SolutionResult::default()
            };
            assert_eq!(remarks(&solution).join(", "), remark);
        }
    }
}

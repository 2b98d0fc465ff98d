//! Derives time limits from what a problem's own solutions take.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::Judging;
use super::event::Event;
use super::progress::Work;
use crate::engine::options::RunOptions;
use crate::engine::prepare::Prepared;
use crate::engine::results::{Page, Results};
use crate::model::{
    Case, Factor, Problem, Solution, SolutionResult, Time, TimeLimitSource, Verdict,
};
use crate::workspace::Task;

/// The limit while solutions are timed.
const PROVISIONAL: Time = Time(Duration::from_secs(20));

/// Derives whichever limits the problem asks for. `tasks` are those that will be judged by them.
pub fn derive<'a>(prepared: &mut Prepared<'a>, tasks: &[Task<'a>], judging: &Judging<'_>) {
    let problem = prepared.problem;
    if judging.options.time_limit.is_some() || problem.skip {
        return;
    }
    if let TimeLimitSource::Derived {
        multiplier,
        resolution,
    } = problem.time_limit_source
    {
        (judging.observer)(Event::Building(&format!(
            "the time limit of {}",
            problem.id
        )));
        derive_for_the_problem(prepared, multiplier, resolution, judging);
    }
    if tasks.iter().any(|task| task.solution.time_basis.is_some()) {
        (judging.observer)(Event::Building(&format!(
            "the time limits of {}",
            problem.id
        )));
        derive_for_each_case(prepared, tasks, judging);
    }
}

/// Times all the trusted solutions on all the cases, whatever is selected.
fn derive_for_the_problem(
    prepared: &mut Prepared<'_>,
    multiplier: Factor,
    resolution: Duration,
    judging: &Judging<'_>,
) {
    let problem = prepared.problem;
    let cases: Vec<_> = answered_cases(problem).collect();
    let mut slowest = None;
    for result in time(problem, problem.trusted_solutions(), &cases, judging) {
        if result.verdict == Some(Verdict::Accepted) {
            let passes = result.cases.iter().filter(|case| !case.failed());
            slowest = slowest.max(passes.map(|case| case.cpu).max());
        }
    }

    let id = &problem.id;
    let Some(slowest) = slowest else {
        let usual = Time(problem.rules.limits.cpu);
        let note = format!("{id}: no accepted solution gives a time limit, so it is {usual}");
        return prepared.notes.push(note);
    };
    let limit = Time(rounded_up(multiplier.of(slowest), resolution));
    prepared.derived_limit = Some(limit);
    let note = format!("{id}: the time limit is {limit}, derived from its accepted solutions");
    prepared.notes.push(note);
}

/// The least multiple of `step` that is at least `time`, and is not zero.
fn rounded_up(time: Duration, step: Duration) -> Duration {
    step.mul_f64(time.div_duration_f64(step).ceil().max(1.0))
}

/// Times the solutions that the limits of these tasks follow, on the cases that they run.
fn derive_for_each_case<'a>(
    prepared: &mut Prepared<'a>,
    tasks: &[Task<'a>],
    judging: &Judging<'_>,
) {
    let problem = prepared.problem;
    let mut paths = BTreeSet::new();
    let mut names = BTreeSet::new();
    for task in tasks {
        if let Some(basis) = &task.solution.time_basis {
            paths.insert(&basis.solution);
            names.extend(task.cases.iter().map(|case| &case.name));
        }
    }
    let cases: Vec<_> = answered_cases(problem)
        .filter(|case| names.contains(&case.name))
        .collect();
    let bases = problem
        .solutions
        .iter()
        .filter(|solution| paths.contains(&solution.path));

    let id = &problem.id;
    for (basis, result) in bases.clone().zip(time(problem, bases, &cases, judging)) {
        let name = &basis.name;
        let note = if result.verdict == Some(Verdict::Accepted) {
            let times = result.cases.into_iter().map(|case| (case.name, case.cpu));
            prepared.basis_times.insert(&basis.path, times.collect());
            format!("{id}: each case's time limit follows from the time of {name} on it")
        } else {
            format!("{id}: {name} does not pass, so no time limit follows from it")
        };
        prepared.notes.push(note);
    }
}

/// The others are JE whatever the limit, and `accept` needs the limit in order to answer them.
fn answered_cases(problem: &Problem) -> impl Iterator<Item = &Case> {
    problem
        .cases
        .iter()
        .filter(|case| case.expected.is_some() || problem.is_interactive())
}

/// Judges the solutions under a generous limit.
fn time<'a>(
    problem: &'a Problem,
    solutions: impl Iterator<Item = &'a Solution>,
    cases: &[&'a Case],
    judging: &Judging<'_>,
) -> Vec<SolutionResult> {
    if cases.is_empty() {
        return Vec::new();
    }
    let options = &Arc::new(RunOptions {
        jobs: judging.options.jobs,
        reuse: judging.options.reuse,
        sandbox: judging.options.sandbox,
        fail_fast: true,
        time_limit: Some(PROVISIONAL),
        ..RunOptions::default()
    });
    let judging = Judging {
        options,
        failed_outputs: None,
        observer: &|_| {},
        ..*judging
    };
    let prepared = &Prepared::new(problem, options);
    let store = &judging.builder.disk.store;
    let page = Page::Timings {
        problem: &problem.id,
    };
    let results = Results::load(store, page);

    // One at a time, so that each stops at its first failure: its time no longer counts then.
    let mut judged = Vec::new();
    for solution in solutions {
        let task = &Task {
            problem,
            solution,
            cases: cases.to_vec(),
        };
        let past = results.of(&judging.workspace.shown(&solution.path));
        judged.extend(judging.judge(&[Work {
            task,
            prepared,
            past,
        }]));
    }
    let paths = problem
        .solutions
        .iter()
        .map(|solution| judging.workspace.shown(&solution.path));
    // Failing to remember costs only time.
    let _ = Results::save(store, page, &judged, &HashSet::from_iter(paths));
    judged.into_iter().map(|judged| judged.result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_rounded_up_to_its_step() {
        for (time, step, limit) in [
            (0, 1000, 1000),
            (1000, 1000, 1000),
            (1001, 1000, 2000),
            (260, 250, 500),
        ] {
            let [time, step, limit] = [time, step, limit].map(Duration::from_millis);
            assert_eq!(rounded_up(time, step), limit);
        }
    }
}

//! A problem may give no time limit, only a multiple of what its own solutions take.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::engine::Engine;
use crate::engine::judging::Judging;
use crate::engine::judging::history::History;
use crate::engine::options::Options;
use crate::engine::prepare::Prepared;
use crate::model::{Case, Factor, Problem, Solution, SolutionResult, Time, Verdict};
use crate::workspace::Task;

/// The limit while solutions are timed.
const PROVISIONAL: Time = Time(Duration::from_secs(20));

/// Times all the accepted solutions on all the cases, whatever is selected.
pub fn derive(prepared: &mut Prepared<'_>, multiplier: Factor, engine: &Engine<'_>) {
    let problem = prepared.problem;
    let is_accepted =
        |it: &&Solution| it.expected == [Verdict::Accepted] && !it.is_partial && !it.on_request;
    let accepted = problem.solutions.iter().filter(is_accepted);
    let results = time(
        accepted,
        &Vec::from_iter(answered(problem)),
        prepared,
        engine,
    );
    let passed = results
        .iter()
        .filter(|result| result.verdict == Some(Verdict::Accepted));
    let slowest = passed
        .flat_map(|result| &result.cases)
        .filter(|case| !case.failed())
        .map(|case| case.cpu)
        .max();
    prepared.derived_limit =
        slowest.map(|time| Time(rounded_up(multiplier.of(time), problem.time_resolution)));
    let (id, usual) = (&problem.id, Time(problem.rules.limits.cpu));
    prepared.notes.push(match prepared.derived_limit {
        Some(limit) => {
            format!("{id}: the time limit is {limit}, derived from its accepted solutions")
        }
        None => format!("{id}: no accepted solution gives a time limit, so it is {usual}"),
    });
}

/// The least multiple of `step` that is at least `time`, and is not zero.
fn rounded_up(time: Duration, step: Duration) -> Duration {
    step.mul_f64(time.div_duration_f64(step).ceil().max(1.0))
}

/// Times the solutions that the limits of these tasks follow, case by case.
pub fn follow<'a>(prepared: &mut Prepared<'a>, tasks: &[Task<'a>], engine: &Engine<'_>) {
    let (problem, id) = (prepared.problem, &prepared.problem.id);
    let followers = || {
        tasks
            .iter()
            .filter_map(|task| Some((task, task.solution.time_basis.as_ref()?)))
    };
    let names: BTreeSet<_> = followers()
        .flat_map(|(task, _)| &task.cases)
        .map(|case| &case.name)
        .collect();
    let cases: Vec<_> = answered(problem)
        .filter(|case| names.contains(&case.name))
        .collect();
    let bases = || {
        problem
            .solutions
            .iter()
            .filter(|it| followers().any(|(_, basis)| basis.solution == it.path))
    };
    for (basis, result) in bases().zip(time(bases(), &cases, prepared, engine)) {
        let name = &basis.name;
        if result.verdict == Some(Verdict::Accepted) {
            prepared.basis_times.insert(
                &basis.path,
                result
                    .cases
                    .into_iter()
                    .map(|it| (it.name, it.cpu))
                    .collect(),
            );
            prepared.notes.push(format!(
                "{id}: each case's time limit follows from the time of {name} on it"
            ));
        } else {
            prepared.notes.push(format!(
                "{id}: {name} does not pass, so no time limit follows from it"
            ));
        }
    }
}

/// The others are JE whatever the limit, and `accept` needs the limit in order to answer them.
fn answered(problem: &Problem) -> impl Iterator<Item = &Case> {
    problem
        .cases
        .iter()
        .filter(|case| case.expected.is_some() || problem.is_interactive())
}

fn time<'a>(
    solutions: impl Iterator<Item = &'a Solution>,
    cases: &[&'a Case],
    &Prepared {
        problem,
        options:
            &Options {
                jobs,
                cached,
                sandbox,
                ..
            },
        ..
    }: &Prepared<'a>,
    Engine {
        workspace,
        builder,
        cancel,
        ..
    }: &Engine<'_>,
) -> Vec<SolutionResult> {
    let options = &Options {
        jobs,
        cached,
        sandbox,
        fail_fast: true,
        time_limit: Some(PROVISIONAL),
        ..Options::default()
    };
    let tasks = solutions.map(|solution| Task {
        problem,
        solution,
        cases: cases.to_vec(),
    });
    let tasks: Vec<_> = tasks.filter(|task| !task.cases.is_empty()).collect();
    if tasks.is_empty() {
        return Vec::new();
    }
    let (provisional, history) = (
        Prepared::new(problem, options),
        History::of_timings(builder.disk.store.folder(), problem),
    );
    let judging = Judging {
        workspace,
        builder,
        failed_outputs: None,
        history: &history,
        options,
        observer: &|_| {},
        cancel,
    };
    // One at a time, so that each stops at its first failure: its time no longer counts then.
    let judged: Vec<_> = tasks
        .iter()
        .flat_map(|task| judging.judge(&[(task, &provisional)]))
        .collect();
    // Failing to remember costs only time.
    let _ = history.update(&judged, std::slice::from_ref(problem), &workspace.root);
    judged.into_iter().map(|judged| judged.result).collect()
}

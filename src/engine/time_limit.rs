//! A problem may give no time limit, only a multiple of what its accepted solutions take.

use std::time::Duration;

use super::Engine;
use super::history::History;
use super::judging::Judging;
use super::options::Options;
use super::prepare::Prepared;
use crate::model::{Factor, Time, Verdict};
use crate::workspace::Task;

/// The limit while the accepted solutions are timed.
const PROVISIONAL: Time = Time(Duration::from_secs(20));

/// Times all the accepted solutions on all the cases, whatever is selected.
pub fn derive(prepared: &mut Prepared<'_>, multiplier: Factor, Engine { workspace, builder, cancel, .. }: &Engine<'_>) {
    let (problem, &Options { jobs, cached, .. }) = (prepared.problem, prepared.options);
    let options = &Options { jobs, cached, fail_fast: true, time_limit: Some(PROVISIONAL), ..Options::default() };
    let (provisional, history) = (Prepared::new(problem, options), History::of_timings(&builder.disk.state, problem));
    let judging =
        Judging { workspace, builder, failed_outputs: None, history: &history, options, observer: &|_| {}, cancel };

    let accepted = problem.solutions.iter().filter(|it| it.expected == [Verdict::Accepted] && !it.on_request);
    // `accept` needs the limit in order to make the answers that are missing.
    let cases = || problem.cases.iter().filter(|case| case.expected.is_some() || problem.is_interactive()).collect();
    let tasks: Vec<_> = accepted
        .map(|solution| Task { problem, solution, cases: cases() })
        .filter(|task| !task.cases.is_empty())
        .collect();
    // One at a time, so that each stops at its first failure: its time no longer counts then.
    let judged: Vec<_> = tasks.iter().flat_map(|task| judging.judge(&[(task, &provisional)])).collect();
    // Failing to remember costs only time.
    let _ = history.update(&judged, std::slice::from_ref(problem), &workspace.root);

    let passed = judged.iter().filter(|judged| judged.result.verdict == Some(Verdict::Accepted));
    let slowest = passed.map(|judged| judged.result.max_cpu()).max();
    let whole_seconds = |time: Duration| Time(Duration::from_secs_f64(time.as_secs_f64().ceil().max(1.0)));
    prepared.derived_limit = slowest.map(|time| whole_seconds(multiplier.of(time)));
    let (id, usual) = (&problem.id, Time(problem.rules.limits.cpu));
    prepared.note = Some(match prepared.derived_limit {
        Some(limit) => format!("{id}: the time limit is {limit}, derived from its accepted solutions"),
        None => format!("{id}: no accepted solution gives a time limit, so it is {usual}"),
    });
}

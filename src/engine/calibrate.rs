//! A Kattis package may give no time limit, only a multiple of what its right solutions take.

use std::path::Path;
use std::time::Duration;

use super::history::History;
use super::session::Session;
use super::{Event, Options};
use crate::model::{Problem, Time, Verdict};

/// The limit while the right solutions are timed.
const PROVISIONAL: Duration = Duration::from_secs(20);

/// Sets the problem's limit, and returns a note that says so. It times all right solutions on all cases, whatever is selected.
pub fn derive_time_limit(problem: &mut Problem, session: &Session<'_>, state: &Path) -> Option<String> {
    let multiplier = problem.time_multiplier.filter(|_| session.options.time_limit.is_none() && !problem.skip)?;
    let mut whole = session.workspace.problem(&problem.id).ok()?.clone();
    whole.solutions.retain(|solution| solution.expected == [Verdict::Accepted] && !solution.on_request);
    whole.change_rules(|rules| rules.limits.cpu = PROVISIONAL);
    (session.observer)(Event::Building(&format!("the time limit of {}", problem.id)));

    // One at a time, so that each stops at its first failure: its time no longer counts then.
    let options =
        Options { jobs: session.options.jobs, cached: session.options.cached, fail_fast: true, ..Options::default() };
    let timings = History::of_timings(state);
    let quiet = Session { evidence: None, history: &timings, options: &options, observer: &|_| {}, ..*session };
    let alone: Vec<_> = whole
        .solutions
        .iter()
        .map(|solution| [Problem { solutions: vec![solution.clone()], ..whole.clone() }])
        .collect();
    let judged: Vec<_> = alone.iter().flat_map(|problem| quiet.judge(problem)).collect();
    // Failing to remember costs only time.
    let _ = timings.update(session.workspace, &judged);
    let accepted = judged.into_iter().filter(|judged| judged.result.verdict == Some(Verdict::Accepted));
    let Some(slowest) = accepted.map(|judged| judged.result.max_cpu()).max() else {
        return Some(format!(
            "{}: no accepted solution gives a time limit, so it is {}",
            problem.id,
            Time(problem.rules.limits.cpu)
        ));
    };
    let limit = Duration::from_secs_f64(multiplier.of(slowest).as_secs_f64().ceil().max(1.0));
    problem.change_rules(|rules| rules.limits.cpu = limit);
    Some(format!("{}: the time limit is {}, derived from its accepted solutions", problem.id, Time(limit)))
}

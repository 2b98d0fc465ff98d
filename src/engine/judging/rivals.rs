//! Asks the visible cases which of the files that import each other are solutions.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::Judging;
use super::event::Event;
use super::progress::Work;
use crate::engine::options::RunOptions;
use crate::engine::prepare::Prepared;
use crate::engine::results::Results;
use crate::model::{Solution, SolutionResult, Verdict};
use crate::support::words::{counted, some_of};
use crate::workspace::Task;

/// What trying a program on the visible cases has shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    PassesOne,
    PassesNone,
    /// The judge failed, so the program may be right.
    Unknown,
}

impl Showing {
    /// Hidden cases play no part, or the choice of a file would give them away.
    pub fn of(result: &SolutionResult) -> Self {
        if result
            .cases
            .iter()
            .any(|case| !case.hidden && case.passed())
        {
            Self::PassesOne
        } else if result.verdict == Some(Verdict::JudgeError) {
            Self::Unknown
        } else {
            Self::PassesNone
        }
    }
}

/// Drops each solution that passes no visible case, if a rival passes one or is surely a solution.
/// Gives a note that names them.
pub fn set_aside(
    tasks: &mut Vec<Task<'_>>,
    results: &Results,
    judging: &Judging<'_>,
) -> Option<String> {
    if tasks.iter().all(|task| task.solution.rivals.is_empty()) {
        return None;
    }
    let mut names = Vec::new();
    let mut dropped = HashSet::new();
    for own in tasks.chunk_by(|left, right| left.problem.id == right.problem.id) {
        for solution in outdone(own, results, judging) {
            names.push(judging.workspace.shown(&solution.path));
            dropped.insert(&solution.path);
        }
    }
    tasks.retain(|task| !dropped.contains(&task.solution.path));
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "{} set aside as a helper or a test, for passing no visible case ({}); \
         name one alone to judge it",
        counted(names.len(), "source"),
        some_of(&names)
    ))
}

/// `tasks` are one problem's. A solution that is selected without its rivals is not in doubt.
fn outdone<'a>(tasks: &[Task<'a>], results: &Results, judging: &Judging<'_>) -> Vec<&'a Solution> {
    let selected: HashSet<_> = tasks.iter().map(|task| &task.solution.path).collect();
    let mut doubtful: Vec<_> = tasks.iter().collect();
    doubtful.retain(|task| task.solution.rivals.iter().any(|it| selected.contains(it)));
    let showings = try_each(&doubtful, results, judging);

    let mut outdone = Vec::new();
    for solution in doubtful.iter().map(|task| task.solution) {
        let mut rivals = solution.rivals.iter().filter(|it| selected.contains(it));
        let has_a_better_rival = rivals.any(|rival| {
            let showing = showings.get(rival.as_path());
            showing.is_none_or(|showing| *showing == Showing::PassesOne)
        });
        if has_a_better_rival && showings[solution.path.as_path()] == Showing::PassesNone {
            outdone.push(solution);
        }
    }
    outdone
}

/// Runs all the problem's visible cases, whichever are selected. It reports nothing.
fn try_each<'a>(
    tasks: &[&Task<'a>],
    results: &Results,
    judging: &Judging<'_>,
) -> HashMap<&'a Path, Showing> {
    let mut showings = HashMap::new();
    let Some(problem) = tasks.first().map(|task| task.problem) else {
        return showings;
    };
    let options = &Arc::new(RunOptions {
        fail_fast: false,
        ..RunOptions::clone(judging.options)
    });
    let quiet = Judging {
        options,
        failed_outputs: None,
        observer: &|_| {},
        ..*judging
    };
    let prepared = &Prepared::new(problem, options);
    for solution in tasks.iter().map(|task| task.solution) {
        let mut task = Task::whole(problem, solution);
        task.cases.retain(|case| !case.is_hidden);
        let work = Work {
            task: &task,
            prepared,
            past: results.of(&judging.workspace.shown(&solution.path)),
        };
        let judged = quiet.judge(&[work]).remove(0);
        let disk = &judging.builder.disk;
        (judging.observer)(Event::DependsOn(&problem.id, &judged.inputs, disk));
        showings.insert(solution.path.as_path(), Showing::of(&judged.result));
    }
    showings
}

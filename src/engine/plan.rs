//! Narrows a selection to one shard, or to what failed last time.

use std::path::PathBuf;

use super::history::History;
use super::options::{Options, ShardChoice};
use crate::model::Shard;
use crate::support::digest::Hasher;
use crate::support::files;
use crate::workspace::{Task, Workspace};

pub fn narrow(tasks: &mut Vec<Task<'_>>, workspace: &Workspace, options: &Options, history: &History) -> Option<Shard> {
    let shard = options.shard.map(|ShardChoice { index, count }| Shard {
        index,
        count,
        plan: fingerprint(workspace, tasks, options),
        solutions: tasks.len(),
    });
    if let Some(shard) = &shard {
        // Dealt out in turn, which is also how `judge report` puts them back.
        let mut turns = (1..=shard.count).cycle();
        tasks.retain(|_| turns.next() == Some(shard.index));
    }
    if options.failed {
        tasks.retain_mut(|task| keep_failed(task, workspace, history));
    }
    shard
}

/// Says whether the solution failed, and keeps the cases that it has not passed. If there are none, it keeps all.
fn keep_failed(task: &mut Task<'_>, workspace: &Workspace, history: &History) -> bool {
    let Some(past) = history.of(&workspace.shown(&task.solution.path)).filter(|past| past.failed) else { return false };
    let has_passed = |name: &str| past.cases.get(name).is_some_and(|case| case.verdict.is_accepted());
    let is_meant_to_pass = task.solution.expected.iter().all(|verdict| verdict.is_accepted());
    if is_meant_to_pass && !task.cases.iter().all(|case| has_passed(&case.name)) {
        task.cases.retain(|case| !has_passed(&case.name));
    }
    true
}

/// The same on every machine that judges the same files by the same rules. `--time-scale` is each machine's own.
///
/// A shard cannot observe the solutions that it does not run, so this hashes the files that discovery found.
fn fingerprint(workspace: &Workspace, tasks: &[Task<'_>], options: &Options) -> String {
    let mut hasher = Hasher::default();
    hasher.value(&(&options.checker, options.time_limit));
    for tasks in tasks.chunk_by(|left, right| left.problem.id == right.problem.id) {
        let Task { problem, cases, .. } = &tasks[0];
        hasher.value(&(&problem.id, &problem.groups, problem.golf, problem.skip, problem.deciding_case));
        for task in tasks {
            hasher.value(&(workspace.shown(&task.solution.path), task.expected()));
        }
        let mut found: Vec<PathBuf> = Vec::new();
        let solutions = tasks.iter().flat_map(|task| &task.solution.program);
        for program in solutions.chain(problem.checker(options.checker.as_ref())) {
            hasher.value(&*program.language);
            let sources = program.sources().chain(&program.driver);
            found.extend(sources.flat_map(|source| [vec![source.clone()], program.family().includes(source)].concat()));
        }
        found.extend(problem.data_files.iter().flat_map(|folder| files::files_below(folder, |_| false).flatten()));
        for case in cases {
            hasher.value(&(&case.name, &*case.rules));
            found.extend(case.files().cloned());
        }
        for file in found {
            hasher.part(workspace.shown(&file)).file(&file);
        }
    }
    hasher.finish().to_string()
}

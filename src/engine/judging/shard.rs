//! Narrows a selection to one shard.

use std::path::PathBuf;

use crate::engine::options::{RunOptions, ShardChoice};
use crate::model::{Included, Program, Shard};
use crate::support::digest::Hasher;
use crate::support::files;
use crate::workspace::{Task, Workspace};

pub fn take(
    tasks: &mut Vec<Task<'_>>,
    workspace: &Workspace,
    options: &RunOptions,
) -> Option<Shard> {
    let ShardChoice { index, count } = options.shard?;
    let shard = Shard {
        index,
        count,
        plan: fingerprint(workspace, tasks, options),
        solutions: tasks.len(),
    };
    // Tasks are dealt out in turn, which is also how `judge report` puts them back.
    let mut turns = (1..=count).cycle();
    tasks.retain(|_| turns.next() == Some(index));
    Some(shard)
}

/// The same on every machine that judges the same files by the same rules.
/// `--time-scale` is each machine's own.
fn fingerprint(workspace: &Workspace, tasks: &[Task<'_>], options: &RunOptions) -> String {
    let mut hasher = Hasher::default();
    hasher.value(&(&options.checker, options.time_limit, options.debug));
    for tasks in tasks.chunk_by(|left, right| left.problem.id == right.problem.id) {
        hash_problem(workspace, tasks, options, &mut hasher);
    }
    hasher.finish().to_string()
}

/// A shard cannot observe the solutions that it does not run, so this takes the files that were
/// found for them.
fn hash_problem(
    workspace: &Workspace,
    tasks: &[Task<'_>],
    options: &RunOptions,
    hasher: &mut Hasher,
) {
    let Task { problem, cases, .. } = &tasks[0];
    hasher.value(&(&problem.id, &problem.scoring, problem.deciding_case));
    hasher.value(&(problem.golf, problem.skip, problem.helpers.interaction));

    let mut programs = Vec::new();
    for task in tasks {
        hasher.part(workspace.shown(&task.solution.path));
        hasher.value(&(task.expected(), task.solution.is_partial));
        programs.extend(&task.solution.program);
    }
    programs.extend(problem.checker(options.checker.as_ref()));
    programs.extend(&problem.helpers.interactor);

    let mut found = Vec::new();
    for program in programs {
        hasher.value(&(&*program.language, &program.entry));
        found.extend(files_of(program));
    }
    if let Some(folder) = &problem.data_files {
        found.extend(files::files_below(folder, |_| false).flatten());
    }
    for case in cases {
        hasher.value(&(&case.name, &*case.rules, &case.compiler_rules));
        hasher.value(&case.listed().map(|answer| &answer.text));
        found.extend(case.files().cloned());
    }
    for file in found {
        hasher.part(workspace.shown(&file)).file(&file);
    }
}

fn files_of(program: &Program) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for source in program.sources().chain(&program.driver) {
        found.push(source.clone());
        found.extend(program.family().syntax.includes(source));
    }
    for layer in program.included.iter().flat_map(Included::layers) {
        found.extend(files::own_files(layer));
    }
    found
}

//! Narrows a selection to one shard, or to what is not known to pass.

use std::path::PathBuf;

use crate::engine::judging::history::{self, History};
use crate::engine::judging::score::{self, Ending};
use crate::engine::options::{Options, ShardChoice};
use crate::inputs::Disk;
use crate::model::{Case, Included, Shard, Verdict};
use crate::support::digest::Hasher;
use crate::support::files;
use crate::workspace::{Task, Workspace};

pub fn take_shard(
    tasks: &mut Vec<Task<'_>>,
    workspace: &Workspace,
    options: &Options,
) -> Option<Shard> {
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
    shard
}

/// Says whether `--failed` judges the solution, and narrows it to the cases that it is not known to pass.
pub fn keep_unproven(
    task: &mut Task<'_>,
    options: &Options,
    history: &History,
    disk: &Disk,
) -> bool {
    let solution = task.solution;
    let past = match (
        score::program_of(task),
        history.of(&files::shown(&solution.path, &disk.root)),
    ) {
        (Err(Ending::Early { verdict: None, .. }), _) => return false,
        (Ok(_), Some(past)) if past.failed || !past.inputs.has_edited_file(disk) => past,
        _ => return true,
    };
    // A verdict under other rules, or on other files, proves nothing.
    let verdict_on = |case: &Case| {
        let judged = past
            .cases
            .get(&case.name)
            .filter(|_| case.fault.is_none())?;
        (judged.key? == history::case_key(task, case, options)).then_some(judged.verdict)
    };
    let has_failed = past.failed || !solution.expected.contains(&past.verdict);
    if !task.needs_every_case() {
        return has_failed
            || (past.verdict != Verdict::CompileError
                && task.cases.iter().any(|case| verdict_on(case).is_none()));
    }
    let unproven: Vec<_> = task
        .cases
        .iter()
        .copied()
        .filter(|case| verdict_on(case) != Some(Verdict::Accepted))
        .collect();
    if unproven.is_empty() {
        return has_failed;
    }
    task.cases = unproven;
    true
}

/// The same on every machine that judges the same files by the same rules. `--time-scale` is each machine's own.
///
/// A shard cannot observe the solutions that it does not run, so this hashes the files that discovery found.
fn fingerprint(workspace: &Workspace, tasks: &[Task<'_>], options: &Options) -> String {
    let mut hasher = Hasher::default();
    hasher.value(&(&options.checker, options.time_limit, options.debug));
    for tasks in tasks.chunk_by(|left, right| left.problem.id == right.problem.id) {
        let Task { problem, cases, .. } = &tasks[0];
        hasher.value(&(
            &problem.id,
            &problem.groups,
            problem.golf,
            problem.skip,
            problem.deciding_case,
        ));
        hasher.value(&(&problem.grading, problem.helpers.interaction));
        for task in tasks {
            hasher.value(&(
                workspace.shown(&task.solution.path),
                task.expected(),
                task.solution.is_partial,
            ));
        }
        let mut found: Vec<PathBuf> = Vec::new();
        let solutions = tasks.iter().flat_map(|task| &task.solution.program);
        for program in solutions
            .chain(problem.checker(options.checker.as_ref()))
            .chain(&problem.helpers.interactor)
        {
            hasher.value(&(&*program.language, &program.entry));
            let sources = program.sources().chain(&program.driver);
            found.extend(sources.flat_map(|source| {
                [
                    vec![source.clone()],
                    program.family().syntax.includes(source),
                ]
                .concat()
            }));
            found.extend(
                program
                    .included
                    .iter()
                    .flat_map(Included::layers)
                    .flat_map(|it| files::own_files(it)),
            );
        }
        found.extend(
            problem
                .data_files
                .iter()
                .flat_map(|folder| files::files_below(folder, |_| false).flatten()),
        );
        for case in cases {
            hasher.value(&(
                &case.name,
                &*case.rules,
                &case.compiler_rules,
                case.listed().map(|answer| &answer.text),
            ));
            found.extend(case.files().cloned());
        }
        for file in found {
            hasher.part(workspace.shown(&file)).file(&file);
        }
    }
    hasher.finish().to_string()
}

//! Narrows a selection to what is not known to pass, for `--failed`.

use super::Judging;
use super::score::{self, Ending};
use crate::engine::results::{Past, Results};
use crate::model::{Case, Verdict};
use crate::workspace::Task;

/// Drops the solutions that are known to pass, and the cases that the others are known to pass.
pub fn narrow(tasks: &mut Vec<Task<'_>>, results: &Results, judging: &Judging<'_>) {
    tasks.retain_mut(|task| {
        let past = results.of(&judging.workspace.shown(&task.solution.path));
        match (score::program_of(task), past) {
            (Err(Ending::Early { verdict: None, .. }), _) => false,
            (Ok(_), Some(past)) => narrow_task(task, past, judging),
            _ => true,
        }
    });
}

/// Returns whether anything of the task is left to judge.
fn narrow_task(task: &mut Task<'_>, past: &Past, judging: &Judging<'_>) -> bool {
    if !past.failed && past.inputs.has_edited_file(&judging.builder.disk) {
        return true;
    }
    let has_failed = past.failed || !task.solution.expected.contains(&past.verdict);
    let verdict_on = |case: &Case| known_verdict(task, case, past, judging);
    if !task.needs_every_case() {
        let was_run = past.verdict != Verdict::CompileError;
        return has_failed || (was_run && task.cases.iter().any(|case| verdict_on(case).is_none()));
    }
    let mut unproven = task.cases.clone();
    unproven.retain(|case| verdict_on(case) != Some(Verdict::Accepted));
    if unproven.is_empty() {
        return has_failed;
    }
    task.cases = unproven;
    true
}

/// A verdict under other rules, or on other files, proves nothing.
fn known_verdict(
    task: &Task<'_>,
    case: &Case,
    past: &Past,
    judging: &Judging<'_>,
) -> Option<Verdict> {
    let earlier = past.cases.get(&case.name)?;
    // While a solution fails, only its failures are run. The fix may have broken another case.
    if earlier.is_outdated && !past.failed {
        return None;
    }
    if case.fault.is_some() || earlier.key? != judging.keys.of(task, case, judging.options) {
        return None;
    }
    Some(earlier.verdict)
}

//! What judging does for a failure, once its verdict is settled.

use std::path::Path;

use super::Shared;
use super::event::Event;
use super::progress::Progress;
use crate::build::{Failure, Runnable};
use crate::engine::case::case_run::{CaseOutcome, CaseRun};
use crate::engine::case::failed_outputs::{KEPT_PER_VERDICT, explained_per_verdict};
use crate::engine::case::unlocated_crash::UnlocatedCrash;
use crate::engine::case::worker::Worker;
use crate::language::EntryRule;
use crate::model::{CaseResult, Hint, SolutionResult, Verdict};

impl Shared<'_, '_> {
    /// Saves what a failure printed, unless enough earlier cases have the same verdict.
    pub(super) fn save_output(
        &self,
        progress: &Progress<'_, '_>,
        number: usize,
        judged: &mut CaseOutcome,
        worker: &Worker,
    ) {
        let finding = &mut judged.finding;
        let Some(saved) = self.judging.failed_outputs else {
            finding.detail = None;
            return;
        };
        let earlier = earlier_cases_alike(progress, number, finding.verdict);
        if earlier >= explained_per_verdict(progress.task.solution) {
            finding.detail = None;
        } else if finding.verdict != Verdict::JudgeError {
            let solution = Path::new(&progress.path);
            let case = progress.task.cases[number];
            let mut output = judged.output.as_ref();
            let mut stderr = Vec::new();
            if earlier < KEPT_PER_VERDICT {
                stderr = worker.supervisor.stderr(&judged.outcome);
            } else {
                // A text may be huge, and its explanation does without the file.
                output = output.filter(|output| output.is_image);
            }
            saved.save(solution, case, output, stderr, finding);
        }
    }

    /// Adds what takes more than one run to see. A solution that is not red pays nothing.
    pub(super) fn explain(
        &self,
        progress: &Progress<'_, '_>,
        unlocated_crash: Option<(usize, UnlocatedCrash)>,
        result: &mut SolutionResult,
    ) {
        let judging = self.judging;
        if !result.is_red() || judging.failed_outputs.is_none() || judging.cancel.is_cancelled() {
            return;
        }
        // A trial's result may have dropped its case.
        if progress.task.problem.diagnose
            && let Some((number, crash)) = unlocated_crash
            && let Some(case) = result.cases.get_mut(number)
        {
            self.locate_crash(progress, number, &crash, case);
        }
        if let Ok(program) = &progress.task.solution.program
            && judging.workspace.is_unsolved(program)
        {
            say_that_it_is_unsolved(result);
        }
        // A case that passes shows that the guess was right.
        if let Some(guess) = &progress.task.solution.guess
            && result.accepted_cases() == 0
        {
            name_the_guess(Hint::for_owner(guess), result);
        }
        if let Ok(program) = &progress.task.solution.program
            && result.accepted_cases() == 0
            && let Some(entry) = program.entry_calls()
            && entry.rule == EntryRule::OnlyFunction
        {
            let call = entry.calls.concat();
            name_the_guess(Hint::GuessedEntry { call }, result);
        }
    }

    fn locate_crash(
        &self,
        progress: &Progress<'_, '_>,
        number: usize,
        crash: &UnlocatedCrash,
        result: &mut CaseResult,
    ) {
        let judging = self.judging;
        let Some(Ok(programs)) = progress.programs(&self.builds, judging.workspace) else {
            return;
        };
        let [checker, interactor] = programs.helpers;
        let task = progress.task;
        let case = task.cases[number];
        let run = CaseRun {
            root: &judging.workspace.root,
            problem: task.problem,
            case,
            rules: &progress.prepared.rules_for(task.solution, case),
            program: programs.solution,
            checker,
            interactor,
            // Being observed spares the program a copy of every file that it might want.
            is_observed: !programs.solution.data_folders.is_empty(),
            is_timed: false,
            may_lack_an_answer: false,
        };
        // `--fail-fast` has stopped the usual workers by now.
        let supervisor = judging.builder.disk.supervisor(judging.cancel);
        let mut worker = Worker::new(supervisor, run.root);
        let _beside_others = self.machine.read().unwrap();
        crash.locate(
            &mut worker,
            &run,
            |worker| self.build_with_checks(progress, worker),
            result,
        );
    }

    /// `None` when the solution's language has no checks.
    fn build_with_checks(
        &self,
        progress: &Progress<'_, '_>,
        worker: &mut Worker,
    ) -> Option<Result<Runnable, Failure>> {
        let judging = self.judging;
        let checked = progress
            .task
            .solution
            .program
            .as_ref()
            .ok()?
            .with_checks()?;
        let subject = format!("{} with checks, to find out why it failed", progress.path);
        (judging.observer)(Event::Building(&subject));
        let mut built = judging.builder.build(&[&checked], &mut worker.supervisor);
        (judging.observer)(Event::Built);
        Some(built.remove(0).result)
    }
}

/// How many cases before this one have its verdict, and are as hidden or as visible.
fn earlier_cases_alike(progress: &Progress<'_, '_>, number: usize, verdict: Verdict) -> usize {
    let is_hidden = progress.task.cases[number].is_hidden;
    let so_far = progress.so_far.lock().unwrap();
    let Some(so_far) = so_far.as_ref() else {
        return 0;
    };
    let earlier = so_far.cases[..number].iter().flatten();
    earlier
        .filter(|(case, _)| case.verdict == Some(verdict) && case.hidden == is_hidden)
        .count()
}

fn say_that_it_is_unsolved(result: &mut SolutionResult) {
    // A cached case has the hint already.
    let fresh = result.cases.iter_mut().filter(|case| !case.cached);
    let of_cases = fresh.flat_map(|case| &mut case.detail);
    for detail in of_cases.chain(&mut result.detail) {
        detail.hints.insert(0, Hint::UnsolvedTemplate);
    }
}

/// Once is enough. It comes after the other hints, which are surer.
fn name_the_guess(guess: Hint, result: &mut SolutionResult) {
    let mut details = result
        .cases
        .iter_mut()
        .filter_map(|case| case.detail.as_mut());
    if let Some(detail) = details.next() {
        detail.hints.push(guess);
    }
}

//! What judging does for a failure, once its verdict is settled.

use std::path::Path;

use super::progress::{Cast, Progress};
use super::{Event, Judging, Shared};
use crate::engine::case::case_run::{CaseOutcome, CaseRun};
use crate::engine::case::failed_outputs::KEPT_PER_VERDICT;
use crate::engine::case::unlocated_crash::UnlocatedCrash;
use crate::engine::case::worker::Worker;
use crate::model::{SolutionResult, Verdict};

const UNSOLVED: &str = "this is an unsolved template: nothing has been written in it yet";

impl Shared<'_, '_> {
    /// Saves what a failure printed, unless enough earlier cases have the same verdict.
    pub(super) fn save_output(
        &self,
        progress: &Progress<'_, '_>,
        number: usize,
        CaseOutcome {
            finding,
            outcome,
            output,
        }: &mut CaseOutcome,
        worker: &Worker,
    ) {
        let alike = progress
            .so_far
            .lock()
            .unwrap()
            .as_ref()
            .map_or(0, |so_far| {
                let kind = (Some(finding.verdict), progress.task.cases[number].is_hidden);
                so_far.cases[..number]
                    .iter()
                    .flatten()
                    .filter(|(case, _)| (case.verdict, case.hidden) == kind)
                    .count()
            });
        match self
            .judging
            .failed_outputs
            .filter(|_| alike < KEPT_PER_VERDICT)
        {
            None => finding.detail = None,
            Some(_) if finding.verdict == Verdict::JudgeError => {}
            Some(saved) => {
                let (case, stderr) = (
                    progress.task.cases[number],
                    worker.supervisor.stderr(outcome),
                );
                saved.save(
                    Path::new(&progress.path),
                    case,
                    output.as_ref(),
                    stderr,
                    finding,
                );
            }
        }
    }

    /// Adds what takes more than one run to see. A solution that does as it is meant to pays nothing.
    pub(super) fn explain(
        &self,
        progress: &Progress<'_, '_>,
        unlocated_crash: Option<(usize, UnlocatedCrash)>,
        result: &mut SolutionResult,
    ) {
        let (
            Judging {
                workspace,
                failed_outputs,
                cancel,
                ..
            },
            task,
        ) = (self.judging, progress.task);
        if !result.is_red() || failed_outputs.is_none() || cancel.is_cancelled() {
            return;
        }
        // A trial's result may have dropped its case.
        if let Some((number, unlocated_crash)) = unlocated_crash
            .filter(|(number, _)| *number < result.cases.len() && task.problem.diagnose)
        {
            self.diagnose(progress, number, &unlocated_crash, result);
        }
        if task
            .solution
            .program
            .as_ref()
            .is_ok_and(|program| workspace.is_unsolved(program))
        {
            let details = result
                .cases
                .iter_mut()
                .filter(|case| !case.cached)
                .map(|case| &mut case.detail)
                .chain([&mut result.detail]);
            details
                .flatten()
                .for_each(|detail| detail.hints.insert(0, UNSOLVED.into()));
        }
    }

    fn diagnose(
        &self,
        progress: &Progress<'_, '_>,
        number: usize,
        unlocated_crash: &UnlocatedCrash,
        result: &mut SolutionResult,
    ) {
        let (
            Judging {
                workspace,
                builder,
                observer,
                cancel,
                ..
            },
            task,
        ) = (self.judging, progress.task);
        let (Some(Ok(cast)), Ok(source)) = (
            progress.programs(&self.builds, workspace),
            &task.solution.program,
        ) else {
            return;
        };
        let build = |worker: &mut Worker| {
            let checked = source.with_checks()?;
            observer(Event::Building(&format!(
                "{} with checks, to find out why it failed",
                progress.path
            )));
            let built = builder
                .build(&[&checked], &mut worker.supervisor)
                .remove(0)
                .result;
            observer(Event::Built);
            Some(built)
        };
        let Cast {
            solution: program,
            helpers: [checker, interactor],
            ..
        } = cast;
        let (root, problem, case) = (&workspace.root, task.problem, task.cases[number]);
        let rules = &progress.prepared.rules_for(task.solution, case);
        // Being observed spares it a copy of every file that it might want.
        let is_observed = !program.data_folders.is_empty();
        let run = CaseRun {
            root,
            problem,
            case,
            rules,
            program,
            checker,
            interactor,
            is_observed,
            is_timed: false,
        };
        // Its own worker, since `--fail-fast` has stopped the others by now.
        let mut worker = Worker::new(builder.disk.supervisor(cancel), root, false);
        let _beside_others = self.machine.read().unwrap();
        unlocated_crash.solve(&mut worker, &run, build, &mut result.cases[number]);
    }
}

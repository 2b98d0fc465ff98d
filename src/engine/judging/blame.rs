//! Keeps a student's output from causing a JE by crashing the problem's checker or interactor.

use super::Shared;
use crate::compare::Finding;
use crate::engine::case::case_run::CaseRun;
use crate::engine::case::worker::Worker;
use crate::model::{Cause, Program, Verdict};

impl Shared<'_, '_> {
    /// Turns a checker's failure into WA, if it is seen to accept a right answer on the same case.
    pub(super) fn blame_the_output(&self, run: &CaseRun<'_>, finding: &mut Finding) {
        let Some(failure @ Cause::CheckerFailed { .. }) = &finding.cause else {
            return;
        };
        if !self.checker_accepts_a_right_answer(run) {
            return;
        }
        // A crash may quote the checker's source or the answer, so only the teacher hears of it.
        let warning = format!("its output counts as WA, since {failure}");
        *finding = Finding::failed(Verdict::WrongAnswer, Cause::UnreadableOutput);
        finding.detail().warning = Some(warning);
    }

    fn checker_accepts_a_right_answer(&self, run: &CaseRun<'_>) -> bool {
        // The usual worker still holds the student's output.
        let supervisor = self.judging.builder.disk.supervisor(&self.stop);
        let mut worker = Worker::new(supervisor, run.root);
        let _beside_others = self.machine.read().unwrap();
        if worker.accepts_the_expected_output(run) {
            return true;
        }
        let trusted = run.problem.trusted_solutions();
        let mut programs = trusted.flat_map(|solution| &solution.program);
        programs.any(|program| self.passes(program, run, &mut worker))
    }

    fn passes(&self, source: &Program, run: &CaseRun<'_>, worker: &mut Worker) -> bool {
        let builder = self.judging.builder;
        let built = builder.build(&[source], &mut worker.supervisor).remove(0);
        let Ok(program) = &built.result else {
            return false;
        };
        let judged = worker.judge(&CaseRun { program, ..*run });
        judged.finding.verdict.is_accepted()
    }
}

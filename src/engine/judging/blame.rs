//! Keeps a student's output from causing a JE by crashing the problem's checker or interactor.

use super::Shared;
use crate::compare::Finding;
use crate::engine::case::case_run::CaseRun;
use crate::engine::case::worker::Worker;
use crate::model::Verdict;

const UNREADABLE: &str = "this output could not be read";

impl Shared<'_, '_> {
    /// Turns their JE into WA, if they are seen to accept a right answer on the same case.
    pub(super) fn blame_the_output(&self, run: &CaseRun<'_>, finding: &mut Finding) {
        if finding.verdict != Verdict::JudgeError || !finding.is_a_ruling {
            return;
        }
        // Its own worker, since the other still holds the student's output.
        let (builder, mut worker) = (
            self.judging.builder,
            Worker::new(
                self.judging.builder.disk.supervisor(&self.stop),
                run.root,
                false,
            ),
        );
        let _beside_others = self.machine.read().unwrap();
        let mut own = run
            .problem
            .trusted_solutions()
            .flat_map(|solution| &solution.program);
        let is_sound = worker.accepts_the_expected_output(run)
            || own.any(|program| {
                let built = builder
                    .build(&[program], &mut worker.supervisor)
                    .remove(0)
                    .result;
                built.is_ok_and(|ref program| {
                    worker
                        .judge(&CaseRun { program, ..*run })
                        .finding
                        .verdict
                        .is_accepted()
                })
            });
        if is_sound {
            // A crash may quote the checker's source or the answer, so only the teacher hears of it.
            let warning = format!("its output counts as WA, since {}", finding.reason());
            *finding = Finding::new(Verdict::WrongAnswer, UNREADABLE)
                .with(|detail| detail.warning = Some(warning));
        }
    }
}

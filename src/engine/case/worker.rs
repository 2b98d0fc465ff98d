//! Judges one case after another, and makes sure that each verdict is the solution's own doing.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::case_run::{CaseOutcome, CaseRun, Output};
use super::hints::FailedRun;
use super::{batch, checker, interact, verdict};
use crate::build::Runnable;
use crate::compare::{Expected, Finding};
use crate::model::{Cause, Verdict};
use crate::process::{CannotStart, Outcome, Reads, Supervisor};
use crate::support::{clean, files, space};

pub struct Worker {
    pub supervisor: Supervisor,
    /// Runs checkers and interactors, so that the solution's files stay as it left them.
    checker_supervisor: Supervisor,
    pub(super) root: PathBuf,
}

impl Worker {
    pub fn new(supervisor: Supervisor, root: &Path) -> Self {
        Self {
            checker_supervisor: supervisor.another(),
            supervisor,
            root: root.to_owned(),
        }
    }

    /// Any failure of the judge's own becomes JE.
    pub fn judge(&mut self, run: &CaseRun<'_>) -> CaseOutcome {
        let mut judged = self.judge_once(run);
        if judged.outcome.may_have_been_killed() {
            // Only a program that ends itself so will do it twice.
            log::debug!(
                "case {} runs again: something may have killed it",
                run.case.name
            );
            judged = self.judge_once(run);
        }
        if verdict::lacked_space(&judged.finding, &judged.outcome, &run.rules.limits) {
            let cause = Cause::judge_failed(space::advice(&std::env::temp_dir()));
            judged.finding = Finding::failed(Verdict::JudgeError, cause);
        }
        if judged.finding.verdict.is_accepted() {
            judged.finding.cause = verdict::near_limit(&judged.outcome, &run.rules.limits);
        } else if judged.outcome.reads.was_hindered {
            log::debug!(
                "case {} runs again: being observed hindered it",
                run.case.name
            );
            return self.judge(&CaseRun {
                is_observed: false,
                ..*run
            });
        } else if judged.finding.verdict != Verdict::JudgeError {
            self.explain(run, &mut judged);
        }
        judged
    }

    /// Asks the problem's own checker about the case's expected output.
    pub fn accepts_the_expected_output(&mut self, run: &CaseRun<'_>) -> bool {
        if run.interactor.is_none()
            && let Some(external) = run.rules.checker.external()
            && let Some(expected) = &run.case.expected
            && let Ok(expected) = Expected::of(expected)
        {
            let output = Output::text(expected.content);
            let supervisor = &mut self.checker_supervisor;
            let finding = checker::check(supervisor, run, external, &output, &mut Reads::default());
            return finding.is_ok_and(|finding| finding.verdict.is_accepted());
        }
        false
    }

    /// A free path for a file that lasts as long as this worker.
    pub fn temporary(&mut self, name: &str) -> Result<PathBuf> {
        self.supervisor.temporary(name)
    }

    fn judge_once(&mut self, run: &CaseRun<'_>) -> CaseOutcome {
        self.try_to_judge(run).unwrap_or_else(|error| CaseOutcome {
            finding: finding_of(&error, run.program),
            outcome: Outcome::default(),
            output: None,
        })
    }

    fn try_to_judge(&mut self, run: &CaseRun<'_>) -> Result<CaseOutcome> {
        if let Some(fault) = &run.case.fault {
            bail!("{fault}");
        }
        let supervisor = &mut self.supervisor;
        let checker_supervisor = &mut self.checker_supervisor;
        match run.interactor {
            Some(interactor) => interact::judge(supervisor, checker_supervisor, run, interactor),
            None => batch::judge(supervisor, checker_supervisor, run),
        }
    }

    fn explain(&mut self, run: &CaseRun<'_>, judged: &mut CaseOutcome) {
        let failed = FailedRun {
            root: &self.root,
            problem: run.problem,
            program: run.program,
            rules: run.rules,
            outcome: &judged.outcome,
            work_folder: self.supervisor.work_folder().ok(),
        };
        failed.explain(&mut judged.finding);
        if !run.rules.raw
            && let Some(path) = &run.case.input
            && let Ok(input) = File::open(path)
        {
            let advice = clean::nul_advice(&run.input_name(), input);
            judged.finding.add_advice(advice);
        }
    }
}

/// A stranger's source can make its compiler write something that is no program. Any other error
/// is the judge's.
fn finding_of(error: &anyhow::Error, solution: &Runnable) -> Finding {
    if let Some(failure) = error.downcast_ref::<CannotStart>()
        && solution.access.is_some()
        && failure.program == solution.executable()
        && !files::forbids_executing(&failure.program)
    {
        let error = failure.cause.to_string();
        return Finding::failed(Verdict::RuntimeError, Cause::CannotStart { error });
    }
    Finding::failed(
        Verdict::JudgeError,
        Cause::judge_failed(format!("{error:#}")),
    )
}

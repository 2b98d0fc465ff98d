//! The files that a checker or an interactor is given, and what it leaves in them.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::protocol::{MESSAGE_BYTES, Reply};
use super::score_file;
use crate::build::Runnable;
use crate::compare::Finding;
use crate::engine::case::case_run::CaseRun;
use crate::engine::case::input;
use crate::model::{Cause, CheckerFault, Rules, Verdict};
use crate::process::{Grants, Right, Supervisor};
use crate::support::files;

pub struct CheckerFiles {
    input: PathBuf,
    answer: PathBuf,
    /// A folder for Kattis's message and score.
    feedback: PathBuf,
}

impl CheckerFiles {
    pub fn prepare(run: &CaseRun<'_>, supervisor: &mut Supervisor) -> Result<Self> {
        let expected_file = run.case.expected_file().map(PathBuf::as_path);
        let input = copy(
            run,
            run.case.input.as_deref(),
            &supervisor.temporary("input")?,
        )?;
        let answer = copy(run, expected_file, &supervisor.temporary("answer")?)?;
        if let Some(listed) = run.case.listed() {
            fs::write(&answer, format!("{}\n", listed.text))?;
        }
        let feedback = supervisor.temporary("feedback")?;
        fs::create_dir(&feedback)?;
        Ok(Self {
            input,
            answer,
            feedback,
        })
    }

    /// In a sandbox, what `program` may use. `output` is the one more file that it is given.
    pub fn grants(&self, program: &Runnable, output: &Path, right: Right) -> Option<Grants> {
        let mut grants = program.access.as_ref()?.grants.clone().with(output, right);
        for path in [&self.input, &self.answer, &self.feedback] {
            grants = grants.with(path, Right::Write);
        }
        Some(grants)
    }

    pub fn kattis_args(&self) -> Vec<OsString> {
        vec![
            self.input.clone().into(),
            self.answer.clone().into(),
            self.feedback.join("").into(),
        ]
    }

    /// A checker reads `output`, and an interactor writes it.
    pub fn testlib_args(&self, output: &Path) -> Vec<OsString> {
        vec![
            self.input.clone().into(),
            output.into(),
            self.answer.clone().into(),
        ]
    }

    /// The verdict and the score from a program that was given these files.
    pub fn finding(&self, reply: &Reply<'_>, rules: &Rules) -> Finding {
        let message_file = self.feedback.join("judgemessage.txt");
        let (message, _) = files::read_start(&message_file, MESSAGE_BYTES).unwrap_or_default();
        let finding = reply.finding(&message);
        match score_file::read(&self.feedback, rules.score, finding.verdict) {
            Ok(score) => Finding { score, ..finding },
            Err(_) if finding.verdict == Verdict::JudgeError => finding,
            Err(mistake) => {
                let cause = Cause::CheckerFailed {
                    role: reply.role,
                    fault: CheckerFault::BadScore(mistake.to_string()),
                };
                Finding::failed(Verdict::JudgeError, cause)
            }
        }
    }
}

fn copy(run: &CaseRun<'_>, file: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    input::as_file(file, folder, run.rules).with_context(|| run.name_of(file))
}

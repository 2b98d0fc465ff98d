//! Runs one program on one input, and judges what comes of it.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{arbiter, crash, input, interact, verdict};
use crate::build::Runnable;
use crate::compare::{self, Content, Expected, Finding, Kind};
use crate::model::{Case, CaseResult, IMAGE_FILE, Problem, Rules, Size, Verdict};
use crate::process::{End, Job, Outcome, Supervisor};
use crate::support::cancel::Cancel;
use crate::support::files;

pub struct Worker {
    pub(super) supervisor: Supervisor,
    /// Runs checkers and interactors, so that the solution's files stay as it left them.
    pub(super) partner: Supervisor,
    pub(super) cancel: Cancel,
}

pub struct Trial<'a> {
    pub root: &'a Path,
    pub problem: &'a Problem,
    pub case: &'a Case,
    pub program: &'a Runnable,
    /// The problem's checker or interactor.
    pub arbiter: Option<&'a Runnable>,
}

/// What a program made. A file in it lasts until the worker's next run.
#[derive(Debug, Clone)]
pub struct Output {
    pub content: Content,
    pub is_image: bool,
}

pub struct Verdicted {
    pub finding: Finding,
    pub outcome: Outcome,
    pub output: Option<Output>,
}

impl Worker {
    pub fn new(cancel: &Cancel) -> Self {
        Self { supervisor: Supervisor::new(cancel), partner: Supervisor::new(cancel), cancel: cancel.clone() }
    }

    /// Any failure of the judge's own becomes JE.
    pub(super) fn judge(&mut self, trial: &Trial<'_>) -> Verdicted {
        let mut verdicted = self.try_judge(trial).unwrap_or_else(|error| Verdicted {
            finding: Finding::new(Verdict::JudgeError, format!("{error:#}")),
            outcome: Outcome::default(),
            output: None,
        });
        let Verdicted { finding, outcome, .. } = &mut verdicted;
        if finding.verdict.is_accepted() {
            finding.message = verdict::close_call(outcome, &trial.case.rules.limits);
        } else if finding.verdict != Verdict::JudgeError {
            crash::explain(finding, outcome, trial.program, &trial.case.rules.limits);
        }
        verdicted
    }

    fn try_judge(&mut self, trial: &Trial<'_>) -> Result<Verdicted> {
        let Trial { root, problem, case, program, .. } = *trial;
        let name =
            |path: &Option<PathBuf>| path.as_ref().map_or_else(|| case.name.clone(), |path| files::shown(path, root));
        if let Some(fault) = &case.fault {
            bail!("{fault}");
        }
        if let Some(interactor) = trial.arbiter.filter(|_| problem.helpers.interactor.is_some()) {
            return interact::converse(self, trial, interactor);
        }
        let Some(path) = &case.expected else {
            bail!("{} has no expected output; add the file, or let `judge accept` make it", name(&case.input));
        };
        let expected = Expected::open(path).with_context(|| name(&case.expected))?;
        let (stdin, input) = input::clean_file(case.input.as_deref(), case.rules.raw, "input", &mut self.supervisor)
            .with_context(|| name(&case.input))?;
        let mut outcome = self.execute(program, stdin, &case.rules, problem.data_files.as_deref(), Vec::new())?;

        if let Some(finding) = verdict::run_failure(&outcome, &case.rules.limits, &program.language) {
            // A broken case outranks whatever the solution did on it.
            if case.rules.checker.external().is_none() {
                expected.verify(&case.rules).with_context(|| name(&case.expected))?;
            }
            return Ok(Verdicted { finding, outcome, output: None });
        }
        let output = if expected.kind == Kind::Image { self.image(&outcome)? } else { Ok(self.text(&mut outcome)?) };
        let finding = match (&output, case.rules.checker.external()) {
            (Err(why), _) => compare::image::invalid(&expected.content, why.clone())
                .with_context(|| format!("{}: it is not a usable PNG", name(&case.expected)))?,
            (Ok(output), None) => {
                expected.compare(&output.content, &case.rules).with_context(|| name(&case.expected))?
            }
            (Ok(output), Some(external)) => {
                let checker = trial.arbiter.with_context(|| {
                    format!(
                        "the checker is `external`, but {} has no checker.* program",
                        files::shown(&problem.folder, root)
                    )
                })?;
                arbiter::check(&mut self.partner, trial, checker, external, &input, output)?
            }
        };
        Ok(Verdicted { finding: finding.within(case.rules.verdicts), outcome, output: output.ok() })
    }

    fn execute(
        &mut self,
        program: &Runnable,
        stdin: fs::File,
        rules: &Rules,
        data_files: Option<&Path>,
        args: Vec<OsString>,
    ) -> Result<Outcome> {
        self.supervisor.run(Job {
            stdin: Some(stdin.into()),
            data_files,
            ..Job::new(program.command(&rules.limits, args), rules.limits)
        })
    }

    fn text(&mut self, outcome: &mut Outcome) -> Result<Output> {
        let content = match outcome.stdout.take() {
            Some(bytes) => Content::Bytes(bytes),
            None => Content::File(self.supervisor.spill_file()?),
        };
        Ok(Output { content, is_image: false })
    }

    /// The inner error says why there is no image.
    fn image(&mut self, outcome: &Outcome) -> Result<Result<Output, String>> {
        let path = self.supervisor.work_folder()?.join(IMAGE_FILE);
        Ok(match fs::symlink_metadata(&path) {
            Ok(file) if file.is_file() && file.nlink() == 1 => {
                Ok(Output { content: Content::File(path), is_image: true })
            }
            Ok(file) if file.is_file() || file.is_symlink() => {
                Err(format!("{IMAGE_FILE} is a link, not a file of its own"))
            }
            Ok(_) => Err(format!("{IMAGE_FILE} is not a regular file")),
            Err(_) if outcome.stdout_bytes > 0 => {
                Err(format!("it printed something, but wrote no {IMAGE_FILE} in its working folder"))
            }
            Err(_) => Err(format!("it wrote no {IMAGE_FILE} in its working folder")),
        })
    }

    /// Runs a program for what it makes: its image if it wrote one, else its text. The inner error is its own failure.
    pub fn produce(
        &mut self,
        program: &Runnable,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
        args: Vec<OsString>,
    ) -> Result<Result<Output, Finding>> {
        let (stdin, _) = input::clean_file(input, rules.raw, "input", &mut self.supervisor)
            .with_context(|| input.map(files::name_of).unwrap_or_default())?;
        let mut outcome = self.execute(program, stdin, rules, problem.data_files.as_deref(), args)?;
        if let Some(mut finding) = verdict::run_failure(&outcome, &rules.limits, &program.language) {
            crash::explain(&mut finding, &outcome, program, &rules.limits);
            return Ok(Err(finding));
        }
        let wrote_image = self.supervisor.work_folder()?.join(IMAGE_FILE).symlink_metadata().is_ok();
        if !wrote_image {
            return self.text(&mut outcome).map(Ok);
        }
        let sound = |image: Output| {
            compare::image::verify(&image.content)
                .map(|()| image)
                .map_err(|why| format!("{IMAGE_FILE} cannot be read: {why}"))
        };
        Ok(self.image(&outcome)?.and_then(sound).map_err(|why| Finding::new(Verdict::InvalidOutput, why)))
    }

    /// The inner error is why the validator rejects the input. Exit 0 and 42 both accept it.
    pub fn validate(
        &mut self,
        validator: &Runnable,
        problem: &Problem,
        input: Option<&Path>,
    ) -> Result<Result<(), String>> {
        let rules = arbiter::helper_rules(&problem.rules);
        let (stdin, _) = input::clean_file(input, rules.raw, "input", &mut self.supervisor)?;
        let mut outcome = self.execute(validator, stdin, &rules, problem.data_files.as_deref(), Vec::new())?;
        if outcome.stopped.is_some() {
            let failure =
                verdict::run_failure(&outcome, &rules.limits, &validator.language).and_then(|finding| finding.message);
            bail!("the validator failed: {}", failure.unwrap_or_default());
        }
        if outcome.stderr_bytes == 0 {
            outcome.stderr_tail = outcome.stdout.take().unwrap_or_default();
        }
        Ok(if matches!(outcome.end, End::Exited(0 | 42)) {
            Ok(())
        } else {
            Err(format!("the validator {}", crash::ending(&outcome)))
        })
    }

    /// A free path for a file that lasts as long as this worker.
    pub fn temporary(&mut self, name: &str) -> Result<PathBuf> {
        self.supervisor.temporary(name)
    }
}

impl Verdicted {
    pub fn into_result(self, case: &Case) -> CaseResult {
        let Self { finding, outcome, .. } = self;
        CaseResult {
            verdict: Some(finding.verdict),
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: Size(outcome.memory_bytes),
            message: finding.message,
            detail: finding.detail,
            ..CaseResult::blank(case)
        }
    }
}

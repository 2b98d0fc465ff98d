//! Runs one program on one input, and judges what comes of it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::case_run::{CaseOutcome, CaseRun, Output};
use super::input::{self, Lender};
use super::{checker, crash, interact, verdict};
use crate::build::Runnable;
use crate::compare::{self, Content, Expected, Finding, Kind};
use crate::model::{IMAGE_FILE, Limits, Problem, Rules, Verdict};
use crate::process::{Command, End, Job, Outcome, Supervisor};
use crate::support::{clean, files, space, words};

pub struct Worker {
    pub(super) supervisor: Supervisor,
    /// Runs checkers and interactors, so that the solution's files stay as it left them.
    second: Supervisor,
}

/// What came of running a program for its output.
pub enum Produced {
    Output(Output),
    Failure(Finding),
}

impl Worker {
    pub(super) fn new(mut supervisor: Supervisor, has_spare_core: bool) -> Self {
        supervisor.has_spare_core = has_spare_core;
        Self { second: supervisor.another(), supervisor }
    }

    /// Any failure of the judge's own becomes JE.
    pub(super) fn judge(&mut self, run: &CaseRun<'_>) -> CaseOutcome {
        let judged = input::lending(run.rules.raw, |lender| self.try_judge(run, lender));
        let mut judged = judged.unwrap_or_else(|error| CaseOutcome {
            finding: Finding::new(Verdict::JudgeError, format!("{error:#}")),
            outcome: Outcome::default(),
            output: None,
        });
        let CaseOutcome { finding, outcome, .. } = &mut judged;
        if lacked_space(finding, outcome, &run.rules.limits) {
            *finding = Finding::new(Verdict::JudgeError, space::advice(&std::env::temp_dir()));
        }
        if finding.verdict.is_accepted() {
            finding.message = verdict::close_call(outcome, &run.rules.limits);
        } else if outcome.reads.was_hindered {
            return self.judge(&CaseRun { is_observed: false, ..*run });
        } else if finding.verdict != Verdict::JudgeError {
            crash::explain(finding, outcome, run.program, &run.rules.limits);
            let input = run.case.input.as_deref().filter(|_| !run.rules.raw);
            finding
                .add_to_message(input.and_then(|path| clean::nul_advice(&run.name_of(input), File::open(path).ok()?)));
        }
        judged
    }

    fn try_judge(&mut self, run: &CaseRun<'_>, lender: Lender) -> Result<CaseOutcome> {
        let CaseRun { problem, case, rules, program, .. } = *run;
        let (input_name, expected_name) =
            (|| run.name_of(case.input.as_deref()), || run.name_of(case.expected.as_deref()));
        if let Some(fault) = &case.fault {
            bail!("{fault}");
        }
        if let Some(interactor) = run.checker.filter(|_| problem.is_interactive()) {
            return interact::converse(&mut self.supervisor, &mut self.second, run, interactor, lender);
        }
        let Some(path) = &case.expected else {
            let id = words::shell_word(&problem.id);
            bail!("{} has no expected output; add the file, or let `judge accept {id}` make it", input_name());
        };
        let expected = Expected::open(path).with_context(expected_name)?;
        let (stdin, lease) = lender.stream(case.input.as_deref()).with_context(input_name)?;
        let job = run.job(program.command(&rules.limits, []), rules.limits);
        let mut outcome =
            self.supervisor.run(Job { stdin: Some(stdin.into()), leases: Vec::from_iter(lease), ..job })?;

        if let Some(finding) = verdict::run_failure(&outcome, &rules.limits, &program.language) {
            // A broken case outranks whatever the solution did on it.
            if rules.checker.external().is_none() {
                expected.verify(rules).with_context(expected_name)?;
            }
            return Ok(CaseOutcome { finding, outcome, output: None });
        }
        let output = match expected.kind {
            Kind::Image => image_in(&self.supervisor.work_folder()?, &outcome),
            Kind::Text | Kind::Hash => Ok(self.text(&mut outcome)?),
        };
        let finding = match (&output, rules.checker.external()) {
            (Err(why), _) => compare::image::invalid(&expected.content, why.clone())
                .with_context(|| format!("{}: it is not a usable PNG", expected_name()))?,
            (Ok(output), None) => expected.compare(&output.content, rules).with_context(expected_name)?,
            (Ok(output), Some(external)) => {
                checker::check(&mut self.second, run, external, lender, output, &mut outcome.reads)?
            }
        };
        Ok(CaseOutcome { finding: finding.under(rules), outcome, output: output.ok() })
    }

    fn execute(
        &mut self,
        command: &Command,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
    ) -> Result<Outcome> {
        input::lending(rules.raw, |lender| {
            let (stdin, lease) = lender.stream(input).with_context(|| input.map(files::name_of).unwrap_or_default())?;
            let job = Job { data_files: problem.data_files.as_deref(), ..Job::new(command.clone(), rules.limits) };
            self.supervisor.run(Job { stdin: Some(stdin.into()), leases: Vec::from_iter(lease), ..job })
        })
    }

    fn text(&mut self, outcome: &mut Outcome) -> Result<Output> {
        let content = match outcome.stdout.take() {
            Some(bytes) => Content::Bytes(bytes),
            None => Content::File(self.supervisor.spill_file()?),
        };
        Ok(Output { content, is_image: false })
    }

    /// Runs a program for what it makes: its image if it wrote one, else its text.
    pub fn produce(
        &mut self,
        program: &Runnable,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
        args: Vec<OsString>,
    ) -> Result<Produced> {
        let mut outcome = self.execute(&program.command(&rules.limits, args), problem, rules, input)?;
        if let Some(mut finding) = verdict::run_failure(&outcome, &rules.limits, &program.language) {
            ensure!(!lacked_space(&finding, &outcome, &rules.limits), space::advice(&std::env::temp_dir()));
            crash::explain(&mut finding, &outcome, program, &rules.limits);
            return Ok(Produced::Failure(finding));
        }
        let folder = self.supervisor.work_folder()?;
        if folder.join(IMAGE_FILE).symlink_metadata().is_err() {
            return self.text(&mut outcome).map(Produced::Output);
        }
        let image = image_in(&folder, &outcome).and_then(|image| match compare::image::verify(&image.content) {
            Ok(()) => Ok(image),
            Err(why) => Err(format!("{IMAGE_FILE} cannot be read: {why}")),
        });
        Ok(image.map_or_else(|why| Produced::Failure(Finding::new(Verdict::InvalidOutput, why)), Produced::Output))
    }

    /// Why the validator rejects the input, if it does. Exit 0 and 42 both accept it.
    pub fn objection(
        &mut self,
        validator: &Runnable,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
    ) -> Result<Option<String>> {
        let rules = checker::helper_rules(rules);
        let mut outcome = self.execute(&validator.command(&rules.limits, []), problem, &rules, input)?;
        if outcome.stopped.is_some() {
            let failure = verdict::run_failure(&outcome, &rules.limits, &validator.language);
            bail!("the validator failed: {}", failure.and_then(|finding| finding.message).unwrap_or_default());
        }
        if outcome.stderr_bytes == 0 {
            outcome.stderr_tail = outcome.stdout.take().unwrap_or_default();
        }
        Ok((!matches!(outcome.end, End::Exited(0 | 42))).then(|| format!("the validator {}", crash::ending(&outcome))))
    }

    /// A free path for a file that lasts as long as this worker.
    pub fn temporary(&mut self, name: &str) -> Result<PathBuf> {
        self.supervisor.temporary(name)
    }
}

/// Whether a full disk may have caused this failure. A passed limit is always the program's own doing.
fn lacked_space(finding: &Finding, outcome: &Outcome, limits: &Limits) -> bool {
    match finding.verdict {
        Verdict::Accepted | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => false,
        Verdict::JudgeError => space::is_complaint(finding.reason()),
        _ => {
            let folder = std::env::temp_dir();
            // A program may remove what it wrote before it ends.
            let has_complained = space::is_complaint(&String::from_utf8_lossy(&outcome.stderr_tail));
            space::is_full(&folder) || (has_complained && space::free_bytes(&folder) < limits.output.0)
        }
    }
}

/// The image that a run left in its folder, or why there is none.
fn image_in(folder: &Path, outcome: &Outcome) -> Result<Output, String> {
    let path = folder.join(IMAGE_FILE);
    let why = match fs::symlink_metadata(&path) {
        Ok(file) if file.is_file() && file.nlink() == 1 => {
            return Ok(Output { content: Content::File(path), is_image: true });
        }
        Ok(file) if file.is_file() || file.is_symlink() => format!("{IMAGE_FILE} is a link, not a file of its own"),
        Ok(_) => format!("{IMAGE_FILE} is not a regular file"),
        Err(_) if outcome.stdout_bytes == 0 => format!("it wrote no {IMAGE_FILE} in its working folder"),
        Err(_) => format!("it printed something, but wrote no {IMAGE_FILE} in its working folder"),
    };
    Err(why)
}

//! Runs one program on one input, and judges what comes of it.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::build::Runnable;
use crate::compare::{self, Expected, Finding, Kind};
use crate::engine::case::advice::Failed;
use crate::engine::case::case_run::{self, CaseOutcome, CaseRun, Output};
use crate::engine::case::checker;
use crate::engine::case::crash;
use crate::engine::case::input;
use crate::engine::case::interact;
use crate::engine::case::product::{self, Finished, Produced};
use crate::engine::case::trial;
use crate::engine::case::verdict;
use crate::model::{Limits, Problem, Rules, Verdict};
use crate::process::{CannotStart, End, Job, Outcome, Reads, Supervisor};
use crate::support::{clean, files, space, words};

pub struct Worker {
    pub supervisor: Supervisor,
    /// Runs checkers and interactors, so that the solution's files stay as it left them.
    second: Supervisor,
    root: PathBuf,
}

impl Worker {
    pub fn new(mut supervisor: Supervisor, root: &Path, has_spare_core: bool) -> Self {
        supervisor.has_spare_core = has_spare_core;
        Self {
            second: supervisor.another(),
            supervisor,
            root: root.to_owned(),
        }
    }

    /// Any failure of the judge's own becomes JE.
    pub fn judge(&mut self, run: &CaseRun<'_>) -> CaseOutcome {
        let mut judged = self.try_judge(run);
        // Only a program that ends itself so will do it twice.
        if judged
            .as_ref()
            .is_ok_and(|judged| judged.outcome.may_have_been_killed())
        {
            judged = self.try_judge(run);
        }
        let mut judged = judged.unwrap_or_else(|error| CaseOutcome {
            finding: finding_of(&error, run.program),
            outcome: Outcome::default(),
            output: None,
        });
        let CaseOutcome {
            finding, outcome, ..
        } = &mut judged;
        if lacked_space(finding, outcome, &run.rules.limits) {
            *finding = Finding::new(Verdict::JudgeError, space::advice(&std::env::temp_dir()));
        }
        if finding.verdict.is_accepted() {
            finding.message = verdict::close_call(outcome, &run.rules.limits);
        } else if outcome.reads.was_hindered {
            return self.judge(&CaseRun {
                is_observed: false,
                ..*run
            });
        } else if finding.verdict != Verdict::JudgeError {
            self.explain(finding, outcome, run.program, run.problem, run.rules);
            let input = run.case.input.as_deref().filter(|_| !run.rules.raw);
            finding.add_to_message(
                input.and_then(|path| {
                    clean::nul_advice(&run.name_of(input), File::open(path).ok()?)
                }),
            );
        }
        judged
    }

    fn explain(
        &self,
        finding: &mut Finding,
        outcome: &Outcome,
        program: &Runnable,
        problem: &Problem,
        rules: &Rules,
    ) {
        crash::explain(finding, outcome, program, &rules.limits);
        let failed = Failed {
            root: &self.root,
            problem,
            program,
            rules,
            outcome,
            verdict: finding.verdict,
        };
        failed.add_hints(finding);
    }

    fn try_judge(&mut self, run: &CaseRun<'_>) -> Result<CaseOutcome> {
        let CaseRun {
            problem,
            case,
            rules,
            program,
            ..
        } = *run;
        let input_name = || run.name_of(case.input.as_deref());
        let expected_name = || {
            case.expected
                .iter()
                .map(|expected| expected.place(run.root))
                .collect::<String>()
        };
        if let Some(fault) = &case.fault {
            bail!("{fault}");
        }
        if let Some(interactor) = run.interactor {
            return self.interact(run, interactor);
        }
        if case.expected.is_none() && !case.is_trial() {
            let id = words::shell_word(&problem.id);
            bail!(
                "{} has no expected output; add the file, or let `judge accept {id}` make it",
                input_name()
            );
        }
        let mut expected = case
            .expected
            .as_ref()
            .map(Expected::of)
            .transpose()
            .with_context(expected_name)?;
        if let Some(expected) = &mut expected {
            // `--checker` would hold for the list's answers too.
            expected.is_exact |= problem.number.is_some() || case.input.is_none();
        }
        let input = input::as_stream(case.input.as_deref(), rules).with_context(input_name)?;
        let mut outcome =
            self.supervisor
                .run(case_run::with_input(run.solution_job(), input, rules))?;

        let mut finished = Finished {
            supervisor: &mut self.supervisor,
            outcome: &mut outcome,
            interface: &rules.interface,
        };
        let produced = match (
            verdict::run_failure(finished.outcome, &rules.limits, &program.language),
            &expected,
        ) {
            (Some(finding), _) => Produced::Failure(finding),
            (None, None) => finished.answer()?,
            (
                None,
                Some(Expected {
                    kind: Kind::Text | Kind::Hash,
                    ..
                }),
            ) => finished.text()?,
            (None, Some(Expected { content, .. })) => {
                match finished
                    .supervisor
                    .work_folder()
                    .map(|it| finished.image(&it))?
                {
                    Ok(image) => Produced::Output(image),
                    Err(why) => {
                        Produced::Failure(compare::image::invalid(content, why).with_context(
                            || format!("{}: it is not a usable PNG", expected_name()),
                        )?)
                    }
                }
            }
        };
        let (finding, output) = match (produced, &expected) {
            (Produced::Failure(finding), _) => {
                // A broken case outranks whatever the solution did on it.
                let mut checked = expected
                    .iter()
                    .filter(|_| rules.checker.external().is_none());
                checked
                    .try_for_each(|expected| expected.verify(rules))
                    .with_context(expected_name)?;
                (finding, None)
            }
            (Produced::Output(output), None) => (trial::finding(&output)?, None),
            (Produced::Output(output), Some(expected)) => (
                self.compare(run, expected, &output, &mut outcome.reads)?,
                Some(output),
            ),
        };
        Ok(CaseOutcome {
            finding: finding.under(rules),
            outcome,
            output,
        })
    }

    fn interact(&mut self, run: &CaseRun<'_>, interactor: &Runnable) -> Result<CaseOutcome> {
        let mut judged =
            interact::converse(&mut self.supervisor, &mut self.second, run, interactor)?;
        let CaseOutcome {
            finding,
            outcome,
            output: Some(output),
        } = &mut judged
        else {
            return Ok(judged);
        };
        let checked = match (run.rules.checker.external(), &run.case.expected) {
            (Some(external), _) => {
                checker::check(&mut self.second, run, external, output, &mut outcome.reads)?
            }
            (None, Some(expected)) => (Expected::of(expected)
                .and_then(|it| it.compare(&output.content, run.rules)))
            .with_context(|| expected.place(run.root))?,
            (None, None) => Finding::ACCEPTED,
        };
        let transcript = finding.detail.take().and_then(|detail| detail.transcript);
        *finding = checked.under(run.rules);
        if !finding.verdict.is_accepted() {
            finding.detail().transcript = transcript;
        }
        Ok(judged)
    }

    /// Asks the problem's own checker.
    pub fn accepts_the_expected_output(&mut self, run: &CaseRun<'_>) -> bool {
        let (Some(external), Some(expected), None) = (
            run.rules.checker.external(),
            &run.case.expected,
            run.interactor,
        ) else {
            return false;
        };
        let Ok(Expected { content, .. }) = Expected::of(expected) else {
            return false;
        };
        let output = Output {
            content,
            is_image: false,
        };
        let finding = checker::check(
            &mut self.second,
            run,
            external,
            &output,
            &mut Reads::default(),
        );
        finding.is_ok_and(|finding| finding.verdict.is_accepted())
    }

    /// Adds what a checker reads to `reads`.
    fn compare(
        &mut self,
        run: &CaseRun<'_>,
        expected: &Expected,
        whole: &Output,
        reads: &mut Reads,
    ) -> Result<Finding> {
        let CaseRun { case, rules, .. } = *run;
        let output = match product::extracted(whole, &rules.interface)? {
            Produced::Output(output) => output,
            Produced::Failure(finding) => return Ok(finding),
        };
        if let Some(external) = rules.checker.external() {
            return checker::check(&mut self.second, run, external, &output, reads);
        }
        let name = || {
            case.expected
                .iter()
                .map(|expected| expected.place(run.root))
                .collect::<String>()
        };
        let mut finding = expected
            .compare(&output.content, rules)
            .with_context(name)?;
        // Where there is input, a label is simply wrong: the statement says what to print.
        if !finding.verdict.is_accepted()
            && case.input.is_none()
            && !whole.is_image
            && let Some(hint) = compare::extract::hint(expected, &whole.content, rules)
        {
            finding.detail().hints = vec![hint];
        }
        Ok(finding)
    }

    fn execute(
        &mut self,
        program: &Runnable,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
        args: &[OsString],
    ) -> Result<Outcome> {
        let mut run = |is_observed: bool| {
            let input = input::as_stream(input, rules)
                .with_context(|| input.map(files::name_of).unwrap_or_default())?;
            let job = Job {
                is_observed,
                ..case_run::job_for(program, problem, rules, args.to_vec())
            };
            self.supervisor.run(case_run::with_input(job, input, rules))
        };
        // Being observed spares it a copy of every file that it might want.
        let outcome = run(!program.data_folders.is_empty())?;
        if outcome.reads.was_hindered && !outcome.succeeded() {
            run(false)
        } else {
            Ok(outcome)
        }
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
        let mut outcome = self.execute(program, problem, rules, input, &args)?;
        if let Some(mut finding) = verdict::run_failure(&outcome, &rules.limits, &program.language)
        {
            ensure!(
                !lacked_space(&finding, &outcome, &rules.limits),
                space::advice(&std::env::temp_dir())
            );
            self.explain(&mut finding, &outcome, program, problem, rules);
            return Ok(Produced::Failure(finding));
        }
        Finished {
            supervisor: &mut self.supervisor,
            outcome: &mut outcome,
            interface: &rules.interface,
        }
        .answer()
    }

    /// How the validator rejects the input, if it does. Exit 42 accepts it, and so does 0 unless it is Kattis's.
    pub fn objection(
        &mut self,
        validator: &Runnable,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
        kattis_args: Option<&[OsString]>,
    ) -> Result<Option<String>> {
        let rules = checker::tool_rules(rules);
        let mut outcome = self.execute(
            validator,
            problem,
            &rules,
            input,
            kattis_args.unwrap_or_default(),
        )?;
        if outcome.stopped.is_some() {
            let failure = verdict::run_failure(&outcome, &rules.limits, &validator.language);
            bail!(
                "the validator failed: {}",
                failure
                    .and_then(|finding| finding.message)
                    .unwrap_or_default()
            );
        }
        if outcome.stderr_bytes == 0 {
            outcome.stderr_tail = outcome.stdout.take().unwrap_or_default();
        }
        let is_valid = outcome.end == End::Exited(42)
            || (outcome.end == End::Exited(0) && kattis_args.is_none());
        Ok((!is_valid).then(|| crash::ending(&outcome)))
    }

    /// A free path for a file that lasts as long as this worker.
    pub fn temporary(&mut self, name: &str) -> Result<PathBuf> {
        self.supervisor.temporary(name)
    }
}

/// A stranger's source can make its compiler write something that is no program. Any other error is the judge's.
fn finding_of(error: &anyhow::Error, solution: &Runnable) -> Finding {
    match error
        .downcast_ref::<CannotStart>()
        .filter(|it| solution.permit.is_some() && it.program == solution.executable())
        .filter(|it| !files::forbids_executing(&it.program))
    {
        Some(CannotStart { cause, .. }) => Finding::new(
            Verdict::RuntimeError,
            format!("its build made no program that can be started: {cause}"),
        ),
        None => Finding::new(Verdict::JudgeError, format!("{error:#}")),
    }
}

/// Whether a full disk may have caused this failure. A passed limit is always the program's own doing.
fn lacked_space(finding: &Finding, outcome: &Outcome, limits: &Limits) -> bool {
    match finding.verdict {
        Verdict::Accepted | Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
            false
        }
        Verdict::JudgeError => space::is_complaint(finding.reason()),
        _ => {
            let folder = std::env::temp_dir();
            // A program may remove what it wrote before it ends.
            let has_complained =
                space::is_complaint(&String::from_utf8_lossy(&outcome.stderr_tail));
            space::is_full(&folder)
                || (has_complained && space::free_bytes(&folder) < limits.output.0)
        }
    }
}

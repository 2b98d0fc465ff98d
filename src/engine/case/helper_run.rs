//! Runs a program that is not being judged: a generator, a reference or a validator.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};

use super::feeding::Feed;
use super::hints::FailedRun;
use super::product::{Finished, Produced};
use super::worker::Worker;
use super::{case_run, checker, ending, verdict};
use crate::build::Runnable;
use crate::model::{Problem, Rules};
use crate::process::{End, Job, Outcome, Supervisor};
use crate::support::space;

struct HelperRun<'a> {
    program: &'a Runnable,
    feed: Feed<'a>,
    args: &'a [OsString],
}

impl Worker {
    /// Runs a program for what it makes: its image if it wrote one, else its text.
    pub fn produce(
        &mut self,
        program: &Runnable,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
        args: Vec<OsString>,
    ) -> Result<Produced> {
        let run = HelperRun {
            program,
            feed: Feed {
                root: &self.root,
                problem,
                rules,
                input,
            },
            args: &args,
        };
        let mut outcome = run.execute(&mut self.supervisor)?;
        let failure = verdict::run_failure(&outcome, &rules.limits, &program.language);
        let Some(mut finding) = failure else {
            let mut finished = Finished {
                supervisor: &mut self.supervisor,
                outcome: &mut outcome,
                interface: &rules.interface,
                policy: problem.policy,
            };
            return finished.answer();
        };
        if verdict::lacked_space(&finding, &outcome, &rules.limits) {
            bail!(space::advice(&std::env::temp_dir()));
        }
        let failed = FailedRun {
            root: &self.root,
            problem,
            program,
            rules,
            outcome: &outcome,
            work_folder: None,
        };
        failed.explain(&mut finding);
        Ok(Produced::Failure(finding))
    }

    /// How the validator rejects the input, if it does. Exit 42 accepts the input, and so does 0
    /// unless the validator is Kattis's.
    pub fn objection(
        &mut self,
        validator: &Runnable,
        problem: &Problem,
        rules: &Rules,
        input: Option<&Path>,
        kattis_args: Option<&[OsString]>,
    ) -> Result<Option<String>> {
        let rules = checker::tool_rules(rules);
        let run = HelperRun {
            program: validator,
            feed: Feed {
                root: &self.root,
                problem,
                rules: &rules,
                input,
            },
            args: kattis_args.unwrap_or_default(),
        };
        let mut outcome = run.execute(&mut self.supervisor)?;
        if outcome.stopped.is_some()
            && let Some(failure) =
                verdict::run_failure(&outcome, &rules.limits, &validator.language)
        {
            bail!("the validator failed: {}", failure.reason());
        }
        match outcome.end {
            End::Exited(42) => return Ok(None),
            End::Exited(0) if kattis_args.is_none() => return Ok(None),
            _ => {}
        }
        if outcome.stderr_bytes == 0 {
            outcome.stderr_tail = outcome.stdout.take().unwrap_or_default();
        }
        Ok(Some(ending::with_last_words(&outcome).to_string()))
    }
}

impl HelperRun<'_> {
    fn execute(&self, supervisor: &mut Supervisor) -> Result<Outcome> {
        // Being observed spares the program a copy of every file that it might want.
        let outcome = self.attempt(supervisor, !self.program.data_folders.is_empty())?;
        if outcome.reads.was_hindered && !outcome.succeeded() {
            log::debug!("the program runs again: being observed hindered it");
            return self.attempt(supervisor, false);
        }
        Ok(outcome)
    }

    fn attempt(&self, supervisor: &mut Supervisor, is_observed: bool) -> Result<Outcome> {
        let Feed { problem, rules, .. } = self.feed;
        let (outcome, _) = self.feed.run(supervisor, || Job {
            is_observed,
            ..case_run::job_for(self.program, problem, rules, self.args)
        })?;
        Ok(outcome)
    }
}

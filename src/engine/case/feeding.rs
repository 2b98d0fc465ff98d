//! Runs a program on an input, even one that opens another case's input by its path.

use std::fs::{File, FileTimes};
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};

use super::input;
use crate::model::{DataPlace, Problem, Rules};
use crate::process::{Job, Outcome, Reads, Supervisor};
use crate::support::files;

pub struct Feed<'a> {
    pub root: &'a Path,
    pub problem: &'a Problem,
    pub rules: &'a Rules,
    /// `None` is empty input.
    pub input: Option<&'a Path>,
}

impl<'a> Feed<'a> {
    /// Also gives the path at which the program found this input in place of another.
    pub fn run(
        &self,
        supervisor: &mut Supervisor,
        job: impl Fn() -> Job<'a>,
    ) -> Result<(Outcome, Option<&'a Path>)> {
        let stream = self.stream()?;
        let opens_files = self.problem.policy.data_place == DataPlace::BesideSource;
        let Some(own) = self.input.filter(|_| opens_files) else {
            return Ok((supervisor.run(self.with(job(), stream))?, None));
        };
        // The kernel will move this time if the program reads the input, even as `/dev/stdin`.
        stream.set_times(FileTimes::new().set_accessed(UNIX_EPOCH))?;
        let outcome = supervisor.run(self.with(job(), stream.try_clone()?))?;
        if stream.metadata()?.accessed()? != UNIX_EPOCH || outcome.reads.has_opened(own) {
            return Ok((outcome, None));
        }
        let Some(opened) = self.only_input_among(&outcome.reads) else {
            return Ok((outcome, None));
        };
        let again = Job {
            substitute: Some((opened, own)),
            ..self.with(job(), self.stream()?)
        };
        Ok((supervisor.run(again)?, Some(opened)))
    }

    fn stream(&self) -> Result<File> {
        let name = || self.input.map(|file| files::shown(file, self.root));
        input::as_stream(self.input, self.rules).with_context(|| name().unwrap_or_default())
    }

    /// Gives the input as a named file if the rules ask for that, and else on standard input.
    fn with(&self, mut job: Job<'a>, stream: File) -> Job<'a> {
        match &self.rules.interface.input_file {
            Some(name) => job.input_file = Some((name.as_str(), stream)),
            None => job.stdin = Some(stream.into()),
        }
        job
    }

    fn only_input_among(&self, reads: &Reads) -> Option<&'a Path> {
        let inputs = self.problem.all_cases().flat_map(|case| &case.input);
        match Vec::from_iter(inputs.filter(|input| reads.has_opened(input)))[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}

//! One run of one solution on one case: what goes in, and what comes out.

use std::ffi::OsString;
use std::path::Path;

use crate::build::Runnable;
use crate::compare::{Content, Finding};
use crate::model::{Case, CaseResult, FileName, Problem, Rules, Size, VALUE_VARIABLE};
use crate::process::{Budget, Command, Grants, Job, Outcome};
use crate::support::files;

/// In the working folder, the file that has the value that a module returned.
pub(super) const VALUE_FILE: &str = ".judge-value";

#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub root: &'a Path,
    pub problem: &'a Problem,
    pub case: &'a Case,
    /// These rules hold, and not the case's own.
    pub rules: &'a Rules,
    pub program: &'a Runnable,
    /// The problem's external checker.
    pub checker: Option<&'a Runnable>,
    pub interactor: Option<&'a Runnable>,
    /// The files that the programs read are noted.
    pub is_observed: bool,
    /// The run is for a benchmark.
    pub is_timed: bool,
    /// Where the case has no expected output, a run that ends well is accepted.
    pub may_lack_an_answer: bool,
}

pub struct CaseOutcome {
    pub finding: Finding,
    /// How the solution ran. Its reads include the checker's.
    pub outcome: Outcome,
    pub output: Option<Output>,
}

/// What a program made. A file in it lasts until the worker's next run.
#[derive(Debug, Clone)]
pub struct Output {
    pub content: Content,
    pub is_image: bool,
}

impl<'a> CaseRun<'a> {
    /// The solution's job, with no input yet.
    pub(super) fn solution_job(&self) -> Job<'a> {
        Job {
            is_observed: self.is_observed,
            is_timed: self.is_timed,
            ..job_for(self.program, self.problem, self.rules, &[])
        }
    }

    /// A job for the checker or the interactor.
    pub(super) fn checker_job(
        &self,
        command: Command,
        budget: Budget,
        grants: Option<&'a Grants>,
    ) -> Job<'a> {
        Job {
            data_files: self.problem.data_files.as_deref(),
            is_observed: self.is_observed,
            grants,
            ..Job::new(command, budget)
        }
    }

    /// One of the case's files, as a message names it.
    pub(super) fn name_of(&self, file: Option<&Path>) -> String {
        match file {
            Some(file) => files::shown(file, self.root),
            None => self.case.name.clone(),
        }
    }

    pub(super) fn input_name(&self) -> String {
        self.name_of(self.case.input.as_deref())
    }

    pub(super) fn expected_name(&self) -> String {
        match &self.case.expected {
            Some(expected) => expected.place(self.root),
            None => String::new(),
        }
    }
}

impl CaseOutcome {
    pub fn into_result(self, run: &CaseRun<'_>) -> CaseResult {
        CaseResult {
            verdict: Some(self.finding.verdict),
            cpu: self.outcome.cpu,
            wall: self.outcome.wall,
            memory: Size(self.outcome.memory_bytes),
            score: self.finding.score,
            cause: self.finding.cause,
            detail: self.finding.detail,
            ..CaseResult::blank(run.case, run.rules)
        }
    }
}

impl Output {
    pub(super) fn text(content: Content) -> Self {
        Self {
            content,
            is_image: false,
        }
    }
}

/// A run of a program under these rules, with no input yet.
pub(super) fn job_for<'a>(
    program: &'a Runnable,
    problem: &'a Problem,
    rules: &'a Rules,
    more_args: &[OsString],
) -> Job<'a> {
    let own_args = rules.interface.args.iter().map(OsString::from);
    let mut command = program.command(&rules.limits, own_args.chain(more_args.iter().cloned()));
    if problem.policy.takes_returned_values {
        command.env.push((VALUE_VARIABLE.into(), VALUE_FILE.into()));
    }
    Job {
        data_files: problem.data_files.as_deref(),
        data_folders: &program.data_folders,
        grants: program.access.as_ref().map(|access| &access.grants),
        output_file: rules.interface.output_file.as_ref().map(FileName::as_str),
        ..Job::new(command, rules.limits)
    }
}

//! One run of one solution on one case: what goes in, and what comes out.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;

use crate::build::Runnable;
use crate::compare::{Content, Finding};
use crate::model::{Case, CaseResult, FileName, Problem, Rules, Size};
use crate::process::{Budget, Command, Grants, Job, Outcome};
use crate::support::files;

#[derive(Clone, Copy)]
pub struct CaseRun<'a> {
    pub root: &'a Path,
    pub problem: &'a Problem,
    pub case: &'a Case,
    /// These hold, and not the case's own.
    pub rules: &'a Rules,
    pub program: &'a Runnable,
    /// The problem's external checker.
    pub checker: Option<&'a Runnable>,
    pub interactor: Option<&'a Runnable>,
    pub is_observed: bool,
    /// For a benchmark.
    pub is_timed: bool,
}

/// What a program made. A file in it lasts until the worker's next run.
#[derive(Debug, Clone)]
pub struct Output {
    pub content: Content,
    pub is_image: bool,
}

pub struct CaseOutcome {
    pub finding: Finding,
    /// The solution's. Its reads include the checker's.
    pub outcome: Outcome,
    pub output: Option<Output>,
}

/// A run of a program under these rules, with no input yet.
pub fn job_for<'a>(
    program: &'a Runnable,
    problem: &'a Problem,
    rules: &'a Rules,
    args: Vec<OsString>,
) -> Job<'a> {
    let command = program.command(
        &rules.limits,
        rules.interface.args.iter().map(OsString::from).chain(args),
    );
    Job {
        data_files: problem.data_files.as_deref(),
        data_folders: &program.data_folders,
        grants: program.permit.as_ref().map(|permit| &permit.grants),
        output_file: rules.interface.output_file.as_ref().map(FileName::as_str),
        ..Job::new(command, rules.limits)
    }
}

pub fn with_input<'a>(job: Job<'a>, input: File, rules: &'a Rules) -> Job<'a> {
    match &rules.interface.input_file {
        Some(name) => Job {
            input_file: Some((name.as_str(), input)),
            ..job
        },
        None => Job {
            stdin: Some(input.into()),
            ..job
        },
    }
}

impl<'a> CaseRun<'a> {
    pub fn solution_job(&self) -> Job<'a> {
        Job {
            is_observed: self.is_observed,
            is_timed: self.is_timed,
            ..job_for(self.program, self.problem, self.rules, Vec::new())
        }
    }

    /// For the checker or the interactor.
    pub fn job(
        &self,
        command: Command,
        budget: impl Into<Budget>,
        grants: Option<&'a Grants>,
    ) -> Job<'a> {
        let (data_files, is_observed) = (self.problem.data_files.as_deref(), self.is_observed);
        Job {
            data_files,
            is_observed,
            grants,
            ..Job::new(command, budget)
        }
    }

    /// One of the case's files, as a message names it.
    pub fn name_of(&self, file: Option<&Path>) -> String {
        file.map_or_else(
            || self.case.name.clone(),
            |file| files::shown(file, self.root),
        )
    }
}

impl CaseOutcome {
    pub fn into_result(self, run: &CaseRun<'_>) -> CaseResult {
        let Self {
            finding, outcome, ..
        } = self;
        CaseResult {
            verdict: Some(finding.verdict),
            cpu: outcome.cpu,
            wall: outcome.wall,
            memory: Size(outcome.memory_bytes),
            score: finding.score,
            message: finding.message,
            detail: finding.detail,
            ..CaseResult::blank(run.case, run.rules)
        }
    }
}

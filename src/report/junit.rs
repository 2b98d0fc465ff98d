//! JUnit XML: a suite for each solution, a test for each of its cases.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::console::plain;
use super::explain::{self, ShownFailure};
use crate::model::{CaseResult, Cause, Run, SolutionResult, Verdict};
use crate::support::visible::visible;

pub fn render(run: &Run) -> Result<String> {
    let mut report = Report::new("judge");
    report.set_time(run.elapsed);
    report.add_test_suites(run.solutions().map(|(_, solution)| suite(solution)));
    Ok(report.to_string()?)
}

/// Whether a file that starts so was written by [`render`].
pub fn starts_own_report(start: &str) -> bool {
    start.starts_with("<?xml") && start.contains("<testsuites name=\"judge\" ")
}

fn suite(solution: &SolutionResult) -> TestSuite {
    let mut suite = TestSuite::new(visible(&solution.path));
    suite.set_time(solution.cases.iter().map(|case| case.wall).sum());
    for mut test in tests(solution) {
        test.set_classname(visible(&solution.path));
        suite.add_test_case(test);
    }
    suite
}

/// A failure of the whole solution fails its first case, and each that it kept from running.
fn tests(solution: &SolutionResult) -> Vec<TestCase> {
    let failures = explain::failures(solution);
    let of_the_whole = failures.iter().find(|failure| failure.case.is_none());
    if solution.cases.is_empty() {
        let status = match of_the_whole {
            Some(failure) => failed_in_full(failure),
            None => skipped(solution.cause.as_ref()),
        };
        return vec![TestCase::new(visible(&solution.name), status)];
    }
    let mut tests = Vec::new();
    for case in &solution.cases {
        let status = match of_the_whole {
            Some(failure) if tests.is_empty() => failed_in_full(failure),
            Some(failure) if case.verdict.is_none() => failed(failure),
            _ => own_status(solution, case),
        };
        tests.push(test(case, status));
    }
    tests
}

fn test(case: &CaseResult, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(visible(&case.name), status);
    test.set_time(case.wall);
    if case.cached {
        test.add_property(("cached", "true"));
        test.set_system_out("cached: not run again");
    }
    test
}

fn own_status(solution: &SolutionResult, case: &CaseResult) -> TestCaseStatus {
    if solution.is_unexpected(case) {
        failed_in_full(&ShownFailure::of_case(solution, case))
    } else if case.verdict.is_none() {
        skipped(solution.cause.as_ref().or(case.cause.as_ref()))
    } else {
        TestCaseStatus::success()
    }
}

fn failed(failure: &ShownFailure<'_>) -> TestCaseStatus {
    let kind = match failure.verdict {
        Some(Verdict::JudgeError) => NonSuccessKind::Error,
        _ => NonSuccessKind::Failure,
    };
    let code = explain::code(failure.verdict);
    let message = visible(failure.message());
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(code);
    status.set_message(format!("{code}: {message}"));
    status.set_description(message);
    status
}

fn failed_in_full(failure: &ShownFailure<'_>) -> TestCaseStatus {
    let message = visible(failure.message());
    let mut status = failed(failure);
    status.set_description(format!("{message}\n{}", plain(&failure.lines())));
    status
}

fn skipped(cause: Option<&Cause>) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(visible(cause.map(Cause::to_string).unwrap_or_default()));
    status
}

//! JUnit XML: a suite for each solution, a test for each of its cases.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::console::plain;
use super::explain::{self, Failure};
use crate::model::{CaseResult, Run, SolutionResult, Verdict};
use crate::support::visible::visible;

pub fn render(run: &Run) -> Result<String> {
    let mut report = Report::new("judge");
    report
        .set_time(run.elapsed)
        .add_test_suites(run.solutions().map(|(_, solution)| suite(solution)));
    Ok(report.to_string()?)
}

fn suite(solution: &SolutionResult) -> TestSuite {
    let failures = explain::failures(solution);
    // What is wrong with the solution as a whole fails each case that it kept from running, or else the first.
    let general = failures.iter().find(|failure| failure.case.is_none());
    let test = |(index, case): (usize, &CaseResult)| {
        let status = match general {
            Some(failure) if index == 0 || case.verdict.is_none() => failed(failure, index == 0),
            _ if solution.is_unexpected(case) => failed(&explain::of_case(solution, case), true),
            _ if case.verdict.is_none() => {
                skipped(solution.message.as_ref().or(case.message.as_ref()))
            }
            _ => TestCaseStatus::success(),
        };
        let mut test = TestCase::new(visible(&case.name), status);
        test.set_time(case.wall);
        if case.cached {
            test.add_property(("cached", "true"))
                .set_system_out("cached: not run again");
        }
        test
    };
    let mut tests: Vec<_> = solution.cases.iter().enumerate().map(test).collect();
    if tests.is_empty() {
        let status = general.map_or_else(
            || skipped(solution.message.as_ref()),
            |failure| failed(failure, true),
        );
        tests.push(TestCase::new(visible(&solution.name), status));
    }
    for test in &mut tests {
        test.set_classname(visible(&solution.path));
    }
    let mut suite = TestSuite::new(visible(&solution.path));
    suite
        .set_time(solution.cases.iter().map(|case| case.wall).sum())
        .add_test_cases(tests);
    suite
}

fn failed(failure: &Failure<'_>, in_full: bool) -> TestCaseStatus {
    let kind = if failure.verdict == Some(Verdict::JudgeError) {
        NonSuccessKind::Error
    } else {
        NonSuccessKind::Failure
    };
    let (code, message) = (explain::code(failure.verdict), visible(&failure.message));
    let description = if in_full {
        format!("{message}\n{}", plain(&failure.lines()))
    } else {
        message.clone()
    };
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_type(code)
        .set_message(format!("{code}: {message}"))
        .set_description(description);
    status
}

fn skipped(why: Option<&String>) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(why.map(visible).unwrap_or_default());
    status
}

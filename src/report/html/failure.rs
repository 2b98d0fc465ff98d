//! The failures of a student's submission, in the order in which to mend them.

use askama::Template;

use super::explanation::Explanation;
use super::grid::name;
use crate::model::{CaseResult, Cause, Detail, SolutionResult, Verdict};
use crate::report::explain::code;
use crate::support::visible::visible;

#[derive(Template)]
#[template(path = "failure.html", config = "src/report/html/askama.toml")]
pub struct Failure<'a> {
    pub id: String,
    pub verdict: Option<Verdict>,
    /// `None` when the submission failed as a whole.
    pub case: Option<&'a CaseResult>,
    pub message: String,
    pub detail: Option<&'a Detail>,
    pub is_open: bool,
}

impl<'a> Failure<'a> {
    /// Visible cases come before hidden ones. The first has the shortest input among them.
    pub fn all_of(solution: &'a SolutionResult, id: &str) -> Vec<Self> {
        let mut failures = Vec::new();
        for (number, case) in solution.cases.iter().enumerate() {
            if case.failed() {
                failures.push(Self {
                    id: format!("{id}-{number}"),
                    verdict: case.verdict,
                    case: Some(case),
                    message: message(case.cause.as_ref(), solution),
                    detail: case.detail.as_deref(),
                    is_open: false,
                });
            }
        }
        failures.sort_by_key(Self::is_hidden);
        let places = 0..failures.len();
        if let Some(easiest) = places.min_by_key(|&place| failures[place].difficulty()) {
            failures[..=easiest].rotate_right(1);
        }
        if solution.cause.is_some() {
            let whole = Self {
                id: format!("{id}-whole"),
                verdict: solution.verdict,
                case: None,
                message: message(solution.cause.as_ref(), solution),
                detail: solution.detail.as_deref(),
                is_open: false,
            };
            failures.insert(0, whole);
        }
        failures
    }

    pub fn is_hidden(&self) -> bool {
        self.case.is_some_and(|case| case.hidden)
    }

    /// `Wrong answer on sample-1`.
    pub fn title(&self) -> String {
        match self.case {
            Some(case) => format!("{} on {}", name(self.verdict), case.name),
            None => name(self.verdict).to_owned(),
        }
    }

    /// A judge error is the teacher's to mend, and comes before all else.
    fn difficulty(&self) -> (bool, bool, u64) {
        let mut bytes = u64::MAX;
        if let Some(input) = self.detail.and_then(|detail| detail.input.as_ref()) {
            let shown: usize = input.lines.iter().map(|line| line.len() + 1).sum();
            bytes = input.bytes_after.saturating_add(shown as u64);
        }
        let is_the_students = self.verdict != Some(Verdict::JudgeError);
        (is_the_students, self.is_hidden(), bytes)
    }
}

/// A file goes by the name that its student gave it.
pub fn without_the_folder<'a>(text: &'a str, solution: &SolutionResult) -> &'a str {
    let own_name = solution.name.split_once('/').map(|(_, rest)| rest);
    let folder = own_name.and_then(|name| solution.path.strip_suffix(name));
    text.strip_prefix(folder.unwrap_or("")).unwrap_or(text)
}

fn message(cause: Option<&Cause>, solution: &SolutionResult) -> String {
    let words = cause.map(Cause::to_string).unwrap_or_default();
    without_the_folder(&words, solution).to_owned()
}

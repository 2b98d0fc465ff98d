//! Watches a class's results for signs that the fault is not the students'.

use std::collections::BTreeMap;

use crate::model::SolutionResult;

/// Fewer submissions than this may well all be wrong.
const MANY: usize = 3;

#[derive(Default)]
pub struct ClassWarnings {
    /// One for each submission whose failure came with a warning.
    warnings: Vec<String>,
    /// By problem and compiler.
    tallies: BTreeMap<(String, String), PassCount>,
}

#[derive(Default)]
struct PassCount {
    judged: usize,
    has_passed_a_case: bool,
}

impl ClassWarnings {
    pub fn note(&mut self, problem: &str, result: &SolutionResult) {
        if let Some(warning) = first_warning(result) {
            self.warnings.push(format!("{}: {warning}", result.name));
        }
        if result.verdict.is_some()
            && let Some(compiler) = &result.compiler
        {
            let key = (problem.to_owned(), compiler.clone());
            let tally = self.tallies.entry(key).or_default();
            tally.judged += 1;
            tally.has_passed_a_case |= result.accepted_cases() > 0;
        }
    }

    pub fn warnings(self) -> Vec<String> {
        let mut warnings = self.warnings;
        for ((problem, compiler), tally) in self.tallies {
            if tally.judged >= MANY && !tally.has_passed_a_case {
                warnings.push(format!(
                    "none of the {} {compiler} submissions to {problem} passed a case; \
                     `-v` shows why, in case this machine lacks a package",
                    tally.judged
                ));
            }
        }
        warnings
    }
}

fn first_warning(result: &SolutionResult) -> Option<&String> {
    let of_cases = result.cases.iter().flat_map(|case| &case.detail);
    let mut details = result.detail.iter().chain(of_cases);
    details.find_map(|detail| detail.warning.as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CaseResult;
    use crate::model::Verdict::{self, Accepted, RuntimeError};

    fn submission(compiler: &str, verdict: Option<Verdict>) -> SolutionResult {
        let case = CaseResult {
            verdict,
            ..CaseResult::default()
        };
        SolutionResult {
            compiler: Some(compiler.into()),
            verdict,
            cases: vec![case],
            ..SolutionResult::default()
        }
    }

    #[test]
    fn three_hopeless_submissions_in_one_language_get_a_warning() {
        let crash = ("Python", Some(RuntimeError));
        for (last, count) in [
            (crash, 1),
            (("Python", Some(Accepted)), 0),
            (("Python", None), 0),
            (("Java", Some(RuntimeError)), 0),
        ] {
            let mut watcher = ClassWarnings::default();
            for (compiler, verdict) in [crash, crash, last] {
                watcher.note("sum", &submission(compiler, verdict));
            }
            assert_eq!(watcher.warnings().len(), count, "{last:?}");
        }
    }
}

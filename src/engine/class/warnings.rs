//! Watches a class's results for signs that the fault is not the students'.

use std::collections::BTreeMap;

use crate::model::SolutionResult;

/// Fewer than this may well all be wrong.
const MANY: usize = 3;

#[derive(Default)]
pub struct ClassWarnings {
    /// One for each submission whose failure came with a warning.
    warnings: Vec<String>,
    /// By problem and compiler: how many were judged, and whether any passed a case.
    tallies: BTreeMap<(String, String), (usize, bool)>,
}

impl ClassWarnings {
    pub fn note(&mut self, problem: &str, result: &SolutionResult) {
        let mut details = result
            .detail
            .iter()
            .chain(result.cases.iter().flat_map(|case| &case.detail));
        if let Some(warning) = details.find_map(|detail| detail.warning.as_ref()) {
            self.warnings.push(format!("{}: {warning}", result.name));
        }
        if let Some(compiler) = result
            .compiler
            .as_ref()
            .filter(|_| result.verdict.is_some())
        {
            let (count, has_passed) = self
                .tallies
                .entry((problem.to_owned(), compiler.clone()))
                .or_default();
            (*count, *has_passed) = (*count + 1, *has_passed || result.accepted_cases() > 0);
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        let hopeless = self
            .tallies
            .into_iter()
            .filter(|(_, (count, has_passed))| *count >= MANY && !has_passed);
        self.warnings
            .into_iter()
            .chain(hopeless.map(|((problem, compiler), (count, _))| {
                format!(
                    "none of the {count} {compiler} submissions to {problem} passed a case; \
                 `-v` shows why, in case this machine lacks a package"
                )
            }))
    }
}

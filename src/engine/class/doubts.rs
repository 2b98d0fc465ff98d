//! Watches a class's results for signs that the fault is not the students'.

use std::collections::BTreeMap;

use crate::engine::judging::UNREADABLE;
use crate::model::SolutionResult;
use crate::support::words;

/// Fewer than this may well all be wrong.
const MANY: usize = 3;

#[derive(Default)]
pub struct Doubts {
    /// The submissions on whose output a checker or an interactor failed.
    unreadable: Vec<String>,
    /// By problem and compiler: how many were judged, and whether any passed a case.
    tallies: BTreeMap<(String, String), (usize, bool)>,
}

impl Doubts {
    pub fn note(&mut self, problem: &str, result: &SolutionResult) {
        if result.cases.iter().flat_map(|case| &case.message).any(|message| message.starts_with(UNREADABLE)) {
            self.unreadable.push(result.name.clone());
        }
        if let Some(compiler) = result.compiler.as_ref().filter(|_| result.verdict.is_some()) {
            let (count, has_passed) = self.tallies.entry((problem.to_owned(), compiler.clone())).or_default();
            (*count, *has_passed) = (*count + 1, *has_passed || result.accepted_cases() > 0);
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        let unreadable = (!self.unreadable.is_empty()).then(|| {
            let names = words::some_of(self.unreadable);
            format!("the checker or the interactor failed on the output of {names}, which counts as WA")
        });
        let hopeless = self.tallies.into_iter().filter(|(_, (count, has_passed))| *count >= MANY && !has_passed);
        unreadable.into_iter().chain(hopeless.map(|((problem, compiler), (count, _))| {
            format!(
                "none of the {count} {compiler} submissions to {problem} passed a case; \
                 `-v` shows why, in case this machine lacks a package"
            )
        }))
    }
}

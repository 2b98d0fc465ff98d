//! Words for what a searched root holds and does not judge.

use super::select::{Task, is_wanted};
use super::targets::{Named, Naming};
use super::{Layout, Workspace, answers};
use crate::model::{Case, Solution};
use crate::support::words::{self, counted, some_of};

impl Workspace {
    pub fn all_leftovers(&self) -> Vec<String> {
        self.leftovers(&self.everything())
    }

    /// One line for each kind of thing that a searched root counts and does not judge.
    pub(super) fn leftovers(&self, named: &[Named<'_>]) -> Vec<String> {
        let (mut caseless, mut untied, mut unsolved, mut halves) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut outranked = Vec::new();
        let path_of = |(solution, _): &(&Solution, Naming)| self.shown(&solution.path);
        for Named { problem, solutions } in named {
            let unwanted = solutions
                .iter()
                .filter(|named| !is_wanted(named))
                .map(path_of);
            if problem.policy.may_lack_cases() {
                outranked.extend(unwanted);
            } else if !problem.cases.is_empty() {
                untied.extend(unwanted);
            } else if !problem.gives_verdicts() {
                caseless.extend(solutions.iter().map(path_of));
            }
            unsolved.extend(
                (solutions.is_empty() && !problem.cases.is_empty()).then(|| problem.id.clone()),
            );
            halves.extend(
                problem
                    .unpaired
                    .iter()
                    .flat_map(Case::files)
                    .map(|file| self.shown(file)),
            );
        }
        let mut solved = named
            .iter()
            .filter(|named| !named.solutions.is_empty())
            .map(|named| named.problem);
        let awaiting =
            solved.find(|problem| problem.unpaired.iter().any(|case| case.expected.is_none()));
        let id = awaiting.map(|problem| words::shell_word(&problem.id));
        let accept = id.map(|id| format!("; `judge accept {id}` makes the missing expected files"));
        let line = |names: Vec<String>, noun: &str, what: &str, advice: &str| {
            (!names.is_empty()).then(|| {
                format!(
                    "{} {what} ({}){advice}",
                    counted(names.len(), noun),
                    some_of(&names)
                )
            })
        };
        let lines = [
            line(caseless, "source", "with no cases", ""),
            line(
                untied,
                "source",
                "that nothing marks as a solution of the cases nearby",
                "; name one to judge it",
            ),
            line(unsolved, "problem", "with no solution", ""),
            line(
                halves,
                "case file",
                "without the other half",
                &accept.unwrap_or_default(),
            ),
            self.on_an_unused_list(),
        ];
        let aside = |path: String| {
            format!(
                "{path} is not judged, as it seems not to be the main solution; name it to judge it"
            )
        };
        lines
            .into_iter()
            .flatten()
            .chain(outranked.into_iter().map(aside))
            .collect()
    }

    fn on_an_unused_list(&self) -> Option<String> {
        let Layout::UnusedList(list) = &self.layout else {
            return None;
        };
        let list = self.shown(list);
        Some(format!(
            "{list} is not used, as there are other cases; to use it, write answers = \"{list}\" in judge.toml"
        ))
    }

    /// For a root of numbered sources that has no answers.
    pub fn how_to_add_answers(&self) -> Option<String> {
        let list = self
            .list
            .as_ref()
            .map_or(answers::FILE_NAMES[0].to_owned(), |list| {
                self.shown(&list.path)
            });
        let advice = format!(
            "Write the answers in {list}, one on each line, as in `1. 233168`. Or let `judge accept --all` store what \
             the solutions print."
        );
        match &self.layout {
            Layout::Unanswered(sources) => {
                let names = some_of(sources.iter().map(|source| self.shown(source)));
                Some(format!(
                    "There {} {} ({names}), and no list of answers. {advice}",
                    if sources.len() == 1 { "is" } else { "are" },
                    counted(sources.len(), "numbered source")
                ))
            }
            Layout::Collection if self.problems.iter().all(|problem| problem.solutions.is_empty()) => Some(
                "No source has a problem's number, as p001.rs has. The setting `numbered` takes any other pattern."
                    .into(),
            ),
            Layout::Collection if self.problems.iter().all(|it| it.solutions.is_empty() || it.cases.is_empty()) => {
                Some(advice)
            }
            _ => None,
        }
    }

    pub(super) fn nothing_to_judge(&self, skipped: &[Task<'_>], notes: Vec<String>) -> String {
        let reasons = skipped.iter().map(|task| match task.reason_to_skip() {
            _ if task.problem.skip => format!("{} is skipped by `skip = true`", task.problem.id),
            Some(why) => format!("{} is skipped: {why}", self.shown(&task.solution.path)),
            None => format!("{} has no cases", task.problem.id),
        });
        let usual = match self.layout {
            Layout::Workspace => Some(
                "It has a cases folder, so only problems/ is judged; `judge new ID` adds a problem there.",
            ),
            Layout::Collection => None,
            _ => Some(
                "Unzip the problem's download anywhere below this folder, or start a workspace with `judge init`.",
            ),
        };
        let advice = self
            .how_to_add_answers()
            .into_iter()
            .chain(usual.map(str::to_owned));
        let lines: Vec<_> = reasons
            .take(5)
            .chain(notes)
            .chain(self.warnings.iter().cloned())
            .chain(advice)
            .collect();
        format!(
            "nothing to judge in {}\n  {}",
            self.root.display(),
            lines.join("\n  ")
        )
    }
}

//! Tells the owner of numbered sources how to give them answers.

use super::Workspace;
use crate::support::words::{counted, some_of};
use crate::workspace::finding::{Layout, answers};

impl Workspace {
    /// Advice for a root of numbered sources that has no answers.
    pub fn how_to_add_answers(&self) -> Option<String> {
        if let Layout::Unanswered(sources) = &self.layout {
            let verb = if sources.len() == 1 { "is" } else { "are" };
            let count = counted(sources.len(), "numbered source");
            let names = some_of(sources.iter().map(|source| self.shown(source)));
            let advice = how_to_write_answers(self);
            return Some(format!(
                "There {verb} {count} ({names}), and no list of answers. {advice}"
            ));
        }
        if self.layout != Layout::Collection {
            return None;
        }
        let mut solved: Vec<_> = self.problems.iter().collect();
        solved.retain(|problem| !problem.solutions.is_empty());
        if solved.is_empty() {
            let advice = "No source has a problem's number, as p001.rs has. \
                The setting `numbered` takes any other pattern.";
            return Some(advice.into());
        }
        if solved.iter().all(|problem| problem.cases.is_empty()) {
            return Some(how_to_write_answers(self));
        }
        None
    }
}

fn how_to_write_answers(workspace: &Workspace) -> String {
    let list = match &workspace.list {
        Some(list) => workspace.shown(&list.path),
        None => answers::FILE_NAMES[0].to_owned(),
    };
    format!(
        "Write the answers in {list}, one on each line, as in `1. 233168`. \
         Or let `judge accept --all` store what the solutions print."
    )
}

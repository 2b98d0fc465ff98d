//! Tells the owner of numbered sources how to give them answers.

use std::collections::HashSet;

use toml_edit::Value;

use super::Workspace;
use crate::support::words::{INDENT, counted, shell_word, some_of};
use crate::workspace::finding::Layout;
use crate::workspace::finding::answers::{self, AnswerList};
use crate::workspace::settings::numbers::Numbered;

const NUMBERED_LIST: &str = "numbered-answers.txt";

impl Workspace {
    /// Advice for a root of numbered sources that has no answers.
    pub fn how_to_add_answers(&self) -> Option<String> {
        if let Layout::Unanswered(sources) = &self.layout {
            let verb = if sources.len() == 1 { "is" } else { "are" };
            let count = counted(sources.len(), "numbered source");
            let names = some_of(sources.iter().map(|(_, source)| self.shown(source)));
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

    /// A file that would be a list of answers for numbered sources, if the setting named it.
    pub(in crate::workspace) fn unused_list(&self) -> Option<String> {
        let numbers: HashSet<_> = match &self.layout {
            Layout::Unanswered(sources) => sources.iter().map(|(number, _)| *number).collect(),
            _ => {
                let solved = self.problems.iter().filter(|own| !own.solutions.is_empty());
                solved
                    .filter_map(|problem| Numbered::exactly(&problem.id))
                    .collect()
            }
        };
        if numbers.is_empty() {
            return None;
        }
        Some(self.shown(answers::best_list(&self.strays, &numbers, &self.root)?))
    }
}

fn how_to_write_answers(workspace: &Workspace) -> String {
    if let Some(list) = workspace.unused_list() {
        let line = format!("answers = {}", Value::from(&list));
        return format!(
            "{list} seems to hold answers. Write at the top of judge.toml:{INDENT}{line}"
        );
    }
    if let Some(advice) = how_to_mend_a_list(workspace) {
        return advice;
    }
    let list = match &workspace.list {
        Some(list) => workspace.shown(&list.path),
        None => answers::FILE_NAMES[0].to_owned(),
    };
    format!(
        "Write the answers in {list}, one on each line, as in `1. 233168`. \
         Or let `judge accept --all` store what the solutions print."
    )
}

/// For the only file that is named as a list, if it gave no answer.
fn how_to_mend_a_list(workspace: &Workspace) -> Option<String> {
    let mut named = Vec::from_iter(&workspace.strays);
    named.retain(|file| answers::is_named_as_a_list(file));
    let [file] = named[..] else {
        return None;
    };
    let list = workspace.shown(file);
    if answers::lacks_numbers(file) && !workspace.root.join(NUMBERED_LIST).exists() {
        let command = format!("grep -n . {} > {NUMBERED_LIST}", shell_word(&list));
        return Some(format!(
            "{list} has no numbers. If its line 1 answers problem 1, and so on, run `{command}`. \
             Then write at the top of judge.toml:{INDENT}answers = \"{NUMBERED_LIST}\""
        ));
    }
    if let Err(why) = AnswerList::read(file.clone(), &workspace.root) {
        return Some(format!("{why:#}").replace("\n  ", INDENT));
    }
    if workspace.list.is_some() {
        return None;
    }
    let usual = answers::FILE_NAMES[0];
    Some(format!(
        "{list} is not read, as its lines do not look like `1. 233168`. Write such lines in {usual}."
    ))
}

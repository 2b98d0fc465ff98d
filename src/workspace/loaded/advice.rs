//! Tells the owner of numbered sources how to give them answers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use toml_edit::Value;

use super::Workspace;
use crate::language::source;
use crate::support::words::{INDENT, counted, shell_word, some_of};
use crate::workspace::finding::Layout;
use crate::workspace::finding::answers::{self, AnswerList};
use crate::workspace::finding::owners::is_a_day;
use crate::workspace::settings::numbers::Numbered;

const NUMBERED_LIST: &str = "numbered-answers.txt";
const FILES_OF_A_DAY: &str = "Give each day its input, and its answers on a line each: \
    in input.txt and answer.txt in its folder, or in inputs/day01.txt and answers/day01.txt.";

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
    let file = likeliest_list(workspace);
    if let Some(advice) = file.and_then(|file| how_to_mend(file, workspace)) {
        return advice;
    }
    let mut advice = String::new();
    if let Some(file) = file.filter(|file| !source::read(file).trim().is_empty()) {
        advice = format!(
            "{} gives no answer that can be used. ",
            workspace.shown(file)
        );
    }
    if has_mostly_days(workspace) {
        return advice + FILES_OF_A_DAY;
    }
    let list = match &workspace.list {
        Some(list) => workspace.shown(&list.path),
        None => answers::FILE_NAMES[0].to_owned(),
    };
    format!(
        "{advice}Write the answers in {list}, one on each line, as in `1. 233168`. \
         Or let `judge accept --all` store what the solutions print."
    )
}

/// Of the files that are named as lists, the nearest to the root.
fn likeliest_list(workspace: &Workspace) -> Option<&Path> {
    let strays = workspace.strays.iter().map(PathBuf::as_path);
    let named = strays.filter(|file| answers::is_named_as_a_list(file));
    named.min_by_key(|file| file.iter().count())
}

fn how_to_mend(file: &Path, workspace: &Workspace) -> Option<String> {
    if answers::lacks_numbers(file)
        && !has_mostly_days(workspace)
        && !workspace.root.join(NUMBERED_LIST).exists()
    {
        let list = workspace.shown(file);
        let command = format!("grep -n . {} > {NUMBERED_LIST}", shell_word(&list));
        return Some(format!(
            "{list} has no numbers. If its line 1 answers problem 1, and so on, run `{command}`. \
             Then write at the top of judge.toml:{INDENT}answers = \"{NUMBERED_LIST}\""
        ));
    }
    let why = AnswerList::read(file.to_owned(), &workspace.root).err()?;
    Some(format!("{why:#}").replace("\n  ", INDENT))
}

/// A day has an input and two answers, and each year has its own. A list can say none of that.
fn has_mostly_days(workspace: &Workspace) -> bool {
    let solutions = workspace.problems.iter().flat_map(|own| &own.solutions);
    let sources: Vec<_> = match &workspace.layout {
        Layout::Unanswered(numbered) => numbered.iter().map(|(_, path)| path).collect(),
        _ => solutions.map(|own| &own.path).collect(),
    };
    sources.iter().filter(|source| is_a_day(source)).count() * 2 > sources.len()
}

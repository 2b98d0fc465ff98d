//! Writes answers into the root's list.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::cases::Answer;
use super::changes::Changes;
use crate::compare::Kind;
use crate::model::{ANSWER, Problem};
use crate::store::backup::Backup;
use crate::support::clean;
use crate::workspace::Workspace;
use crate::workspace::answers::{self, AnswerList};

const MAX_BYTES: u64 = 4096;

/// An answer as a list holds it.
pub struct ListEntry {
    number: u32,
    text: String,
    /// What the list is thought to say now.
    old: Option<String>,
}

/// The problem's number, if its case `answer` belongs in the list and not in a file.
pub fn number_in_list(problem: &Problem) -> Option<u32> {
    let is_in_a_file = problem
        .all_cases()
        .any(|case| case.name == ANSWER && case.expected_file().is_some());
    problem.number.filter(|_| !is_in_a_file)
}

impl ListEntry {
    pub fn new(problem: &Problem, number: u32, answer: &Answer) -> Result<Self> {
        ensure!(
            answer.kind != Kind::Image,
            "a list of answers cannot hold an image"
        );
        ensure!(
            answer.content.size()? <= MAX_BYTES,
            "an answer in a list is at most {MAX_BYTES} bytes long"
        );
        let mut text = String::new();
        clean::decoded(answer.content.open()?)?
            .read_to_string(&mut text)
            .context("the answer is not UTF-8")?;
        let text = text.trim().to_owned();
        ensure!(!text.is_empty(), "the answer is empty");
        answers::check_answer(&text)?;
        Ok(Self {
            number,
            text,
            old: problem
                .cases
                .iter()
                .find_map(|case| Some(case.listed()?.text.clone())),
        })
    }
}

/// Keeps the rest of the list as it is.
pub(super) fn add(
    changes: &mut Changes,
    workspace: &Workspace,
    entries: &[ListEntry],
    backup: &Backup,
) -> Result<()> {
    let Some(AnswerList { path, .. }) = workspace.list.as_ref().filter(|_| !entries.is_empty())
    else {
        return Ok(());
    };
    let now = AnswerList::read(path.clone(), &workspace.root)?;
    for ListEntry { number, old, .. } in entries {
        let is_as_it_was = now.answers.get(number).map(|answer| &answer.text) == old.as_ref();
        ensure!(
            is_as_it_was,
            "the answer to {number} has just changed in {}, so nothing was written",
            workspace.shown(path)
        );
    }
    let by_number = entries
        .iter()
        .map(|entry| (entry.number, entry.text.as_str()))
        .collect();
    changes.edit(path, "", |list| Ok(answers::with_answers(list, &by_number)))?;
    if entries.iter().any(|entry| entry.old.is_some()) {
        backup.keep(&workspace.root, std::slice::from_ref(path))?;
    }
    Ok(())
}

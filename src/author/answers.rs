//! Writes answers into the root's list, or into the files that hold one each.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::cases::Answer;
use super::changes::Changes;
use crate::compare::Kind;
use crate::model::{ANSWER, Case, ListedAnswer, Problem};
use crate::store::backup::Backup;
use crate::support::clean;
use crate::workspace::Workspace;
use crate::workspace::answers::{self, AnswerList};

const MAX_BYTES: u64 = 4096;

/// An answer as a list holds it.
pub struct ListEntry {
    number: u32,
    text: String,
    /// What the list said when the workspace was loaded.
    old: Option<ListedAnswer>,
}

impl ListEntry {
    pub fn new(problem: &Problem, number: u32, answer: &Answer) -> Result<Self> {
        Ok(Self {
            number,
            text: text_for_list(answer)?,
            old: problem.cases.iter().find_map(Case::listed).cloned(),
        })
    }
}

/// The problem's number, if its case `answer` belongs in the list and not in a file.
pub fn number_in_list(problem: &Problem) -> Option<u32> {
    let is_in_a_file = problem
        .all_cases()
        .any(|case| case.name == ANSWER && case.expected_file().is_some());
    if is_in_a_file { None } else { problem.number }
}

/// Keeps the rest of the list as it is.
pub(super) fn add(
    changes: &mut Changes,
    workspace: &Workspace,
    entries: &[ListEntry],
    backup: &Backup,
) -> Result<()> {
    let Some(AnswerList { path, .. }) = &workspace.list else {
        return Ok(());
    };
    if entries.is_empty() {
        return Ok(());
    }
    let root = &workspace.root;
    let list = AnswerList::read(path.clone(), root)?;
    let mut for_the_list = BTreeMap::new();
    let mut replaced = BTreeSet::new();
    for ListEntry { number, text, old } in entries {
        let file = old.as_ref().map_or(path, |old| &old.list);
        let mut current = list.answers.get(number).cloned();
        if file == path {
            ensure!(
                !list.is_a_table,
                "the judge only reads a table such as {}; write the answer to {number} there: {text}",
                workspace.shown(path)
            );
            for_the_list.insert(*number, text.as_str());
        } else {
            current = answers::in_own_file(file);
            changes.edit(file, "", |_| Ok(format!("{text}\n")))?;
        }
        ensure!(
            current.as_ref().map(|own| &own.text) == old.as_ref().map(|own| &own.text),
            "the answer to {number} has just changed in {}, so nothing was written",
            workspace.shown(file)
        );
        replaced.extend(old.as_ref().map(|old| old.list.clone()));
    }
    if !for_the_list.is_empty() {
        changes.edit(path, "", |list| {
            Ok(answers::with_answers(list, &for_the_list))
        })?;
    }
    if !replaced.is_empty() {
        backup.keep(root, &Vec::from_iter(replaced))?;
    }
    Ok(())
}

fn text_for_list(answer: &Answer) -> Result<String> {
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
    let text = text.trim();
    ensure!(!text.is_empty(), "the answer is empty");
    answers::check_answer(text)?;
    Ok(text.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::Content;

    fn listed(kind: Kind, bytes: &[u8]) -> Result<String> {
        let content = Content::Bytes(bytes.to_vec());
        text_for_list(&Answer { kind, content })
    }

    #[test]
    fn a_listed_answer_is_decoded_and_trimmed() {
        for saved in [
            &b"42"[..],
            b" 42\r\n",
            b"\xef\xbb\xbf42\n",
            b"\xff\xfe4\x002\0",
        ] {
            assert_eq!(listed(Kind::Text, saved).unwrap(), "42", "{saved:?}");
        }
    }

    #[test]
    fn a_list_refuses_what_it_cannot_hold() {
        for (kind, saved, why) in [
            (Kind::Image, &b"42"[..], "cannot hold an image"),
            (Kind::Text, &[b'1'; 4097], "at most 4096 bytes"),
            (Kind::Text, b"caf\xe9", "not UTF-8"),
            (Kind::Text, b" \n", "is empty"),
        ] {
            let error = listed(kind, saved).unwrap_err().to_string();
            assert!(error.contains(why), "{error}");
        }
    }
}

//! Writes answers into the root's list.

use std::io::Read;

use anyhow::{Context, Result, ensure};

use super::cases::Answer;
use super::changes::Changes;
use crate::compare::Kind;
use crate::model::{ANSWER, Case, Problem};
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
    old: Option<String>,
}

impl ListEntry {
    pub fn new(problem: &Problem, number: u32, answer: &Answer) -> Result<Self> {
        let listed = problem.cases.iter().find_map(Case::listed);
        Ok(Self {
            number,
            text: text_for_list(answer)?,
            old: listed.map(|listed| listed.text.clone()),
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
    let current = AnswerList::read(path.clone(), &workspace.root)?;
    for ListEntry { number, old, .. } in entries {
        let listed = current.answers.get(number).map(|answer| &answer.text);
        ensure!(
            listed == old.as_ref(),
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

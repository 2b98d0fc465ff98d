//! The one way to write a case: under a lock, as a whole, and with a copy of what it replaces.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::answers::{self, ListEntry};
use super::cases::{Answer, CasePlace, Listings};
use super::changes::Changes;
use crate::compare::Content;
use crate::store::backup::Backup;
use crate::store::{Entry, Store, journal};
use crate::support::cancel::Cancel;
use crate::workspace::Workspace;

/// Open the writer before choosing a new case's name. No other command can then take that name.
pub struct CaseWriter {
    root: PathBuf,
    pub(super) listings: Listings,
    pub backup: Backup,
    _lock: File,
}

#[derive(Default)]
pub struct Saved {
    pub written: Vec<PathBuf>,
    pub removed: Vec<PathBuf>,
    /// The folder that holds what was replaced.
    pub backup: Option<PathBuf>,
}

impl CaseWriter {
    pub fn open(root: &Path, cancel: &Cancel) -> Result<Self> {
        let lock = Store::open(root)?.lock(Entry::Journal, cancel)?;
        // The command that had the lock may have been killed.
        journal::recover(root)?;
        Ok(Self {
            root: root.to_owned(),
            listings: Listings::default(),
            backup: Backup::default(),
            _lock: lock,
        })
    }

    /// Replaces the whole case. It is left with no file for a part that is `None`.
    pub fn set_case(
        &self,
        changes: &mut Changes,
        place: &CasePlace<'_>,
        input: Option<&Content>,
        answer: Option<&Answer>,
    ) -> Result<()> {
        ensure!(
            input.is_some() || !place.needs_an_input(),
            "a case needs an input where cases are named as here"
        );
        if let Some(input) = input {
            changes.write(place.input_path(), input.clone());
        }
        if let Some(answer) = answer {
            let path = place.answer_path(answer.kind, &[])?;
            changes.write(path, answer.content.clone());
        }
        self.back_up_and_remove(changes, place.files_in(&self.listings))
    }

    /// Replaces all of the case's expected files, and leaves its input.
    pub fn set_answer(
        &self,
        changes: &mut Changes,
        place: &CasePlace<'_>,
        answer: &Answer,
    ) -> Result<()> {
        let old = place.files_by_role(&self.listings).expected;
        let path = place.answer_path(answer.kind, &old)?;
        changes.write(path, answer.content.clone());
        self.back_up_and_remove(changes, old)
    }

    /// Puts answers in the root's list, and keeps the rest of the list as it is.
    pub fn set_listed(
        &self,
        changes: &mut Changes,
        workspace: &Workspace,
        entries: &[ListEntry],
    ) -> Result<()> {
        answers::add(changes, workspace, entries, &self.backup)
    }

    pub fn save(&self, changes: Changes) -> Result<Saved> {
        let removed = changes.removals().cloned().collect();
        Ok(Saved {
            written: changes.apply(&self.root)?,
            removed,
            backup: self.backup.folder(),
        })
    }

    fn back_up_and_remove(&self, changes: &mut Changes, old: Vec<PathBuf>) -> Result<()> {
        self.backup.keep(&self.root, &old)?;
        for file in old {
            changes.remove(file);
        }
        Ok(())
    }
}

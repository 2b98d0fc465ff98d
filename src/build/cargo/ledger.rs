//! Cargo goes by modification times, and so misses an edit that keeps or restores an old one.
//! The ledger notes what Cargo last saw, to tell when its folder can no longer be trusted.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;
use crate::support::files;

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    written: Option<SystemTime>,
    /// Cargo does not notice a move either, though a program may have its old place compiled in.
    pub root: OsString,
    /// By path from the root.
    sources: BTreeMap<OsString, State>,
    /// By target.
    pub executables: BTreeMap<String, Digest>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct State {
    content: Digest,
    modified: SystemTime,
}

impl State {
    fn of(path: &Path) -> Option<Self> {
        Some(Self { modified: path.metadata().ok()?.modified().ok()?, content: Digest::of_file(path).ok()? })
    }
}

impl Ledger {
    /// The sources that have changed in a way that Cargo will not see.
    pub fn hidden_changes(&self, root: &Path) -> Vec<PathBuf> {
        let is_hidden = |path: &Path, seen: &State| {
            State::of(path).is_some_and(|now| now != *seen && Some(now.modified) <= self.written)
        };
        self.sources
            .iter()
            .map(|(name, seen)| (root.join(name), seen))
            .filter(|(path, seen)| is_hidden(path, seen))
            .map(|(path, _)| path)
            .collect()
    }

    /// Notes the present state of every known source, and of `more`.
    pub fn refresh(&mut self, root: &Path, more: impl Iterator<Item = PathBuf>) {
        let known = std::mem::take(&mut self.sources).into_keys();
        let names: std::collections::BTreeSet<OsString> =
            known.chain(more.map(|path| files::relative(&path, root).into())).collect();
        self.sources =
            names.into_iter().filter_map(|name| State::of(&root.join(&name)).map(|state| (name, state))).collect();
        self.root = root.into();
        self.written = Some(SystemTime::now());
    }
}

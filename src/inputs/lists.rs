//! Keeps each list of the paths that a program used outside the root, under the list's own digest.
//!
//! A C++ build uses a thousand such paths, and most builds use the same ones. So they share a list, which a command
//! reads and checks once.

use std::path::PathBuf;

use super::state::States;
use crate::store::{prune, record};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;

/// A program has lists for its build and its runs, and may be built in several ways.
const LISTS_PER_PROGRAM: usize = 8;
const SPARE_LISTS: usize = 32;

pub struct Lists {
    folder: PathBuf,
    stored: Memo<Digest, ()>,
}

impl Lists {
    pub fn kept_in(folder: PathBuf) -> Self {
        Self {
            folder,
            stored: Memo::default(),
        }
    }

    /// Returns the list's name.
    pub fn store(&self, list: &States) -> Digest {
        let name = Hasher::default().value(list).finish();
        // Failing to remember costs only time, as a list that is missing is never current.
        self.stored
            .get(name, || drop(record::save(&self.file_of(name), list)));
        name
    }

    /// `None` if it is missing or damaged.
    pub fn load(&self, name: Digest) -> Option<States> {
        let file = self.file_of(name);
        prune::note_use(&file);
        record::load(&file)
    }

    /// Drops those that were used longest ago, and leaves enough for this many programs.
    pub fn prune(&self, programs: usize) {
        let kept = SPARE_LISTS + LISTS_PER_PROGRAM * programs;
        prune::keep_newest(files::entries(&self.folder).collect(), kept);
    }

    fn file_of(&self, name: Digest) -> PathBuf {
        self.folder.join(name.to_string())
    }
}

//! Drops the builds that nothing uses.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::{Builder, cache, cargo};
use crate::language::rust;
use crate::model::Program;
use crate::store::{Entry, prune};
use crate::support::files;

/// How many builds of one source are kept, each with other settings or other parts.
const VARIANTS_KEPT: usize = 4;

impl Builder {
    /// `programs` are all those of the root. No other judge may be at work in it.
    pub fn prune(&self, programs: &[&Program]) {
        self.precompiled.prune();
        self.disk.lists.prune(programs.len());
        let mut variants: HashMap<_, Vec<PathBuf>> = programs
            .iter()
            .map(|program| (cache::source_name(program, &self.disk), Vec::new()))
            .collect();
        for entry in files::entries(self.disk.store.path(Entry::Builds)) {
            match variants.get_mut(&files::stem_of(&entry)) {
                Some(entries) => entries.push(entry),
                None => files::discard(&entry),
            }
        }
        for entries in variants.into_values() {
            prune::keep_newest(entries, VARIANTS_KEPT);
        }

        let mut homes: HashSet<_> =
            files::entries(self.disk.store.plain_path(Entry::Cargo)).collect();
        for program in programs {
            if !homes.is_empty()
                && let Some(manifest) = rust::cargo_manifest(program, &self.disk.root)
            {
                for program in [*program].into_iter().chain(&program.with_checks()) {
                    homes.remove(&cargo::home_of(&manifest, program, &self.disk));
                }
            }
        }
        homes.iter().for_each(|home| files::discard(home));
    }
}

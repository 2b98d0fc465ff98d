//! Says which builds are still wanted. The store removes the others.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use super::{cache, cargo};
use crate::inputs::Disk;
use crate::language::rust;
use crate::model::Program;
use crate::store::{Entry, prune};
use crate::support::files;

/// How many entries of one source are kept, each with other settings or other parts.
const VARIANTS_KEPT: usize = 4;

pub fn builds(programs: &[&Program], disk: &Disk) {
    let folder = disk.store.path(Entry::Builds);
    let stems: HashSet<_> = programs
        .iter()
        .map(|program| cache::entry_stem(program, disk))
        .collect();
    prune::keep_only(&folder, |entry| stems.contains(&files::stem_of(entry)));

    let mut variants: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for entry in files::entries(&folder) {
        variants
            .entry(files::stem_of(&entry))
            .or_default()
            .push(entry);
    }
    for entries in variants.into_values() {
        prune::keep_newest(entries, VARIANTS_KEPT);
    }
}

pub fn cargo_folders(programs: &[&Program], disk: &Disk) {
    let folder = disk.store.plain_path(Entry::Cargo);
    // Finding every program's manifest takes time.
    if files::entries(&folder).next().is_none() {
        return;
    }
    let mut wanted = HashSet::new();
    for program in programs {
        let Some(manifest) = rust::cargo_manifest(program, &disk.root) else {
            continue;
        };
        wanted.insert(cargo::store_folder(&manifest, program, disk));
        if let Some(checked) = program.with_checks() {
            wanted.insert(cargo::store_folder(&manifest, &checked, disk));
            wanted.insert(cargo::store_folder(
                &manifest,
                &program.for_a_debugger(),
                disk,
            ));
        }
    }
    prune::keep_only(&folder, |entry| wanted.contains(&entry.with_extension("")));
}

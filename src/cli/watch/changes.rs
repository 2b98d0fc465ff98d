//! Finds saves by comparing what the files look like with what they looked like last time.

use std::collections::{BTreeSet, HashMap};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::scope::Scope;
use crate::support::files;

/// The stamps of each place in the scope, by the place's path and depth.
#[derive(Default)]
pub struct Snapshot(HashMap<(PathBuf, usize), Stamps>);

type Stamps = HashMap<PathBuf, FileState>;

#[derive(PartialEq, Eq)]
enum FileState {
    /// A folder's other times also change for an editor's temporary files.
    Folder { created: Option<SystemTime> },
    File {
        inode: u64,
        size: u64,
        modified: Option<SystemTime>,
        changed: (i64, i64),
    },
}

impl Snapshot {
    /// Looks again, and returns the paths that differ.
    ///
    /// In a place that is new to the scope, those are the files that were saved `since`.
    pub fn update(&mut self, scope: &Scope, since: SystemTime) -> BTreeSet<PathBuf> {
        let mut previous = std::mem::take(&mut self.0);
        let mut changed = BTreeSet::new();
        for (place, depth) in scope.places() {
            let key = (place.to_owned(), depth);
            let new = stamps(place, depth, scope);
            match previous.remove(&key) {
                Some(old) => changed.extend(differences(&old, &new).cloned()),
                None => changed.extend(saved_since(&new, since).cloned()),
            }
            self.0.insert(key, new);
        }
        changed
    }
}

impl FileState {
    fn of(metadata: &Metadata) -> Self {
        if metadata.is_dir() {
            let created = metadata.created().ok();
            return Self::Folder { created };
        }
        Self::File {
            inode: metadata.ino(),
            size: metadata.len(),
            modified: metadata.modified().ok(),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

fn stamps(place: &Path, depth: usize, scope: &Scope) -> Stamps {
    let entries = WalkDir::new(place)
        .follow_links(true)
        .max_depth(depth)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !files::is_clutter(entry.path()));
    let mut stamps = Stamps::new();
    for entry in entries.flatten() {
        let path = entry.into_path();
        if let Ok(metadata) = path.metadata()
            && !scope.is_own(&path, &metadata)
        {
            stamps.insert(path, FileState::of(&metadata));
        }
    }
    stamps
}

/// The paths that were added, removed or changed.
fn differences<'a>(old: &'a Stamps, new: &'a Stamps) -> impl Iterator<Item = &'a PathBuf> {
    let paths = new.keys().chain(old.keys());
    paths.filter(|path| new.get(*path) != old.get(*path))
}

fn saved_since(stamps: &Stamps, since: SystemTime) -> impl Iterator<Item = &PathBuf> {
    let paths = stamps.keys();
    paths.filter(move |path| !path.is_dir() && files::changed_since(path, since))
}

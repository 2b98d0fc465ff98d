//! Finds saves by comparing what the files look like with what they looked like last time.

use std::collections::{BTreeSet, HashMap};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::scope::Scope;
use crate::support::files;

/// For each place in the scope, the entries that it covers.
#[derive(Default)]
pub struct Snapshot(HashMap<(PathBuf, usize), HashMap<PathBuf, Stamp>>);

#[derive(PartialEq, Eq)]
enum Stamp {
    /// Its time of birth. Its other times also change for an editor's temporary files.
    Folder(Option<SystemTime>),
    File {
        inode: u64,
        size: u64,
        modified: Option<SystemTime>,
        changed: (i64, i64),
    },
}

impl Snapshot {
    /// Looks again, and returns the paths that differ. In a place that is new to the scope, those saved `since`.
    pub fn update(&mut self, scope: &Scope, since: SystemTime) -> BTreeSet<PathBuf> {
        let (mut before, mut changed) = (std::mem::take(&mut self.0), BTreeSet::new());
        for (place, depth) in scope.places() {
            let now = stamps(place, depth, scope);
            match before.remove(&(place.to_owned(), depth)) {
                Some(then) => {
                    let differs = |path: &&PathBuf| now.get(*path) != then.get(*path);
                    changed.extend(now.keys().chain(then.keys()).filter(differs).cloned());
                }
                None => changed.extend(
                    now.keys()
                        .filter(|it| !it.is_dir() && files::changed_since(it, since))
                        .cloned(),
                ),
            }
            self.0.insert((place.to_owned(), depth), now);
        }
        changed
    }
}

fn stamps(place: &Path, depth: usize, scope: &Scope) -> HashMap<PathBuf, Stamp> {
    let entries = walkdir::WalkDir::new(place)
        .follow_links(true)
        .max_depth(depth)
        .into_iter();
    let entries = entries
        .filter_entry(|entry| entry.depth() == 0 || !files::is_clutter(entry.path()))
        .flatten();
    let described =
        entries.filter_map(|entry| Some((entry.path().metadata().ok()?, entry.into_path())));
    described
        .filter(|(about, path)| !scope.is_own(path, about))
        .map(|(about, path)| (path, Stamp::of(&about)))
        .collect()
}

impl Stamp {
    fn of(about: &Metadata) -> Self {
        let (inode, size, changed) = (
            about.ino(),
            about.len(),
            (about.ctime(), about.ctime_nsec()),
        );
        match about.is_dir() {
            true => Self::Folder(about.created().ok()),
            false => Self::File {
                inode,
                size,
                modified: about.modified().ok(),
                changed,
            },
        }
    }
}

//! Collects what a build or a run depended on, and says whether all that is as it was.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk::Disk;
use super::state::{Aspect, Change, States};
use crate::process::{Command, Reads};
use crate::store;
use crate::support::digest::{Digest, Hasher};
use crate::support::{files, links};

/// Variables that list folders in which a compiler or an interpreter looks for files.
pub const SEARCH_PATHS: [&str; 7] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "CLASSPATH",
    "PYTHONPATH",
    "NODE_PATH",
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// The digest of the command, its toolchain and the variables that always matter to it.
    pub command: Digest,
    /// The paths in the root are named from there.
    paths: States,
    /// The names of the lists that hold most of the paths outside the root.
    lists: BTreeSet<Digest>,
    variables: BTreeMap<String, Digest>,
    /// Where the root was, for a result that would not survive a move.
    root: Option<OsString>,
    /// Something may be missing or wrong here, so these inputs never count as current.
    is_doubtful: bool,
}

impl Inputs {
    pub fn new(command: Digest) -> Self {
        Self {
            command,
            ..Self::default()
        }
    }

    /// For files outside the root that a tool may just have unpacked. A new one raises no doubt.
    pub fn of_installed<'a>(files: impl Iterator<Item = &'a Path>, disk: &Disk) -> Self {
        let mut inputs = Self::default();
        inputs.add_all(files.map(|file| (file.to_owned(), Aspect::Content)), disk);
        Self {
            is_doubtful: false,
            ..inputs
        }
    }

    pub fn add(&mut self, path: &Path, aspect: Aspect, disk: &Disk) {
        let state = self.state_of(path, aspect, disk);
        self.paths
            .insert((disk.name_of(path).into(), aspect), state);
    }

    /// For many paths at once. Those outside the root go into one list, which other results can share.
    pub fn add_all(&mut self, paths: impl IntoIterator<Item = (PathBuf, Aspect)>, disk: &Disk) {
        let mut outside = States::new();
        for (path, aspect) in paths {
            if disk.holds(&path) {
                self.add(&path, aspect, disk);
                continue;
            }
            let state = self.state_of(&path, aspect, disk);
            if disk.was_saved(&path, aspect) {
                self.doubt_because_of(&path, "was saved meanwhile");
            }
            outside.insert((path.into(), aspect), state);
        }
        if !outside.is_empty() {
            self.lists.insert(disk.lists.store(&outside));
        }
    }

    fn state_of(&mut self, path: &Path, aspect: Aspect, disk: &Disk) -> Digest {
        let state = disk.state(path, aspect);
        if state.is_none() {
            self.doubt_because_of(path, "is too large to follow");
        }
        // After a move, the same `../` would lead to another file.
        if !disk.holds(path) && disk.is_near_the_root(path) && path.exists() {
            self.pin_root(disk);
        }
        state.unwrap_or_default()
    }

    /// Makes sure that the result is not reused.
    pub fn doubt(&mut self) {
        self.is_doubtful = true;
    }

    fn doubt_because_of(&mut self, path: &Path, what_happened: &str) {
        log::debug!(
            "{} {what_happened}, so what used it will not be reused",
            path.display()
        );
        self.doubt();
    }

    pub fn add_variable(&mut self, name: &str) {
        self.variables.insert(name.to_owned(), variable(name));
    }

    pub fn pin_root(&mut self, disk: &Disk) {
        self.root = Some(disk.root.clone().into());
    }

    /// `looked_up` is what matters about a file that was looked up and not opened.
    pub fn add_reads(&mut self, reads: &Reads, looked_up: Aspect, disk: &Disk) {
        let mut used = Vec::new();
        for (path, access) in &reads.paths {
            let path = PathBuf::from(path);
            let about = path.metadata();
            if access.existed && about.is_err() {
                self.doubt_because_of(&path, "was removed meanwhile");
            }
            let is_folder = about.is_ok_and(|about| about.is_dir());
            let aspect = match (is_folder, access.was_opened) {
                (true, true) => Aspect::Listing,
                (false, true) => Aspect::Content,
                // Resolving any path looks up each folder above it, which says nothing.
                (true, false) if !disk.holds(&path) => continue,
                (_, false) => looked_up,
            };
            used.push((path, aspect));
        }
        self.add_all(used, disk);
    }

    /// The same for a compiler. What it keeps outside the root for its own use is no input.
    pub fn add_compiler_reads(&mut self, mut reads: Reads, looked_up: Aspect, disk: &Disk) {
        let cache = store::users_cache();
        reads.paths.retain(|path, _| {
            let is_its_own = reads.written.contains(path)
                || is_a_compiler_s_scratch(path.as_ref(), cache.as_deref());
            !is_its_own || disk.holds(path.as_ref())
        });
        self.add_reads(&reads, looked_up, disk);
    }

    /// For a command that was not observed: the root, and any place outside it that it names.
    pub fn add_all_in_reach(&mut self, command: &Command, aspect: Aspect, disk: &Disk) {
        self.add(&disk.root, aspect, disk);
        for path in named_paths(command) {
            let place = real_place(&links::resolved(disk.root.join(path)));
            if !disk.filter.notes(&place) {
                continue;
            }
            if place.is_file() {
                self.add(&place, Aspect::Content, disk);
            } else if !disk.holds(&place) {
                self.add(&place, aspect, disk);
            }
        }
    }

    /// Adds all of `other` but its command.
    pub fn extend(&mut self, other: &Self) {
        self.paths.extend(other.paths.clone());
        self.lists.extend(&other.lists);
        self.variables.extend(other.variables.clone());
        if self.root.is_none() {
            self.root.clone_from(&other.root);
        }
        self.is_doubtful |= other.is_doubtful;
    }

    /// Adds all of `other`, as a run depends on all that its build did.
    pub fn add_with_command(&mut self, other: &Self) {
        let mut hasher = Hasher::default();
        hasher.digest(self.command);
        hasher.digest(other.command);
        self.command = hasher.finish();
        self.extend(other);
    }

    /// Doubts those whose files were saved during this command: a program may have met either text.
    pub fn doubt_if_saved<'a>(all: impl IntoIterator<Item = &'a mut Self>, disk: &Disk) {
        let mut was_saved = HashMap::new();
        for inputs in all {
            for (name, aspect) in inputs.paths.keys() {
                let known = was_saved.entry((name.clone(), *aspect));
                inputs.is_doubtful |=
                    *known.or_insert_with(|| disk.was_saved(&disk.root.join(name), *aspect));
            }
        }
    }

    /// Whether the files and variables are as they were. The caller compares the command.
    pub fn is_current(&self, disk: &Disk) -> bool {
        if self.is_doubtful {
            log::debug!("it is not known for sure what was used last time");
            return false;
        }
        if self.root.as_ref().is_some_and(|root| *root != disk.root) {
            log::debug!("the root has moved, and its path was used");
            return false;
        }
        for (name, state) in &self.variables {
            if variable(name) != *state {
                log::debug!("the variable {name} has changed");
                return false;
            }
        }
        self.change(disk) == Change::None
    }

    fn change(&self, disk: &Disk) -> Change {
        let in_lists = self.lists.iter().map(|&name| disk.change_in_list(name));
        in_lists.fold(disk.change_in(&self.paths), Change::max)
    }

    /// Whether looking for saves means walking a whole folder.
    pub fn has_trees(&self) -> bool {
        self.paths.keys().any(|(_, aspect)| *aspect >= Aspect::Tree)
    }

    /// Whether a file that was read has changed. Trees are left out: most of their files are unread.
    pub fn has_edited_file(&self, disk: &Disk) -> bool {
        self.change(disk) == Change::Edit
    }

    /// Whether a result that holds under `other` is sure to hold under these.
    pub fn covers(&self, other: &Self) -> bool {
        self.command == other.command
            && !other.is_doubtful
            && other.lists.is_subset(&self.lists)
            && (other.root.is_none() || other.root == self.root)
            && is_part_of(&other.variables, &self.variables)
            && is_part_of(&other.paths, &self.paths)
    }

    /// The paths of its lists. It passes over the lists that are `seen`, and adds the others there.
    pub fn listed_paths(&self, disk: &Disk, seen: &mut HashSet<Digest>) -> Vec<(PathBuf, Aspect)> {
        let mut paths = Vec::new();
        for &name in &self.lists {
            if seen.insert(name)
                && let Some(list) = disk.lists.load(name)
            {
                paths.extend(list.into_keys().map(|(path, aspect)| (path.into(), aspect)));
            }
        }
        paths
    }

    /// All but those of its lists.
    pub fn paths<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = (PathBuf, Aspect)> + 'a {
        self.paths
            .keys()
            .map(|(name, aspect)| (files::normalized(&root.join(name)), *aspect))
    }
}

/// Go's cache and the JVM's temporary files. Other builds change these at any time.
fn is_a_compiler_s_scratch(path: &Path, users_cache: Option<&Path>) -> bool {
    if let Ok(rest) = path.strip_prefix("/tmp") {
        let name = rest.to_string_lossy();
        if name.is_empty() || name.starts_with("hsperfdata_") || name.starts_with("jansi-") {
            return true;
        }
    }
    users_cache.is_some_and(|cache| path.starts_with(cache.join("go-build")))
}

/// The folders on a command's search paths, and any of its arguments that may be a path.
fn named_paths(command: &Command) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for (name, list) in &command.env {
        if SEARCH_PATHS.iter().any(|known| name == known) {
            paths.extend(std::env::split_paths(list));
        }
    }
    for argument in command.args.iter().skip(1) {
        match argument.to_str() {
            // As in `-I../include`.
            Some(option) if option.starts_with('-') => {
                paths.push(option.get(2..).unwrap_or_default().into());
            }
            _ => paths.push(argument.into()),
        }
    }
    paths
}

/// Where a path leads. A linked source finds its modules beside the file that it leads to, so that
/// gives the folder.
fn real_place(path: &Path) -> PathBuf {
    let mut real = path
        .canonicalize()
        .unwrap_or_else(|_| files::normalized(path));
    if path.is_symlink() && real.is_file() {
        real.pop();
    }
    real
}

fn is_part_of<K: Ord>(part: &BTreeMap<K, Digest>, whole: &BTreeMap<K, Digest>) -> bool {
    part.iter()
        .all(|(key, state)| whole.get(key) == Some(state))
}

fn variable(name: &str) -> Digest {
    Hasher::default().variables(&[name]).finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_compiler_s_own_files_are_scratch() {
        for (path, is_scratch) in [
            ("/tmp", true),
            ("/tmp/hsperfdata_ann/71", true),
            ("/tmp/jansi-2.4.0-libjansi.so.lck", true),
            ("/cache/go-build/0a/entry", true),
            ("/tmp/library/add.h", false),
            ("/cache/library/add.h", false),
        ] {
            let found = is_a_compiler_s_scratch(path.as_ref(), Some("/cache".as_ref()));
            assert_eq!(found, is_scratch, "{path}");
        }
    }
}

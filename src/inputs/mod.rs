//! What a result depends on. Builds, `--cached` and `--watch` all ask this one value whether a result still holds.

mod contents;
mod disk;
mod lists;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::disk::Disk;
use crate::process::{Command, Reads};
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

/// What each path was like. A path that was looked for in vain is here too, as absent.
type States = BTreeMap<(OsString, Aspect), Digest>;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// Of the command, its toolchain and the variables that always matter to it.
    pub command: Digest,
    /// From the root, if they are in it.
    paths: States,
    /// The names of the lists that hold most of the paths outside the root.
    lists: BTreeSet<Digest>,
    variables: BTreeMap<String, Digest>,
    /// Where the root was, for a result that would not survive a move.
    root: Option<OsString>,
    /// Something may be missing or wrong here, so these inputs never count as current.
    is_doubtful: bool,
}

/// What matters about a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Aspect {
    /// Whether it is a file, a folder or absent.
    Presence,
    /// The same, and a file's content.
    Content,
    /// The names in a folder.
    Listing,
    /// The content of every file below a folder. These last three stand in for what was not observed.
    Tree,
    /// The same, less the solutions' own sources.
    Helpers,
    /// Only the names of those files.
    HelperNames,
}

/// What has happened to some paths, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    None,
    /// A file has come or gone, or something differs in a folder.
    Other,
    /// A file whose content matters has changed.
    Edit,
}

impl Inputs {
    pub fn new(command: Digest) -> Self {
        Self {
            command,
            ..Self::default()
        }
    }

    /// For files outside the root that the tool itself may just have unpacked, so that a new one raises no doubt.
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
            match (about.is_ok_and(|about| about.is_dir()), access.was_opened) {
                (true, true) => used.push((path, Aspect::Listing)),
                // Resolving any path looks up each folder above it, which says nothing about the result.
                (true, false) if !disk.holds(&path) => {}
                (false, true) => used.push((path, Aspect::Content)),
                (_, false) => used.push((path, looked_up)),
            }
        }
        self.add_all(used, disk);
    }

    /// The same for a compiler. What it writes outside the root is its own cache, and no input.
    pub fn add_compiler_reads(&mut self, mut reads: Reads, looked_up: Aspect, disk: &Disk) {
        reads
            .paths
            .retain(|path, _| !reads.written.contains(path) || disk.holds(path.as_ref()));
        self.add_reads(&reads, looked_up, disk);
    }

    /// For a command that was not observed: the root, and any place outside it that the command names.
    pub fn add_all_in_reach(&mut self, command: &Command, aspect: Aspect, disk: &Disk) {
        self.add(&disk.root, aspect, disk);
        for named in named_paths(command).map(|path| links::resolved(disk.root.join(path))) {
            let real = named
                .canonicalize()
                .unwrap_or_else(|_| files::normalized(&named));
            // A linked source finds its modules beside the file that it leads to.
            let place = real
                .parent()
                .filter(|_| named.is_symlink() && real.is_file())
                .unwrap_or(&real);
            if disk.filter.notes(place) && place.is_file() {
                self.add(place, Aspect::Content, disk);
            } else if disk.filter.notes(place) && !disk.holds(place) {
                self.add(place, aspect, disk);
            }
        }
    }

    /// Adds all of `other` but its command.
    pub fn extend(&mut self, other: &Self) {
        self.paths.extend(other.paths.clone());
        self.lists.extend(&other.lists);
        self.variables.extend(other.variables.clone());
        self.root = self.root.take().or_else(|| other.root.clone());
        self.is_doubtful |= other.is_doubtful;
    }

    /// Doubts those whose files were saved during this command, since nobody knows which content a program met.
    pub fn doubt_if_saved<'a>(all: impl IntoIterator<Item = &'a mut Self>, disk: &Disk) {
        let mut checked = HashMap::new();
        for inputs in all {
            inputs.is_doubtful |= inputs.paths.keys().any(|key @ (name, aspect)| {
                *checked
                    .entry(key.clone())
                    .or_insert_with(|| disk.was_saved(&disk.root.join(name), *aspect))
            });
        }
    }

    /// Whether the files and variables are as they were. The caller compares the command.
    pub fn is_current(&self, disk: &Disk) -> bool {
        !self.is_doubtful
            && self.root.as_ref().is_none_or(|root| *root == disk.root)
            && self
                .variables
                .iter()
                .all(|(name, state)| variable(name) == *state)
            && self.change(disk) == Change::None
    }

    fn change(&self, disk: &Disk) -> Change {
        let in_lists = self.lists.iter().map(|&name| disk.change_in_list(name));
        in_lists.fold(disk.change_in(&self.paths), Change::max)
    }

    /// Whether looking for saves means walking a whole folder.
    pub fn has_trees(&self) -> bool {
        self.paths.keys().any(|(_, aspect)| *aspect >= Aspect::Tree)
    }

    /// Whether one of the files that were read has changed. Whole folders are left out, as most of their files are not.
    pub fn has_edited_file(&self, disk: &Disk) -> bool {
        self.change(disk) == Change::Edit
    }

    /// Whether a result that holds under `other` is sure to hold under these.
    pub fn covers(&self, other: &Self) -> bool {
        self.command == other.command
            && !other.is_doubtful
            && other.lists.is_subset(&self.lists)
            && (other.root.is_none() || other.root == self.root)
            && other
                .variables
                .iter()
                .all(|(name, state)| self.variables.get(name) == Some(state))
            && other
                .paths
                .iter()
                .all(|(key, state)| self.paths.get(key) == Some(state))
    }

    /// The paths of its lists. It passes over the lists that are `seen`, and adds the others there.
    pub fn listed_paths(&self, disk: &Disk, seen: &mut HashSet<Digest>) -> Vec<(PathBuf, Aspect)> {
        let lists = self
            .lists
            .iter()
            .filter(|&&name| seen.insert(name))
            .filter_map(|&name| disk.lists.load(name));
        lists
            .flat_map(States::into_keys)
            .map(|(path, aspect)| (path.into(), aspect))
            .collect()
    }

    /// All but those of its lists.
    pub fn paths<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = (PathBuf, Aspect)> + 'a {
        self.paths
            .keys()
            .map(|(name, aspect)| (files::normalized(&root.join(name)), *aspect))
    }
}

/// The folders on a command's search paths, and any of its arguments that may be a path.
fn named_paths(command: &Command) -> impl Iterator<Item = PathBuf> {
    let variables = command
        .env
        .iter()
        .filter(|(name, _)| SEARCH_PATHS.iter().any(|known| name == known));
    let arguments = command
        .args
        .iter()
        .skip(1)
        .map(|argument| match argument.to_str() {
            // As in `-I../include`.
            Some(option) if option.starts_with('-') => {
                PathBuf::from(option.get(2..).unwrap_or_default())
            }
            _ => argument.into(),
        });
    variables
        .flat_map(|(_, list)| std::env::split_paths(list))
        .chain(arguments)
}

fn variable(name: &str) -> Digest {
    Hasher::default().variables(&[name]).finish()
}

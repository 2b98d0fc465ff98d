//! What a result depends on. Builds, `--cached` and `--watch` all ask this one value whether a result still holds.

mod disk;
mod installed;

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use self::disk::Disk;
pub use self::installed::is_system;
use crate::process::{Command, Reads};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// Variables that list folders in which a compiler or an interpreter looks for files.
pub const SEARCH_PATHS: [&str; 7] =
    ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CLASSPATH", "PYTHONPATH", "NODE_PATH"];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Inputs {
    /// Of the command, its toolchain and the variables that always matter to it.
    pub command: Digest,
    /// From the root, if they are in it. A path that was looked for in vain is here too, as absent.
    paths: BTreeMap<(OsString, Aspect), Digest>,
    variables: BTreeMap<String, Digest>,
    /// Where the root was, for a result that would not survive a move.
    root: Option<OsString>,
    /// Something changed while it was being read, so these inputs never count as current.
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

impl Inputs {
    pub fn new(command: Digest) -> Self {
        Self { command, ..Self::default() }
    }

    pub fn add(&mut self, path: &Path, aspect: Aspect, disk: &Disk) {
        let state = disk.state(path, aspect);
        self.is_doubtful |= state.is_none();
        self.paths.insert((disk.name_of(path).into(), aspect), state.unwrap_or_default());
        // After a move, the same `../` would lead to another file.
        if !disk.holds(path) && path.exists() {
            self.pin_root(disk);
        }
    }

    pub fn add_variable(&mut self, name: &str) {
        self.variables.insert(name.to_owned(), variable(name));
    }

    pub fn pin_root(&mut self, disk: &Disk) {
        self.root = Some(disk.root.clone().into());
    }

    /// `looked_up` is what matters about a file that was looked up and not opened.
    pub fn add_reads(&mut self, reads: &Reads, looked_up: Aspect, disk: &Disk) {
        for (path, access) in &reads.paths {
            let path = Path::new(path);
            self.is_doubtful |= access.existed && !path.exists();
            match (path.is_dir(), access.was_opened) {
                (true, true) => self.add(path, Aspect::Listing, disk),
                // Resolving any path looks up each folder above it, which says nothing about the result.
                (true, false) if !disk.holds(path) => {}
                (false, true) => self.add(path, Aspect::Content, disk),
                (_, false) => self.add(path, looked_up, disk),
            }
        }
    }

    /// For a command that was not observed: the root, and any place outside it that the command names.
    pub fn add_all_in_reach(&mut self, command: &Command, aspect: Aspect, disk: &Disk) {
        self.add(&disk.root, aspect, disk);
        for named in named_paths(command).map(|path| disk.root.join(path)) {
            let real = named.canonicalize().unwrap_or_else(|_| files::normalized(&named));
            // A linked source finds its modules beside the file that it leads to.
            let place = real.parent().filter(|_| named.is_symlink() && real.is_file()).unwrap_or(&real);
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
        self.variables.extend(other.variables.clone());
        self.root = self.root.take().or_else(|| other.root.clone());
        self.is_doubtful |= other.is_doubtful;
    }

    /// The inputs of the same build of a copy of its source. `None` if it read another file, or would meet one there.
    pub fn moved(&self, source: &Path, copy: &Path, disk: &Disk) -> Option<Self> {
        // After a save, nobody knows whether the compiler met the bytes that the copy has.
        (!disk.was_saved(source, Aspect::Content)).then_some(())?;
        let mut moved = Self { paths: BTreeMap::new(), ..self.clone() };
        for ((name, aspect), state) in &self.paths {
            let path = disk.root.join(name);
            let beside = match path.strip_prefix(source.parent()?) {
                _ if path == source => Some(copy.to_owned()),
                _ if path.is_file() => return None,
                inside => inside.ok().and_then(|inside| Some(copy.parent()?.join(inside))),
            };
            // A path that was spelled in full is the same for both.
            for path in beside.into_iter().chain((path != source).then_some(path)) {
                moved.add(&path, *aspect, disk);
                (disk.state(&path, *aspect) == Some(*state)).then_some(())?;
            }
        }
        Some(moved)
    }

    /// Doubts those whose files were saved during this command, since nobody knows which content a program met.
    pub fn doubt_if_saved<'a>(all: impl IntoIterator<Item = &'a mut Self>, disk: &Disk) {
        let mut checked = HashMap::new();
        for inputs in all {
            inputs.is_doubtful |= inputs.paths.keys().any(|key @ (name, aspect)| {
                *checked.entry(key.clone()).or_insert_with(|| disk.was_saved(&disk.root.join(name), *aspect))
            });
        }
    }

    /// Whether the files and variables are as they were. The caller compares the command.
    pub fn is_current(&self, disk: &Disk) -> bool {
        let now = |name: &OsString, aspect: Aspect| disk.state(&disk.root.join(name), aspect);
        !self.is_doubtful
            && self.root.as_ref().is_none_or(|root| *root == disk.root)
            && self.variables.iter().all(|(name, state)| variable(name) == *state)
            && self.paths.iter().all(|((name, aspect), state)| now(name, *aspect) == Some(*state))
    }

    /// Whether looking for saves means walking a whole folder.
    pub fn has_trees(&self) -> bool {
        self.paths.keys().any(|(_, aspect)| *aspect >= Aspect::Tree)
    }

    /// Whether one of the files that were read has changed. Whole folders are left out, as most of their files are not.
    pub fn has_edited_file(&self, disk: &Disk) -> bool {
        let mut files = self.paths.iter().filter(|((_, aspect), _)| *aspect == Aspect::Content);
        files.any(|((name, aspect), state)| disk.state(&disk.root.join(name), *aspect) != Some(*state))
    }

    /// Whether a result that holds under `other` is sure to hold under these.
    pub fn covers(&self, other: &Self) -> bool {
        self.command == other.command
            && !other.is_doubtful
            && (other.root.is_none() || other.root == self.root)
            && other.variables.iter().all(|(name, state)| self.variables.get(name) == Some(state))
            && other.paths.iter().all(|(key, state)| self.paths.get(key) == Some(state))
    }

    pub fn paths<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = (PathBuf, Aspect)> + 'a {
        self.paths.keys().map(|(name, aspect)| (files::normalized(&root.join(name)), *aspect))
    }
}

/// The folders on a command's search paths, and any of its arguments that may be a path.
fn named_paths(command: &Command) -> impl Iterator<Item = PathBuf> {
    let variables = command.env.iter().filter(|(name, _)| SEARCH_PATHS.iter().any(|known| name == known));
    let arguments = command.args.iter().skip(1).map(|argument| match argument.to_str() {
        // As in `-I../include`.
        Some(option) if option.starts_with('-') => PathBuf::from(option.get(2..).unwrap_or_default()),
        _ => argument.into(),
    });
    variables.flat_map(|(_, list)| std::env::split_paths(list)).chain(arguments)
}

fn variable(name: &str) -> Digest {
    Hasher::default().variables(&[name]).finish()
}

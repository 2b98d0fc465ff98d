//! Names everything that the store holds.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::lock::InUse;
use super::place;
use crate::support::cancel::Cancel;
use crate::support::{files, links};

/// The folder in which the judge keeps a root's builds and results.
#[derive(Clone)]
pub struct Store {
    folder: PathBuf,
    /// The same folder, by a path with no character that a compiler would misread.
    plain_folder: OnceLock<PathBuf>,
}

/// A file or a folder in the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    /// Each program's last few builds.
    Builds,
    /// A target folder for each Cargo package.
    Cargo,
    /// What many builds share, such as compiled headers.
    Precompiled,
    /// The headers that the latest C++ builds began with.
    HeaderCounts,
    /// The library that makes a checked Rust program print its backtrace.
    Tracer,
    /// The lists of the paths that programs used outside the root.
    PathLists,
    /// The digests of the files in those lists.
    Contents,
    /// What each solution got on each case.
    Results,
    /// The outputs of the cases that failed.
    FailedOutputs,
    /// A copy of each case that has no files of its own.
    Unpacked,
    /// A copy of each student's files.
    Class,
    /// A store of its own for a class, so that `grade` and `run` never prune each other's work.
    Grading,
    /// The user's files that commands have replaced.
    Replaced,
    /// The changes to the user's files that are under way.
    Journal,
    /// What the judge last wrote in each table of marks and each page of feedback.
    Handouts,
}

/// These cannot be made again, so `judge clean` leaves them.
const PERMANENT: [Entry; 3] = [Entry::Replaced, Entry::Journal, Entry::Handouts];

impl Entry {
    pub fn name(self) -> &'static str {
        match self {
            Self::Builds => "build",
            Self::Cargo => "cargo",
            Self::Precompiled => "precompiled",
            Self::HeaderCounts => "header-counts",
            Self::Tracer => "tracer",
            Self::PathLists => "outside",
            Self::Contents => "contents",
            Self::Results => "results",
            Self::FailedOutputs => "failed",
            Self::Unpacked => "unpacked",
            Self::Class => "class",
            Self::Grading => "grading",
            Self::Replaced => "replaced",
            Self::Journal => "journal",
            Self::Handouts => "handouts",
        }
    }
}

impl Store {
    /// Makes the root's store if it has none.
    pub fn open(root: &Path) -> Result<Self> {
        place::make(root).map(Self::at)
    }

    /// The root's store, if some command has made it.
    pub fn existing(root: &Path) -> Option<Self> {
        Self::all_existing(root).next()
    }

    /// A root has several stores if it was read-only for a time.
    pub fn all_existing(root: &Path) -> impl Iterator<Item = Self> {
        place::candidates(root)
            .into_iter()
            .filter(|folder| folder.is_dir())
            .map(Self::at)
    }

    fn at(folder: PathBuf) -> Self {
        Self {
            folder,
            plain_folder: OnceLock::new(),
        }
    }

    /// The store for a class's builds and results.
    pub fn for_grading(&self) -> io::Result<Self> {
        let folder = self.path(Entry::Grading);
        fs::create_dir_all(&folder)?;
        Ok(Self::at(folder))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self, entry: Entry) -> PathBuf {
        self.folder.join(entry.name())
    }

    /// The entry's path as every compiler can take it.
    pub fn plain_path(&self, entry: Entry) -> PathBuf {
        let folder = self.plain_folder.get_or_init(|| links::plain(&self.folder));
        folder.join(entry.name())
    }

    pub fn mark_in_use(&self) -> io::Result<InUse> {
        InUse::mark(&self.folder)
    }

    /// Waits until no other command is changing this entry. The lock lasts until the file is dropped.
    pub fn lock(&self, entry: Entry, cancel: &Cancel) -> io::Result<File> {
        files::lock(&self.path(entry).with_extension("lock"), cancel)
    }

    /// Removes all that can be made again.
    pub fn clean(&self) -> Result<()> {
        let result = self.mark_in_use()?.when_alone(|| self.remove_caches());
        let result = result.unwrap_or_else(|| Err(io::Error::other("another judge is using it")));
        result.with_context(|| format!("cannot empty {}", self.folder.display()))
    }

    fn remove_caches(&self) -> io::Result<()> {
        for path in files::entries(&self.folder) {
            let is_permanent = PERMANENT.iter().any(|entry| path.ends_with(entry.name()));
            if !is_permanent && !path.ends_with(place::IGNORE_FILE) {
                files::remove(&path)?;
            }
        }
        Ok(())
    }
}

//! One walk of the disk, kept in memory for the loaders to look through.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use alphanumeric_sort::compare_str;
use anyhow::{Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::support::{files, partial};

const MAX_DEPTH: usize = 64;

/// Links are followed, and litter is left out. Everything is in natural order.
#[derive(Debug, Default)]
pub struct Folder {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    pub folders: Vec<Folder>,
    pub unreadable: Vec<UnreadableEntry>,
    /// Indices into `files`. Thousands of problems may share a folder, and each looks for its own.
    by_stem: OnceLock<HashMap<OsString, Vec<usize>>>,
}

#[derive(Debug, Clone)]
pub struct UnreadableEntry {
    pub path: PathBuf,
    why: String,
}

impl Folder {
    /// A folder that does not exist is empty.
    /// What a killed command left half written is removed on the way.
    pub fn read(top: &Path, skip: impl Fn(&Path) -> bool) -> Result<Self> {
        if !top.exists() {
            return Ok(Self::empty(top.to_owned()));
        }
        let walk = WalkDir::new(top).follow_links(true).min_depth(1);
        let entries = walk.into_iter().filter_entry(|entry| {
            if partial::is_partial(entry.file_name()) {
                partial::sweep(entry.path());
            }
            is_wanted(entry, &skip)
        });
        // The folders that lead from the top to the current entry.
        let mut open = vec![Self::empty(top.to_owned())];
        for entry in entries {
            let depth = match &entry {
                Ok(entry) => entry.depth(),
                Err(error) => error.depth().max(1),
            };
            close_down_to(&mut open, depth);
            let parent = open.last_mut().expect("the top stays open");
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    ensure!(
                        depth <= MAX_DEPTH,
                        "{} is over the limit of {MAX_DEPTH} folders deep",
                        entry.path().display()
                    );
                    open.push(Self::empty(entry.into_path()));
                }
                Ok(entry) if entry.file_type().is_file() => parent.files.push(entry.into_path()),
                Ok(entry) => parent.unreadable.push(UnreadableEntry {
                    path: entry.into_path(),
                    why: "it is not a regular file".into(),
                }),
                Err(error) => parent.unreadable.extend(UnreadableEntry::of(&error, top)),
            }
        }
        close_down_to(&mut open, 1);
        Ok(open.remove(0).sorted())
    }

    pub fn name(&self) -> String {
        files::name_of(&self.path)
    }

    pub fn file(&self, name: &str) -> Option<&PathBuf> {
        find(&self.files, name, PathBuf::as_path)
    }

    pub fn folder(&self, name: &str) -> Option<&Self> {
        find(&self.folders, name, |folder| &folder.path)
    }

    /// The deepest folder on this path, which starts from here.
    pub fn nearest_to(&self, path: &Path) -> &Self {
        let mut folder = self;
        for part in path {
            let Some(below) = folder.folder(&part.to_string_lossy()) else {
                break;
            };
            folder = below;
        }
        folder
    }

    /// The paths of its files, and then of its folders.
    pub fn entries(&self) -> impl Iterator<Item = &PathBuf> {
        let folders = self.folders.iter().map(|folder| &folder.path);
        self.files.iter().chain(folders)
    }

    pub fn with_stem<'a>(&'a self, stem: &OsStr) -> impl Iterator<Item = &'a PathBuf> + use<'a> {
        let length = stem.len();
        self.named_after(stem)
            .filter(move |file| file.file_stem().is_some_and(|own| own.len() == length))
    }

    /// The files with this stem, and those with one more extension, as `1.JDK.ops` has after `1`.
    pub fn named_after<'a>(&'a self, stem: &OsStr) -> impl Iterator<Item = &'a PathBuf> + use<'a> {
        let by_stem = self.by_stem.get_or_init(|| index_by_stem(&self.files));
        let indices = by_stem.get(stem).into_iter().flatten();
        indices.map(|&index| &self.files[index])
    }

    /// This folder and all below it.
    pub fn walk(&self) -> Vec<&Self> {
        let mut all = vec![self];
        all.extend(self.folders.iter().flat_map(Self::walk));
        all
    }

    /// The files at any depth.
    pub fn all_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.walk().into_iter().flat_map(|folder| &folder.files)
    }

    fn empty(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    fn sorted(mut self) -> Self {
        sort(&mut self.files, PathBuf::as_path);
        sort(&mut self.folders, |folder| &folder.path);
        sort(&mut self.unreadable, |entry| &entry.path);
        self
    }

    /// A folder that is not on disk. `names` are separated by spaces.
    #[cfg(test)]
    pub fn with_files(path: &str, names: &str) -> Self {
        let mut folder = Self::empty(path.into());
        for name in names.split(' ') {
            folder.files.push(Path::new(path).join(name));
        }
        folder.sorted()
    }
}

impl UnreadableEntry {
    pub fn message(&self, root: &Path) -> String {
        let name = files::shown(&self.path, root);
        format!("cannot read {name}: {}", self.why)
    }

    /// `None` for litter.
    fn of(error: &walkdir::Error, top: &Path) -> Option<Self> {
        let path = error.path().unwrap_or(top);
        if path != top && files::is_litter(path.file_name()?) {
            return None;
        }
        let why = match error.io_error() {
            None => "it is a link that loops back to a folder above it".into(),
            Some(cause) if cause.kind() == ErrorKind::NotFound && path.is_symlink() => {
                "it is a link to nothing".into()
            }
            Some(cause) => cause.to_string(),
        };
        Some(Self {
            path: path.to_owned(),
            why,
        })
    }
}

fn is_wanted(entry: &DirEntry, skip: impl Fn(&Path) -> bool) -> bool {
    if files::is_litter(entry.file_name()) {
        return false;
    }
    let path = entry.path();
    !(entry.file_type().is_dir() && (skip(path) || files::is_generated_folder(path)))
}

fn close_down_to(open: &mut Vec<Folder>, depth: usize) {
    while open.len() > depth
        && let Some(finished) = open.pop()
        && let Some(parent) = open.last_mut()
    {
        parent.folders.push(finished.sorted());
    }
}

fn index_by_stem(files: &[PathBuf]) -> HashMap<OsString, Vec<usize>> {
    let mut by_stem = HashMap::<_, Vec<_>>::new();
    for (index, file) in files.iter().enumerate() {
        let stem = file.file_stem().unwrap_or_default();
        by_stem.entry(stem.to_owned()).or_default().push(index);
        if let Some(shorter) = Path::new(stem).file_stem()
            && shorter != stem
        {
            by_stem.entry(shorter.to_owned()).or_default().push(index);
        }
    }
    by_stem
}

/// Puts one folder's entries in natural order. Each name is worked out once.
fn sort<T>(entries: &mut Vec<T>, path: fn(&T) -> &Path) {
    let named = entries
        .drain(..)
        .map(|own| (files::name_of(path(&own)), own));
    let mut named = Vec::from_iter(named);
    named.sort_by(|(left, _), (right, _)| compare_str(left, right));
    entries.extend(named.into_iter().map(|(_, own)| own));
}

fn find<'a, T>(sorted: &'a [T], name: &str, path: fn(&T) -> &Path) -> Option<&'a T> {
    let place = sorted.binary_search_by(|own| compare_str(files::name_of(path(own)), name));
    Some(&sorted[place.ok()?]).filter(|own| path(own).ends_with(name))
}

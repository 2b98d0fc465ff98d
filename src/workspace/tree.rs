//! One walk of the disk, kept in memory for the loaders to look through.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::support::{files, partial};

const MAX_DEPTH: usize = 64;

/// Links are followed, and litter is left out. Everything is in natural order.
#[derive(Debug, Default)]
pub struct Folder {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    pub folders: Vec<Folder>,
    pub faults: Vec<Fault>,
    /// Indices into `files`. Thousands of problems may share one folder, and each looks for its own files.
    pub by_stem: OnceLock<HashMap<OsString, Vec<usize>>>,
}

/// An entry that cannot be read.
#[derive(Debug, Clone)]
pub struct Fault {
    pub path: PathBuf,
    pub why: String,
}

impl Folder {
    /// A folder that does not exist is empty. What a killed command left half written is removed on the way.
    pub fn read(top: &Path, skip: impl Fn(&Path) -> bool) -> Result<Self> {
        let mut open = vec![Self {
            path: top.to_owned(),
            ..Self::default()
        }];
        if !top.exists() {
            return Ok(open.remove(0));
        }
        let is_wanted = |entry: &walkdir::DirEntry| {
            if partial::is_partial(entry.file_name()) {
                partial::sweep(entry.path());
            }
            let is_skipped_folder = || {
                entry.file_type().is_dir()
                    && (skip(entry.path()) || files::is_generated_folder(entry.path()))
            };
            !files::is_litter(entry.file_name()) && !is_skipped_folder()
        };
        for entry in WalkDir::new(top)
            .follow_links(true)
            .min_depth(1)
            .into_iter()
            .filter_entry(is_wanted)
        {
            let depth = entry
                .as_ref()
                .map_or_else(walkdir::Error::depth, walkdir::DirEntry::depth);
            close_down_to(&mut open, depth.max(1));
            let last = open.len() - 1;
            match entry {
                Err(error) => open[last].faults.extend(Fault::of(&error, top)),
                Ok(entry) if entry.file_type().is_file() => {
                    open[last].files.push(entry.into_path())
                }
                Ok(entry) if !entry.file_type().is_dir() => open[last].faults.push(Fault {
                    path: entry.into_path(),
                    why: "it is not a regular file".into(),
                }),
                Ok(entry) if depth > MAX_DEPTH => {
                    bail!(
                        "{} is over the limit of {MAX_DEPTH} folders deep",
                        entry.path().display()
                    )
                }
                Ok(entry) => open.push(Self {
                    path: entry.into_path(),
                    ..Self::default()
                }),
            }
        }
        close_down_to(&mut open, 1);
        Ok(open.remove(0).sorted())
    }

    fn sorted(mut self) -> Self {
        self.files.sort_by(|left, right| natural(left, right));
        self.folders
            .sort_by(|left, right| natural(&left.path, &right.path));
        self.faults
            .sort_by(|left, right| natural(&left.path, &right.path));
        self
    }

    pub fn name(&self) -> String {
        files::name_of(&self.path)
    }

    pub fn file(&self, name: &str) -> Option<&PathBuf> {
        self.with_stem(Path::new(name).file_stem()?)
            .find(|file| file.ends_with(name))
    }

    pub fn with_stem<'a>(
        &'a self,
        stem: &OsStr,
    ) -> impl Iterator<Item = &'a PathBuf> + Clone + use<'a> {
        let length = stem.len();
        self.named_after(stem)
            .filter(move |file| file.file_stem().is_some_and(|own| own.len() == length))
    }

    /// The files with this stem, and those that have one more extension, as `1.JDK.ops` has after `1`.
    pub fn named_after(&self, stem: &OsStr) -> impl Iterator<Item = &PathBuf> + Clone + use<'_> {
        let by_stem = self.by_stem.get_or_init(|| {
            let mut by_stem = HashMap::<_, Vec<_>>::new();
            for (index, file) in self.files.iter().enumerate() {
                let own = file.file_stem().unwrap_or_default();
                let shorter = Path::new(own).file_stem().filter(|shorter| *shorter != own);
                [own]
                    .into_iter()
                    .chain(shorter)
                    .for_each(|it| by_stem.entry(it.to_owned()).or_default().push(index));
            }
            by_stem
        });
        by_stem
            .get(stem)
            .into_iter()
            .flatten()
            .map(|&index| &self.files[index])
    }

    pub fn folder(&self, name: &str) -> Option<&Self> {
        let index = self
            .folders
            .binary_search_by(|folder| natural(&folder.path, name.as_ref()))
            .ok()?;
        Some(&self.folders[index]).filter(|folder| folder.path.ends_with(name))
    }

    /// This folder and all below it.
    pub fn walk(&self) -> Vec<&Self> {
        std::iter::once(self)
            .chain(self.folders.iter().flat_map(Self::walk))
            .collect()
    }
}

/// For entries of one folder.
fn natural(left: &Path, right: &Path) -> std::cmp::Ordering {
    // `Path::file_name` is too slow for a sort.
    fn name(path: &Path) -> Cow<'_, str> {
        let path = path.as_os_str().as_encoded_bytes();
        String::from_utf8_lossy(path.rsplit(|&byte| byte == b'/').next().unwrap_or(path))
    }
    alphanumeric_sort::compare_str(name(left), name(right))
}

fn close_down_to(open: &mut Vec<Folder>, depth: usize) {
    while open.len() > depth
        && let Some(finished) = open.pop()
        && let Some(parent) = open.last_mut()
    {
        parent.folders.push(finished.sorted());
    }
}

impl Fault {
    fn of(error: &walkdir::Error, top: &Path) -> Option<Self> {
        let path = error.path().unwrap_or(top);
        let why = match error.io_error() {
            None => "it is a link that loops back to a folder above it".into(),
            Some(cause) if cause.kind() == std::io::ErrorKind::NotFound && path.is_symlink() => {
                "it is a link to nothing".into()
            }
            Some(cause) => cause.to_string(),
        };
        (path == top || !files::is_litter(path.file_name()?)).then(|| Self {
            path: path.to_owned(),
            why,
        })
    }

    pub fn message(&self, root: &Path) -> String {
        format!(
            "cannot read {}: {}",
            files::shown(&self.path, root),
            self.why
        )
    }
}

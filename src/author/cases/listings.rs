//! Lists each folder only once, for a command that changes many cases.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::support::files;
use crate::support::memo::Memo;

type FilesByStem = HashMap<OsString, Vec<PathBuf>>;

#[derive(Default)]
pub struct Listings(Memo<PathBuf, Arc<FilesByStem>>);

impl Listings {
    /// The files whose path is `stem` with any extension.
    pub fn with_stem(&self, stem: &Path) -> Vec<PathBuf> {
        let folder = stem.parent().unwrap_or(stem);
        let name = stem.file_name().unwrap_or_default();
        let listing = self.0.get(folder.to_owned(), || Arc::new(list(folder)));
        listing.get(name).cloned().unwrap_or_default()
    }
}

fn list(folder: &Path) -> FilesByStem {
    let mut listing = FilesByStem::new();
    for file in files::entries(folder) {
        let stem = file.file_stem().unwrap_or_default().to_owned();
        listing.entry(stem).or_default().push(file);
    }
    listing
}

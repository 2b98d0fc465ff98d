//! A set of changes to the user's files, of which all happen or none.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use toml_edit::DocumentMut;

use crate::compare::Content;
use crate::store::journal::Journal;
use crate::support::clean;

#[derive(Default)]
pub struct Changes {
    files: Vec<(PathBuf, Content)>,
    /// The paths of `files`.
    paths: HashSet<PathBuf>,
    removals: Vec<PathBuf>,
}

impl Changes {
    /// Does nothing, and says so, if the file is there already.
    pub fn create(&mut self, path: PathBuf, content: impl Into<Vec<u8>>) -> bool {
        let is_new = !self.will_have(&path);
        if is_new {
            self.write(path, Content::Bytes(content.into()));
        }
        is_new
    }

    /// Makes the file, or replaces it.
    pub(super) fn write(&mut self, path: PathBuf, content: Content) {
        self.paths.insert(path.clone());
        self.files.push((path, content));
    }

    /// Has no effect on a file that is also written.
    pub(super) fn remove(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    /// Whether the file is there, or is about to be.
    pub fn will_have(&self, path: &Path) -> bool {
        self.paths.contains(path) || path.symlink_metadata().is_ok()
    }

    /// Changes a text file, or makes it from `initial`. Its encoding and line ends stay as they were saved.
    pub fn edit(
        &mut self,
        path: &Path,
        initial: &str,
        change: impl FnOnce(&str) -> Result<String>,
    ) -> Result<()> {
        let edit = || {
            let saved = if path.exists() {
                Some((clean::read_settings(path)?, fs::read(path)?))
            } else {
                None
            };
            let (old, bytes) = saved
                .as_ref()
                .map_or((initial, &[][..]), |(text, bytes)| (text, bytes));
            let new = change(old)?;
            anyhow::Ok((saved.is_none() || new != old).then(|| encoded_like(bytes, &new)))
        };
        if let Some(content) = edit().with_context(|| path.display().to_string())? {
            self.write(
                fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
                Content::Bytes(content),
            );
        }
        Ok(())
    }

    /// Comments and layout are kept.
    pub fn edit_toml(
        &mut self,
        path: &Path,
        initial: &str,
        change: impl FnOnce(&mut DocumentMut) -> Result<()>,
    ) -> Result<()> {
        self.edit(path, initial, |text| {
            let mut document = text.parse()?;
            change(&mut document)?;
            Ok(document.to_string())
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().map(|(path, _)| path)
    }

    pub fn removals(&self) -> impl Iterator<Item = &PathBuf> {
        self.removals
            .iter()
            .filter(|path| !self.paths.contains(*path))
    }

    /// Returns the paths written.
    pub fn apply(self, root: &Path) -> Result<Vec<PathBuf>> {
        if self.files.is_empty() && self.removals.is_empty() {
            return Ok(Vec::new());
        }
        let mut journal = Journal::begin(root)?;
        // Removals come first, since some disks take `1.INP` and `1.inp` for one file.
        for path in self.removals() {
            journal.remove(path)?;
        }
        for (path, content) in &self.files {
            journal.write(path, content.open()?)?;
        }
        journal.commit()?;
        Ok(self.files.into_iter().map(|(path, _)| path).collect())
    }
}

fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let text = if original.contains(&b'\r') {
        text.replace('\n', "\r\n")
    } else {
        text.to_owned()
    };
    let marked = format!("\u{feff}{text}");
    match Encoding::for_bom(original) {
        None => text.into_bytes(),
        Some((encoding, _)) if encoding == UTF_8 => marked.into_bytes(),
        Some((encoding, _)) => {
            let bytes = if encoding == UTF_16BE {
                u16::to_be_bytes
            } else {
                u16::to_le_bytes
            };
            marked.encode_utf16().flat_map(bytes).collect()
        }
    }
}

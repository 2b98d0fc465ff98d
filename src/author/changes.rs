//! A set of files to write together.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use toml_edit::DocumentMut;

use crate::support::clean;
use crate::support::partial::{self, Pending};

#[derive(Default)]
pub struct Changes {
    files: Vec<(PathBuf, Vec<u8>)>,
}

impl Changes {
    /// Does nothing, and says so, if the file is there already.
    pub fn create(&mut self, path: PathBuf, content: impl Into<Vec<u8>>) -> bool {
        let is_new = path.symlink_metadata().is_err();
        if is_new {
            self.files.push((path, content.into()));
        }
        is_new
    }

    /// Changes a text file, or makes it from `initial`. Its encoding and line ends stay as they were saved.
    pub fn edit(&mut self, path: &Path, initial: &str, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let edit = || {
            let saved = if path.exists() { Some((clean::read_settings(path)?, fs::read(path)?)) } else { None };
            let (old, bytes) = saved.as_ref().map_or((initial, &[][..]), |(text, bytes)| (text, bytes));
            let new = change(old)?;
            anyhow::Ok((saved.is_none() || new != old).then(|| encoded_like(bytes, &new)))
        };
        if let Some(content) = edit().with_context(|| path.display().to_string())? {
            self.files.push((fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), content));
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

    /// Returns the paths written.
    pub fn apply(self) -> Result<Vec<PathBuf>> {
        self.paths().filter_map(|path| path.parent()).collect::<BTreeSet<_>>().into_iter().for_each(partial::sweep_in);
        let staged = self.files.iter().map(|(path, content)| Pending::with_content(path, content.as_slice()));
        let staged = staged.collect::<Result<Vec<_>>>()?;
        for (pending, (path, _)) in staged.into_iter().zip(&self.files) {
            pending.commit().with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(self.files.into_iter().map(|(path, _)| path).collect())
    }
}

fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let text = if original.contains(&b'\r') { text.replace('\n', "\r\n") } else { text.to_owned() };
    let marked = format!("\u{feff}{text}");
    match Encoding::for_bom(original) {
        None => text.into_bytes(),
        Some((encoding, _)) if encoding == UTF_8 => marked.into_bytes(),
        Some((encoding, _)) => {
            let bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            marked.encode_utf16().flat_map(bytes).collect()
        }
    }
}

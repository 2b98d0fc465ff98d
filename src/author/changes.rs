//! A set of changes to the user's files, of which all happen or none.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use toml_edit::DocumentMut;

use crate::compare::Content;
use crate::store::journal::Journal;
use crate::store::{Entry, Store};
use crate::support::clean;

#[derive(Default)]
pub struct Changes {
    writes: Vec<(PathBuf, Content)>,
    /// The paths of `writes`, for quick lookup.
    written_paths: HashSet<PathBuf>,
    removals: Vec<PathBuf>,
}

impl Changes {
    /// Returns `false`, and does nothing, if the file is there already.
    pub fn create(&mut self, path: PathBuf, content: impl Into<Vec<u8>>) -> bool {
        if self.will_have(&path) {
            return false;
        }
        self.write(path, Content::Bytes(content.into()));
        true
    }

    /// Makes the file, or replaces it.
    pub(super) fn write(&mut self, path: PathBuf, content: Content) {
        self.written_paths.insert(path.clone());
        self.writes.push((path, content));
    }

    /// Has no effect on a file that is also written.
    pub(super) fn remove(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    /// Whether the file is there, or is about to be.
    pub fn will_have(&self, path: &Path) -> bool {
        self.written_paths.contains(path) || path.symlink_metadata().is_ok()
    }

    /// Changes a text file, or makes it from `initial`. It keeps its encoding and its line ends.
    pub fn edit(
        &mut self,
        path: &Path,
        initial: &str,
        change: impl FnOnce(&str) -> Result<String>,
    ) -> Result<()> {
        let edited = edited(path, initial, change).with_context(|| path.display().to_string())?;
        if let Some(bytes) = edited {
            let real_path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            self.write(real_path, Content::Bytes(bytes));
        }
        Ok(())
    }

    /// As [`Self::edit`]. The file keeps its comments and its layout.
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

    /// The files that will be written.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.writes.iter().map(|(path, _)| path)
    }

    pub fn removals(&self) -> impl Iterator<Item = &PathBuf> {
        self.removals
            .iter()
            .filter(|path| !self.written_paths.contains(*path))
    }

    /// Returns the paths written.
    pub fn apply(self, root: &Path) -> Result<Vec<PathBuf>> {
        if self.writes.is_empty() && self.removals.is_empty() {
            return Ok(Vec::new());
        }
        self.refuse_to_change_a_copy(root)?;
        let mut journal = Journal::begin(root)?;
        // Removals come first, since some disks take `1.INP` and `1.inp` for one file.
        for path in self.removals() {
            log::debug!("removing {}", path.display());
            journal.remove(path)?;
        }
        for (path, content) in &self.writes {
            log::debug!("writing {}", path.display());
            journal.write(path, content.open()?)?;
        }
        journal.commit()?;
        Ok(self.writes.into_iter().map(|(path, _)| path).collect())
    }

    /// The next command would unpack the old case again.
    fn refuse_to_change_a_copy(&self, root: &Path) -> Result<()> {
        let copies = Store::open(root)?.path(Entry::Unpacked);
        for path in self.paths().chain(self.removals()) {
            if let Ok(copy) = path.strip_prefix(&copies) {
                bail!(
                    "{} is a case that CPH keeps, so nothing was written; change it in your editor",
                    copy.with_extension("").display()
                );
            }
        }
        Ok(())
    }
}

/// The file's new bytes. `None` if it stays as it is.
fn edited(
    path: &Path,
    initial: &str,
    change: impl FnOnce(&str) -> Result<String>,
) -> Result<Option<Vec<u8>>> {
    if !path.exists() {
        return Ok(Some(change(initial)?.into_bytes()));
    }
    let old = clean::read_settings(path)?;
    let saved = fs::read(path)?;
    let new = change(&old)?;
    if new == old {
        return Ok(None);
    }
    Ok(Some(encoded_like(&saved, &new)))
}

fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let text = if original.contains(&b'\r') {
        text.replace('\n', "\r\n")
    } else {
        text.to_owned()
    };
    let Some((encoding, _)) = Encoding::for_bom(original) else {
        return text.into_bytes();
    };
    let marked = format!("\u{feff}{text}");
    if encoding == UTF_8 {
        marked.into_bytes()
    } else if encoding == UTF_16BE {
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_the_encoding_and_the_line_ends() {
        let table: [(&[u8], &[u8]); 5] = [
            (b"a\n", b"b\n"),
            (b"a\r\n", b"b\r\n"),
            (b"\xef\xbb\xbfa\n", b"\xef\xbb\xbfb\n"),
            (b"\xff\xfea\0\r\0\n\0", b"\xff\xfeb\0\r\0\n\0"),
            (b"\xfe\xff\0a\0\n", b"\xfe\xff\0b\0\n"),
        ];
        for (original, edited) in table {
            assert_eq!(encoded_like(original, "b\n"), edited);
        }
    }
}

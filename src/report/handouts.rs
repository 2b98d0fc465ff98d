//! Writes a class's marks and pages, which a teacher may edit afterwards. No edit is ever lost.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::destination::Destination;
use crate::store::backup::Backup;
use crate::store::{Entry, Store};
use crate::support::digest::Digest;
use crate::support::{files, partial};

pub struct Handouts<'a> {
    root: &'a Path,
    /// For each file, this has a record with the digests of what the judge may have left in it.
    records: PathBuf,
    replaces_edits: bool,
    backup: Backup,
}

/// Who wrote what a file holds now.
#[derive(PartialEq, Eq)]
enum Origin {
    /// Nothing, or just what the judge wrote.
    Ours,
    Edited,
    /// It looks like the judge's, and there is no record to tell.
    Unknown,
    Foreign,
}

impl<'a> Handouts<'a> {
    pub fn new(root: &'a Path, replaces_edits: bool) -> Result<Self> {
        let records = Store::open(root)?.path(Entry::Handouts);
        Ok(Self {
            root,
            records,
            replaces_edits,
            backup: Backup::default(),
        })
    }

    /// Fails now if writing would fail later.
    pub fn check(&self, destination: &Destination) -> Result<()> {
        destination.check_place()?;
        if destination.is_a_file() {
            self.origin_if_replaceable(destination)?;
        }
        Ok(())
    }

    pub fn write(&self, destination: &Destination, content: &[u8]) -> Result<()> {
        if !destination.is_a_file() {
            return destination.write_text(content);
        }
        let origin = self.origin_if_replaceable(destination)?;
        let path = real(&destination.path);
        let old = Digest::of_file(&path).ok();
        let new = Digest::of_reader(content)?;
        if origin != Origin::Ours && old != Some(new) {
            self.backup.keep(self.root, std::slice::from_ref(&path))?;
        }
        // Both contents are on record until the file is replaced, so that after a kill neither
        // looks edited.
        self.record(&path, old.into_iter().chain([new]))?;
        partial::write_atomically(&destination.path, content)?;
        self.record(&path, [new])
    }

    /// For the end of the run, if copies were kept.
    pub fn note(&self) -> Option<String> {
        let folder = files::shown(&self.backup.folder()?, self.root);
        Some(format!(
            "the earlier marks or pages may have been edited, so a copy of them is kept in {folder}"
        ))
    }

    fn origin_if_replaceable(&self, destination: &Destination) -> Result<Origin> {
        let name = destination.path.display();
        match self.origin_of(destination) {
            Origin::Edited if !self.replaces_edits => bail!(
                "{name} has been edited since the judge wrote it; name another file, \
                 or pass `--force` to replace it and keep the old one in .judge/{}/",
                Entry::Replaced.name()
            ),
            Origin::Foreign if !self.replaces_edits => {
                bail!(
                    "cannot write {name}: it holds something that the judge did not write, \
                     which would be lost"
                )
            }
            origin => Ok(origin),
        }
    }

    fn origin_of(&self, destination: &Destination) -> Origin {
        let path = real(&destination.path);
        if path.metadata().map_or(true, |about| about.len() == 0) {
            return Origin::Ours;
        }
        let Ok(record) = fs::read_to_string(self.record_of(&path)) else {
            return if destination.may_replace() {
                Origin::Unknown
            } else {
                Origin::Foreign
            };
        };
        let digest = Digest::of_file(&path).unwrap_or_default().to_string();
        if record.lines().any(|line| line == digest) {
            Origin::Ours
        } else {
            Origin::Edited
        }
    }

    fn record(&self, path: &Path, digests: impl IntoIterator<Item = Digest>) -> Result<()> {
        let lines: String = digests
            .into_iter()
            .map(|digest| format!("{digest}\n"))
            .collect();
        partial::replace_cache_file(&self.record_of(path), lines.as_bytes())
            .with_context(|| format!("cannot write in {}", self.records.display()))
    }

    fn record_of(&self, path: &Path) -> PathBuf {
        let name = files::relative(path, self.root);
        self.records
            .join(Digest::of(name.as_os_str().as_encoded_bytes()).to_string())
    }
}

/// The same for every spelling of the path, whether or not the file exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    in_real_folder(&path).unwrap_or(path)
}

fn in_real_folder(path: &Path) -> Option<PathBuf> {
    let folder = path.parent()?.canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}

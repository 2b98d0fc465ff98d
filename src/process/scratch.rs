//! A supervisor's temporary folder: the program's working folder, and the judge's files beside it.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::files;

pub const SCRATCH_PREFIX: &str = "judge-scratch-";
const PRIVATE: u32 = 0o700;
/// Folders that a program has nested deeper are not measured.
const MAX_DEPTH: usize = 256;

/// Both sides hold one and remove the folder when dropped, since either may be killed.
pub struct Scratch {
    pub root: PathBuf,
    pub work: PathBuf,
}

impl Scratch {
    pub fn create() -> io::Result<Self> {
        let folder =
            tempfile::Builder::new().prefix(SCRATCH_PREFIX).permissions(Permissions::from_mode(PRIVATE)).tempdir()?;
        let scratch = Self::at(folder.keep());
        scratch.reset()?;
        Ok(scratch)
    }

    pub fn at(root: PathBuf) -> Self {
        Self { work: root.join("work"), root }
    }

    /// What a program reads below this folder counts as the same path from `/`.
    pub fn mirror_folder(&self) -> PathBuf {
        self.root.join("mirror")
    }

    pub fn spill_file(&self) -> PathBuf {
        self.root.join("stdout")
    }

    pub fn stderr_file(&self) -> PathBuf {
        self.root.join("stderr")
    }

    /// Leaves an empty working folder, whatever the last program did to it.
    pub fn reset(&self) -> io::Result<()> {
        files::remove(&self.work)?;
        DirBuilder::new().recursive(true).mode(PRIVATE).create(&self.work)
    }

    /// How much the files in the working folder have grown; `None` when it is empty and as it was made.
    pub fn added_bytes(&self, preloaded_bytes: u64) -> Option<u64> {
        let as_made = fs::symlink_metadata(&self.work)
            .is_ok_and(|folder| folder.is_dir() && folder.permissions().mode() & PRIVATE == PRIVATE);
        if as_made && fs::read_dir(&self.work).is_ok_and(|mut entries| entries.next().is_none()) {
            return None;
        }
        let entries = WalkDir::new(&self.work).max_depth(MAX_DEPTH).follow_root_links(false).into_iter().flatten();
        let files = entries.flat_map(|entry| entry.metadata()).filter(|about| about.is_file());
        Some(files.map(|file| file.len()).sum::<u64>().saturating_sub(preloaded_bytes))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        files::discard(&self.root);
    }
}

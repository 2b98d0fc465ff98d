//! A supervisor's temporary folder: the program's working folder, and the judge's files beside it.

use std::fs::{self, DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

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
    /// In a sandbox, this stands for `/tmp` and `/dev/shm`.
    pub temporary: Option<PathBuf>,
}

impl Scratch {
    pub fn create(is_sandboxed: bool) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix(SCRATCH_PREFIX)
            .permissions(Permissions::from_mode(PRIVATE))
            .tempdir()?;
        let scratch = Self::at(folder.keep(), is_sandboxed);
        scratch.reset()?;
        Ok(scratch)
    }

    pub fn at(root: PathBuf, is_sandboxed: bool) -> Self {
        Self {
            work: root.join("work"),
            temporary: is_sandboxed.then(|| root.join("tmp")),
            root,
        }
    }

    /// Those that a program may write in.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.work).chain(&self.temporary)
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

    /// Leaves the program's folders empty, whatever the last one did to them.
    pub fn reset(&self) -> io::Result<()> {
        for folder in self.folders() {
            files::remove(folder)?;
            DirBuilder::new()
                .recursive(true)
                .mode(PRIVATE)
                .create(folder)?;
        }
        Ok(())
    }

    /// How much the files in the program's folders have grown; `None` when those are empty and as they were made.
    pub fn added_bytes(&self, preloaded_bytes: u64) -> Option<u64> {
        if self.folders().all(|folder| is_as_made(folder)) {
            return None;
        }
        let walks = self.folders().flat_map(|folder| {
            WalkDir::new(folder)
                .max_depth(MAX_DEPTH)
                .follow_root_links(false)
        });
        let files = walks
            .flatten()
            .flat_map(|entry| entry.metadata())
            .filter(|about| about.is_file());
        Some(
            files
                .map(|file| file.len())
                .sum::<u64>()
                .saturating_sub(preloaded_bytes),
        )
    }
}

fn is_as_made(folder: &Path) -> bool {
    let is_usable =
        |about: fs::Metadata| about.is_dir() && about.permissions().mode() & PRIVATE == PRIVATE;
    fs::symlink_metadata(folder).is_ok_and(is_usable)
        && fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

impl Drop for Scratch {
    fn drop(&mut self) {
        files::discard(&self.root);
    }
}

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

/// The judge and the supervisor both remove the folder when they drop this, as either may be
/// killed.
pub struct Scratch {
    pub root: PathBuf,
    /// Where programs run.
    pub work: PathBuf,
    /// In a sandbox, this stands for `/tmp` and `/dev/shm`.
    pub private_tmp: Option<PathBuf>,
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
        let mut private_tmp = None;
        if is_sandboxed {
            private_tmp = Some(root.join("tmp"));
        }
        Self {
            work: root.join("work"),
            private_tmp,
            root,
        }
    }

    /// The folders that a program may write in.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.work).chain(&self.private_tmp)
    }

    /// What a program reads below this folder counts as the same path from `/`.
    pub fn mirror_folder(&self) -> PathBuf {
        self.root.join("mirror")
    }

    pub fn stdout_file(&self) -> PathBuf {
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

    /// How much the files in the program's folders have grown beyond `given_bytes`. `None` when the
    /// folders are empty, and as they were made.
    pub fn added_bytes(&self, given_bytes: u64) -> Option<u64> {
        if self.folders().all(|folder| is_as_made(folder)) {
            return None;
        }
        let total: u64 = self.folders().map(|folder| size_of_files(folder)).sum();
        Some(total.saturating_sub(given_bytes))
    }
}

fn is_as_made(folder: &Path) -> bool {
    let Ok(about) = fs::symlink_metadata(folder) else {
        return false;
    };
    about.is_dir()
        && about.permissions().mode() & PRIVATE == PRIVATE
        && fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

fn size_of_files(folder: &Path) -> u64 {
    let walk = WalkDir::new(folder)
        .max_depth(MAX_DEPTH)
        .follow_root_links(false);
    let mut total = 0;
    for entry in walk.into_iter().flatten() {
        if let Ok(about) = entry.metadata()
            && about.is_file()
        {
            total += about.len();
        }
    }
    total
}

impl Drop for Scratch {
    fn drop(&mut self) {
        files::discard(&self.root);
    }
}

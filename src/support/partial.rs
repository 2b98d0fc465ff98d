//! Files and folders that wait under a hidden name until they are complete.
//!
//! The command that writes one holds a lock on it. So one with no lock was left by a command that was killed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::files;

const PREFIX: &str = ".judge-partial-";

/// A file's next content, beside it.
pub struct Pending {
    temporary: NamedTempFile,
    path: PathBuf,
}

/// It is removed when dropped.
pub struct PartialFolder {
    folder: NamedTempFile,
    is_kept: bool,
}

impl Pending {
    /// Keeps an existing file's permissions. A link is replaced, not followed.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let temporary = claim(path.parent().ok_or(io::ErrorKind::IsADirectory)?, |path| {
            File::create_new(path)
        })?;
        match fs::metadata(&path) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(old) => temporary.as_file().set_permissions(old.permissions())?,
            Err(_) => {}
        }
        Ok(Self { temporary, path })
    }

    /// The content is on the disk when this returns.
    pub fn with_content(path: &Path, mut content: impl Read) -> Result<Self> {
        let mut write = || {
            let mut pending = Self::create(path)?;
            io::copy(&mut content, pending.file())?;
            pending.file().sync_all()?;
            io::Result::Ok(pending)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn file(&mut self) -> &mut File {
        self.temporary.as_file_mut()
    }

    pub fn commit(self) -> io::Result<()> {
        self.temporary
            .persist(&self.path)
            .map(drop)
            .map_err(|failure| failure.error)
    }
}

impl PartialFolder {
    pub fn create_in(parent: &Path) -> io::Result<Self> {
        let folder = claim(parent, |path| {
            fs::create_dir(path).and_then(|()| File::open(path))
        })?;
        Ok(Self {
            folder,
            is_kept: false,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Lets go of its lock, and leaves it there.
    pub fn keep(mut self) {
        self.is_kept = true;
    }
}

impl Drop for PartialFolder {
    fn drop(&mut self) {
        if !self.is_kept {
            files::discard(self.path());
        }
    }
}

fn claim(folder: &Path, make: fn(&Path) -> io::Result<File>) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    tempfile::Builder::new()
        .prefix(PREFIX)
        .make_in(folder, |path| {
            let file = make(path)?;
            let _ = file.lock();
            // Another command may have swept it away before the lock. This error asks for a new name.
            if path.exists() {
                Ok(file)
            } else {
                Err(io::ErrorKind::AlreadyExists.into())
            }
        })
}

pub fn is_partial(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// Removes a partial file or folder, unless a command is still writing it.
pub fn sweep(path: &Path) {
    if let Ok(file) = File::open(path)
        && file.try_lock().is_ok()
    {
        files::discard(path);
    }
}

/// The same, for those directly in `folder`.
pub fn sweep_in(folder: &Path) {
    files::entries(folder)
        .filter(|path| path.file_name().is_some_and(is_partial))
        .for_each(|path| sweep(&path));
}

/// Replaces a user's file, through any link to it: a reader, or a crash, sees the old content or the new.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let real = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    real.parent().into_iter().for_each(sweep_in);
    Pending::with_content(&real, content.as_ref())?
        .commit()
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Atomic for readers, but does not wait for the disk.
pub fn replace_cache_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut pending = Pending::create(path)?;
    pending.file().write_all(content)?;
    pending.commit()
}

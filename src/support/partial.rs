//! Files and folders that wait under a hidden name until they are complete.
//!
//! The command that writes one holds a lock on it. So one with no lock was left by a command that
//! was killed.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::files;

const PREFIX: &str = ".judge-partial-";

/// A file's next content, which waits beside it until it is committed.
pub struct Pending {
    temporary: NamedTempFile,
    path: PathBuf,
}

/// A folder that is removed when dropped, unless it is kept.
pub struct PartialFolder {
    folder: NamedTempFile,
    is_kept: bool,
}

impl Pending {
    /// Keeps an existing file's permissions. A link is replaced, not followed.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
        let temporary = create_locked(folder, |path| File::create_new(path))?;
        match fs::metadata(&path) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(old) => temporary.as_file().set_permissions(old.permissions())?,
            Err(_) => {}
        }
        Ok(Self { temporary, path })
    }

    /// The content is on the disk when this returns.
    pub fn with_content(path: &Path, content: impl Read) -> Result<Self> {
        Self::create(path)
            .and_then(|pending| pending.filled_with(content))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn filled_with(mut self, mut content: impl Read) -> io::Result<Self> {
        io::copy(&mut content, self.file())?;
        self.file().sync_all()?;
        Ok(self)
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
        let folder = create_locked(parent, |path| {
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

fn create_locked(folder: &Path, make: fn(&Path) -> io::Result<File>) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    tempfile::Builder::new()
        .prefix(PREFIX)
        .make_in(folder, |path| {
            let file = make(path)?;
            let _ = file.lock();
            // Another command may have swept it away before the lock.
            // `AlreadyExists` makes `tempfile` try a new name.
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

/// Sweeps the partial files and folders that lie directly in `folder`.
pub fn sweep_in(folder: &Path) {
    for path in files::entries(folder) {
        if path.file_name().is_some_and(is_partial) {
            sweep(&path);
        }
    }
}

/// Replaces a user's file, through any link to it. A reader, or the next command after a crash,
/// sees the old content or the new.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let real = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    if let Some(folder) = real.parent() {
        sweep_in(folder);
    }
    Pending::with_content(&real, content.as_ref())?
        .commit()
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Replaces a file atomically for readers, but does not wait for the disk.
pub fn replace_cache_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut pending = Pending::create(path)?;
    pending.file().write_all(content)?;
    pending.commit()
}

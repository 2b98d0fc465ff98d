//! Writing, locking, listing and naming files.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

use super::cancel::Cancel;

/// A file's next content, waiting under a hidden name beside it.
pub struct Pending {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Pending {
    /// Keeps an existing file's permissions. A link is replaced, not followed.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
        fs::create_dir_all(folder)?;
        let usual = Permissions::from_mode(0o666);
        let temporary = tempfile::Builder::new().prefix(".judge-").permissions(usual).tempfile_in(folder)?;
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
        self.temporary.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// Replaces a user's file, through any link to it: a reader, or a crash, sees the old content or the new.
pub fn write_atomically(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    Pending::with_content(&real, content.as_ref())?.commit().with_context(|| format!("cannot write {}", path.display()))
}

/// Atomic for readers, but does not wait for the disk.
pub fn replace_cache_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut pending = Pending::create(path)?;
    pending.file().write_all(content)?;
    pending.commit()
}

/// Holds `path` against other judges until the result is dropped.
pub fn lock(path: &Path, cancel: &Cancel) -> io::Result<File> {
    let file = File::options().create(true).append(true).open(path)?;
    loop {
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) if cancel.is_cancelled() => return Err(io::ErrorKind::Interrupted.into()),
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            // A file system without locks should not stop a lone judge.
            _ => return Ok(file),
        }
    }
}

/// What lies directly in `folder`, if it can be read.
pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Every file below `folder`, in a fixed order and through links, less what `skip` names.
pub fn files_below(folder: &Path, skip: impl Fn(&Path) -> bool) -> impl Iterator<Item = io::Result<PathBuf>> {
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| entry.depth() == 0 || !skip(entry.path()))
        .filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(error) if error.path().is_some_and(|path| is_litter(path.file_name().unwrap_or_default())) => None,
            Err(error) => Some(Err(io::Error::other(error))),
        })
}

/// The readable files below `folder` that are no clutter.
pub fn own_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    files_below(folder, is_clutter).flatten()
}

/// Hidden files, editors' backups and what archivers and interpreters leave behind.
pub fn is_litter(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".")
        || (name.starts_with(b"#") && name.ends_with(b"#"))
        || [&b"~"[..], b".bak", b".swp", b".orig", b":Zone.Identifier"].iter().any(|ending| name.ends_with(ending))
        || matches!(name, b"__MACOSX" | b"__pycache__" | b"Thumbs.db" | b"desktop.ini")
}

/// Installed packages and build output, which are never a user's sources or cases.
pub fn is_generated_folder(path: &Path) -> bool {
    match path.file_name().and_then(OsStr::to_str) {
        Some("node_modules") => true,
        Some("target") => path.join("CACHEDIR.TAG").exists(),
        Some(name) if name.contains("env") => path.join("pyvenv.cfg").exists(),
        _ => false,
    }
}

/// Either of those.
pub fn is_clutter(path: &Path) -> bool {
    is_litter(path.file_name().unwrap_or_default()) || is_generated_folder(path)
}

/// In lower case; empty when there is none.
pub fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// `path` from `base` when it is inside, else whole.
pub fn relative<'a>(path: &'a Path, base: &Path) -> &'a Path {
    let inside = path.strip_prefix(base).unwrap_or(path);
    if inside.as_os_str().is_empty() { Path::new(".") } else { inside }
}

pub fn shown(path: &Path, base: &Path) -> String {
    relative(path, base).to_string_lossy().into_owned()
}

/// Resolves `.` and `..` by name, so that a path through a link keeps the link's name.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(result.pop()),
            Component::CurDir => {}
            other => result.push(other),
        }
    }
    result
}

/// Up to `limit` bytes from the start of a file, and its whole length.
pub fn read_start(path: &Path, limit: u64) -> io::Result<(Vec<u8>, u64)> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut start = Vec::with_capacity(length.min(limit) as usize);
    file.take(limit).read_to_end(&mut start)?;
    Ok((start, length))
}

/// Goes by the time of the last change to the inode, which no tool can set back.
pub fn changed_since(path: &Path, moment: SystemTime) -> bool {
    path.metadata().is_ok_and(|file| {
        SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32) >= moment
    })
}

//! Locking, listing and naming files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{Mode, OFlags};
use walkdir::WalkDir;

use super::cancel::Cancel;

/// Holds `path` against other judges until the result is dropped.
pub fn lock(path: &Path, cancel: &Cancel) -> io::Result<File> {
    wait_for_lock(path, File::try_lock, cancel)
}

/// The same, against those that would hold it alone.
pub fn lock_shared(path: &Path, cancel: &Cancel) -> io::Result<File> {
    wait_for_lock(path, File::try_lock_shared, cancel)
}

fn wait_for_lock(
    path: &Path,
    try_lock: fn(&File) -> Result<(), fs::TryLockError>,
    cancel: &Cancel,
) -> io::Result<File> {
    let file = File::options().create(true).append(true).open(path)?;
    loop {
        match try_lock(&file) {
            Err(fs::TryLockError::WouldBlock) if cancel.is_cancelled() => {
                return Err(io::ErrorKind::Interrupted.into());
            }
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            // A file system without locks should not stop a lone judge.
            _ => return Ok(file),
        }
    }
}

/// Removes a file or a whole folder of the judge's own, if it can.
pub fn discard(path: &Path) {
    let _ = remove(path);
}

/// A program may have locked its folders, or nested them too deep for a recursion. So each is moved to the top first.
pub fn remove(top: &Path) -> io::Result<()> {
    match fs::symlink_metadata(top) {
        Err(_) => return Ok(()),
        Ok(entry) if !entry.is_dir() => return fs::remove_file(top),
        Ok(_) => {}
    }
    let unlock = |folder: &Path| {
        drop(fs::set_permissions(
            folder,
            fs::Permissions::from_mode(0o700),
        ))
    };
    let (mut folders, mut free_names) = (
        vec![top.to_owned()],
        (0u64..)
            .map(|number| top.join(number.to_string()))
            .filter(|it| !it.is_symlink() && !it.exists()),
    );
    unlock(top);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(&folder)?.collect::<io::Result<Vec<_>>>()? {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            let place = if folder == top {
                entry.path()
            } else {
                free_names.next().unwrap_or_default()
            };
            unlock(&entry.path());
            // A container cannot move a folder that came with its image.
            match fs::rename(entry.path(), &place) {
                Ok(()) => folders.push(place),
                Err(_) => fs::remove_dir_all(entry.path())?,
            }
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(top)
}

/// What lies directly in `folder`, if it can be read.
pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// Every file below `folder`, in a fixed order and through links, less what `skip` names.
pub fn files_below(
    folder: &Path,
    skip: impl Fn(&Path) -> bool,
) -> impl Iterator<Item = io::Result<PathBuf>> {
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(move |entry| entry.depth() == 0 || !skip(entry.path()))
        .filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(error)
                if error
                    .path()
                    .is_some_and(|path| is_litter(path.file_name().unwrap_or_default())) =>
            {
                None
            }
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
        || [&b"~"[..], b".bak", b".swp", b".orig", b":Zone.Identifier"]
            .iter()
            .any(|ending| name.ends_with(ending))
        || matches!(
            name,
            b"__MACOSX" | b"__pycache__" | b"Thumbs.db" | b"desktop.ini"
        )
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
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// `path` from `base` when it is inside, else whole.
pub fn relative<'a>(path: &'a Path, base: &Path) -> &'a Path {
    let inside = path.strip_prefix(base).unwrap_or(path);
    if inside.as_os_str().is_empty() {
        Path::new(".")
    } else {
        inside
    }
}

pub fn shown(path: &Path, base: &Path) -> String {
    relative(path, base).to_string_lossy().into_owned()
}

/// The way from the real place of one folder to another path, which need not exist.
pub fn path_between(folder: &Path, path: &Path) -> PathBuf {
    way_between(
        &folder.canonicalize().unwrap_or_else(|_| folder.to_owned()),
        path,
    )
}

/// The same by names alone.
pub fn way_between(folder: &Path, path: &Path) -> PathBuf {
    let shared = folder
        .components()
        .zip(path.components())
        .take_while(|(left, right)| left == right)
        .count();
    folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(path.components().skip(shared))
        .collect()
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

/// Opens the folder at a relative path from `top`. It follows no link, so a program cannot lead it out of `top`.
pub fn open_folder_beneath(top: &Path, way: &Path) -> io::Result<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let mut folder = rustix::fs::open(top, flags, Mode::empty())?;
    for part in way.components() {
        let Component::Normal(name) = part else {
            return Err(io::ErrorKind::InvalidInput.into());
        };
        folder = rustix::fs::openat(&folder, name, flags, Mode::empty())?;
    }
    Ok(folder)
}

/// Whether the file lies on a mount from which no program can be started.
pub fn forbids_executing(file: &Path) -> bool {
    #[cfg(target_os = "linux")]
    return rustix::fs::statvfs(file)
        .is_ok_and(|mount| mount.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC));
    #[cfg(not(target_os = "linux"))]
    {
        let _ = file;
        false
    }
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
        SystemTime::UNIX_EPOCH + Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32)
            >= moment
    })
}

/// Where a tool keeps its files: in the folder that this variable names, or else in `usual`, in the home.
pub fn tool_home(variable: &str, usual: &str) -> Option<PathBuf> {
    std::env::var_os(variable)
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(usual)))
}

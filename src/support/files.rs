//! Locking, listing and naming files.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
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

/// Holds `path` along with other judges, but against any that would hold it alone.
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

/// Removes a file or a whole folder. A program may have locked its folders, or nested them too deep
/// for a recursion. So each folder is unlocked, and moved to the top before it is emptied.
pub fn remove(top: &Path) -> io::Result<()> {
    match fs::symlink_metadata(top) {
        Err(_) => return Ok(()),
        Ok(entry) if !entry.is_dir() => return fs::remove_file(top),
        Ok(_) => {}
    }
    let mut free_names = (0u64..)
        .map(|number| top.join(number.to_string()))
        .filter(|path| !path.is_symlink() && !path.exists());
    let mut folders = vec![top.to_owned()];
    give_owner_access(top);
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
            give_owner_access(&entry.path());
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

fn give_owner_access(folder: &Path) {
    let _ = fs::set_permissions(folder, fs::Permissions::from_mode(0o700));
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
            Ok(entry) if entry.file_type().is_file() => Some(Ok(entry.into_path())),
            Ok(_) => None,
            // An editor's lock file is a link that leads nowhere.
            Err(error) if error.path().is_some_and(has_litter_name) => None,
            Err(error) => Some(Err(io::Error::other(error))),
        })
}

/// The readable files below `folder` that are no clutter.
pub fn own_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    files_below(folder, is_clutter).flatten()
}

/// How many steps up and down lead from one path to the other.
pub fn distance(from: &Path, to: &Path) -> usize {
    let shared = from
        .iter()
        .zip(to)
        .take_while(|(left, right)| left == right);
    from.iter().count() + to.iter().count() - 2 * shared.count()
}

/// Hidden files, editors' backups and what archivers and interpreters leave behind.
pub fn is_litter(name: &OsStr) -> bool {
    const ENDINGS: [&[u8]; 5] = [b"~", b".bak", b".swp", b".orig", b":Zone.Identifier"];
    const NAMES: [&[u8]; 4] = [b"__MACOSX", b"__pycache__", b"Thumbs.db", b"desktop.ini"];
    let name = name.as_encoded_bytes();
    name.starts_with(b".")
        || (name.starts_with(b"#") && name.ends_with(b"#"))
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || NAMES.contains(&name)
}

fn has_litter_name(path: &Path) -> bool {
    is_litter(path.file_name().unwrap_or_default())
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

/// Litter, or a generated folder.
pub fn is_clutter(path: &Path) -> bool {
    has_litter_name(path) || is_generated_folder(path)
}

/// The extension in lower case. It is empty when there is none.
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
    if let Some(inside) = plainly_inside(path, base) {
        return inside;
    }
    let inside = path.strip_prefix(base).unwrap_or(path);
    if inside.as_os_str().is_empty() {
        Path::new(".")
    } else {
        inside
    }
}

/// Compares bytes, since comparing parts is too slow for a search that asks of every file.
/// `None` also where a dot or a second slash might have to be dropped.
fn plainly_inside<'a>(path: &'a Path, base: &Path) -> Option<&'a Path> {
    let base = base.as_os_str().as_bytes();
    let rest = path.as_os_str().as_bytes().strip_prefix(base)?;
    let inside = rest.strip_prefix(b"/")?;
    let is_plain = |byte: &u8| !b"./".contains(byte);
    if base.is_empty() || !is_plain(inside.first()?) || !is_plain(inside.last()?) {
        return None;
    }
    Some(Path::new(OsStr::from_bytes(inside)))
}

/// The path as messages name it: from `base` when it is inside.
pub fn shown(path: &Path, base: &Path) -> String {
    relative(path, base).to_string_lossy().into_owned()
}

/// The top of the Git repository that the path is in.
pub fn repository_top(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The path with its links resolved, or as it is if it leads nowhere.
pub fn real_or_same(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The relative path from the real place of `folder` to `path`, which need not exist.
pub fn path_between(folder: &Path, path: &Path) -> PathBuf {
    way_between(&real_or_same(folder), path)
}

/// The relative path from `folder` to `path`, by their names alone.
pub fn way_between(folder: &Path, path: &Path) -> PathBuf {
    let shared = folder
        .components()
        .zip(path.components())
        .take_while(|(left, right)| left == right)
        .count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    let down = path.components().skip(shared);
    up.chain(down).collect()
}

/// Resolves `.` and `..` by name, so that a path through a link keeps the link's name.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => {
                result.pop();
            }
            Component::CurDir => {}
            other => result.push(other),
        }
    }
    result
}

/// As [`normalized`], unless a `..` after a link makes that another file.
pub fn simplified(path: PathBuf) -> PathBuf {
    let by_name = normalized(&path);
    match path.canonicalize() {
        Ok(real) if real != real_or_same(&by_name) => real,
        _ => by_name,
    }
}

/// `../../a/b` as `a/b`.
pub fn without_leading_dots(relative: &Path) -> PathBuf {
    relative.iter().skip_while(|part| *part == "..").collect()
}

/// Opens a folder below `top`. It follows no link, so a program cannot lead it out of `top`.
pub fn open_folder_beneath(top: &Path, relative: &Path) -> io::Result<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let mut folder = rustix::fs::open(top, flags, Mode::empty())?;
    for part in relative.components() {
        let Component::Normal(name) = part else {
            return Err(io::ErrorKind::InvalidInput.into());
        };
        folder = rustix::fs::openat(&folder, name, flags, Mode::empty())?;
    }
    Ok(folder)
}

/// Whether the file lies on a mount from which no program can be started.
#[cfg(target_os = "linux")]
pub fn forbids_executing(file: &Path) -> bool {
    use rustix::fs::{StatVfsMountFlags, statvfs};

    statvfs(file).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::NOEXEC))
}

#[cfg(not(target_os = "linux"))]
pub fn forbids_executing(_file: &Path) -> bool {
    false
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
    let Ok(file) = path.metadata() else {
        return false;
    };
    let since_epoch = Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32);
    SystemTime::UNIX_EPOCH + since_epoch >= moment
}

/// Where a tool keeps its files: the folder that `variable` names, or else `usual` in the home.
pub fn tool_home(variable: &str, usual: &str) -> Option<PathBuf> {
    match std::env::var_os(variable) {
        Some(folder) => Some(folder.into()),
        None => Some(std::env::home_dir()?.join(usual)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn litter_is_known_by_its_name() {
        for name in [
            ".git",
            "#a.c#",
            "a.c~",
            "a.bak",
            "a.c:Zone.Identifier",
            "__MACOSX",
        ] {
            assert!(is_litter(name.as_ref()), "{name}");
        }
        for name in ["a.c", "#1.in", "bak", "__init__.py"] {
            assert!(!is_litter(name.as_ref()), "{name}");
        }
    }

    #[test]
    fn a_path_is_shown_from_the_base_only_when_it_is_inside() {
        for (path, name) in [
            ("/a/b/c", "b/c"),
            ("/a", "."),
            ("/ab/c", "/ab/c"),
            ("/a/./bc", "bc"),
            ("/a//bc/", "bc"),
        ] {
            assert_eq!(shown(path.as_ref(), "/a".as_ref()), name);
        }
    }

    #[test]
    fn the_way_between_two_paths_climbs_to_what_they_share() {
        for (folder, path, way) in [
            ("/a/b", "/a/b/c", "c"),
            ("/a/b", "/a/c/d", "../c/d"),
            ("/a/b", "/", "../.."),
            ("/a", "/a", ""),
        ] {
            assert_eq!(way_between(folder.as_ref(), path.as_ref()), Path::new(way));
        }
    }

    #[test]
    fn dots_are_resolved_by_name() {
        for (path, normal) in [("/a/./b", "/a/b"), ("/a/b/../c", "/a/c"), ("/../a", "/a")] {
            assert_eq!(normalized(path.as_ref()), Path::new(normal));
        }
    }
}

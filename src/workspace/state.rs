//! Where builds and results are kept: `.judge/`, or for a read-only root, a folder in the user's cache.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::support::digest::Digest;
use crate::support::links::user_id;
use crate::support::{files, space};

const FOLDER: &str = ".judge";
/// Holds the user's files that commands have replaced.
pub const REPLACED: &str = "replaced";
/// Holds the changes to the user's files that are under way.
pub const JOURNAL: &str = "journal";
/// Says what the judge last wrote in each table of marks and each page of feedback.
pub const HANDOUTS: &str = "handouts";
/// Holds a copy of each student's files.
pub const CLASS: &str = "class";
/// Holds their builds and results, apart from the user's own, so that neither kind of run prunes the other's.
pub const GRADING: &str = "grading";
const IGNORE_FILE: &str = ".gitignore";
/// These cannot be made again.
const KEPT: [&str; 4] = [REPLACED, JOURNAL, HANDOUTS, IGNORE_FILE];

/// While a command holds this, no other removes anything from the folder.
pub struct InUse(fs::File);

impl InUse {
    pub fn mark(state: &Path) -> io::Result<Self> {
        let folder = fs::File::open(state)?;
        // A file system without locks should not stop a lone judge.
        let _ = folder.lock_shared();
        Ok(Self(folder))
    }

    /// Calls `tidy` only if no other command is using the folder.
    pub fn when_alone<T>(&self, tidy: impl FnOnce() -> T) -> Option<T> {
        let is_alone = !matches!(self.0.try_lock(), Err(fs::TryLockError::WouldBlock));
        let result = is_alone.then(tidy);
        let _ = self.0.lock_shared();
        result
    }
}

/// Removes all that can be made again. Returns the folders that held it.
pub fn clean(root: &Path) -> Result<Vec<PathBuf>> {
    let found: Vec<_> = places(root).filter(|place| place.is_dir()).collect();
    for place in &found {
        let is_kept = |entry: &PathBuf| KEPT.iter().any(|name| entry.ends_with(name));
        let remove = |entry: PathBuf| fs::remove_file(&entry).or_else(|_| fs::remove_dir_all(&entry));
        let result =
            InUse::mark(place)?.when_alone(|| files::entries(place).filter(|it| !is_kept(it)).try_for_each(remove));
        let result = result.unwrap_or_else(|| Err(io::Error::other("another judge is using it")));
        result.with_context(|| format!("cannot empty {}", place.display()))?;
    }
    Ok(found)
}

pub fn existing(root: &Path) -> Option<PathBuf> {
    places(root).find(|place| place.is_dir())
}

/// Makes it if need be.
pub fn prepare(root: &Path) -> Result<PathBuf> {
    let mut first_error = None;
    for place in places(root) {
        match make_usable(&place) {
            Ok(()) => return Ok(place),
            // Moving elsewhere would hide the cause, and the earlier results too.
            Err(error) if space::is_complaint(&error.to_string()) => bail!("{}", space::advice(&place)),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    let message = format!("cannot write {}, nor a cache folder", root.join(FOLDER).display());
    Err(first_error.expect("there is always a place")).context(message)
}

fn make_usable(place: &Path) -> io::Result<()> {
    fs::create_dir_all(place)?;
    // Programs are run from it, so in a folder that anyone may write it must be the user's own.
    if place.starts_with(temporary_cache()) && fs::symlink_metadata(temporary_cache())?.uid() != user_id() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let ignore = place.join(IGNORE_FILE);
    match fs::read(&ignore) {
        Ok(content) if content == b"*\n" => tempfile::tempfile_in(place).map(drop),
        _ => fs::write(ignore, "*\n"),
    }
}

fn places(root: &Path) -> impl Iterator<Item = PathBuf> {
    let name = Digest::of(root.as_os_str().as_encoded_bytes()).to_string();
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|cache| cache.is_absolute());
    let cache = chosen.or_else(|| Some(std::env::home_dir()?.join(".cache"))).map(|cache| cache.join("judge"));
    [root.join(FOLDER)].into_iter().chain(cache.into_iter().chain([temporary_cache()]).map(move |it| it.join(&name)))
}

fn temporary_cache() -> PathBuf {
    std::env::temp_dir().join(format!("judge-cache-{}", user_id()))
}

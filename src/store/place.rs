//! Chooses the store's folder: `.judge/`, or for a read-only root, one in the user's cache.

use std::env;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::support::digest::Digest;
use crate::support::links::user_id;
use crate::support::space;

const FOLDER: &str = ".judge";
pub const IGNORE_FILE: &str = ".gitignore";

/// Every folder that may be this root's store, best first.
pub fn candidates(root: &Path) -> Vec<PathBuf> {
    let name = Digest::of(root.as_os_str().as_encoded_bytes()).to_string();
    let mut folders = vec![root.join(FOLDER)];
    if let Some(cache) = users_cache() {
        folders.push(cache.join("judge").join(&name));
    }
    folders.push(temporary_cache().join(&name));
    folders
}

/// Makes the first candidate that can be written.
pub fn make(root: &Path) -> Result<PathBuf> {
    let mut first_error = None;
    for folder in candidates(root) {
        let Err(error) = make_usable(&folder) else {
            return Ok(folder);
        };
        // Moving elsewhere would hide the cause, and the earlier results too.
        if space::is_complaint(&error.to_string()) {
            bail!("{}", space::advice(&folder));
        }
        first_error.get_or_insert(error);
    }
    let message = format!(
        "cannot write {}, nor a cache folder",
        root.join(FOLDER).display()
    );
    Err(first_error.expect("there is always a candidate")).context(message)
}

fn make_usable(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Programs are run from the store, so under a folder that anyone may write it must be the user's own.
    let temporary = temporary_cache();
    if folder.starts_with(&temporary) && fs::symlink_metadata(&temporary)?.uid() != user_id() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let ignore = folder.join(IGNORE_FILE);
    match fs::read(&ignore) {
        Ok(content) if content == b"*\n" => tempfile::tempfile_in(folder).map(drop),
        _ => fs::write(ignore, "*\n"),
    }
}

pub fn users_cache() -> Option<PathBuf> {
    match env::var_os("XDG_CACHE_HOME").map(PathBuf::from) {
        Some(chosen) if chosen.is_absolute() => Some(chosen),
        _ => Some(env::home_dir()?.join(".cache")),
    }
}

fn temporary_cache() -> PathBuf {
    env::temp_dir().join(format!("judge-cache-{}", user_id()))
}

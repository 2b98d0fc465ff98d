//! Where builds and results are kept: `.judge/`, or for a read-only root, a folder in the user's cache.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::support::digest::Digest;

const FOLDER: &str = ".judge";

pub fn existing(root: &Path) -> Option<PathBuf> {
    places(root).find(|place| place.is_dir())
}

/// Makes it if need be.
pub fn prepare(root: &Path) -> Result<PathBuf> {
    let mut usable = places(root).filter(|place| make_usable(place).is_ok());
    usable.next().with_context(|| format!("cannot write {}, nor a cache folder", root.join(FOLDER).display()))
}

fn make_usable(place: &Path) -> io::Result<()> {
    fs::create_dir_all(place)?;
    // Programs are run from it, so in a folder that anyone may write it must be the user's own.
    if place.starts_with(temporary_cache()) && fs::symlink_metadata(temporary_cache())?.uid() != user_id() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let ignore = place.join(".gitignore");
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

fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

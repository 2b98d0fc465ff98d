//! Gives a folder a second path that every tool can take.
//!
//! Tools read meaning into a path's punctuation: `rustc` splits at a comma, Java at a colon, and a linker takes `%`
//! for a wildcard. So such a folder is reached through a link, which lies in a temporary folder of the user's own.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::digest::Digest;

static HOME: LazyLock<PathBuf> = LazyLock::new(|| {
    let temporary = Some(std::env::temp_dir()).filter(|folder| is_plain(folder));
    temporary
        .unwrap_or_else(|| "/tmp".into())
        .join(format!("judge-links-{}", user_id()))
});

/// The folder's own path if that is plain, or if no link can be made.
pub fn plain(folder: &Path) -> PathBuf {
    if is_plain(folder) {
        return folder.to_owned();
    }
    link_to(folder).unwrap_or_else(|_| folder.to_owned())
}

/// The path that a path through one of the links stands for. Any other stays as it is.
pub fn resolved(path: PathBuf) -> PathBuf {
    let Ok(inside) = path.strip_prefix(&*HOME) else {
        return path;
    };
    let mut parts = inside.components();
    match parts
        .next()
        .and_then(|link| fs::read_link(HOME.join(link)).ok())
    {
        Some(folder) => folder.components().chain(parts).collect(),
        None => path,
    }
}

/// The same for every path in a tool's message.
pub fn resolved_in(text: &str) -> String {
    let home = format!("{}/", HOME.display());
    let mut pieces = text.split(&home);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece
            .find(|letter: char| !letter.is_ascii_hexdigit())
            .unwrap_or(piece.len());
        result += &resolved(HOME.join(&piece[..end])).to_string_lossy();
        result += &piece[end..];
    }
    result
}

pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

fn is_plain(path: &Path) -> bool {
    let is_harmless = |letter: char| letter.is_alphanumeric() || "/._- ".contains(letter);
    path.to_str()
        .is_some_and(|text| text.chars().all(is_harmless))
}

/// Its name follows from the folder, so a cached build finds the same link again.
fn link_to(folder: &Path) -> io::Result<PathBuf> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&*HOME)?;
    // Programs are run through it, so nobody else may be able to change it.
    if fs::symlink_metadata(&*HOME)?.uid() != user_id() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let link = HOME.join(Digest::of(folder.as_os_str().as_encoded_bytes()).to_string());
    match symlink(folder, &link) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(link),
    }
}

//! Gives a folder a second path that every tool can take.
//!
//! Tools read meaning into a path's punctuation: `rustc` splits at a comma, Java at a colon, and a
//! linker takes `%` for a wildcard. So such a folder is reached through a link, which lies in a
//! temporary folder of the user's own.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::digest::Digest;

/// The folder that holds the links.
static LINKS_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut temporary = std::env::temp_dir();
    if !is_plain(&temporary) {
        temporary = "/tmp".into();
    }
    temporary.join(format!("judge-links-{}", user_id()))
});

/// A link to the folder. It is the folder's own path if that is plain, or if no link can be made.
pub fn plain(folder: &Path) -> PathBuf {
    if is_plain(folder) {
        return folder.to_owned();
    }
    link_to(folder).unwrap_or_else(|_| folder.to_owned())
}

/// The path that a path through one of the links stands for. Any other stays as it is.
pub fn resolved(path: PathBuf) -> PathBuf {
    let Ok(inside) = path.strip_prefix(&*LINKS_FOLDER) else {
        return path;
    };
    let mut parts = inside.components();
    let Some(link) = parts.next() else {
        return path;
    };
    match fs::read_link(LINKS_FOLDER.join(link)) {
        Ok(folder) => folder.components().chain(parts).collect(),
        Err(_) => path,
    }
}

/// A tool's message, with every path in it [`resolved`].
pub fn resolved_in(text: &str) -> String {
    let prefix = format!("{}/", LINKS_FOLDER.display());
    let mut pieces = text.split(&prefix);
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let end = piece
            .find(|letter: char| !letter.is_ascii_hexdigit())
            .unwrap_or(piece.len());
        result += &resolved(LINKS_FOLDER.join(&piece[..end])).to_string_lossy();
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

/// The link's name follows from the folder, so a cached build finds the same link again.
fn link_to(folder: &Path) -> io::Result<PathBuf> {
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(&*LINKS_FOLDER)?;
    // Programs are run through the links, so nobody else may be able to change them.
    if fs::symlink_metadata(&*LINKS_FOLDER)?.uid() != user_id() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let link = LINKS_FOLDER.join(Digest::of(folder.as_os_str().as_encoded_bytes()).to_string());
    match symlink(folder, &link) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => Ok(link),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_path_has_no_punctuation_that_a_tool_would_read() {
        for (path, expected) in [
            ("/home/zoë/my course_1.0-a", true),
            ("/Algorithms, 2026", false),
            ("/a:b", false),
            ("/100%", false),
        ] {
            assert_eq!(is_plain(path.as_ref()), expected, "{path}");
        }
    }
}

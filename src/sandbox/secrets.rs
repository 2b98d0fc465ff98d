//! Grants a folder, less some of what lies in it. Landlock can only allow, so that means granting all around them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::process::{Grants, Right};
use crate::support::files;

/// Files and folders, with their links resolved.
#[derive(Default)]
pub struct Secrets {
    /// Not `PathBuf`, which is slow to hash.
    paths: HashSet<OsString>,
    /// Every folder that has one of them below it.
    above: HashSet<OsString>,
}

impl<P: AsRef<Path>> FromIterator<P> for Secrets {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        // Thousands of cases share a few folders.
        let (mut secrets, mut folders) =
            (Self::default(), HashMap::<OsString, Option<PathBuf>>::new());
        for path in paths {
            let path = path.as_ref();
            let real = match path
                .parent()
                .zip(path.file_name())
                .filter(|_| !path.is_symlink())
            {
                Some((folder, name)) => {
                    let folder = folders
                        .entry(folder.into())
                        .or_insert_with(|| folder.canonicalize().ok());
                    folder.as_ref().map(|folder| folder.join(name))
                }
                None => path.canonicalize().ok(),
            };
            let Some(real) = real else { continue };
            let _ = real
                .ancestors()
                .skip(1)
                .all(|folder| secrets.above.insert(folder.into()));
            secrets.paths.insert(real.into());
        }
        secrets
    }
}

impl Secrets {
    pub fn has(&self, real: &Path) -> bool {
        self.paths.contains(real.as_os_str())
    }

    pub fn lies_below(&self, real_folder: &Path) -> bool {
        self.above.contains(real_folder.as_os_str())
    }
}

/// Lets programs read `top`, but none of the secrets below it. Returns the folders that had to be split for that.
pub fn grant_around(top: &Path, secrets: &[&Secrets], grants: &mut Grants) -> Vec<PathBuf> {
    let (mut waiting, mut split) = (Vec::from_iter(top.canonicalize()), Vec::new());
    while let Some(path) = waiting.pop() {
        if secrets.iter().any(|secrets| secrets.lies_below(&path)) {
            // What a link leads to is granted, or not, in its own place.
            let is_open = |entry: &PathBuf| {
                !entry.is_symlink() && !secrets.iter().any(|secrets| secrets.has(entry))
            };
            waiting.extend(files::entries(&path).filter(is_open));
            split.push(path);
        } else {
            grants.add(&path, Right::Read);
        }
    }
    split
}

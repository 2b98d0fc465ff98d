//! Grants a folder, less the secrets in it. Landlock can only allow, so all around them is granted.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::process::{Grants, Right};
use crate::support::files;

/// Files and folders, with their links resolved. `OsString` is quicker to hash than `PathBuf`.
#[derive(Default)]
pub struct Secrets {
    paths: HashSet<OsString>,
    /// Every folder that has a secret below it.
    folders_above: HashSet<OsString>,
}

/// Lets programs read `top`, but none of the secrets below it. Returns the folders that hold a
/// secret, and so were granted entry by entry.
pub fn grant_around(top: &Path, secrets: &[&Secrets], grants: &mut Grants) -> Vec<PathBuf> {
    let mut waiting = Vec::from_iter(top.canonicalize());
    let mut split_folders = Vec::new();
    while let Some(path) = waiting.pop() {
        if !secrets.iter().any(|secrets| secrets.lies_below(&path)) {
            grants.add(&path, Right::Read);
            continue;
        }
        for entry in files::entries(&path) {
            // What a link leads to is granted, or not, in its own place.
            if !entry.is_symlink() && !secrets.iter().any(|secrets| secrets.has(&entry)) {
                waiting.push(entry);
            }
        }
        split_folders.push(path);
    }
    split_folders
}

impl Secrets {
    pub fn has(&self, real: &Path) -> bool {
        self.paths.contains(real.as_os_str())
    }

    /// Whether some secret lies below this folder.
    pub fn lies_below(&self, real_folder: &Path) -> bool {
        self.folders_above.contains(real_folder.as_os_str())
    }

    fn insert(&mut self, real: PathBuf) {
        for folder in real.ancestors().skip(1) {
            let is_new = self.folders_above.insert(folder.into());
            if !is_new {
                break;
            }
        }
        self.paths.insert(real.into());
    }
}

impl<P: AsRef<Path>> FromIterator<P> for Secrets {
    fn from_iter<I: IntoIterator<Item = P>>(paths: I) -> Self {
        let mut secrets = Self::default();
        let mut real_folders = HashMap::new();
        for path in paths {
            if let Some(real) = resolve(path.as_ref(), &mut real_folders) {
                secrets.insert(real);
            }
        }
        secrets
    }
}

/// Thousands of cases share a few folders, so each folder's links are resolved only once.
fn resolve(path: &Path, real_folders: &mut HashMap<OsString, Option<PathBuf>>) -> Option<PathBuf> {
    if let Some(folder) = path.parent()
        && let Some(name) = path.file_name()
        && !path.is_symlink()
    {
        let real_folder = real_folders
            .entry(folder.into())
            .or_insert_with(|| folder.canonicalize().ok());
        return Some(real_folder.as_ref()?.join(name));
    }
    path.canonicalize().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn all_but_the_secret_is_granted() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir(root.join("cases")).unwrap();
        fs::create_dir(root.join("lib")).unwrap();
        for name in ["cases/1.in", "cases/1.out", "lib/a.h"] {
            fs::write(root.join(name), "").unwrap();
        }
        std::os::unix::fs::symlink("cases/1.out", root.join("link")).unwrap();

        let secrets = Secrets::from_iter([root.join("cases/1.out")]);
        let mut grants = Grants::default();
        let split_folders = grant_around(&root, &[&secrets], &mut grants);

        assert_eq!(split_folders, [root.clone(), root.join("cases")]);
        for (name, is_readable) in [
            ("cases/1.in", true),
            ("cases/1.out", false),
            ("lib/a.h", true),
            ("lib/later.h", true),
            ("cases/later.out", false),
        ] {
            let is_allowed = grants.allow(&root.join(name), Right::Read);
            assert_eq!(is_allowed, is_readable, "{name}");
        }
    }
}

//! Tells which of the user's files a crash's trace means by a name.

use std::io;
use std::path::{Path, PathBuf};

use super::included;
use crate::store::record;
use crate::support::{files, links};

/// In a build's folder.
const COPIES: &str = "copies";

#[derive(Debug, Clone)]
pub struct Origins {
    pub root: PathBuf,
    /// Of the user's main source, which may lie outside the root.
    pub folder: PathBuf,
    pub build_folder: PathBuf,
    /// Where the compiler ran, if not in the root.
    pub package: Option<PathBuf>,
}

/// Notes each copy in a build's folder with its original, so that a cached build knows them too.
pub fn note_copies(copies: &[(PathBuf, PathBuf)], folder: &Path, root: &Path) -> io::Result<()> {
    let copies = copies.iter().map(|(copy, original)| {
        let base = if original.starts_with(folder) {
            folder
        } else {
            root
        };
        (
            files::shown(copy, folder),
            files::shown(original, base),
            base == folder,
        )
    });
    if copies.len() == 0 {
        Ok(())
    } else {
        record::save(&folder.join(COPIES), &Vec::from_iter(copies))
    }
}

impl Origins {
    /// Gives `None` for a file of a library, or of the judge.
    pub fn finder(&self) -> impl Fn(&str) -> Option<PathBuf> {
        let Self {
            root,
            folder,
            build_folder,
            package,
        } = self;
        let copies: Vec<(String, String, bool)> =
            record::load(&build_folder.join(COPIES)).unwrap_or_default();
        // Cargo names files from its own workspace, which is the package's folder or one above it.
        let packages = package
            .iter()
            .flat_map(|package| package.ancestors())
            .take_while(|it| it.starts_with(root));
        let mut bases = vec![build_folder.clone(), build_folder.join(included::FOLDER)];
        bases.extend(packages.chain([root.as_path(), folder]).map(Path::to_owned));

        let original = move |file: PathBuf| {
            // A later copy may have been made from an earlier one.
            copies
                .iter()
                .rev()
                .fold(file, |file, (copy, original, is_a_copy_too)| match file {
                    _ if file != build_folder.join(copy) => file,
                    _ => if *is_a_copy_too { build_folder } else { root }.join(original),
                })
        };
        let is_the_users = move |file: &PathBuf| {
            let is_installed = |top: &Path| {
                file.ancestors()
                    .take_while(|above| *above != top)
                    .any(files::is_clutter)
            };
            !file.starts_with(build_folder)
                && [root, folder]
                    .iter()
                    .any(|top| file.starts_with(top) && !is_installed(top))
        };
        move |name| {
            let file = bases
                .iter()
                .map(|base| files::normalized(&base.join(name)))
                .find(|file| file.is_file())?;
            let is_built = file.starts_with(build_folder);
            Some(if is_built {
                original(file)
            } else {
                links::resolved(file)
            })
            .filter(is_the_users)
        }
    }
}

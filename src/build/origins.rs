//! Tells which of the user's files a crash's trace means by a name.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::bundle::{self, LineMap};
use super::included;
use crate::language::SourceCopy;
use crate::store::record;
use crate::support::{files, links};

/// In a build's folder.
const COPIES_RECORD: &str = "copies";

#[derive(Debug, Clone)]
pub struct Origins {
    pub root: PathBuf,
    /// The folder of the user's main source, which may lie outside the root.
    pub(super) source_folder: PathBuf,
    pub(super) build_folder: PathBuf,
    /// Where the compiler ran, if not in the root.
    pub(super) package: Option<PathBuf>,
}

/// The paths are relative, so that they still hold when the root moves.
#[derive(Serialize, Deserialize)]
struct SavedCopy {
    /// From the build's folder.
    path: String,
    original: Original,
}

#[derive(Serialize, Deserialize)]
enum Original {
    InRoot(String),
    InBuildFolder(String),
}

/// Records the copies in a build's folder, so that a cached build knows their originals too.
pub fn save_copies(copies: &[SourceCopy], build_folder: &Path, root: &Path) -> io::Result<()> {
    if copies.is_empty() {
        return Ok(());
    }
    let mut saved = Vec::new();
    for copy in copies {
        let original = if copy.original.starts_with(build_folder) {
            Original::InBuildFolder(files::shown(&copy.original, build_folder))
        } else {
            Original::InRoot(files::shown(&copy.original, root))
        };
        let path = files::shown(&copy.path, build_folder);
        saved.push(SavedCopy { path, original });
    }
    record::save(&build_folder.join(COPIES_RECORD), &saved)
}

impl Origins {
    /// A function from a name and a line to the user's file and line. It gives `None` for a
    /// library's or the judge's.
    pub fn finder(&self) -> impl Fn(&str, u32) -> Option<(PathBuf, u32)> {
        let record = self.build_folder.join(COPIES_RECORD);
        let copies: Vec<SavedCopy> = record::load(&record).unwrap_or_default();
        let folders = self.folders_to_search();
        let bundle_lines = LineMap::load(&self.build_folder).unwrap_or_default();
        move |name, mut line| {
            let mut found = folders
                .iter()
                .map(|folder| files::normalized(&folder.join(name)))
                .find(|file| file.is_file())?;
            if found.starts_with(self.build_folder.join(bundle::FOLDER)) {
                let (file, own_line) = bundle_lines.origin_of(line)?;
                found = self.root.join(file);
                line = own_line;
            }
            let file = self.original_of(found, &copies);
            self.is_the_users(&file).then_some((file, line))
        }
    }

    fn folders_to_search(&self) -> Vec<PathBuf> {
        let mut folders = vec![
            self.build_folder.clone(),
            self.build_folder.join(included::FOLDER),
            self.build_folder.join(bundle::FOLDER),
        ];
        // Cargo names files from its own workspace, which is the package's folder or one above it.
        if let Some(package) = &self.package {
            let above = package
                .ancestors()
                .take_while(|it| it.starts_with(&self.root));
            folders.extend(above.map(Path::to_owned));
        }
        folders.push(self.root.clone());
        folders.push(self.source_folder.clone());
        folders
    }

    fn original_of(&self, mut file: PathBuf, copies: &[SavedCopy]) -> PathBuf {
        if !file.starts_with(&self.build_folder) {
            return links::resolved(file);
        }
        // A later copy may have been made from an earlier one.
        for copy in copies.iter().rev() {
            if file == self.build_folder.join(&copy.path) {
                file = match &copy.original {
                    Original::InRoot(path) => self.root.join(path),
                    Original::InBuildFolder(path) => self.build_folder.join(path),
                };
            }
        }
        file
    }

    fn is_the_users(&self, file: &Path) -> bool {
        !file.starts_with(&self.build_folder)
            && (is_own_file(file, &self.root) || is_own_file(file, &self.source_folder))
    }
}

/// Whether the file is in `top`, and not among installed packages or build output.
fn is_own_file(file: &Path, top: &Path) -> bool {
    let mut steps = file.ancestors().take_while(|step| *step != top);
    file.starts_with(top) && !steps.any(files::is_clutter)
}

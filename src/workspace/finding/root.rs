//! Chooses the root for a run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::answers;
use super::jutge_id::jutge_id;
use crate::support::files;
use crate::workspace::settings::FILE_NAME;

/// How many folders are searched for the top of a layout that has no `judge.toml`.
const MAX_CLIMB: usize = 5;

pub fn root_around(folder: &Path) -> &Path {
    marked_above(folder).unwrap_or(folder)
}

/// The nearest folder with a `judge.toml`.
pub fn marked_above(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|folder| folder.join(FILE_NAME).symlink_metadata().is_ok())
}

/// The nearest folder with a list of answers, within the repository.
pub fn list_above(path: &Path) -> Option<&Path> {
    let repository = path
        .ancestors()
        .position(|folder| folder.join(".git").exists());
    let depth = repository.map_or(MAX_CLIMB, |steps| steps + 1);
    let mut folders = path.ancestors().take(depth);
    let usual = folders.clone().find(|folder| has_a_usual_list(folder));
    usual.or_else(|| {
        folders.find(|folder| files::entries(folder).any(|it| answers::is_named_as_a_list(&it)))
    })
}

fn has_a_usual_list(folder: &Path) -> bool {
    answers::list_among(&Vec::from_iter(files::entries(folder))).is_some()
}

/// The roots in which `targets` may be found, the likeliest first.
pub fn candidates(current: &Path, targets: &[String]) -> Vec<PathBuf> {
    let paths: Vec<_> = targets
        .iter()
        .map(|target| files::normalized(&current.join(target)))
        .collect();
    let here = root_around(current);
    let mut roots = Vec::new();
    if !paths.is_empty() && paths.iter().all(|path| path.exists()) {
        roots = candidates_for_paths(&paths, here);
    } else {
        roots.push(here);
        roots.extend(package_above(current));
    }
    let mut seen = HashSet::new();
    roots.retain(|root| seen.insert(*root));
    roots.into_iter().map(Path::to_owned).collect()
}

fn candidates_for_paths<'a>(paths: &'a [PathBuf], here: &'a Path) -> Vec<&'a Path> {
    let first = &paths[0];
    let common = first
        .ancestors()
        .find(|folder| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder)))
        .unwrap_or(first);
    let is_below_here = common.starts_with(here);
    // A source named after its problem may have its cases anywhere below the current folder.
    let is_tied_by_id = first.is_file() && jutge_id(first).is_some();

    let mut roots = Vec::new();
    roots.extend(marked_above(common));
    if is_below_here && (is_tied_by_id || here.join("cases").is_dir() || has_the_list(here, common))
    {
        roots.push(here);
    }
    roots.extend(package_above(common));
    roots.push(common);
    if is_below_here {
        roots.push(here);
    }
    if is_tied_by_id
        && let Some(parent) = common.parent()
        && parent != Path::new("/")
    {
        roots.push(parent);
    }
    roots
}

/// Whether the list for `path` is one such as `src/answers.json`, which serves `folder` above it too.
fn has_the_list(folder: &Path, path: &Path) -> bool {
    list_above(path).is_some_and(|own| own.parent() == Some(folder) && !has_a_usual_list(own))
}

fn package_above(path: &Path) -> Option<&Path> {
    let mut folders = path.ancestors().take(MAX_CLIMB);
    folders.find(|folder| is_package(folder))
}

/// Whether the folder is one problem, in Kattis's layout or in Jutge.org's.
fn is_package(folder: &Path) -> bool {
    (folder.join("problem.yaml").is_file() && folder.join("data").is_dir())
        || files::extension_of(folder) == "pbm"
}

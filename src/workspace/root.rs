//! Chooses the root for a run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::settings::FILE_NAME;
use super::{answers, formats};
use crate::support::files;

/// How many folders are searched for the top of a layout that has no `judge.toml`.
const MAX_CLIMB: usize = 5;

/// The nearest folder with a `judge.toml`.
pub fn marked_above(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|folder| folder.join(FILE_NAME).symlink_metadata().is_ok())
}

pub fn root_around(folder: &Path) -> &Path {
    marked_above(folder).unwrap_or(folder)
}

/// The nearest folder with a list of answers, within the repository.
pub fn list_above(path: &Path) -> Option<&Path> {
    let is_list = |file: PathBuf| {
        answers::FILE_NAMES
            .iter()
            .any(|name| files::name_of(&file).eq_ignore_ascii_case(name))
    };
    let depth = path
        .ancestors()
        .position(|folder| folder.join(".git").exists())
        .map_or(MAX_CLIMB, |top| top + 1);
    path.ancestors()
        .take(depth)
        .find(|folder| files::entries(folder).any(is_list))
}

fn package_above(path: &Path) -> Option<&Path> {
    path.ancestors()
        .take(MAX_CLIMB)
        .find(|folder| formats::is_package(folder))
}

/// The roots in which `targets` may be found, the likeliest first.
pub fn candidates(current: &Path, targets: &[String]) -> Vec<PathBuf> {
    let here = root_around(current);
    let paths: Vec<_> = targets
        .iter()
        .map(|target| files::normalized(&current.join(target)))
        .collect();
    let Some(first) = paths
        .first()
        .filter(|_| paths.iter().all(|path| path.exists()))
    else {
        let package = package_above(current).filter(|package| *package != here);
        return [here]
            .into_iter()
            .chain(package)
            .map(Path::to_owned)
            .collect();
    };
    let holds_all =
        |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    let common = first.ancestors().find(holds_all).unwrap_or(first);

    let mut roots = Vec::new();
    roots.extend(marked_above(common));
    let here = Some(here).filter(|here| common.starts_with(here));
    // A source named after its problem may have its cases anywhere below the current folder.
    let is_tied_by_id = first.is_file() && formats::jutge_id(first).is_some();
    roots.extend(here.filter(|here| is_tied_by_id || here.join("cases").is_dir()));
    roots.extend(package_above(common));
    roots.push(common);
    roots.extend(here);

    roots.extend(
        common
            .parent()
            .filter(|parent| is_tied_by_id && parent.parent().is_some()),
    );
    let mut seen = HashSet::new();
    roots
        .into_iter()
        .filter(|root| seen.insert(*root))
        .map(Path::to_owned)
        .collect()
}

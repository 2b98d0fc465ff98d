//! The folders in which cases are looked for.

use std::path::{Path, PathBuf};

use super::by_extension::{self, CaseSite};
use super::by_name;
use super::case::{FoundCase, files_of};
use crate::model::CaseNames;
use crate::workspace::finding::tree::Folder;

const TEST_FOLDERS: [&str; 3] = ["test", "tests", "testcases"];

/// The cases at any depth, named from `top`. Also gives the files that no case uses.
pub fn below(top: &Folder, site: CaseSite, root: &Path) -> (Vec<FoundCase>, Vec<PathBuf>) {
    let mut cases = Vec::new();
    let mut strays = Vec::new();
    for folder in top.walk() {
        let paired = by_extension::pair(folder, &top.path, site, root);
        cases.extend(paired.cases);
        strays.extend(paired.strays);
    }
    (cases, strays)
}

/// The cases in a folder of sources, and in its test folders.
pub fn beside(folder: &Folder, root: &Path) -> Vec<FoundCase> {
    let mut site = CaseSite::BesideSources;
    if is_test_folder(folder) {
        site = CaseSite::TestFolder;
    }
    let mut cases = by_extension::pair(folder, &folder.path, site, root).cases;
    for tests in test_folders(folder) {
        let (found, _) = below(tests, CaseSite::TestFolder, root);
        cases.extend(found);
    }
    cases
}

/// Looks in the same places as [`below`], for files that differ in more than their extensions.
pub fn otherwise_below(top: &Folder, setting: Option<&CaseNames>, root: &Path) -> Vec<FoundCase> {
    let mut cases = Vec::new();
    for folder in top.walk() {
        cases.extend(by_name::pair(folder, &top.path, setting, root));
    }
    cases
}

/// Looks in the same places as [`beside`], for files that differ in more than their extensions.
pub fn otherwise_beside(
    folder: &Folder,
    setting: Option<&CaseNames>,
    root: &Path,
) -> Vec<FoundCase> {
    let mut cases = by_name::pair(folder, &folder.path, setting, root);
    let taken = files_of(&cases);
    for tests in test_folders(folder) {
        let found = otherwise_below(tests, setting, root);
        cases.extend(found.into_iter().filter(|case| !case.uses_any_of(&taken)));
    }
    cases
}

pub fn is_test_folder(folder: &Folder) -> bool {
    TEST_FOLDERS.iter().any(|name| folder.path.ends_with(name))
}

fn test_folders(parent: &Folder) -> impl Iterator<Item = &Folder> {
    parent.folders.iter().filter(|child| is_test_folder(child))
}

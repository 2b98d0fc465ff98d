//! The folders in which cases are looked for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::by_extension::{self, CaseSite};
use super::case::{FoundCase, files_of, is_a_readme};
use super::{by_setting, pairs};
use crate::model::CaseNames;
use crate::support::files;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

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
    if is_test_folder(&folder.path) {
        site = CaseSite::TestFolder;
    }
    let mut cases = by_extension::pair(folder, &folder.path, site, root).cases;
    for tests in test_folders(folder) {
        let (found, _) = below(tests, CaseSite::TestFolder, root);
        cases.extend(found);
    }
    cases
}

/// The cases among these files below `top`, by their words of role.
pub fn by_words<'a>(
    candidates: impl Iterator<Item = &'a PathBuf>,
    top: &Path,
    root: &Path,
    settings: &Settings,
) -> Vec<FoundCase> {
    let mut paths = Vec::new();
    let mut with_sources = HashSet::new();
    for file in candidates {
        if settings.is_source(file) {
            with_sources.extend(file.parent());
        } else if !is_a_readme(file) {
            paths.extend(files::relative(file, top).to_str().map(str::to_owned));
        }
    }
    pairs::pairs(&paths, top, root, |folder| with_sources.contains(folder))
}

/// Looks in the same places as [`below`], for the files that `case-names` gives.
pub fn as_set_below(top: &Folder, names: &CaseNames, root: &Path) -> Vec<FoundCase> {
    let mut cases = Vec::new();
    for folder in top.walk() {
        cases.extend(by_setting::pair(folder, names, root));
    }
    for case in &mut cases {
        case.name_from(&top.path);
    }
    cases
}

/// Looks in the same places as [`beside`], for the files that `case-names` gives.
pub fn as_set_beside(folder: &Folder, names: &CaseNames, root: &Path) -> Vec<FoundCase> {
    let mut cases = by_setting::pair(folder, names, root);
    let taken = files_of(&cases);
    for tests in test_folders(folder) {
        let found = as_set_below(tests, names, root);
        cases.extend(found.into_iter().filter(|case| !case.uses_any_of(&taken)));
    }
    cases
}

/// The folder from which a case in `folder` is named: the first test folder below `top`, or its own.
pub fn name_base<'a>(folder: &'a Path, top: &Path) -> &'a Path {
    let below_top = folder.ancestors().take_while(|above| *above != top);
    below_top
        .filter(|above| is_test_folder(above))
        .last()
        .unwrap_or(folder)
}

pub fn is_test_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    TEST_FOLDERS
        .iter()
        .any(|own| name.eq_ignore_ascii_case(own))
}

fn test_folders(parent: &Folder) -> impl Iterator<Item = &Folder> {
    parent
        .folders
        .iter()
        .filter(|child| is_test_folder(&child.path))
}

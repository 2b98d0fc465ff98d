//! The folders in which one problem's cases are looked for.

use std::path::{Path, PathBuf};

use super::case::FoundCase;
use super::pairs::{CaseSite, by_extension};
use super::roles::is_case_file;
use crate::support::files;
use crate::workspace::finding::tree::Folder;

const TEST_FOLDERS: [&str; 3] = ["test", "tests", "testcases"];

/// The cases at any depth, named from `top`. Also gives the files that no case uses.
pub fn below<'a>(
    top: &'a Folder,
    files: impl Iterator<Item = &'a PathBuf>,
    site: CaseSite,
    root: &Path,
) -> (Vec<FoundCase>, Vec<&'a PathBuf>) {
    let mut paired = by_extension(&Vec::from_iter(files), site, root);
    for folder in top.walk() {
        add_unreadable(&mut paired.cases, folder, |_| true, root);
    }
    for case in &mut paired.cases {
        case.name_from(&top.path);
    }
    (paired.cases, paired.strays)
}

/// The cases in a folder of sources, and in its test folders.
pub fn beside(folder: &Folder, root: &Path) -> Vec<FoundCase> {
    let site = CaseSite::AmongOtherFiles;
    let mut cases = by_extension(&Vec::from_iter(&folder.files), site, root).cases;
    add_unreadable(&mut cases, folder, is_case_file, root);
    for tests in folder
        .folders
        .iter()
        .filter(|own| is_test_folder(&own.path))
    {
        cases.extend(below(tests, tests.all_files(), site, root).0);
    }
    cases
}

/// What cannot be read may have held cases, so it fails as one.
pub fn add_unreadable(
    cases: &mut Vec<FoundCase>,
    folder: &Folder,
    counts: fn(&Path) -> bool,
    root: &Path,
) {
    for entry in folder.unreadable.iter().filter(|entry| counts(&entry.path)) {
        let stem = entry.path.with_extension("");
        let fault = Some(entry.message(root));
        match cases.iter_mut().find(|case| case.stem == stem) {
            Some(case) => case.fault = fault,
            None => cases.push(FoundCase {
                name: files::name_of(&stem),
                stem,
                fault,
                ..FoundCase::default()
            }),
        }
    }
}

/// The first test folder on the way from `top` down to `folder`.
pub fn test_folder_of<'a>(folder: &'a Path, top: &Path) -> Option<&'a Path> {
    let length = top.as_os_str().len();
    let below_top = folder
        .ancestors()
        .take_while(|above| above.as_os_str().len() > length);
    below_top.filter(|above| is_test_folder(above)).last()
}

pub fn is_test_folder(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    TEST_FOLDERS
        .iter()
        .any(|own| name.eq_ignore_ascii_case(own))
}

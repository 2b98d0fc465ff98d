//! Pairs files that share a stem, such as `1.in` and `1.out`.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::case::{FoundCase, both_are};
use crate::support::files;
use crate::workspace::finding::tree::{Folder, UnreadableEntry};

pub const INPUT_EXTENSIONS: [&str; 2] = ["inp", "in"];
/// Of several expected files, the one whose extension comes first here wins.
pub const EXPECTED_EXTENSIONS: [&str; 5] = ["cor", "ans", "png", "sha256", "out"];

/// What kind of folder the files lie in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CaseSite {
    /// Everything here is meant as a case.
    CasesFolder,
    /// Cases lie among a student's sources, outputs, binaries and figures.
    BesideSources,
    /// Cases lie among a student's outputs and figures.
    TestFolder,
    /// Only `.in` and `.ans` count.
    Kattis,
}

pub struct Paired {
    pub cases: Vec<FoundCase>,
    /// Files that belong to no case, or that another expected file hides.
    pub strays: Vec<PathBuf>,
}

/// The files of one stem.
#[derive(Default)]
struct Halves<'a> {
    inputs: Vec<&'a PathBuf>,
    /// Each has the index of its extension in [`EXPECTED_EXTENSIONS`].
    expected: Vec<(usize, &'a PathBuf)>,
    unreadable: Option<&'a UnreadableEntry>,
}

pub fn is_case_file(path: &Path) -> bool {
    let extension = files::extension_of(path);
    INPUT_EXTENSIONS.contains(&&*extension) || EXPECTED_EXTENSIONS.contains(&&*extension)
}

/// The cases directly in `folder`, named from `base`.
pub fn pair(folder: &Folder, base: &Path, site: CaseSite, root: &Path) -> Paired {
    let (by_stem, mut strays) = group_by_stem(folder, site);
    let prefix = folder.path.strip_prefix(base).unwrap_or(&folder.path);
    let mut cases = Vec::new();
    for (stem, mut halves) in by_stem {
        if matches!(site, CaseSite::BesideSources | CaseSite::TestFolder) {
            halves.leave_out_own_outputs();
        }
        if halves.is_empty() {
            continue;
        }
        halves.expected.sort();
        let mut expected = halves.expected.iter().map(|&(_, file)| file.clone());
        cases.push(FoundCase {
            name: prefix.join(stem).to_string_lossy().into_owned(),
            stem: folder.path.join(stem),
            input: halves.inputs.first().map(|&file| file.clone()),
            expected: expected.next(),
            fault: halves.fault(root),
            ..FoundCase::default()
        });
        strays.extend(expected);
    }
    Paired { cases, strays }
}

/// Also gives the files that have no case's extension.
fn group_by_stem(folder: &Folder, site: CaseSite) -> (BTreeMap<&OsStr, Halves<'_>>, Vec<PathBuf>) {
    let mut by_stem = BTreeMap::<_, Halves<'_>>::new();
    let mut strays = Vec::new();
    for file in &folder.files {
        let stem = file.file_stem().unwrap_or_default();
        let extension = files::extension_of(file);
        if site == CaseSite::Kattis && extension != "in" && extension != "ans" {
            strays.push(file.clone());
        } else if let Some(rank) = EXPECTED_EXTENSIONS.iter().position(|own| *own == extension) {
            by_stem.entry(stem).or_default().expected.push((rank, file));
        } else if INPUT_EXTENSIONS.contains(&&*extension) {
            by_stem.entry(stem).or_default().inputs.push(file);
        } else {
            strays.push(file.clone());
        }
    }
    // What cannot be read may have held cases, so it fails as one.
    for entry in &folder.unreadable {
        if site != CaseSite::BesideSources || is_case_file(&entry.path) {
            let stem = entry.path.file_stem().unwrap_or_default();
            by_stem.entry(stem).or_default().unreadable = Some(entry);
        }
    }
    (by_stem, strays)
}

impl Halves<'_> {
    /// A student's `1.out` beside `1.inp` is their own output, and a lone image is a figure.
    fn leave_out_own_outputs(&mut self) {
        let input = self.inputs.first().map(|input| files::extension_of(input));
        self.expected
            .retain(|&(rank, _)| match EXPECTED_EXTENSIONS[rank] {
                "out" => input.as_deref() == Some("in"),
                "png" => input.is_some(),
                _ => true,
            });
    }

    fn is_empty(&self) -> bool {
        self.inputs.is_empty() && self.expected.is_empty() && self.unreadable.is_none()
    }

    fn fault(&self, root: &Path) -> Option<String> {
        if let Some(entry) = self.unreadable {
            return Some(entry.message(root));
        }
        if let [first, second, ..] = self.inputs[..] {
            return Some(both_are("the input", first, second, root));
        }
        if let [(rank, first), (next_rank, second), ..] = self.expected[..]
            && rank == next_rank
        {
            return Some(both_are("the expected output", first, second, root));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(names: &str, site: CaseSite) -> Vec<FoundCase> {
        let folder = Folder::with_files("/root/a", names);
        pair(&folder, &folder.path, site, Path::new("/root")).cases
    }

    #[test]
    fn two_inputs_for_one_case_are_a_fault() {
        let cases = cases("2.inp 2.in notes.txt", CaseSite::CasesFolder);
        assert_eq!(cases.len(), 1);
        assert_eq!(
            cases[0].fault.as_deref(),
            Some("a/2.inp and a/2.in are both the input of one case; remove one")
        );
    }

    #[test]
    fn the_site_decides_which_file_is_the_expected_one() {
        for (names, site, expected) in [
            ("1.inp 1.out", CaseSite::BesideSources, None),
            ("1.inp 1.out", CaseSite::TestFolder, None),
            ("1.in 1.out", CaseSite::BesideSources, Some("1.out")),
            ("1.inp 1.out", CaseSite::CasesFolder, Some("1.out")),
            ("1.inp 1.out 1.cor", CaseSite::CasesFolder, Some("1.cor")),
            ("1.in 1.out 1.png", CaseSite::Kattis, None),
        ] {
            let found = cases(names, site)[0].expected.clone();
            let found = found.as_deref().map(files::name_of);
            assert_eq!(found.as_deref(), expected, "{names} {site:?}");
        }
    }
}

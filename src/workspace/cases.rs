//! Pairs files into cases.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::case_names;
use super::tree::{Fault, Folder};
use crate::model::{ANSWER, CaseNames, CaseNaming, ListedAnswer};
use crate::support::{files, words};

pub const INPUT_EXTENSIONS: [&str; 2] = ["inp", "in"];
/// The first found wins.
pub const EXPECTED_EXTENSIONS: [&str; 5] = ["cor", "ans", "png", "sha256", "out"];
pub const WORKSPACE_NAMING: CaseNaming = CaseNaming {
    input: "inp",
    text: "cor",
    image: "png",
    hash: Some("sha256"),
    foreign: &[],
    groups: &[],
};
pub const JUTGE_NAMING: CaseNaming = CaseNaming {
    image: "cor",
    ..WORKSPACE_NAMING
};
pub const OJ_NAMING: CaseNaming = CaseNaming {
    input: "in",
    text: "out",
    ..WORKSPACE_NAMING
};
pub const KATTIS_NAMING: CaseNaming = CaseNaming {
    input: "in",
    text: "ans",
    image: "ans",
    hash: None,
    foreign: &["out", "png"],
    groups: &["sample", "secret"],
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Everything here is meant as a case.
    CasesFolder,
    /// Among a student's own outputs, binaries and figures.
    BesideSources,
    /// Only `.in` and `.ans` count.
    Kattis,
}

#[derive(Debug, Clone, Default)]
pub struct FoundCase {
    pub name: String,
    /// The path that its files share, without their extensions.
    pub stem: PathBuf,
    pub input: Option<PathBuf>,
    pub expected: Option<PathBuf>,
    pub fault: Option<String>,
    /// From the folder of `stem`, for a pair whose files differ in more than their extensions.
    pub names: Option<CaseNames>,
    /// It takes the place of an expected file.
    pub listed: Option<ListedAnswer>,
}

#[derive(Default)]
pub struct Found {
    pub cases: Vec<FoundCase>,
    /// Files that belong to no case, or that another expected file hides.
    pub strays: Vec<PathBuf>,
}

impl FoundCase {
    pub fn lacks_input(&self) -> bool {
        self.input.is_none() && self.expected.is_some() && !self.stem.ends_with(ANSWER)
    }

    pub fn is_complete(&self) -> bool {
        (self.expected.is_some() || self.listed.is_some()) && !self.lacks_input()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.iter().chain(&self.expected)
    }

    /// What may tie it to a source of a similar name.
    pub fn label(&self) -> String {
        if self.names.is_some() {
            files::name_of(&self.stem)
        } else {
            self.name.clone()
        }
    }
}

/// The cases at any depth, named from `top`.
pub fn below(top: &Folder, place: Place, root: &Path) -> Found {
    let mut found = Found::default();
    for folder in top.walk() {
        pair_up(folder, &top.path, place, root, &mut found);
    }
    found
}

pub fn is_test_folder(folder: &Folder) -> bool {
    ["test", "tests", "testcases"]
        .iter()
        .any(|name| folder.path.ends_with(name))
}

/// The cases in a folder of sources, and in its test folders.
pub fn beside(folder: &Folder, root: &Path) -> Vec<FoundCase> {
    let mut found = Found::default();
    pair_up(folder, &folder.path, Place::BesideSources, root, &mut found);
    let tests = folder
        .folders
        .iter()
        .filter(|folder| is_test_folder(folder));
    found
        .cases
        .extend(tests.flat_map(|tests| below(tests, Place::BesideSources, root).cases));
    found.cases
}

/// The same places as [`below`], under other names.
pub fn otherwise_below(top: &Folder, setting: Option<&CaseNames>, root: &Path) -> Vec<FoundCase> {
    top.walk()
        .into_iter()
        .flat_map(|folder| case_names::pairs(folder, &top.path, setting, root))
        .collect()
}

/// The same places as [`beside`], under other names.
pub fn otherwise_beside(
    folder: &Folder,
    setting: Option<&CaseNames>,
    root: &Path,
) -> Vec<FoundCase> {
    let mut found = case_names::pairs(folder, &folder.path, setting, root);
    let taken = files_of(&found);
    let tests = folder
        .folders
        .iter()
        .filter(|folder| is_test_folder(folder));
    let below = tests.flat_map(|tests| otherwise_below(tests, setting, root));
    found.extend(below.filter(|case| case.files().all(|file| !taken.contains(file))));
    found
}

pub fn files_of<'a>(cases: impl IntoIterator<Item = &'a FoundCase>) -> HashSet<PathBuf> {
    cases
        .into_iter()
        .flat_map(FoundCase::files)
        .cloned()
        .collect()
}

/// The fault of a case with two files in one role.
pub fn both(first: &Path, second: &Path, role: &str, root: &Path) -> String {
    let [first, second] = [first, second].map(|file| files::shown(file, root));
    format!("{first} and {second} are both {role} of one case; remove one")
}

pub fn is_case_file(path: &Path) -> bool {
    let extension = files::extension_of(path);
    INPUT_EXTENSIONS
        .iter()
        .chain(&EXPECTED_EXTENSIONS)
        .any(|known| *known == extension)
}

#[derive(Default)]
struct Halves<'a> {
    inputs: Vec<&'a PathBuf>,
    /// With the rank of their extension.
    expected: Vec<(usize, &'a PathBuf)>,
    fault: Option<&'a Fault>,
}

fn pair_up(folder: &Folder, base: &Path, place: Place, root: &Path, found: &mut Found) {
    let mut stems: BTreeMap<&std::ffi::OsStr, Halves<'_>> = BTreeMap::new();
    for file in &folder.files {
        let extension = files::extension_of(file);
        let counts = place != Place::Kattis || extension == "in" || extension == "ans";
        let stem = file.file_stem().unwrap_or_default();
        match EXPECTED_EXTENSIONS
            .iter()
            .position(|known| *known == extension)
        {
            Some(rank) if counts => stems.entry(stem).or_default().expected.push((rank, file)),
            None if counts && INPUT_EXTENSIONS.contains(&extension.as_str()) => {
                stems.entry(stem).or_default().inputs.push(file)
            }
            _ => found.strays.push(file.clone()),
        }
    }
    // What cannot be read may have held cases, so it fails as one.
    let holds_only_cases =
        place != Place::BesideSources || folder.path != base || is_test_folder(folder);
    for fault in folder
        .faults
        .iter()
        .filter(|fault| holds_only_cases || is_case_file(&fault.path))
    {
        stems
            .entry(fault.path.file_stem().unwrap_or_default())
            .or_default()
            .fault = Some(fault);
    }

    let prefix = folder.path.strip_prefix(base).unwrap_or(&folder.path);
    for (stem, mut halves) in stems {
        if place == Place::BesideSources {
            let input = halves
                .inputs
                .first()
                .map(|input| files::extension_of(input));
            halves
                .expected
                .retain(|&(rank, _)| match EXPECTED_EXTENSIONS[rank] {
                    "out" => input.as_deref() == Some("in"),
                    "png" => input.is_some(),
                    _ => true,
                });
        }
        halves.expected.sort();
        found.strays.extend(
            halves
                .expected
                .iter()
                .skip(1)
                .map(|&(_, file)| file.clone()),
        );
        let fault = match (halves.fault, &halves.inputs[..], &halves.expected[..]) {
            (Some(fault), ..) => Some(fault.message(root)),
            (_, [], []) => continue,
            (_, [first, second, ..], _) => Some(both(first, second, "the input", root)),
            (_, _, [first, second, ..]) if first.0 == second.0 => {
                Some(both(first.1, second.1, "the expected output", root))
            }
            _ => None,
        };
        found.cases.push(FoundCase {
            name: prefix.join(stem).to_string_lossy().into_owned(),
            stem: folder.path.join(stem),
            input: halves.inputs.first().map(|&file| file.clone()),
            expected: halves.expected.first().map(|&(_, file)| file.clone()),
            fault,
            ..FoundCase::default()
        });
    }
}

/// Samples first, then natural order. Cases of one name in several folders are named from the root.
pub fn arrange(cases: &mut [FoundCase], root: &Path) {
    let is_sample = |case: &FoundCase| {
        case.name
            .as_bytes()
            .get(..6)
            .is_some_and(|start| start.eq_ignore_ascii_case(b"sample"))
    };
    cases.sort_by(|left, right| {
        is_sample(right)
            .cmp(&is_sample(left))
            .then_with(|| alphanumeric_sort::compare_str(&left.name, &right.name))
    });
    let repeated = words::repeated(cases.iter().map(|case| &case.name));
    for case in cases
        .iter_mut()
        .filter(|case| repeated.contains(&case.name))
    {
        case.name = files::shown(&case.stem, root);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(names: &str, place: Place) -> Vec<FoundCase> {
        let files = names
            .split(' ')
            .map(|name| Path::new("/root/a").join(name))
            .collect();
        let folder = Folder {
            path: "/root/a".into(),
            files,
            ..Folder::default()
        };
        let mut cases = below(&folder, place, Path::new("/root")).cases;
        arrange(&mut cases, Path::new("/root"));
        cases
    }

    #[test]
    fn samples_come_first_and_two_inputs_for_one_case_are_a_fault() {
        let cases = found("10.inp 2.inp 2.in sample.inp notes.txt", Place::CasesFolder);
        assert_eq!(
            cases.iter().map(|case| &case.name).collect::<Vec<_>>(),
            ["sample", "2", "10"]
        );
        assert_eq!(
            cases[1].fault.as_deref(),
            Some("a/2.inp and a/2.in are both the input of one case; remove one")
        );
    }

    #[test]
    fn a_student_s_own_output_is_no_expected_file() {
        let expected = |names, place| {
            found(names, place)[0]
                .expected
                .as_deref()
                .map(files::name_of)
        };
        assert_eq!(expected("1.inp 1.out", Place::BesideSources), None);
        assert_eq!(
            expected("1.in 1.out", Place::BesideSources).unwrap(),
            "1.out"
        );
        assert_eq!(
            expected("1.inp 1.out 1.cor", Place::CasesFolder).unwrap(),
            "1.cor"
        );
    }
}

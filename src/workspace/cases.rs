//! Pairs files into cases.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::tree::{Fault, Folder};
use crate::model::CaseNaming;
use crate::support::files;

pub const INPUT_EXTENSIONS: [&str; 2] = ["inp", "in"];
/// The first found wins.
pub const EXPECTED_EXTENSIONS: [&str; 5] = ["cor", "ans", "png", "sha256", "out"];
pub const WORKSPACE_NAMING: CaseNaming =
    CaseNaming { input: "inp", text: "cor", image: "png", hash: Some("sha256"), foreign: &[], groups: &[] };
pub const JUTGE_NAMING: CaseNaming = CaseNaming { image: "cor", ..WORKSPACE_NAMING };
pub const OJ_NAMING: CaseNaming = CaseNaming { input: "in", text: "out", ..WORKSPACE_NAMING };
pub const KATTIS_NAMING: CaseNaming = CaseNaming {
    input: "in",
    text: "ans",
    image: "ans",
    hash: None,
    foreign: &["out", "png"],
    groups: &["sample", "secret"],
};
/// The case that needs no input.
const ANSWER: &str = "answer";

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
    folder.path.ends_with("test") || folder.path.ends_with("tests")
}

/// The cases in a folder of sources, and in its `test/` or `tests/`.
pub fn beside(folder: &Folder, root: &Path) -> Vec<FoundCase> {
    let mut found = Found::default();
    pair_up(folder, &folder.path, Place::BesideSources, root, &mut found);
    let tests = folder.folders.iter().filter(|folder| is_test_folder(folder));
    found.cases.extend(tests.flat_map(|tests| below(tests, Place::BesideSources, root).cases));
    found.cases
}

pub fn is_case_file(path: &Path) -> bool {
    let extension = files::extension_of(path);
    INPUT_EXTENSIONS.iter().chain(&EXPECTED_EXTENSIONS).any(|known| *known == extension)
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
        match EXPECTED_EXTENSIONS.iter().position(|known| *known == extension) {
            Some(rank) if counts => stems.entry(stem).or_default().expected.push((rank, file)),
            None if counts && INPUT_EXTENSIONS.contains(&extension.as_str()) => {
                stems.entry(stem).or_default().inputs.push(file)
            }
            _ => found.strays.push(file.clone()),
        }
    }
    // What cannot be read may have held cases, so it fails as one.
    for fault in folder.faults.iter().filter(|fault| {
        place != Place::BesideSources || folder.path != base || is_test_folder(folder) || is_case_file(&fault.path)
    }) {
        stems.entry(fault.path.file_stem().unwrap_or_default()).or_default().fault = Some(fault);
    }

    let prefix = folder.path.strip_prefix(base).unwrap_or(&folder.path);
    for (stem, mut halves) in stems {
        if place == Place::BesideSources {
            let input = halves.inputs.first().map(|input| files::extension_of(input));
            halves.expected.retain(|&(rank, _)| match EXPECTED_EXTENSIONS[rank] {
                "out" => input.as_deref() == Some("in"),
                "png" => input.is_some(),
                _ => true,
            });
        }
        halves.expected.sort();
        found.strays.extend(halves.expected.iter().skip(1).map(|&(_, file)| file.clone()));
        let both = |first: &Path, second: &Path, role: &str| {
            format!(
                "{} and {} are both {role} of one case; remove one",
                files::shown(first, root),
                files::shown(second, root)
            )
        };
        let fault = match (halves.fault, &halves.inputs[..], &halves.expected[..]) {
            (Some(fault), ..) => Some(fault.message(root)),
            (_, [], []) => continue,
            (_, [first, second, ..], _) => Some(both(first, second, "the input")),
            (_, _, [first, second, ..]) if first.0 == second.0 => Some(both(first.1, second.1, "the expected output")),
            _ => None,
        };
        found.cases.push(FoundCase {
            name: prefix.join(stem).to_string_lossy().into_owned(),
            stem: folder.path.join(stem),
            input: halves.inputs.first().map(|&file| file.clone()),
            expected: halves.expected.first().map(|&(_, file)| file.clone()),
            fault,
        });
    }
}

/// Samples first, then natural order. Cases of one name in several folders are named from the root.
pub fn arrange(cases: &mut [FoundCase], root: &Path) {
    let is_sample =
        |case: &FoundCase| case.name.as_bytes().get(..6).is_some_and(|start| start.eq_ignore_ascii_case(b"sample"));
    cases.sort_by(|left, right| {
        is_sample(right).cmp(&is_sample(left)).then_with(|| alphanumeric_sort::compare_str(&left.name, &right.name))
    });
    let mut uses: HashMap<String, usize> = HashMap::new();
    for case in cases.iter() {
        *uses.entry(case.name.clone()).or_default() += 1;
    }
    for case in cases.iter_mut().filter(|case| uses[&case.name] > 1) {
        case.name = files::shown(&case.stem, root);
    }
}

//! A case as it lies on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::roles::Role;
use crate::model::{ANSWER, CaseNames, ListedAnswer};
use crate::support::{files, words};

#[derive(Debug, Clone, Default)]
pub struct FoundCase {
    pub name: String,
    /// The path that its files share, without their extensions and their words of role.
    pub stem: PathBuf,
    pub input: Option<PathBuf>,
    pub expected: Option<PathBuf>,
    pub fault: Option<String>,
    pub pairing: Pairing,
    /// Set if the files differ in more than their extensions.
    pub naming: Option<Naming>,
    /// The problem that a setting gives the case to.
    pub id: Option<String>,
    /// A listed answer takes the place of an expected file.
    pub listed: Option<ListedAnswer>,
}

/// What made a case of some files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Pairing {
    Setting,
    #[default]
    Extensions,
    Words,
}

/// How a case's files are named.
#[derive(Debug, Clone)]
pub struct Naming {
    /// Where the paths start from.
    pub folder: PathBuf,
    pub names: CaseNames,
}

impl FoundCase {
    pub fn lacks_input(&self) -> bool {
        self.input.is_none() && self.expected.is_some() && !self.stem.ends_with(ANSWER)
    }

    pub fn is_complete(&self) -> bool {
        (self.expected.is_some() || self.listed.is_some()) && !self.lacks_input()
    }

    pub fn folder(&self) -> &Path {
        self.stem.parent().unwrap_or(&self.stem)
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.iter().chain(&self.expected)
    }

    pub fn uses_any_of(&self, files: &HashSet<PathBuf>) -> bool {
        self.files().any(|file| files.contains(file))
    }

    pub fn file_in(&mut self, role: Role) -> &mut Option<PathBuf> {
        match role {
            Role::Input => &mut self.input,
            Role::Expected => &mut self.expected,
        }
    }

    /// Puts the folders between `base` and the case before its own name.
    pub fn name_from(&mut self, base: &Path) {
        if self.folder().as_os_str() == base && !self.name.contains('/') {
            return;
        }
        let own = files::name_of(self.name.as_ref());
        let folder = self.folder().strip_prefix(base).unwrap_or(Path::new(""));
        self.name = folder.join(own).to_string_lossy().into_owned();
    }

    fn is_sample(&self) -> bool {
        let start = self.name.as_bytes().get(..6);
        start.is_some_and(|start| start.eq_ignore_ascii_case(b"sample"))
    }
}

/// Puts samples first, and the rest in natural order.
/// Cases of one name in several folders are named from the root.
pub fn arrange(cases: &mut [FoundCase], root: &Path) {
    cases.sort_by(|left, right| {
        let samples_first = right.is_sample().cmp(&left.is_sample());
        samples_first.then_with(|| alphanumeric_sort::compare_str(&left.name, &right.name))
    });
    let repeated = words::repeated(cases.iter().map(|case| &case.name));
    for case in cases {
        if repeated.contains(&case.name) {
            case.name = files::shown(&case.stem, root);
        }
    }
}

pub fn files_of(cases: &[FoundCase]) -> HashSet<PathBuf> {
    cases.iter().flat_map(FoundCase::files).cloned().collect()
}

/// The fault of a case with two files in one role.
pub fn both_are(role: Role, first: &Path, second: &Path, root: &Path) -> String {
    let role = match role {
        Role::Input => "the input",
        Role::Expected => "the expected output",
    };
    let first = files::shown(first, root);
    let second = files::shown(second, root);
    format!("{first} and {second} are both {role} of one case; remove one")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_come_first_and_namesakes_get_their_paths() {
        let mut cases = ["a/10", "a/2", "a/Sample", "b/2"].map(|stem| FoundCase {
            name: stem[2..].into(),
            stem: Path::new("/root").join(stem),
            ..FoundCase::default()
        });
        arrange(&mut cases, Path::new("/root"));
        assert_eq!(cases.map(|case| case.name), ["Sample", "a/2", "b/2", "10"]);
    }
}

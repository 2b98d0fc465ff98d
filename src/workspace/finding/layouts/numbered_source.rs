//! Reads from a source's path which problem of a collection it solves.

use std::path::{Path, PathBuf};

use crate::build::Manifest;
use crate::support::files;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;
use crate::workspace::settings::numbers::{NUMBER, Numbered, Numbering};
use crate::workspace::settings::path_pattern;

/// A file with such a stem takes the number of its folder, or of its crate.
const UNNAMED: [&str; 4] = ["mod", "main", "solution", "lib"];

pub struct NumberedSource<'a> {
    pub folder: &'a Folder,
    pub file: &'a PathBuf,
    pub number: u32,
    pub claim: Claim,
    /// Its folder or its crate is numbered, and so holds only this problem.
    pub has_own_folder: bool,
}

/// Of a problem's sources in one language, those with the strongest claim are its solutions.
/// The strongest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Claim {
    /// `p001.rs`, or `p001/main.rs`.
    Exact,
    /// `p001_multiples.rs`, which may also be `p001_old.rs`.
    Titled,
    /// Any other source in a numbered folder.
    Beside,
    /// It times a solution, and is none.
    Benchmark,
}

impl<'a> NumberedSource<'a> {
    /// `None` for a source that is no problem's.
    pub fn of(
        folder: &'a Folder,
        file: &'a PathBuf,
        root: &Path,
        settings: &Settings,
    ) -> Option<Self> {
        if let Some(Numbering::ByPattern(pattern)) = &settings.numbered {
            return Self::by_pattern(folder, file, root, pattern);
        }
        let mut source = Self::by_name(folder, file, root)?;
        if files::relative(file, root)
            .iter()
            .any(|part| part == "benches")
        {
            source.claim = Claim::Benchmark;
        }
        Some(source)
    }

    /// The problem's folder, which for a crate is the one above `src/`.
    pub fn home(&self) -> &'a Path {
        match package_of(self.folder) {
            Some(package) if self.has_own_folder => package,
            _ => &self.folder.path,
        }
    }

    fn by_pattern(
        folder: &'a Folder,
        file: &'a PathBuf,
        root: &Path,
        pattern: &str,
    ) -> Option<Self> {
        let path = files::shown(file, root);
        let digits = path_pattern::fit(pattern, &path)?.id?;
        let (_, after) = pattern.split_once(NUMBER)?;
        Some(Self {
            folder,
            file,
            number: digits.parse().ok()?,
            claim: Claim::Exact,
            has_own_folder: after.contains('/'),
        })
    }

    fn by_name(folder: &'a Folder, file: &'a PathBuf, root: &Path) -> Option<Self> {
        let stem = files::stem_of(file);
        let is_unnamed = UNNAMED.iter().any(|name| stem.eq_ignore_ascii_case(name));
        let folder_number = match package_of(folder) {
            Some(package) if is_unnamed => number_of_package(package),
            _ if is_unnamed || folder.path != root => number_of_folder(&folder.name()),
            _ => None,
        };
        // In a numbered folder, `sol2.py` is a second attempt.
        let is_an_attempt = folder_number.is_some() && stem.to_lowercase().starts_with("sol");
        let (number, claim) = match Numbered::of(&stem) {
            Some(own) if !is_an_attempt && own.digits.end == stem.len() => {
                (own.number, Claim::Exact)
            }
            Some(own) if !is_an_attempt => (own.number, Claim::Titled),
            _ if stem == "build" => return None,
            _ if stem == "lib" && folder.file("main.rs").is_some() => return None,
            _ if is_unnamed => (folder_number?, Claim::Exact),
            _ => (folder_number?, Claim::Beside),
        };
        Some(Self {
            folder,
            file,
            number,
            claim,
            has_own_folder: folder_number == Some(number),
        })
    }
}

/// The folder above, if this one is a `src/`.
fn package_of(folder: &Folder) -> Option<&Path> {
    if !folder.path.ends_with("src") {
        return None;
    }
    folder.path.parent()
}

fn number_of_package(package: &Path) -> Option<u32> {
    if let Some(number) = number_of_folder(&files::name_of(package)) {
        return Some(number);
    }
    let manifest = Manifest::read(&package.join("Cargo.toml")).ok()?;
    number_of_folder(manifest.package_name()?)
}

fn number_of_folder(name: &str) -> Option<u32> {
    let found = Numbered::of(name)?;
    // A name such as `001-050` is a range of problems.
    let rest = name[found.digits.end..].trim_start_matches(['-', '_', ' ']);
    if rest.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    Some(found.number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_has_its_own_number_or_its_folder_s() {
        for (folder, name, expected) in [
            ("/euler9", "p001.rs", Some((1, Claim::Exact))),
            ("/euler9", "p001_old.rs", Some((1, Claim::Titled))),
            ("/euler9", "primes.rs", None),
            ("/euler9", "main.rs", Some((9, Claim::Exact))),
            ("/euler9/p7", "main.cc", Some((7, Claim::Exact))),
            ("/euler9/p7", "sol2.py", Some((7, Claim::Beside))),
            ("/euler9/p7", "build.rs", None),
            ("/euler9/p7/src", "main.rs", Some((7, Claim::Exact))),
            ("/euler9/p7/src", "primes.rs", None),
            ("/euler9/001-050", "main.py", None),
        ] {
            let folder = Folder::with_files(folder, name);
            let source = NumberedSource::by_name(&folder, &folder.files[0], "/euler9".as_ref());
            let found = source.map(|source| (source.number, source.claim));
            assert_eq!(found, expected, "{:?}", folder.files);
        }
    }
}

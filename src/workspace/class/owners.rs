//! Reads from a file's path whose it is.

use std::fmt;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::download::{ItemKind, archive_stem};
use super::file_names::file_name;
use crate::workspace::finding::problem_names::problems_in;

/// The groups of these are the student's name, their id, and any file's name that follows.
/// Moodle's default group has no id.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)^(.+?)_(?:([0-9]+)?_)?assignsubmission_[a-z]+_?(.*)$"));
static CANVAS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    [
        r"(?s)^(?:LATE_)?(anon)_(?:LATE_)?([0-9A-Za-z]{5})_(?:[0-9]+_)?(.+)$",
        r"(?s)^(.+?)(?:_LATE|_late)?_([0-9]+)_[0-9]+_(.+)$",
        r"(?s)^(.+?)(?:_LATE|_late)?_([0-9]+)_((?:text|link)\.html)$",
    ]
    .map(regex)
});
/// What Canvas adds to a file that is handed in again: a number, and from the eighth time a UUID.
static AGAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"-[0-9]+((?:\.tar)?\.[^.]+)$"));
static UUID: LazyLock<Regex> =
    LazyLock::new(|| regex(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"));

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    /// macOS writes an accent apart from its letter. Here the two are joined.
    pub name: String,
    /// The student's id in Moodle or Canvas.
    pub id: Option<String>,
    pub site: Option<Site>,
}

/// Where a download is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Site {
    Moodle,
    Canvas,
}

/// The student, and the item's path among that student's. `None` for a file that is nobody's.
pub fn owner_of<'a>(path: &'a str, kind: &ItemKind) -> Option<(Owner, &'a str)> {
    if let Some((top, below)) = path.split_once('/') {
        return Some((Owner::of_folder(top)?, below));
    }
    if !matches!(kind, ItemKind::File(_)) {
        return Some((Owner::of_folder(path)?, ""));
    }
    let (site, parts) = match MOODLE.captures(path) {
        Some(parts) => (Site::Moodle, parts),
        None => (Site::Canvas, by_canvas(path)?),
    };
    Some((Owner::of_parts(site, &parts), parts.get(3)?.as_str()))
}

/// How a file's path must start, for the site to hand that file to the owner of this item.
/// `None` where the site has no such way.
pub fn return_address(owner: &Owner, path: &str) -> Option<String> {
    let id = owner.id.as_ref()?;
    if owner.site? == Site::Moodle {
        // Moodle splits a name at each `_`.
        let name = file_name(&owner.name).replace('_', " ");
        // Before version 4.1, it ends a folder's name with `_`, and takes no other back.
        let (top, _) = path.split_once('/').unwrap_or(("_", ""));
        let ending = if top.ends_with('_') { "_" } else { "" };
        return Some(format!("{name}_{id}_assignsubmission_file{ending}/"));
    }
    // Canvas wants the number of a file that was handed in. A text or a link has none.
    let parts = by_canvas(path)?;
    let start = &path[..parts.get(3)?.start()];
    if start[parts.get(2)?.end()..] == *"_" {
        return None;
    }
    Some(file_name(start))
}

/// The student whom a file at the top is named for, if it is an archive.
pub fn owner_of_archive(path: &str) -> Option<Owner> {
    if path.contains('/') {
        return None;
    }
    Owner::of_folder(archive_stem(path)?)
}

/// Whether Moodle or Canvas has named the file or the folder that this path starts with.
pub fn is_from_a_site(path: &str) -> bool {
    match path.split_once('/') {
        Some((top, _)) => MOODLE.is_match(top),
        None => MOODLE.is_match(path) || by_canvas(path).is_some(),
    }
}

fn by_canvas(name: &str) -> Option<Captures<'_>> {
    CANVAS.iter().find_map(|pattern| pattern.captures(name))
}

/// The problem that every student's name holds, as GitHub Classroom's `ASSIGNMENT-LOGIN` may.
pub fn shared_problem<'a>(owners: impl Iterator<Item = &'a Owner>, ids: &[&str]) -> Option<usize> {
    let mut shared: Vec<_> = (0..ids.len()).collect();
    for owner in owners {
        let (assignment, _) = owner.name.rsplit_once('-')?;
        let named = problems_in(Path::new(assignment), ids);
        shared.retain(|index| named.contains(index));
    }
    match shared[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// The name that the student gave a file, by which the other files know it.
/// A number that is part of a problem's id stays.
pub fn before_canvas(path: &str, file: &str, ids: &[&str]) -> Option<String> {
    if path.contains('/') || MOODLE.is_match(path) || by_canvas(path).is_none() {
        return None;
    }
    if UUID.is_match(file) {
        return Some(UUID.replace(file, "").into_owned());
    }
    let shorter = AGAIN.replace(file, "$1").into_owned();
    let before = problems_in(Path::new(file), ids);
    let after = problems_in(Path::new(&shorter), ids);
    if before.is_empty() != after.is_empty() || after.iter().any(|id| !before.contains(id)) {
        return None;
    }
    Some(shorter)
}

impl Owner {
    /// Under Canvas's anonymous grading, an id is made up for the one assignment.
    pub fn is_anonymous(&self) -> bool {
        self.site == Some(Site::Canvas) && self.name == "anon"
    }

    fn of_folder(name: &str) -> Option<Self> {
        if let Some(parts) = MOODLE.captures(name) {
            return Some(Self::of_parts(Site::Moodle, &parts));
        }
        if matches!(name, "" | "..") {
            return None;
        }
        Some(Self {
            name: name.nfc().collect(),
            id: None,
            site: None,
        })
    }

    fn of_parts(site: Site, parts: &Captures<'_>) -> Self {
        Self {
            name: parts[1].nfc().collect(),
            id: parts.get(2).map(|id| id.as_str().to_owned()),
            site: Some(site),
        }
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moodle => write!(f, "Moodle"),
            Self::Canvas => write!(f, "Canvas"),
        }
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Size;

    /// Written as `name|id|file`.
    fn owner(path: &str) -> Option<String> {
        let (owner, file) = owner_of(path, &ItemKind::File(Size(0)))?;
        let id = owner.id.unwrap_or_default();
        Some(format!("{}|{id}|{file}", owner.name))
    }

    #[test]
    fn each_site_s_names_give_the_student_and_the_file() {
        for (path, expected) in [
            (
                "Núria Pé_12_assignsubmission_file/sum/a.py",
                "Núria Pé|12|sum/a.py",
            ),
            ("A_B C_12_assignsubmission_file_/a.py", "A_B C|12|a.py"),
            (
                "A B_12_assignsubmission_file_my_1_2_a.py",
                "A B|12|my_1_2_a.py",
            ),
            ("doeann_34_5678_p_1_2_a.py", "doeann|34|p_1_2_a.py"),
            ("doeann_LATE_34_5678_a.py", "doeann|34|a.py"),
            ("doeann_34_text.html", "doeann|34|text.html"),
            ("doeann_LATE_34_link.html", "doeann|34|link.html"),
            ("anon_aB3x9_5678_a.py", "anon|aB3x9|a.py"),
            ("LATE_anon_12345_5678_p_1_2_a.py", "anon|12345|p_1_2_a.py"),
            ("anon_aB3x9_text.html", "anon|aB3x9|text.html"),
            ("Team 2_7_assignsubmission_file/a.py", "Team 2|7|a.py"),
            ("Default_assignsubmission_file/a.py", "Default||a.py"),
            ("Default__assignsubmission_file_a.py", "Default||a.py"),
            ("Nu\u{301}ria/a.py", "Núria||a.py"),
            ("group_1_2_b/a.py", "group_1_2_b||a.py"),
        ] {
            assert_eq!(owner(path).unwrap(), expected);
        }
        for path in ["index.html", "../a.py", "/a.py"] {
            assert_eq!(owner(path), None);
        }
    }

    #[test]
    fn a_page_goes_back_under_a_name_that_its_site_reads() {
        for (path, expected) in [
            (
                "A B_12_assignsubmission_file/a.py",
                "A B_12_assignsubmission_file/",
            ),
            (
                "A_B_12_assignsubmission_file_/a.py",
                "A B_12_assignsubmission_file_/",
            ),
            (
                "A_12_assignsubmission_file_a.py",
                "A_12_assignsubmission_file_/",
            ),
            (
                "A_12_assignsubmission_onlinetext/a",
                "A_12_assignsubmission_file/",
            ),
            (
                ".._12_assignsubmission_file/a.py",
                " ._12_assignsubmission_file/",
            ),
            ("doeann_LATE_34_5678_p_1_2_a.py", "doeann_LATE_34_5678_"),
            ("LATE_anon_aB3x9_5678_a.py", "LATE_anon_aB3x9_5678_"),
            ("doeann_34_text.html", ""),
            ("Default_assignsubmission_file/a.py", ""),
            ("ann/a.py", ""),
        ] {
            let (owner, _) = owner_of(path, &ItemKind::File(Size(0))).unwrap();
            assert_eq!(return_address(&owner, path).unwrap_or_default(), expected);
        }
    }

    #[test]
    fn only_the_number_that_canvas_added_goes() {
        for (file, original) in [
            ("sum-1.py", Some("sum.py")),
            ("tools-3.py", Some("tools.py")),
            ("sum-1.tar.gz", Some("sum.tar.gz")),
            ("sum.tar-1.gz", Some("sum.tar.gz")),
            ("a-0b1f6c1e-5a3d-4c2b-9e7f-123456789012.py", Some("a.py")),
            ("sum-2.py", None),
            ("ex-1.py", None),
            ("ex-1-1.py", Some("ex-1.py")),
        ] {
            let found = before_canvas(&format!("ann_1_2_{file}"), file, &["sum", "sum-2", "ex-1"]);
            assert_eq!(found.as_deref(), original, "{file}");
        }
    }
}

//! Reads from a file's path whose it is.

use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::download::{ClassDownload, DownloadItem, ItemKind};
use super::problem_names::problems_in;

/// The groups of these two are the student's name, their id, and any file's name that follows.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)^(.+?)_([0-9]+)_assignsubmission_[a-z]+_?(.*)$"));
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)^(.+?)(?:_LATE|_late)?_([0-9]+)_[0-9]+_(.+)$"));
/// What Canvas adds to a file that is handed in again.
static AGAIN: LazyLock<Regex> = LazyLock::new(|| regex(r"-[0-9]+(\.[^.]+)$"));

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    /// macOS writes an accent apart from its letter. Here the two are joined.
    pub name: String,
    /// The student's id in Moodle or Canvas.
    pub id: Option<String>,
}

/// The student, and the item's path among that student's. `None` for a file that is nobody's.
pub fn owner_of<'a>(path: &'a str, kind: &ItemKind) -> Option<(Owner, &'a str)> {
    if let Some((top, below)) = path.split_once('/') {
        return Some((Owner::of_folder(top)?, below));
    }
    if !matches!(kind, ItemKind::File(_)) {
        return Some((Owner::of_folder(path)?, ""));
    }
    let parts = MOODLE.captures(path).or_else(|| CANVAS.captures(path))?;
    Some((Owner::of_parts(&parts), parts.get(3)?.as_str()))
}

/// The name that the student gave a file, by which the other files know it.
/// A number that is part of a problem's id stays.
pub fn before_canvas(path: &str, file: &str, ids: &[&str]) -> Option<String> {
    if !CANVAS.is_match(path) || MOODLE.is_match(path) || path.contains('/') {
        return None;
    }
    let shorter = AGAIN.replace(file, "$1").into_owned();
    let before = problems_in(Path::new(file), ids);
    let after = problems_in(Path::new(&shorter), ids);
    if before.is_empty() != after.is_empty() || after.iter().any(|id| !before.contains(id)) {
        return None;
    }
    Some(shorter)
}

/// Zipping a folder puts its name before every path.
/// That folder is no student, if what it holds are students.
pub fn wrapper_of(
    items: &[DownloadItem],
    download: &ClassDownload,
    ids: &[&str],
) -> Option<String> {
    let top = items.first()?.path.split('/').next()?;
    if Owner::of_folder(top)?.id.is_some() {
        return None;
    }
    let prefix = format!("{top}/");
    let mut owners = Vec::new();
    for item in items.iter().filter(|item| item.path != top) {
        let below = item.path.strip_prefix(&prefix)?;
        owners.push(owner_of(below, &item.kind).map(|(owner, _)| owner));
    }
    let has_ids = owners.iter().flatten().any(|owner| owner.id.is_some());
    // One student's zip has loose files, or a folder for each problem.
    let has_only_students = owners.iter().all(|owner| match owner {
        Some(owner) => problems_in(Path::new(&owner.name), ids).is_empty(),
        None => false,
    });
    if has_ids || (has_only_students && matches!(download, ClassDownload::Zip(_))) {
        return Some(top.to_owned());
    }
    None
}

impl Owner {
    fn of_folder(name: &str) -> Option<Self> {
        if let Some(parts) = MOODLE.captures(name) {
            return Some(Self::of_parts(&parts));
        }
        if matches!(name, "" | "..") {
            return None;
        }
        Some(Self {
            name: name.nfc().collect(),
            id: None,
        })
    }

    fn of_parts(parts: &Captures<'_>) -> Self {
        Self {
            name: parts[1].nfc().collect(),
            id: Some(parts[2].to_owned()),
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
    fn only_the_number_that_canvas_added_goes() {
        for (file, original) in [
            ("sum-1.py", Some("sum.py")),
            ("tools-3.py", Some("tools.py")),
            ("sum-2.py", None),
            ("ex-1.py", None),
            ("ex-1-1.py", Some("ex-1.py")),
        ] {
            let found = before_canvas(&format!("ann_1_2_{file}"), file, &["sum", "sum-2", "ex-1"]);
            assert_eq!(found.as_deref(), original, "{file}");
        }
    }
}

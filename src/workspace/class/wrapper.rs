//! Tells a folder that holds the class from one that holds a single student's files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::download::archive_stem;
use super::owners::is_from_a_site;
use crate::language::source::is_among;
use crate::workspace::finding::problem_names::problems_in;

/// What a student calls the folders of a project.
const PROJECT_FOLDERS: &str = "src lib include bin test tests docs build old draft drafts backup";
/// This many folders of programs, with names that mean nothing else, are students.
const MANY: usize = 3;

pub struct WrapperSearch<'a> {
    /// The download's paths. A folder's ends with a slash.
    pub paths: &'a [String],
    /// Packing a folder puts its name before every path, so an archive's top is seldom a student.
    pub is_archive: bool,
    pub ids: &'a [&'a str],
    pub is_source: &'a dyn Fn(&Path) -> bool,
}

/// What lies directly in a folder.
#[derive(Default)]
struct Level<'a> {
    /// The folders and the archives, each with the paths of its sources from this level.
    children: BTreeMap<&'a str, Vec<&'a Path>>,
    has_loose_files: bool,
    has_loose_sources: bool,
    is_from_a_site: bool,
}

impl WrapperSearch<'_> {
    /// The start of the paths that comes before the students' names. It may be empty.
    pub fn wrapper(&self) -> String {
        let mut found = String::new();
        let mut folder = String::new();
        loop {
            let level = self.level(&folder);
            let is_from_classroom = folder.ends_with("-submissions/");
            if level.is_from_a_site || is_from_classroom || self.is_a_class(&level) {
                return folder;
            }
            let [only] = Vec::from_iter(level.children.keys())[..] else {
                return found;
            };
            let is_the_top = folder.matches('/').count() == 1;
            if self.is_archive && is_the_top && !level.has_loose_files && self.is_a_stranger(only) {
                found.clone_from(&folder);
            }
            if is_project_folder(only) {
                return found;
            }
            folder = format!("{folder}{only}/");
        }
    }

    fn level(&self, folder: &str) -> Level<'_> {
        let mut level = Level::default();
        for path in self.paths.iter().filter_map(|it| it.strip_prefix(folder)) {
            level.is_from_a_site |= is_from_a_site(path);
            let is_source = (self.is_source)(Path::new(path)) && !path.ends_with('/');
            let is_archive = archive_stem(path).is_some();
            if is_archive || path.contains('/') {
                let name = path.split('/').next().unwrap_or(path);
                let sources = level.children.entry(name).or_default();
                if is_source || is_archive {
                    sources.push(Path::new(path));
                }
            } else if !path.is_empty() {
                level.has_loose_files = true;
                level.has_loose_sources |= is_source;
            }
        }
        level
    }

    fn is_a_class(&self, level: &Level<'_>) -> bool {
        let mut authors: Vec<_> = level.children.iter().collect();
        authors.retain(|(name, _)| !is_project_folder(name));
        if authors.len() < 2 || (level.has_loose_sources && !self.is_archive) {
            return false;
        }
        authors.retain(|(_, sources)| !sources.is_empty());
        let names = authors.iter().map(|(name, _)| name);
        let strangers = names.filter(|name| self.is_a_stranger(name)).count();
        let are_mostly_strangers = strangers > 0 && 2 * strangers >= authors.len();
        if strangers >= MANY
            || (self.is_archive && are_mostly_strangers && !level.has_loose_sources)
        {
            return true;
        }
        // One student solves a problem once, but may have a `main.py` in each problem's folder.
        let mut seen = BTreeSet::new();
        for (_, sources) in authors {
            let mut own = BTreeSet::new();
            for source in sources {
                own.extend(problems_in(source, self.ids).iter().map(|&it| self.ids[it]));
                if strangers > 0 {
                    own.extend(self.kind_of_file(source));
                }
            }
            if !seen.is_disjoint(&own) {
                return true;
            }
            seen.append(&mut own);
        }
        false
    }

    /// A source's name. All archives that are named for no problem count as alike.
    fn kind_of_file<'p>(&self, source: &'p Path) -> Option<&'p str> {
        let name = source.file_name()?.to_str()?;
        if archive_stem(name).is_some() && self.is_a_stranger(name) {
            return Some("");
        }
        Some(name)
    }

    /// Whether the name says nothing of the work, and so may be a student's.
    fn is_a_stranger(&self, name: &str) -> bool {
        !is_project_folder(name) && problems_in(Path::new(name), self.ids).is_empty()
    }
}

fn is_project_folder(name: &str) -> bool {
    is_among(&name.to_lowercase(), PROJECT_FOLDERS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrapper(paths: &str, is_archive: bool) -> String {
        let search = WrapperSearch {
            paths: &Vec::from_iter(paths.split(' ').map(str::to_owned)),
            is_archive,
            ids: &["sum", "max"],
            is_source: &|path| path.extension() == Some("py".as_ref()),
        };
        search.wrapper()
    }

    #[test]
    fn a_class_is_never_taken_for_one_student() {
        for (paths, expected) in [
            ("lab/Max/sum.py lab/Ann/sum.py", "lab/"),
            ("lab/Max/main.py lab/Ann/main.py", "lab/"),
            ("max/Max/max.py max/Ann/max.py max/list.txt", "max/"),
            ("a/b/ann/sum.py a/b/bob/sum.py notes.txt", "a/b/"),
            ("lab/ann/a.py lab/bob/b.py lab/eve/c.py", "lab/"),
            ("lab/ann.zip lab/bob.tar.gz", "lab/"),
            ("lab/ann_1_2_a.py lab/index.html", "lab/"),
            ("lab/Default_assignsubmission_file/a.py", "lab/"),
            ("sum-submissions/sum-ann/main.py", "sum-submissions/"),
            ("x/sum-ann/a.py x/sum-bob/b.py", "x/"),
            ("ann/sum.py bob/max.py", ""),
        ] {
            assert_eq!(wrapper(paths, true), expected, "{paths}");
            assert_eq!(wrapper(paths, false), expected, "{paths}");
        }
    }

    #[test]
    fn one_student_s_folders_are_no_students() {
        for paths in [
            "ann/sum.py",
            "ann/sum/main.py ann/max/main.py ann/notes/a.txt",
            "ann/src/sum.py ann/tests/test_sum.py ann/old/sum.py",
            "ann/src/a/sum.py ann/src/b/sum.py",
            "ann/sum.zip ann/max.zip",
            "ann/sum.py ann/util/a.py ann/data/1.txt",
            "Ann_1_assignsubmission_file/a/sum.py Ann_1_assignsubmission_file/b/sum.py",
        ] {
            assert_eq!(wrapper(paths, true), "", "{paths}");
            assert_eq!(wrapper(paths, false), "", "{paths}");
        }
    }

    #[test]
    fn in_doubt_only_an_archive_s_top_is_no_student() {
        for paths in [
            "lab/ann/sum.py",
            "lab/Max/max.py lab/Ann/sum.py",
            "lab/ann/sum.py lab/bob/",
            "lab/ann/sum.py lab/bob/sum.py lab/solution.py",
        ] {
            assert_eq!(wrapper(paths, true), "lab/", "{paths}");
            assert_eq!(wrapper(paths, false), "", "{paths}");
        }
    }
}

//! The place that problems are imported from, and which of its files belong to each.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::language::source;
use crate::model::{Case, Problem, Program};
use crate::support::files;
use crate::support::memo::Memo;
use crate::workspace::{Workspace, is_case_file, settings};

/// New paths, each from its own folder, with the files that they are copies of.
pub type Copies = BTreeMap<PathBuf, PathBuf>;

/// A folder's entries, by the first word of their stems.
type EntriesByWord = HashMap<String, Vec<PathBuf>>;

pub struct ImportOrigin<'a> {
    pub workspace: &'a Workspace,
    problems_by_folder: HashMap<&'a Path, Vec<&'a Problem>>,
    /// Thousands of programs may share a folder, so each folder is listed once.
    listings: Memo<PathBuf, Arc<EntriesByWord>>,
}

impl<'a> ImportOrigin<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        let mut problems_by_folder = HashMap::<_, Vec<_>>::new();
        for problem in &workspace.problems {
            let neighbours = problems_by_folder.entry(&*problem.folder).or_default();
            neighbours.push(problem);
        }
        Self {
            workspace,
            problems_by_folder,
            listings: Memo::default(),
        }
    }

    /// All of the problem's folder but its cases. Nothing, if other problems share the folder.
    pub fn folder_of(&self, problem: &Problem) -> Result<Copies> {
        let mut copies = Copies::new();
        if !problem.folder.is_dir() || self.problems_by_folder[&*problem.folder].len() > 1 {
            return Ok(copies);
        }
        let case_files = problem.all_cases().flat_map(Case::files);
        let case_files: HashSet<_> = case_files.map(PathBuf::as_path).collect();
        let found = files::files_below(&problem.folder, |path| {
            case_files.contains(path) || self.is_never_copied(path)
        });
        for file in found {
            let file = file?;
            let name = files::relative(&file, &problem.folder).to_owned();
            if !would_be_a_case(&name) {
                copies.insert(name, file);
            }
        }
        Ok(copies)
    }

    /// The program's sources, the main one first, and what they include or import from beside them.
    pub fn files_of(&self, program: &Program) -> Vec<PathBuf> {
        let syntax = program.family().syntax;
        let mut parts: Vec<_> = program.sources().cloned().collect();
        parts.extend(program.sources().flat_map(|file| syntax.includes(file)));
        let mut used = HashSet::from([program.main.clone()]);
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            next += 1;
            let code = source::read(part);
            for path in self.mentioned_in(&code, program.folder()) {
                let may_be_a_module = path.is_dir() || path.extension() == program.main.extension();
                if may_be_a_module
                    && syntax.may_use(&code, &files::stem_of(&path))
                    && used.insert(path.clone())
                {
                    parts.extend(files::own_files(&path));
                }
            }
        }
        parts
    }

    fn is_never_copied(&self, path: &Path) -> bool {
        let mut problems = self.problems_by_folder.get(path).into_iter().flatten();
        files::is_clutter(path)
            || problems.any(|other| !other.cases.is_empty())
            || path.ends_with(settings::FILE_NAME)
            || self.workspace.settings.is_workspace_folder(path)
    }

    /// The entries of `folder` that `code` may name.
    fn mentioned_in(&self, code: &str, folder: &Path) -> BTreeSet<PathBuf> {
        let listing = self
            .listings
            .get(folder.to_owned(), || Arc::new(entries_by_word(folder)));
        let entries = words(code).filter_map(|word| listing.get(word));
        entries.flatten().cloned().collect()
    }
}

/// Whether a workspace would take this path in a problem's folder for a case's file.
fn would_be_a_case(name: &Path) -> bool {
    let is_where_cases_lie =
        name.iter().count() == 1 || name.starts_with("test") || name.starts_with("tests");
    is_where_cases_lie && is_case_file(name) && files::extension_of(name) != "png"
}

fn entries_by_word(folder: &Path) -> EntriesByWord {
    let mut by_word = EntriesByWord::new();
    for entry in files::entries(folder) {
        let stem = files::stem_of(&entry);
        let word = words(&stem).next().unwrap_or_default();
        by_word.entry(word.to_owned()).or_default().push(entry);
    }
    by_word
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

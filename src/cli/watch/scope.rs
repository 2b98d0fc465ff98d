//! Which files are watched, and which problems a save affects.

use std::collections::{BTreeSet, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use notify::RecursiveMode;

use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::{Case, Problem};
use crate::support::files;
use crate::workspace::{Task, Workspace, settings};

#[derive(Clone)]
pub struct Scope {
    root: PathBuf,
    /// Everything below these matters.
    trees: BTreeSet<PathBuf>,
    /// Other paths that matter, wherever they lie. For a folder, its entries do.
    needed: BTreeSet<PathBuf>,
    /// By problem, what its last results depend on. `None` while a round for it is unfinished.
    inputs: HashMap<String, Option<Vec<Inputs>>>,
    pub reports: Vec<PathBuf>,
    /// The files that this process's own output goes to.
    own_output: Vec<(u64, u64)>,
}

impl Scope {
    pub fn new(workspace: &Workspace, reports: Vec<PathBuf>) -> Self {
        let (root, places) = (&workspace.root, &workspace.settings);
        Self {
            root: root.clone(),
            trees: match workspace.is_strict {
                true => [places.problems_dir.clone(), places.cases_dir.clone()].into(),
                false => [root.clone()].into(),
            },
            needed: [root.join(settings::FILE_NAME)].into(),
            inputs: HashMap::new(),
            reports,
            own_output: ["/dev/stdout", "/dev/stderr"].iter().filter_map(|stream| identity(stream.as_ref())).collect(),
        }
    }

    pub fn start_judging(&mut self, task: &Task<'_>) {
        self.inputs.insert(task.problem.id.clone(), None);
        // A save to a linked file shows only where the link leads.
        self.needed
            .extend(files_of(task.problem).filter(|file| file.is_symlink()).flat_map(|file| file.canonicalize()));
    }

    pub fn add_inputs(&mut self, problem: &str, inputs: &Inputs, was_cancelled: bool) {
        for (path, aspect) in inputs.paths(&self.root).filter(|(path, _)| path.starts_with(&self.root) || path.exists())
        {
            let places = if aspect < Aspect::Tree || !path.is_dir() { &mut self.needed } else { &mut self.trees };
            places.extend(path.canonicalize().into_iter().chain([path]));
        }
        if !was_cancelled {
            self.inputs.entry(problem.to_owned()).or_default().get_or_insert_default().push(inputs.clone());
        }
    }

    /// Folders, not files, so that an editor that saves by rename loses nothing.
    pub fn folders(&self) -> BTreeSet<(PathBuf, RecursiveMode)> {
        let nearest = self.needed.iter().filter_map(|path| path.ancestors().find(|folder| folder.is_dir()));
        let others = nearest.filter(|folder| !self.is_in_a_tree(folder));
        let trees = self.trees.iter().filter(|tree| !tree.parent().is_some_and(|above| self.is_in_a_tree(above)));
        let trees = trees.map(|tree| (tree.clone(), RecursiveMode::Recursive));
        trees.chain(others.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive))).collect()
    }

    pub fn needed_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.needed.iter().filter(|file| file.parent() == Some(folder) && self.matters(file)).cloned().collect()
    }

    fn is_in_a_tree(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.trees.contains(folder))
    }

    /// Tells the user's saves from the judge's own writes and an editor's temporary files.
    pub fn matters(&self, path: &Path) -> bool {
        let is_or_holds_one =
            self.needed.range(path.to_owned()..).next().is_some_and(|needed| needed.starts_with(path));
        let folder = path.ancestors().skip(1).take(1).filter(|folder| self.needed.contains(*folder));
        let mut holders = folder.chain(path.ancestors().filter(|folder| self.trees.contains(*folder)));
        let is_held = holders.any(|holder| !path.ancestors().take_while(|it| *it != holder).any(files::is_clutter));
        (is_or_holds_one || is_held)
            && !path.ends_with("Cargo.lock")
            && !self.reports.iter().any(|report| report == path)
            && !identity(path).is_some_and(|file| self.own_output.contains(&file))
    }

    /// The ids of the problems to judge again.
    pub fn affected<'a>(&self, changed: &BTreeSet<PathBuf>, problems: &'a [Problem], disk: &Disk) -> BTreeSet<&'a str> {
        let is_everything = changed.iter().any(|path| *path == self.root || path.ends_with(settings::FILE_NAME));
        // These may be helpers, or cases and solutions that have just been removed.
        let unowned: Vec<_> = changed.iter().filter(|path| !problems.iter().any(|it| has_file(it, path))).collect();
        let is_stale = |problem: &Problem| match self.inputs.get(&problem.id) {
            Some(Some(known)) => !known.iter().all(|inputs| inputs.is_current(disk)),
            Some(None) => true,
            None => !unowned.is_empty(),
        };
        let is_touched = |problem: &Problem| {
            changed.iter().any(|path| has_file(problem, path))
                || unowned
                    .iter()
                    .any(|path| path.starts_with(&problem.folder) || path.starts_with(&problem.case_folder))
        };
        let affected = problems.iter().filter(|problem| is_everything || is_touched(problem) || is_stale(problem));
        affected.map(|problem| problem.id.as_str()).collect()
    }
}

fn files_of(problem: &Problem) -> impl Iterator<Item = &PathBuf> {
    problem.solutions.iter().map(|solution| &solution.path).chain(problem.cases.iter().flat_map(Case::files))
}

/// Whether the path is one of its solutions or case files, holds one, or is where one's link leads.
fn has_file(problem: &Problem, path: &Path) -> bool {
    let leads_there = |file: &Path| file.is_symlink() && file.canonicalize().is_ok_and(|real| real == path);
    files_of(problem).any(|file| file.starts_with(path) || leads_there(file))
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

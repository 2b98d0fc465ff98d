//! Which files are watched, and which problems a save to one affects.

use std::collections::{BTreeSet, HashMap};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use notify::RecursiveMode;

use crate::model::Problem;
use crate::report::Destination;
use crate::support::files;
use crate::workspace::{Workspace, settings};

pub struct Scope {
    root: PathBuf,
    /// Everything below these matters.
    trees: Vec<PathBuf>,
    /// Files that problems turned out to need, wherever they lie, each with those problems' ids.
    needed: HashMap<PathBuf, BTreeSet<String>>,
    ignored: Vec<PathBuf>,
    /// The files that this process's own output goes to.
    own_output: Vec<(u64, u64)>,
}

impl Scope {
    pub fn new(workspace: &Workspace, reports: &[Destination]) -> Self {
        let (root, places) = (&workspace.root, &workspace.settings);
        let reports = reports.iter().filter_map(|report| std::path::absolute(&report.path).ok());
        Self {
            root: root.clone(),
            trees: match workspace.is_strict {
                true => vec![places.problems_dir.clone(), places.cases_dir.clone()],
                false => vec![root.clone()],
            },
            needed: HashMap::new(),
            ignored: reports
                .map(|path| files::normalized(&path))
                .chain([root.join("target"), places.problems_dir.join("target")])
                .collect(),
            own_output: ["/dev/stdout", "/dev/stderr"].iter().filter_map(|stream| identity(stream.as_ref())).collect(),
        }
    }

    /// A save to a linked file shows only where the link leads.
    pub fn add<'a>(&mut self, problem: &str, needs: impl Iterator<Item = &'a PathBuf>) {
        for file in needs {
            let real = if file.is_symlink() { file.canonicalize().ok() } else { None };
            let file = real.unwrap_or_else(|| files::normalized(file));
            self.needed.entry(file).or_default().insert(problem.to_owned());
        }
    }

    /// Folders, not files, so that an editor that saves by rename loses nothing.
    pub fn folders(&self) -> BTreeSet<(PathBuf, RecursiveMode)> {
        let others = self.needed.keys().filter_map(|file| file.parent()).chain([self.root.as_path()]);
        let others = others.filter(|folder| !self.is_in_a_tree(folder));
        let trees = self.trees.iter().map(|tree| (tree.clone(), RecursiveMode::Recursive));
        trees.chain(others.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive))).collect()
    }

    pub fn needed_in<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.needed.keys().filter(move |file| file.parent() == Some(folder) && self.matters(file))
    }

    fn is_in_a_tree(&self, path: &Path) -> bool {
        self.trees.iter().any(|tree| path.starts_with(tree))
    }

    /// Tells the user's saves from the judge's own writes and an editor's temporary files.
    pub fn matters(&self, path: &Path) -> bool {
        let is_in_plain_sight = || {
            let is_settings = [settings::FILE_NAME, "Cargo.toml"].iter().any(|name| *path == self.root.join(name));
            (is_settings || self.is_in_a_tree(path)) && !files::relative(path, &self.root).iter().any(files::is_litter)
        };
        (self.needed.contains_key(path) || is_in_plain_sight())
            && !path.ends_with("Cargo.lock")
            && !self.ignored.iter().any(|ignored| path.starts_with(ignored))
            && !identity(path).is_some_and(|file| self.own_output.contains(&file))
    }

    pub fn affects(&self, workspace: &Workspace, path: &Path, problem: &Problem) -> bool {
        let is_needed = self.needed.get(path).is_some_and(|problems| problems.contains(&problem.id));
        if is_needed || owns(problem, path) || path.ends_with(settings::FILE_NAME) {
            true
        } else if path.starts_with(workspace.settings.problems_dir.join("src")) || path.ends_with("Cargo.toml") {
            problem.solutions.iter().flat_map(|solution| &solution.program).any(|program| program.language.is_rust())
        } else {
            // Shared helper code may be anyone's.
            self.is_in_a_tree(path) && !workspace.problems.iter().any(|other| owns(other, path))
        }
    }
}

fn owns(problem: &Problem, path: &Path) -> bool {
    let solutions = problem.solutions.iter().map(|solution| &solution.path);
    let cases = problem.cases.iter().flat_map(|case| case.files());
    let mut places = [&problem.folder, &problem.case_home.folder].into_iter().chain(solutions).chain(cases);
    places.any(|place| path.starts_with(place) || place.starts_with(path))
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

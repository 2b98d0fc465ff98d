//! Which files are watched, and which problems a save affects.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notify::RecursiveMode;

use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::{Case, Problem};
use crate::support::digest::Digest;
use crate::support::files;
use crate::workspace::{Workspace, settings};

#[derive(Clone)]
pub struct Scope {
    root: PathBuf,
    /// Everything below these matters.
    trees: BTreeSet<PathBuf>,
    /// Other paths that matter, wherever they lie. For a folder, its entries do.
    needed: BTreeSet<PathBuf>,
    /// By problem, what its last results depend on. `None` while a round for it is unfinished.
    inputs: HashMap<String, Option<Vec<Arc<Inputs>>>>,
    /// The lists of inputs whose paths are among those already.
    seen_lists: HashSet<Digest>,
    /// By problem, its line of the list when it was last judged.
    answers: HashMap<String, Option<String>>,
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
            needed: [root.join(settings::FILE_NAME)]
                .into_iter()
                .chain(places.answers.clone())
                .collect(),
            seen_lists: HashSet::new(),
            answers: HashMap::new(),
            inputs: HashMap::new(),
            reports,
            own_output: ["/dev/stdout", "/dev/stderr"]
                .iter()
                .filter_map(|stream| identity(stream.as_ref()))
                .collect(),
        }
    }

    pub fn start_judging(&mut self, problem: &Problem) {
        self.inputs.insert(problem.id.clone(), None);
        self.answers
            .insert(problem.id.clone(), listed_answer(problem));
        // A save to a linked file shows only where the link leads.
        self.needed.extend(
            files_of(problem)
                .filter(|file| file.is_symlink())
                .flat_map(|file| file.canonicalize()),
        );
    }

    pub fn add_inputs(&mut self, problem: &str, inputs: &Inputs, disk: &Disk, was_cancelled: bool) {
        let paths = inputs
            .paths(&self.root)
            .chain(inputs.listed_paths(disk, &mut self.seen_lists));
        for (path, aspect) in
            paths.filter(|(path, _)| path.starts_with(&self.root) || path.exists())
        {
            let places = if aspect < Aspect::Tree || !path.is_dir() {
                &mut self.needed
            } else {
                &mut self.trees
            };
            places.extend(path.canonicalize().into_iter().chain([path]));
        }
        if !was_cancelled {
            self.inputs
                .entry(problem.to_owned())
                .or_default()
                .get_or_insert_default()
                .push(Arc::new(inputs.clone()));
        }
    }

    /// Folders, not files, so that an editor that saves by rename loses nothing.
    pub fn folders(&self) -> BTreeSet<(PathBuf, RecursiveMode)> {
        let nearest = self
            .needed
            .iter()
            .filter_map(|path| path.ancestors().find(|folder| folder.is_dir()));
        let others = nearest.filter(|folder| !self.is_in_a_tree(folder));
        let trees = self
            .trees
            .iter()
            .filter(|tree| !tree.parent().is_some_and(|above| self.is_in_a_tree(above)));
        let trees = trees.map(|tree| (tree.clone(), RecursiveMode::Recursive));
        trees
            .chain(others.map(|folder| (folder.to_owned(), RecursiveMode::NonRecursive)))
            .collect()
    }

    /// Each path to look at, with how many levels below it count.
    pub fn places(&self) -> impl Iterator<Item = (&Path, usize)> {
        let trees = self
            .trees
            .iter()
            .filter(|tree| !self.covers(tree))
            .map(|tree| (tree.as_path(), usize::MAX));
        trees.chain(
            self.needed
                .iter()
                .filter(|path| !self.covers(path))
                .map(|path| (path.as_path(), 1)),
        )
    }

    /// Whether a walk of some tree above it comes to this path.
    fn covers(&self, path: &Path) -> bool {
        path.ancestors()
            .take_while(|it| !files::is_clutter(it))
            .filter_map(Path::parent)
            .any(|it| self.trees.contains(it))
    }

    /// Whether the judge writes this file itself.
    pub fn is_own(&self, path: &Path, about: &Metadata) -> bool {
        self.reports.iter().any(|report| report == path)
            || self.own_output.contains(&(about.dev(), about.ino()))
    }

    fn is_in_a_tree(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.trees.contains(folder))
    }

    /// Tells the user's saves from the judge's own writes and an editor's temporary files.
    pub fn matters(&self, path: &Path) -> bool {
        let is_or_holds_one = self
            .needed
            .range(path.to_owned()..)
            .next()
            .is_some_and(|needed| needed.starts_with(path));
        let folder = path
            .ancestors()
            .skip(1)
            .take(1)
            .filter(|folder| self.needed.contains(*folder));
        let mut holders = folder.chain(
            path.ancestors()
                .filter(|folder| self.trees.contains(*folder)),
        );
        let is_held = holders.any(|holder| {
            !path
                .ancestors()
                .take_while(|it| *it != holder)
                .any(files::is_clutter)
        });
        (is_or_holds_one || is_held)
            && !path.metadata().is_ok_and(|about| self.is_own(path, &about))
    }

    /// The ids of the problems to judge again.
    pub fn affected<'a>(
        &self,
        changed: &BTreeSet<PathBuf>,
        problems: &'a [Problem],
        disk: &Disk,
    ) -> BTreeSet<&'a str> {
        let is_everything = changed
            .iter()
            .any(|path| *path == self.root || path.ends_with(settings::FILE_NAME));
        // These may be helpers, or cases and solutions that have just been removed.
        let mut unowned: HashSet<_> = changed.iter().map(PathBuf::as_path).collect();
        let mut owners = HashSet::new();
        for (problem, file) in problems
            .iter()
            .flat_map(|problem| files_of(problem).map(move |file| (problem, file)))
        {
            let real = file
                .is_symlink()
                .then(|| file.canonicalize().ok())
                .flatten();
            for path in file
                .ancestors()
                .chain(real.as_deref())
                .filter(|path| changed.contains(*path))
            {
                unowned.remove(path);
                owners.insert(&problem.id);
            }
        }
        let holders: HashSet<_> = unowned.iter().flat_map(|path| path.ancestors()).collect();
        let is_stale = |problem: &Problem| match self.inputs.get(&problem.id) {
            Some(Some(known)) => !known.iter().all(|inputs| inputs.is_current(disk)),
            Some(None) => true,
            None => !unowned.is_empty(),
        };
        let is_touched = |problem: &Problem| {
            // A collection's problems share their folders.
            let is_in_its_folders =
                holders.contains(&*problem.folder) || holders.contains(&*problem.case_folder);
            owners.contains(&problem.id)
                || (is_in_its_folders && !problem.policy.shares_its_folders)
                || self
                    .answers
                    .get(&problem.id)
                    .is_some_and(|old| *old != listed_answer(problem))
        };
        let affected = problems
            .iter()
            .filter(|problem| is_everything || is_touched(problem) || is_stale(problem));
        affected.map(|problem| problem.id.as_str()).collect()
    }
}

fn files_of(problem: &Problem) -> impl Iterator<Item = &PathBuf> {
    problem
        .solutions
        .iter()
        .map(|solution| &solution.path)
        .chain(problem.cases.iter().flat_map(Case::files))
}

fn listed_answer(problem: &Problem) -> Option<String> {
    problem
        .cases
        .iter()
        .find_map(Case::listed)
        .map(|answer| answer.text.clone())
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

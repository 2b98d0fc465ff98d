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
    /// Everything below these folders matters.
    trees: BTreeSet<PathBuf>,
    /// Other paths that matter, wherever they lie. For a folder, its entries do.
    needed: BTreeSet<PathBuf>,
    /// By the problem's id.
    judged: HashMap<String, JudgedFiles>,
    /// The shared lists of inputs whose paths are watched already.
    seen_lists: HashSet<Digest>,
    pub reports: Vec<PathBuf>,
    /// The files that the judge's standard output and error go to.
    own_output: Vec<FileId>,
}

/// How a problem stood in its last round.
#[derive(Clone, Default)]
struct JudgedFiles {
    /// What its results depend on. It is empty while a round for the problem is unfinished.
    inputs: Vec<Arc<Inputs>>,
    /// Its answer in the root's list.
    answer: Option<String>,
}

/// A device and an inode.
type FileId = (u64, u64);

/// The changed paths, sorted by whether a problem names them.
struct Saves<'a> {
    /// The ids of the problems whose solutions or cases changed.
    owners: HashSet<&'a str>,
    /// The other paths, and all the folders above them. Such a path may be a helper, or a case or
    /// a solution that has just been removed.
    unowned: HashSet<&'a Path>,
}

impl Scope {
    pub fn new(workspace: &Workspace, reports: Vec<PathBuf>) -> Self {
        let root = &workspace.root;
        let settings = &workspace.settings;
        let trees = if workspace.has_cases_folder() {
            BTreeSet::from([settings.problems_dir.clone(), settings.cases_dir.clone()])
        } else {
            BTreeSet::from([root.clone()])
        };
        let mut needed = BTreeSet::from([root.join(settings::FILE_NAME)]);
        needed.extend(settings.answers.clone());
        let own_output = ["/dev/stdout", "/dev/stderr"]
            .into_iter()
            .flat_map(std::fs::metadata)
            .map(|metadata| file_id(&metadata))
            .collect();
        Self {
            root: root.clone(),
            trees,
            needed,
            judged: HashMap::new(),
            seen_lists: HashSet::new(),
            reports,
            own_output,
        }
    }

    pub fn start_judging(&mut self, problem: &Problem) {
        let judged = JudgedFiles {
            inputs: Vec::new(),
            answer: listed_answer(problem),
        };
        self.judged.insert(problem.id.clone(), judged);
        // A save to a linked file shows only where the link leads.
        self.needed
            .extend(files_of(problem).filter_map(|file| link_target(file)));
    }

    /// Watches what a result depends on. The result of a cancelled round does not count as known.
    pub fn add_inputs(&mut self, problem: &str, inputs: &Inputs, disk: &Disk, was_cancelled: bool) {
        let own_paths = inputs.paths(&self.root);
        let listed_paths = inputs.listed_paths(disk, &mut self.seen_lists);
        for (path, aspect) in own_paths.chain(listed_paths) {
            if !path.starts_with(&self.root) && !path.exists() {
                continue;
            }
            let watched = if aspect >= Aspect::Tree && path.is_dir() {
                &mut self.trees
            } else {
                &mut self.needed
            };
            watched.extend(path.canonicalize());
            watched.insert(path);
        }
        if !was_cancelled {
            let judged = self.judged.entry(problem.to_owned()).or_default();
            judged.inputs.push(Arc::new(inputs.clone()));
        }
    }

    /// Where to listen for events. These are folders, so that a save by rename loses nothing.
    pub fn folders(&self) -> BTreeSet<(PathBuf, RecursiveMode)> {
        let mut folders = BTreeSet::new();
        for tree in &self.trees {
            if !tree.parent().is_some_and(|above| self.is_in_a_tree(above)) {
                folders.insert((tree.clone(), RecursiveMode::Recursive));
            }
        }
        for path in &self.needed {
            if let Some(folder) = path.ancestors().find(|folder| folder.is_dir())
                && !self.is_in_a_tree(folder)
            {
                folders.insert((folder.to_owned(), RecursiveMode::NonRecursive));
            }
        }
        folders
    }

    /// Each path to look at, with how many levels below it count.
    pub fn places(&self) -> impl Iterator<Item = (&Path, usize)> {
        let trees = self.trees.iter().map(|tree| (tree.as_path(), usize::MAX));
        let others = self.needed.iter().map(|path| (path.as_path(), 1));
        trees
            .chain(others)
            .filter(|(path, _)| !self.is_reached_from_a_tree(path))
    }

    /// Whether the judge writes this file itself.
    pub fn is_own(&self, path: &Path, metadata: &Metadata) -> bool {
        self.reports.iter().any(|report| report == path)
            || self.own_output.contains(&file_id(metadata))
    }

    /// Tells the user's saves from the judge's own writes and an editor's temporary files.
    pub fn matters(&self, path: &Path) -> bool {
        let is_watched = self.leads_to_a_needed_path(path)
            || self.is_in_a_needed_folder(path)
            || self.trees.contains(path)
            || self.is_reached_from_a_tree(path);
        if !is_watched {
            return false;
        }
        match path.metadata() {
            Ok(metadata) => !self.is_own(path, &metadata),
            Err(_) => true,
        }
    }

    /// The ids of the problems to judge again. The root in `changed` stands for everything.
    pub fn affected<'a>(
        &self,
        changed: &BTreeSet<PathBuf>,
        problems: &'a [Problem],
        disk: &Disk,
    ) -> BTreeSet<&'a str> {
        let is_everything = changed
            .iter()
            .any(|path| *path == self.root || path.ends_with(settings::FILE_NAME));
        let saves = Saves::sort(changed, problems);
        let mut affected = BTreeSet::new();
        for problem in problems {
            if is_everything {
                affected.insert(problem.id.as_str());
            } else if let Some(why) = self.why_affected(problem, &saves, disk) {
                log::debug!("judging {} again: {why}", problem.id);
                affected.insert(problem.id.as_str());
            }
        }
        affected
    }

    /// The ids of the problems whose own solutions or cases are among these saves.
    pub fn edited<'a>(saves: &'a BTreeSet<PathBuf>, problems: &'a [Problem]) -> HashSet<&'a str> {
        Saves::sort(saves, problems).owners
    }

    fn why_affected(
        &self,
        problem: &Problem,
        saves: &Saves<'_>,
        disk: &Disk,
    ) -> Option<&'static str> {
        if saves.owners.contains(problem.id.as_str()) {
            return Some("a solution or a case has changed");
        }
        let is_in_its_folders = saves.unowned.contains(problem.folder.as_path())
            || saves.unowned.contains(problem.case_folder.as_path());
        // A collection's problems share their folders.
        if is_in_its_folders && !problem.policy.shares_its_folders {
            return Some("a file in its folders has changed");
        }
        let Some(JudgedFiles { inputs, answer }) = self.judged.get(&problem.id) else {
            if saves.unowned.is_empty() {
                return None;
            }
            return Some("what it depends on is not known");
        };
        if *answer != listed_answer(problem) {
            return Some("its answer in the list has changed");
        }
        if inputs.is_empty() {
            return Some("its last round did not finish");
        }
        if !inputs.iter().all(|inputs| inputs.is_current(disk)) {
            return Some("something that it depends on has changed");
        }
        None
    }

    fn is_in_a_tree(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.trees.contains(folder))
    }

    /// Whether a walk of some tree above the path comes to it. A walk passes over clutter.
    fn is_reached_from_a_tree(&self, path: &Path) -> bool {
        path.ancestors()
            .take_while(|step| !files::is_clutter(step))
            .filter_map(Path::parent)
            .any(|folder| self.trees.contains(folder))
    }

    /// Whether the path is needed, or is a folder above one that is.
    fn leads_to_a_needed_path(&self, path: &Path) -> bool {
        let next_in_order = self.needed.range(path.to_owned()..).next();
        next_in_order.is_some_and(|needed| needed.starts_with(path))
    }

    fn is_in_a_needed_folder(&self, path: &Path) -> bool {
        let folder = path.parent();
        folder.is_some_and(|folder| self.needed.contains(folder)) && !files::is_clutter(path)
    }
}

impl<'a> Saves<'a> {
    fn sort(changed: &'a BTreeSet<PathBuf>, problems: &'a [Problem]) -> Self {
        let mut owners = HashSet::new();
        let mut unowned: HashSet<_> = changed.iter().map(PathBuf::as_path).collect();
        for problem in problems {
            for file in files_of(problem) {
                let target = link_target(file);
                for path in file.ancestors().chain(target.as_deref()) {
                    if changed.contains(path) {
                        unowned.remove(path);
                        owners.insert(problem.id.as_str());
                    }
                }
            }
        }
        Self {
            owners,
            unowned: unowned.into_iter().flat_map(Path::ancestors).collect(),
        }
    }
}

fn files_of(problem: &Problem) -> impl Iterator<Item = &PathBuf> {
    let solutions = problem.solutions.iter().map(|solution| &solution.path);
    solutions.chain(problem.cases.iter().flat_map(Case::files))
}

fn link_target(file: &Path) -> Option<PathBuf> {
    if !file.is_symlink() {
        return None;
    }
    file.canonicalize().ok()
}

fn listed_answer(problem: &Problem) -> Option<String> {
    let answer = problem.cases.iter().find_map(Case::listed)?;
    Some(answer.text.clone())
}

fn file_id(metadata: &Metadata) -> FileId {
    (metadata.dev(), metadata.ino())
}

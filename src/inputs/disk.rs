//! The state of the user's files, as one command sees it.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use super::{Aspect, installed, named_paths};
use crate::model::Language;
use crate::process::{Command, Confinement, PathFilter, Supervisor};
use crate::sandbox::Sandbox;
use crate::support::cancel::Cancel;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;

/// Past these a tree is not read, and what depends on it never counts as current.
const MAX_ENTRIES: usize = 20_000;
const MAX_BYTES: u64 = 256 << 20;

/// Reads each path once, however many results depend on it.
pub struct Disk {
    pub root: PathBuf,
    /// The root, with links resolved.
    real_root: PathBuf,
    /// Where builds and results are kept.
    pub state: PathBuf,
    /// What is no part of a tree: the cases, which have keys of their own, and the reports.
    pub not_in_trees: HashSet<PathBuf>,
    /// The solutions' own sources.
    pub solutions: HashSet<PathBuf>,
    pub sandbox: Option<Sandbox>,
    /// Some problem has a `process-limit`.
    pub counts_processes: bool,
    pub(super) filter: PathFilter,
    pub started: SystemTime,
    states: Memo<(PathBuf, Aspect), Option<Digest>>,
    /// By device, inode and modification time.
    products: Memo<(u64, u64, SystemTime), Option<Digest>>,
}

impl Disk {
    /// What the languages' commands name is tracked even where it lies among installed software.
    /// So is `class`, the folder with the students' files, though it lies in the state.
    pub fn new(root: &Path, state: PathBuf, class: &Path, languages: &[Arc<Language>]) -> Self {
        let args =
            languages.iter().flat_map(|it| it.build.iter().chain(&it.flags).chain(&it.run)).map(Into::into).collect();
        let env = languages.iter().flat_map(|it| &it.env).map(|(name, value)| (name.into(), value.into()));
        let all_commands = Command { args, env: env.chain(std::env::vars_os()).collect() };
        let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        Self {
            filter: installed::filter([root.into(), real_root.clone()], &state, class, named_paths(&all_commands)),
            root: root.to_owned(),
            real_root,
            state,
            not_in_trees: HashSet::new(),
            solutions: HashSet::new(),
            sandbox: None,
            counts_processes: false,
            started: SystemTime::now(),
            states: Memo::default(),
            products: Memo::default(),
        }
    }

    /// One that observes what programs read on this disk, unless the user has turned that off.
    pub fn supervisor(&self, cancel: &Cancel) -> Supervisor {
        let is_wanted = std::env::var_os("JUDGE_OBSERVE").is_none_or(|value| value != "0");
        let confinement = match &self.sandbox {
            Some(sandbox) => Confinement::Sandbox(sandbox.shared.clone()),
            None if self.counts_processes => Confinement::Counted,
            None => Confinement::None,
        };
        Supervisor::new(is_wanted.then(|| self.filter.clone()), confinement, cancel)
    }

    /// For a file that a build made. A crate's modules all have links to one executable, which is read once.
    pub fn product_digest(&self, path: &Path, about: &fs::Metadata) -> io::Result<Digest> {
        let key = (about.dev(), about.ino(), about.modified()?);
        let shared = (about.nlink() > 1).then(|| self.products.get(key, || Digest::of_file(path).ok()));
        shared.flatten().map_or_else(|| Digest::of_file(path), Ok)
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.root) || path.starts_with(&self.real_root)
    }

    pub(super) fn name_of<'a>(&self, path: &'a Path) -> &'a Path {
        files::relative(files::relative(path, &self.root), &self.real_root)
    }

    /// `None` for a tree that is too large.
    pub(super) fn state(&self, path: &Path, aspect: Aspect) -> Option<Digest> {
        let read = || match aspect {
            Aspect::Presence | Aspect::Content => Some(file_state(path, aspect)),
            _ => self.tree_state(path, aspect),
        };
        if is_written_by_builds(path) { read() } else { self.states.get((path.to_owned(), aspect), read) }
    }

    fn tree_state(&self, folder: &Path, aspect: Aspect) -> Option<Digest> {
        let (mut hasher, mut bytes) = (Hasher::default(), 0);
        let has_contents = matches!(aspect, Aspect::Tree | Aspect::Helpers);
        for (count, entry) in self.walk(folder, aspect).enumerate() {
            let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(folder), DirEntry::path);
            bytes += if has_contents { path.metadata().map_or(0, |file| file.len()) } else { 0 };
            if count == MAX_ENTRIES || bytes > MAX_BYTES {
                return None;
            }
            // A new problem's folder is no new helper.
            if matches!(aspect, Aspect::Listing | Aspect::Tree) || !path.is_dir() {
                hasher.part(files::relative(path, folder).as_os_str().as_encoded_bytes());
                hasher.digest(file_state(path, if has_contents { Aspect::Content } else { Aspect::Presence }));
            }
        }
        Some(hasher.finish())
    }

    /// The folder and the entries below it that this aspect covers, in a fixed order.
    fn walk(&self, folder: &Path, aspect: Aspect) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
        let is_left_out = move |path: &Path| match aspect {
            _ if path == self.state || path.ends_with(".git") => true,
            Aspect::Listing => false,
            _ if self.not_in_trees.contains(path) || files::is_generated_folder(path) => true,
            Aspect::Tree => false,
            _ => self.solutions.contains(path) || (aspect == Aspect::HelperNames && files::is_clutter(path)),
        };
        let depth = if aspect == Aspect::Listing { 1 } else { usize::MAX };
        let entries = WalkDir::new(folder).follow_links(true).max_depth(depth).sort_by_file_name().into_iter();
        entries.filter_entry(move |entry| entry.depth() == 0 || !is_left_out(entry.path()))
    }

    /// The paths in the root's tree.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.walk(&self.root, Aspect::Tree).take(MAX_ENTRIES).flatten().map(DirEntry::into_path)
    }

    pub(super) fn was_saved(&self, path: &Path, aspect: Aspect) -> bool {
        let is_new = |path: &Path| !is_written_by_builds(path) && files::changed_since(path, self.started);
        match aspect {
            Aspect::Presence | Aspect::Content => !path.is_dir() && is_new(path),
            Aspect::Listing => is_new(path),
            _ => self.walk(path, aspect).take(MAX_ENTRIES).flatten().any(|entry| is_new(entry.path())),
        }
    }
}

/// Cargo writes its lock file and then reads it, so its state counts after the build and not before.
fn is_written_by_builds(path: &Path) -> bool {
    path.ends_with("Cargo.lock")
}

fn file_state(path: &Path, aspect: Aspect) -> Digest {
    let mut hasher = Hasher::default();
    hasher.value(&fs::read_link(path).ok().map(PathBuf::into_os_string));
    if let Ok(about) = path.metadata() {
        hasher.value(&(about.is_dir(), about.is_file(), about.is_file() && about.permissions().mode() & 0o100 != 0));
        if about.is_file() && aspect == Aspect::Content {
            hasher.file(path);
        }
    }
    hasher.finish()
}

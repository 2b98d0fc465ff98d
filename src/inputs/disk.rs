//! The state of the user's files, as one command sees it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::{DirEntry, WalkDir};

use super::contents::KnownContents;
use super::lists::Lists;
use super::state::{Aspect, Change, States};
use crate::process::{Confinement, PathFilter, SCRATCH_PREFIX, Supervisor};
use crate::sandbox::Sandbox;
use crate::store::{Entry, Store};
use crate::support::cancel::Cancel;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;

/// Past these a tree is not read, and what depends on it never counts as current.
const MAX_ENTRIES: usize = 20_000;
const MAX_BYTES: u64 = 256 << 20;
/// What lies here is the kernel's view of the moment, and no file that could be read again.
const KERNEL_FOLDERS: [&str; 3] = ["/proc", "/sys", "/dev"];

/// Reads each path once, however many results depend on it.
pub struct Disk {
    pub root: PathBuf,
    /// The root, with links resolved.
    real_root: PathBuf,
    pub store: Store,
    pub lists: Lists,
    /// What is no part of a tree: the cases, which have keys of their own, and the reports.
    pub not_in_trees: HashSet<PathBuf>,
    /// The solutions' own sources.
    pub solutions: HashSet<PathBuf>,
    pub sandbox: Option<Sandbox>,
    /// Some problem has a `process-limit`.
    pub counts_processes: bool,
    pub(super) filter: PathFilter,
    pub started: SystemTime,
    contents: KnownContents,
    /// Not by `PathBuf`, which is slow to hash.
    states: Memo<(OsString, Aspect), Option<Digest>>,
    /// By the name of a list.
    changes: Memo<Digest, Change>,
    /// By device, inode and modification time.
    products: Memo<(u64, u64, SystemTime), Option<Digest>>,
}

impl Disk {
    /// `class` is the folder with the students' files, which is tracked though it lies in the store.
    pub fn new(root: &Path, store: Store, class: &Path) -> Self {
        let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        Self {
            filter: filter([root, &real_root], store.folder(), class),
            root: root.to_owned(),
            real_root,
            lists: Lists::kept_in(store.path(Entry::PathLists)),
            contents: KnownContents::kept_in(store.path(Entry::Contents)),
            store,
            not_in_trees: HashSet::new(),
            solutions: HashSet::new(),
            sandbox: None,
            counts_processes: false,
            started: SystemTime::now(),
            states: Memo::default(),
            changes: Memo::default(),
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
        let filter = if is_wanted {
            Some(self.filter.clone())
        } else {
            None
        };
        Supervisor::new(filter, confinement, cancel)
    }

    /// For a file that a build made. A crate's modules link to one executable, which is read once.
    pub fn product_digest(&self, path: &Path, about: &fs::Metadata) -> io::Result<Digest> {
        let key = (about.dev(), about.ino(), about.modified()?);
        if about.nlink() > 1
            && let Some(digest) = self.products.get(key, || Digest::of_file(path).ok())
        {
            return Ok(digest);
        }
        Digest::of_file(path)
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.starts_with(&self.root) || path.starts_with(&self.real_root)
    }

    /// Whether a result may depend on this path. The judge's own files and the kernel's are no inputs.
    pub fn tracks(&self, path: &Path) -> bool {
        self.filter.notes(&files::normalized(path))
    }

    /// Whether a program could have found this path, which is outside the root, by climbing from the root.
    ///
    /// What is installed lies under another top folder, or in a hidden folder of the home.
    pub(super) fn is_near_the_root(&self, path: &Path) -> bool {
        let is_shared = |folder: &&Path| path.starts_with(folder) && folder.parent().is_some();
        let Some(shared) = self.root.ancestors().find(is_shared) else {
            return false;
        };
        !files::relative(path, shared)
            .as_os_str()
            .as_encoded_bytes()
            .starts_with(b".")
    }

    /// What has happened to these paths since they had these states.
    pub(super) fn change_in(&self, states: &States) -> Change {
        let mut change = Change::None;
        for ((name, aspect), state) in states {
            if self.state(&self.root.join(name), *aspect) == Some(*state) {
                continue;
            }
            log::debug!("{} has changed ({aspect:?})", name.display());
            if *aspect == Aspect::Content {
                return Change::Edit;
            }
            change = Change::Other;
        }
        change
    }

    pub(super) fn change_in_list(&self, name: Digest) -> Change {
        self.changes.get(name, || {
            self.lists
                .load(name)
                .map_or(Change::Other, |list| self.change_in(&list))
        })
    }

    pub(super) fn name_of<'a>(&self, path: &'a Path) -> &'a Path {
        files::relative(files::relative(path, &self.root), &self.real_root)
    }

    /// `None` for a tree that is too large.
    pub(super) fn state(&self, path: &Path, aspect: Aspect) -> Option<Digest> {
        self.states.get((path.into(), aspect), || match aspect {
            Aspect::Presence | Aspect::Content => Some(self.file_state(path, aspect)),
            _ => self.tree_state(path, aspect),
        })
    }

    fn file_state(&self, path: &Path, aspect: Aspect) -> Digest {
        let mut hasher = Hasher::default();
        let Ok(own) = path.symlink_metadata() else {
            return Digest::default();
        };
        let about = if own.is_symlink() {
            hasher.value(&fs::read_link(path).ok().map(PathBuf::into_os_string));
            path.metadata()
        } else {
            Ok(own)
        };
        let Ok(about) = about else {
            return hasher.finish();
        };
        let is_executable = about.is_file() && about.permissions().mode() & 0o100 != 0;
        hasher.value(&(about.is_dir(), about.is_file(), is_executable));
        if about.is_file() && aspect == Aspect::Content {
            if self.holds(path) {
                hasher.file(path);
            } else {
                hasher.digest(self.contents.digest(path, &about));
            }
        }
        hasher.finish()
    }

    fn tree_state(&self, folder: &Path, aspect: Aspect) -> Option<Digest> {
        let of_each_file = match aspect {
            Aspect::Tree | Aspect::Helpers => Aspect::Content,
            _ => Aspect::Presence,
        };
        // A new problem's folder is no new helper.
        let counts_folders = matches!(aspect, Aspect::Listing | Aspect::Tree);
        let mut hasher = Hasher::default();
        let mut bytes = 0;
        for (count, entry) in self.walk(folder, aspect).enumerate() {
            let path = match &entry {
                Ok(entry) => entry.path(),
                Err(error) => error.path().unwrap_or(folder),
            };
            if of_each_file == Aspect::Content {
                bytes += path.metadata().map_or(0, |file| file.len());
            }
            if count == MAX_ENTRIES || bytes > MAX_BYTES {
                return None;
            }
            if counts_folders || !path.is_dir() {
                hasher.part(files::relative(path, folder).as_os_str().as_encoded_bytes());
                hasher.digest(self.file_state(path, of_each_file));
            }
        }
        Some(hasher.finish())
    }

    /// The folder and the entries below it that this aspect covers, in a fixed order.
    fn walk(
        &self,
        folder: &Path,
        aspect: Aspect,
    ) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> {
        let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
        if aspect == Aspect::Listing {
            walk = walk.max_depth(1);
        }
        let entries = walk.into_iter();
        entries
            .filter_entry(move |entry| entry.depth() == 0 || !self.leaves_out(entry.path(), aspect))
    }

    fn leaves_out(&self, path: &Path, aspect: Aspect) -> bool {
        if path == self.store.folder() || path.ends_with(".git") {
            return true;
        }
        if aspect == Aspect::Listing {
            return false;
        }
        if self.not_in_trees.contains(path) || files::is_generated_folder(path) {
            return true;
        }
        match aspect {
            Aspect::Tree => false,
            Aspect::HelperNames => self.solutions.contains(path) || files::is_clutter(path),
            _ => self.solutions.contains(path),
        }
    }

    /// The paths in the root's tree.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.walk(&self.root, Aspect::Tree)
            .take(MAX_ENTRIES)
            .flatten()
            .map(DirEntry::into_path)
    }

    /// Whether it has changed since this command started.
    pub(super) fn was_saved(&self, path: &Path, aspect: Aspect) -> bool {
        match aspect {
            Aspect::Presence | Aspect::Content => !path.is_dir() && self.is_new(path),
            Aspect::Listing => self.is_new(path),
            _ => {
                let mut entries = self.walk(path, aspect).take(MAX_ENTRIES).flatten();
                entries.any(|entry| self.is_new(entry.path()))
            }
        }
    }

    fn is_new(&self, path: &Path) -> bool {
        files::changed_since(path, self.started)
    }
}

/// Notes every path but the judge's own and the kernel's. The first rule that fits decides.
fn filter(roots: [&Path; 2], store: &Path, class: &Path) -> PathFilter {
    let temporary = std::env::temp_dir();
    let mut places = vec![
        (class, "", true),
        (&temporary, SCRATCH_PREFIX, false),
        (store, "", false),
    ];
    places.extend(roots.map(|root| (root, "", true)));
    places.push((Path::new("/dev/shm"), "", true));
    places.extend(KERNEL_FOLDERS.map(|folder| (Path::new(folder), "", false)));

    let mut rules = Vec::new();
    for (folder, start_of_name, is_noted) in places {
        if let Ok(real) = folder.canonicalize() {
            rules.push((real.join(start_of_name).into(), is_noted));
        }
        rules.push((folder.join(start_of_name).into(), is_noted));
    }
    rules.dedup();
    PathFilter(rules)
}

//! Lets a program find the user's data files by relative paths, while all that it writes stays in its scratch folder.
//!
//! A file is copied in when the program first asks for it. Where nobody observes the program, all are copied first.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::fs::{Mode, OFlags, mkdirat, openat};
use serde::{Deserialize, Serialize};

use crate::model::Size;
use crate::support::files;

/// How much is copied for a program that may need none of it.
const MAX_UNASKED: Size = Size::mib(256);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DataFolders {
    /// A relative path leads to a file from the first of these that has it.
    pub folders: Vec<OsString>,
    /// The names of the program's own products, for which an old file must not pass.
    pub withheld: Vec<OsString>,
    /// In a sandbox, files come only from these places.
    pub readable: Option<Vec<OsString>>,
}

pub struct Supplier {
    /// The scratch folder's, with links resolved.
    pub work: PathBuf,
    run: Mutex<Run>,
    copied_bytes: AtomicU64,
}

#[derive(Default)]
struct Run {
    start: PathBuf,
    folders: Vec<PathBuf>,
    readable: Option<Vec<OsString>>,
    /// Each path is supplied once, so that what the program removes stays gone.
    settled: HashSet<PathBuf>,
}

impl DataFolders {
    /// The working folder is as deep as the one that it stands for, so that `..` stays in the scratch folder.
    pub fn start_in(&self, work: &Path) -> PathBuf {
        self.folders.first().map_or_else(
            || work.to_owned(),
            |home| work.join(files::relative(home.as_ref(), "/".as_ref())),
        )
    }
}

impl Run {
    fn may_read(&self, file: &Path) -> bool {
        let is_among = |places: &Vec<_>| {
            file.canonicalize()
                .is_ok_and(|it| places.iter().any(|top| it.starts_with(top)))
        };
        self.readable.as_ref().is_none_or(is_among)
    }
}

impl Supplier {
    pub fn new(work: &Path) -> Self {
        let work = work.canonicalize().unwrap_or_else(|_| work.to_owned());
        Self {
            work,
            run: Mutex::default(),
            copied_bytes: AtomicU64::new(0),
        }
    }

    pub fn begin(&self, data: &DataFolders) {
        let start = data.start_in(&self.work);
        let settled = data.withheld.iter().map(|name| start.join(name)).collect();
        let (folders, readable) = (
            data.folders.iter().map(PathBuf::from).collect(),
            data.readable.clone(),
        );
        *self.run.lock().unwrap() = Run {
            start,
            folders,
            readable,
            settled,
        };
        self.copied_bytes.store(0, Ordering::Relaxed);
    }

    pub fn copied_bytes(&self) -> u64 {
        self.copied_bytes.load(Ordering::Relaxed)
    }

    /// A path of the scratch folder, from where the program starts.
    pub fn name_of(&self, path: &Path) -> PathBuf {
        // Not under the lock: a lookup on this thread waits for the observer, which may be waiting for the lock.
        let start = self.run.lock().unwrap().start.clone();
        files::path_between(&start, &files::normalized(path))
    }

    /// Puts in place what the path names. Returns the user's paths that this depended on.
    pub fn supply(&self, path: &Path, is_opened: bool) -> Vec<PathBuf> {
        let run = &mut *self.run.lock().unwrap();
        if run.folders.is_empty() || !path.starts_with(&self.work) {
            return Vec::new();
        }
        let originals = self.copy_with_its_folders(path, run);
        let is_the_users = |original: &Path| {
            run.folders
                .iter()
                .any(|folder| original.starts_with(folder))
        };
        if let Some(folder) = originals
            .last()
            .filter(|it| is_opened && it.is_dir() && is_the_users(it))
        {
            files::entries(folder).for_each(|entry| {
                drop(self.copy(&path.join(files::relative(&entry, folder)), run))
            });
        }
        originals
    }

    pub fn supply_all(&self) {
        let run = &mut *self.run.lock().unwrap();
        let Some(root) = run.folders.last().cloned() else {
            return;
        };
        let own = run
            .folders
            .first()
            .filter(|home| !home.starts_with(&root))
            .into_iter()
            .flat_map(|it| files::own_files(it));
        for file in files::own_files(&root).chain(own).collect::<Vec<_>>() {
            let above = run
                .folders
                .iter()
                .filter_map(|folder| Some(run.start.join(file.strip_prefix(folder).ok()?)));
            for path in above
                .chain([self.work.join(files::relative(&file, "/".as_ref()))])
                .collect::<Vec<_>>()
            {
                if file
                    .metadata()
                    .is_ok_and(|about| self.copied_bytes() + about.len() <= MAX_UNASKED.0)
                {
                    self.copy_with_its_folders(&path, run);
                }
            }
        }
    }

    fn copy_with_its_folders(&self, path: &Path, run: &mut Run) -> Vec<PathBuf> {
        let missing: Vec<_> = path
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists())
            .collect();
        missing
            .into_iter()
            .rev()
            .for_each(|folder| drop(self.copy(folder, run)));
        self.copy(path, run)
    }

    /// Returns the places that it looked in. A folder comes empty.
    fn copy(&self, path: &Path, run: &mut Run) -> Vec<PathBuf> {
        let path = files::normalized(path);
        let way = files::path_between(&run.start, &path);
        let mut originals: Vec<_> = run
            .folders
            .iter()
            .map(|folder| files::normalized(&folder.join(&way)))
            .collect();
        let Some(found) = originals.iter().position(|original| original.exists()) else {
            return originals;
        };
        originals.truncate(found + 1);
        if path.starts_with(&self.work)
            && run.settled.insert(path.clone())
            && path.symlink_metadata().is_err()
        {
            // A failure shows as a missing file, which the run's hint names.
            let _ = match originals[found].metadata() {
                Ok(about) if about.is_file() && run.may_read(&originals[found]) => {
                    self.copied_bytes.fetch_add(about.len(), Ordering::Relaxed);
                    self.make_file(&path, &originals[found], about.permissions())
                }
                Ok(about) if about.is_dir() => self.make_folder(&path),
                _ => Ok(()),
            };
        }
        originals
    }

    fn make_file(&self, path: &Path, original: &Path, permissions: Permissions) -> io::Result<()> {
        let (folder, name) = self.place_of(path)?;
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut copy = File::from(openat(folder, name, flags, Mode::RUSR | Mode::WUSR)?);
        io::copy(&mut File::open(original)?, &mut copy)?;
        copy.set_permissions(permissions)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        let (folder, name) = self.place_of(path)?;
        Ok(mkdirat(folder, name, Mode::RWXU)?)
    }

    /// Never through a link that the program made, which could lead to the user's own folders.
    fn place_of<'a>(&self, path: &'a Path) -> io::Result<(OwnedFd, &'a OsStr)> {
        let way = path.strip_prefix(&self.work).map_err(io::Error::other)?;
        let (folder, name) = way
            .parent()
            .zip(way.file_name())
            .ok_or(io::ErrorKind::AlreadyExists)?;
        Ok((files::open_folder_beneath(&self.work, folder)?, name))
    }
}

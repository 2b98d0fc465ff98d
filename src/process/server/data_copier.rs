//! Lets a program find the user's data files by relative paths, while all that it writes stays in
//! its scratch folder.
//!
//! A file is copied in when the program first asks for it. For a program that is not observed, all
//! are copied before it starts.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::fs::{Mode, OFlags, mkdirat, openat};

use crate::model::Size;
use crate::process::protocol::DataFolders;
use crate::support::files;

/// How much is copied for a program that may need none of it.
const MAX_UNASKED: Size = Size::mib(256);

pub struct DataCopier {
    /// The scratch folder's `work`, with its links resolved.
    pub work: PathBuf,
    run: Mutex<RunData>,
    copied_bytes: AtomicU64,
}

/// What holds for the current run.
#[derive(Default)]
struct RunData {
    working_folder: PathBuf,
    /// The user's folders, the nearest first. The last is the root.
    folders: Vec<PathBuf>,
    /// In a sandbox, files come only from these places.
    readable: Option<Vec<OsString>>,
    substitute: Option<(OsString, OsString)>,
    /// No copy is made at these paths. Each is made once, so what the program removes stays gone.
    settled: HashSet<PathBuf>,
}

impl DataCopier {
    pub fn new(work: &Path) -> Self {
        Self {
            work: files::real_or_same(work),
            run: Mutex::default(),
            copied_bytes: AtomicU64::new(0),
        }
    }

    pub fn begin_run(&self, data: &DataFolders) {
        let working_folder = data.working_folder(&self.work);
        let withheld = data.withheld.iter().map(|name| working_folder.join(name));
        *self.run.lock().unwrap() = RunData {
            settled: withheld.collect(),
            working_folder,
            folders: data.folders.iter().map(PathBuf::from).collect(),
            readable: data.readable.clone(),
            substitute: data.substitute.clone(),
        };
        self.copied_bytes.store(0, Ordering::Relaxed);
    }

    pub fn copied_bytes(&self) -> u64 {
        self.copied_bytes.load(Ordering::Relaxed)
    }

    /// A path of the scratch folder, as the program would name it from its working folder.
    pub fn name_of(&self, path: &Path) -> PathBuf {
        // The lock is let go at once. A lookup on this thread waits for the observer, which may be
        // waiting for the lock.
        let working_folder = self.run.lock().unwrap().working_folder.clone();
        files::path_between(&working_folder, &files::normalized(path))
    }

    /// Puts in place the file or the empty folder that a program is asking for. Returns the user's
    /// paths that this depended on.
    pub fn copy_for_lookup(&self, path: &Path) -> Vec<PathBuf> {
        let run = &mut *self.run.lock().unwrap();
        if run.folders.is_empty() || !path.starts_with(&self.work) {
            return Vec::new();
        }
        self.copy_with_its_folders(path, run)
    }

    /// As `copy_for_lookup`, but a folder also gets its entries, since the program may list it.
    pub fn copy_for_reading(&self, path: &Path) -> Vec<PathBuf> {
        let originals = self.copy_for_lookup(path);
        let run = &mut *self.run.lock().unwrap();
        if let Some(original) = originals.last()
            && original.is_dir()
            && run
                .folders
                .iter()
                .any(|folder| original.starts_with(folder))
        {
            for entry in files::entries(original) {
                self.copy(&path.join(files::relative(&entry, original)), run);
            }
        }
        originals
    }

    pub fn copy_all(&self) {
        let run = &mut *self.run.lock().unwrap();
        for file in run.all_files() {
            for path in self.places_for(&file, run) {
                if let Ok(about) = file.metadata()
                    && self.copied_bytes() + about.len() <= MAX_UNASKED.0
                {
                    self.copy_with_its_folders(&path, run);
                }
            }
        }
    }

    /// The paths of the scratch folder at which a program may look for one of the user's files.
    fn places_for(&self, file: &Path, run: &RunData) -> Vec<PathBuf> {
        let mut places = Vec::new();
        for folder in &run.folders {
            if let Ok(relative) = file.strip_prefix(folder) {
                places.push(run.working_folder.join(relative));
            }
        }
        places.push(self.work.join(files::relative(file, "/".as_ref())));
        places
    }

    fn copy_with_its_folders(&self, path: &Path, run: &mut RunData) -> Vec<PathBuf> {
        let above = path.ancestors().skip(1);
        let missing: Vec<_> = above.take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            self.copy(folder, run);
        }
        self.copy(path, run)
    }

    /// Returns the user's paths that it tried, up to the one that exists. A folder comes empty.
    fn copy(&self, path: &Path, run: &mut RunData) -> Vec<PathBuf> {
        let path = files::normalized(path);
        let relative = files::path_between(&run.working_folder, &path);
        let mut originals = run.originals_of(&relative);
        let Some(found) = originals.iter().position(|original| original.exists()) else {
            return originals;
        };
        originals.truncate(found + 1);
        if path.starts_with(&self.work)
            && run.settled.insert(path.clone())
            && path.symlink_metadata().is_err()
        {
            // A failure shows as a missing file, which the run's hint names.
            let _ = self.make_copy(&path, &originals[found], run);
        }
        originals
    }

    fn make_copy(&self, path: &Path, original: &Path, run: &RunData) -> io::Result<()> {
        let given = match &run.substitute {
            Some((asked, given)) if original == asked => given.as_ref(),
            _ => original,
        };
        let about = given.metadata()?;
        if about.is_dir() {
            return self.make_folder(path);
        }
        if about.is_file() && run.may_read(original) {
            self.copied_bytes.fetch_add(about.len(), Ordering::Relaxed);
            return self.make_file(path, given, about.permissions());
        }
        Ok(())
    }

    fn make_file(&self, path: &Path, original: &Path, permissions: Permissions) -> io::Result<()> {
        let (folder, name) = self.folder_and_name(path)?;
        let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
        let mut copy = File::from(openat(folder, name, flags, Mode::RUSR | Mode::WUSR)?);
        io::copy(&mut File::open(original)?, &mut copy)?;
        copy.set_permissions(permissions)
    }

    fn make_folder(&self, path: &Path) -> io::Result<()> {
        let (folder, name) = self.folder_and_name(path)?;
        Ok(mkdirat(folder, name, Mode::RWXU)?)
    }

    /// Opens the path's folder, but never through a link that the program made. That could lead to
    /// the user's own folders.
    fn folder_and_name<'a>(&self, path: &'a Path) -> io::Result<(OwnedFd, &'a OsStr)> {
        let relative = path.strip_prefix(&self.work).map_err(io::Error::other)?;
        let (Some(folder), Some(name)) = (relative.parent(), relative.file_name()) else {
            return Err(io::ErrorKind::AlreadyExists.into());
        };
        Ok((files::open_folder_beneath(&self.work, folder)?, name))
    }
}

impl RunData {
    /// The user's paths that a program may mean by a relative one, the likeliest first.
    fn originals_of(&self, relative: &Path) -> Vec<PathBuf> {
        let mut originals = Vec::new();
        for folder in &self.folders {
            originals.push(files::normalized(&folder.join(relative)));
        }
        // Its author may run it from a deeper folder, such as `target/release`.
        if relative.starts_with("..") {
            let without_dots = files::without_leading_dots(relative);
            originals.extend(self.folders.iter().map(|it| it.join(&without_dots)));
        }
        originals
    }

    /// The root's files, and those of the nearest folder if that lies outside the root.
    fn all_files(&self) -> Vec<PathBuf> {
        let (Some(nearest), Some(root)) = (self.folders.first(), self.folders.last()) else {
            return Vec::new();
        };
        let mut all: Vec<_> = files::own_files(root).collect();
        if !nearest.starts_with(root) {
            all.extend(files::own_files(nearest));
        }
        all
    }

    fn may_read(&self, file: &Path) -> bool {
        let Some(places) = &self.readable else {
            return true;
        };
        file.canonicalize()
            .is_ok_and(|real| places.iter().any(|place| real.starts_with(place)))
    }
}

//! Remembers the digests of files outside the root. Compilers are too large to read for every command.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::store::record;
use crate::support::digest::Digest;
use crate::support::files;

/// A file that changed this recently could change again, and get the same times from a coarse clock.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// Past this, the files that nothing uses any more are forgotten along with the rest.
const MAX_FILES: usize = 50_000;

type Table = HashMap<OsString, (Stamp, Digest)>;

/// It saves itself when dropped.
pub struct KnownContents {
    file: PathBuf,
    table: OnceLock<Mutex<Table>>,
    has_changed: AtomicBool,
}

/// No write leaves this as it was, since no program can set the time of a change.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Stamp {
    inode: u64,
    size: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl KnownContents {
    pub fn kept_in(file: PathBuf) -> Self {
        Self {
            file,
            table: OnceLock::new(),
            has_changed: AtomicBool::new(false),
        }
    }

    /// A file that cannot be read counts as a content of its own.
    pub fn digest(&self, path: &Path, about: &Metadata) -> Digest {
        let table = self
            .table
            .get_or_init(|| Mutex::new(record::load(&self.file).unwrap_or_default()));
        let stamp = Stamp::of(about);
        if let Some((known, digest)) = table.lock().unwrap().get(path.as_os_str())
            && *known == stamp
        {
            return *digest;
        }
        let settled = SystemTime::now() - SETTLING_TIME;
        let Ok(digest) = Digest::of_file(path) else {
            return Digest::default();
        };
        if !files::changed_since(path, settled) {
            table.lock().unwrap().insert(path.into(), (stamp, digest));
            self.has_changed.store(true, Ordering::Relaxed);
        }
        digest
    }
}

impl Drop for KnownContents {
    fn drop(&mut self) {
        let Some(Ok(table)) = self.table.get_mut().map(Mutex::get_mut) else {
            return;
        };
        if table.len() > MAX_FILES {
            table.clear();
        }
        if *self.has_changed.get_mut() {
            // Failing to remember costs only time.
            let _ = record::save(&self.file, table);
        }
    }
}

impl Stamp {
    fn of(about: &Metadata) -> Self {
        Self {
            inode: about.ino(),
            size: about.len(),
            modified: (about.mtime(), about.mtime_nsec()),
            changed: (about.ctime(), about.ctime_nsec()),
        }
    }
}

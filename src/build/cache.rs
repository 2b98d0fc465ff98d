//! The build cache. A program's entry holds its last few builds, and a record of the newest.
//!
//! A build's folder never changes once recorded, so two judges can share an entry without a lock.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::failure::Failure;
use super::included;
use crate::inputs::{Disk, Inputs};
use crate::model::{Included, Program};
use crate::store::{Entry, prune, record};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// Another judge may still be running a build that is among the newest, or is recent.
const BUILDS_KEPT: usize = 2;
const RECENT: Duration = Duration::from_secs(600);

pub struct CacheEntry<'a> {
    pub program: &'a Program,
    folder: PathBuf,
    disk: &'a Disk,
}

/// What a compiler has made of a program.
pub struct Product {
    /// From [`CacheEntry::new_folder`].
    pub folder: Result<TempDir, Failure>,
    pub inputs: Inputs,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BuildRecord {
    pub inputs: Inputs,
    folder_name: OsString,
    folder_digest: Digest,
}

/// The records of builds that depend on whole folders, each with its path. They wait until the
/// end, when one walk can check them all for files that were saved meanwhile.
#[derive(Default)]
pub struct PendingRecords(Mutex<Vec<(PathBuf, BuildRecord)>>);

/// The stem of the names of all the entries of a program's main source.
pub fn entry_stem(program: &Program, disk: &Disk) -> String {
    Digest::of(path_from_root(&program.main, disk)).to_string()
}

impl<'a> CacheEntry<'a> {
    /// Each variant of a program has its own entry, so that going back to one builds nothing.
    pub fn of(program: &'a Program, disk: &'a Disk) -> Self {
        let mut variant = Hasher::default();
        let layers = program.included.iter().flat_map(Included::layers);
        for path in program.sources().chain(&program.driver).chain(layers) {
            variant.part(path_from_root(path, disk));
        }
        variant
            .value(&program.driver.is_some())
            .value(&*program.language)
            .value(&program.way_of_calling())
            .value(&included::required_name(program))
            .value(&disk.sandbox.is_some());
        let name = format!("{}.{}", entry_stem(program, disk), variant.finish());
        Self {
            program,
            folder: disk.store.plain_path(Entry::Builds).join(name),
            disk,
        }
    }

    /// The last build, if the same command would make the same again.
    pub fn reusable(&self, command: Digest) -> Option<BuildRecord> {
        let source = files::relative(&self.program.main, &self.disk.root).display();
        match self.check_last_build(command) {
            Ok(record) => {
                log::debug!("{source}: reusing its build, as nothing that it used has changed");
                Some(record)
            }
            Err(reason) => {
                log::debug!("{source}: building it, as {reason}");
                None
            }
        }
    }

    fn check_last_build(&self, command: Digest) -> Result<BuildRecord, &'static str> {
        let record: BuildRecord =
            record::load(&self.record_path()).ok_or("it has no build with these settings")?;
        if record.inputs.command != command {
            return Err("its tools or their variables have changed");
        }
        if !record.inputs.is_current(self.disk) {
            return Err("what its last build used has changed, or is not known");
        }
        if self.digest_of(&self.folder_of(&record)).ok() != Some(record.folder_digest) {
            return Err("its last build is damaged");
        }
        Ok(record)
    }

    pub fn folder_of(&self, record: &BuildRecord) -> PathBuf {
        self.folder.join(&record.folder_name)
    }

    /// A folder for a new build, which is removed again unless it is kept.
    pub fn new_folder(&self) -> Result<TempDir> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| TempDir::with_prefix_in("b", &self.folder))
            .with_context(|| format!("cannot write in {}", self.disk.store.folder().display()))
    }

    pub fn keep(
        &self,
        folder: TempDir,
        inputs: Inputs,
        pending: &PendingRecords,
    ) -> Result<BuildRecord> {
        let mut record = BuildRecord {
            inputs,
            folder_digest: self.digest_of(folder.path())?,
            folder_name: folder.keep().file_name().unwrap_or_default().to_owned(),
        };
        if record.inputs.has_trees() {
            let mut pending = pending.0.lock().unwrap();
            pending.push((self.record_path(), record.clone()));
        } else {
            Inputs::doubt_if_saved([&mut record.inputs], self.disk);
            record::save(&self.record_path(), &record)?;
        }
        let builds = files::entries(&self.folder).filter(|path| path.is_dir());
        prune::keep_newest_and_recent(builds.collect(), BUILDS_KEPT, RECENT);
        Ok(record)
    }

    fn record_path(&self) -> PathBuf {
        self.folder.join("record")
    }

    fn digest_of(&self, build_folder: &Path) -> io::Result<Digest> {
        let mut hasher = Hasher::default();
        for entry in WalkDir::new(build_folder).min_depth(1).sort_by_file_name() {
            let path = entry.map_err(io::Error::other)?.into_path();
            let metadata = fs::symlink_metadata(&path)?;
            hasher.part(files::shown(&path, build_folder));
            if metadata.is_symlink() {
                // A link that leads into another copy of the workspace is as bad as a damaged file.
                hasher.part(files::shown(&fs::read_link(&path)?, &self.disk.root));
            } else if metadata.is_file() {
                let is_executable = metadata.permissions().mode() & 0o100 != 0;
                hasher.value(&is_executable);
                hasher.digest(self.disk.product_digest(&path, &metadata)?);
            }
        }
        Ok(hasher.finish())
    }
}

impl PendingRecords {
    pub fn save(&self, disk: &Disk) {
        let mut records = std::mem::take(&mut *self.0.lock().unwrap());
        let inputs = records.iter_mut().map(|(_, record)| &mut record.inputs);
        Inputs::doubt_if_saved(inputs, disk);
        for (path, record) in &records {
            // Failing to remember costs only time.
            let _ = record::save(path, record);
        }
    }
}

fn path_from_root<'a>(path: &'a Path, disk: &Disk) -> &'a [u8] {
    files::relative(path, &disk.root)
        .as_os_str()
        .as_encoded_bytes()
}

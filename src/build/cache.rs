//! The build cache. A program's entry holds its last few builds, and a record of the newest.
//!
//! A build's folder never changes once recorded, so two judges can share an entry without a lock.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::included;
use crate::inputs::{Disk, Inputs};
use crate::model::{Included, Program};
use crate::store::{Entry, record};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// Another judge may still be running a build that is recent, or among the newest.
const BUILDS_KEPT: usize = 2;
const GRACE: Duration = Duration::from_secs(600);

pub struct CacheEntry<'a> {
    folder: PathBuf,
    disk: &'a Disk,
}

/// Builds that depend on whole folders, each with its record's path. One walk checks them all for saves.
#[derive(Default)]
pub struct Unrecorded(Mutex<Vec<(PathBuf, Build)>>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Build {
    pub inputs: Inputs,
    folder: OsString,
    products_digest: Digest,
}

/// The stem of the names of a program's entries.
pub fn source_name(program: &Program, disk: &Disk) -> String {
    Digest::of(
        files::relative(&program.main, &disk.root)
            .as_os_str()
            .as_encoded_bytes(),
    )
    .to_string()
}

impl<'a> CacheEntry<'a> {
    /// Each variant of a language has its own entry, so that going back to one builds nothing.
    pub fn of(program: &Program, disk: &'a Disk) -> Self {
        let mut name = Hasher::default();
        for source in program.sources().chain(&program.driver) {
            name.part(
                files::relative(source, &disk.root)
                    .as_os_str()
                    .as_encoded_bytes(),
            );
        }
        for layer in program.included.iter().flat_map(Included::layers) {
            name.part(
                files::relative(layer, &disk.root)
                    .as_os_str()
                    .as_encoded_bytes(),
            );
        }
        name.value(&(
            program.driver.is_some(),
            &*program.language,
            program.way_of_calling(),
            included::name(program),
        ));
        name.value(&disk.sandbox.is_some());
        Self {
            folder: disk.store.plain_path(Entry::Builds).join(format!(
                "{}.{}",
                source_name(program, disk),
                name.finish()
            )),
            disk,
        }
    }

    /// The last build, if its inputs are unchanged and its products are intact.
    pub fn current(&self) -> Option<Build> {
        let build: Build = record::load(&self.folder.join("record"))?;
        let is_intact =
            || self.products_digest(&self.folder_of(&build)).ok() == Some(build.products_digest);
        (build.inputs.is_current(self.disk) && is_intact()).then_some(build)
    }

    pub fn has_been_built(&self) -> bool {
        self.folder.join("record").exists()
    }

    pub fn folder_of(&self, build: &Build) -> PathBuf {
        self.folder.join(&build.folder)
    }

    /// Removed again unless it is kept.
    pub fn new_folder(&self) -> Result<TempDir> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| {
                tempfile::Builder::new()
                    .prefix("b")
                    .tempdir_in(&self.folder)
            })
            .with_context(|| format!("cannot write in {}", self.disk.store.folder().display()))
    }

    pub fn keep(&self, folder: TempDir, inputs: Inputs, later: &Unrecorded) -> Result<Build> {
        let mut build = Build {
            inputs,
            products_digest: self.products_digest(folder.path())?,
            folder: folder.keep().file_name().unwrap_or_default().to_owned(),
        };
        let record = self.folder.join("record");
        if build.inputs.has_trees() {
            later.0.lock().unwrap().push((record, build.clone()));
        } else {
            Inputs::doubt_if_saved([&mut build.inputs], self.disk);
            record::save(&record, &build)?;
        }
        self.prune();
        Ok(build)
    }

    fn products_digest(&self, folder: &Path) -> io::Result<Digest> {
        let mut hasher = Hasher::default();
        for entry in walkdir::WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
        {
            let path = entry.map_err(io::Error::other)?.into_path();
            let about = fs::symlink_metadata(&path)?;
            hasher.part(files::shown(&path, folder));
            if about.is_symlink() {
                // A link that leads into another copy of the workspace is as bad as a damaged file.
                hasher.part(files::shown(&fs::read_link(&path)?, &self.disk.root));
            } else if about.is_file() {
                hasher
                    .part([u8::from(about.permissions().mode() & 0o100 != 0)])
                    .digest(self.disk.product_digest(&path, &about)?);
            }
        }
        Ok(hasher.finish())
    }

    fn prune(&self) {
        let aged = |folder: PathBuf| {
            Some((
                folder.metadata().ok()?.modified().ok()?.elapsed().ok()?,
                folder,
            ))
        };
        let mut builds: Vec<_> = files::entries(&self.folder)
            .filter(|path| path.is_dir())
            .filter_map(aged)
            .collect();
        builds.sort();
        for (_, folder) in builds
            .iter()
            .skip(BUILDS_KEPT)
            .filter(|(age, _)| *age > GRACE)
        {
            files::discard(folder);
        }
    }
}

impl Unrecorded {
    pub fn record(&self, disk: &Disk) {
        let mut builds = std::mem::take(&mut *self.0.lock().unwrap());
        Inputs::doubt_if_saved(builds.iter_mut().map(|(_, build)| &mut build.inputs), disk);
        // Failing to remember costs only time.
        builds
            .iter()
            .for_each(|(record, build)| drop(record::save(record, build)));
    }
}

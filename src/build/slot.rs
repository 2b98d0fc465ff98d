//! The build cache. A program's slot holds its last few builds, and a record of the newest.
//!
//! A build's folder never changes once recorded, so two judges can share a slot without a lock.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Site, inputs, roaming};
use crate::model::Program;
use crate::support::digest::{self, Digest, Hasher};
use crate::support::files;

/// Another judge may still be running a build that is recent, or among the newest.
const BUILDS_KEPT: usize = 2;
const GRACE: Duration = Duration::from_secs(600);

pub struct Slot<'a> {
    folder: PathBuf,
    site: &'a Site,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// Covers the commands and the toolchain.
    pub recipe: Digest,
    /// From the root.
    pub inputs: Vec<OsString>,
    variables: BTreeSet<String>,
    inputs_digest: Digest,
    /// Its sources may read other files of the root when they run.
    pub may_roam: bool,
    folder: OsString,
    products_digest: Digest,
}

impl Record {
    /// Never includes the products, since builds need not be reproducible.
    pub fn key(&self) -> Digest {
        Hasher::default().digest(self.recipe).digest(self.inputs_digest).finish()
    }
}

impl<'a> Slot<'a> {
    pub fn of(program: &Program, site: &'a Site) -> Self {
        let mut name = Hasher::default();
        for source in program.sources().chain(&program.driver) {
            name.part(files::relative(source, &site.root).as_os_str().as_encoded_bytes());
        }
        name.part([u8::from(program.driver.is_some())]);
        Self { folder: site.state.join("build").join(name.finish().to_string()), site }
    }

    /// The last build, if its inputs are unchanged and its products are intact.
    pub fn current(&self) -> Option<Record> {
        let record: Record = digest::load(&self.folder.join("record"))?;
        (self.inputs_digest(&record.inputs, &record.variables) == record.inputs_digest
            && self.products_digest(&self.folder_of(&record)).ok()? == record.products_digest)
            .then_some(record)
    }

    pub fn folder_of(&self, record: &Record) -> PathBuf {
        self.folder.join(&record.folder)
    }

    /// Removed again unless it is kept.
    pub fn new_folder(&self) -> Result<TempDir> {
        let create = || {
            fs::create_dir_all(&self.folder)
                .and_then(|()| tempfile::Builder::new().prefix("b").tempdir_in(&self.folder))
        };
        create().with_context(|| format!("cannot write in {}", self.site.state.display()))
    }

    /// Records a build that began at `started`.
    pub fn keep(
        &self,
        folder: TempDir,
        recipe: Digest,
        mut inputs: Vec<PathBuf>,
        started: SystemTime,
    ) -> Result<Record> {
        inputs.retain(|input| !input.starts_with(&self.site.state));
        inputs.sort();
        inputs.dedup();
        let names: Vec<_> = inputs.iter().map(|input| files::relative(input, &self.site.root).into()).collect();
        let variables = inputs::variables(&inputs);
        let digest = self.inputs_digest(&names, &variables);
        // After a save during the build, there is no telling which content the compiler saw. Cargo writes its own lock file.
        let is_sure =
            !inputs.iter().any(|input| !input.ends_with("Cargo.lock") && files::changed_since(input, started));
        let record = Record {
            recipe,
            inputs: names,
            variables,
            inputs_digest: if is_sure { digest } else { inputs::unique() },
            may_roam: inputs.iter().any(|input| roaming::compiled_may_roam(input, &self.site.root)),
            products_digest: self.products_digest(folder.path())?,
            folder: folder.keep().file_name().unwrap_or_default().to_owned(),
        };
        digest::store(&self.folder.join("record"), &record)?;
        self.prune();
        Ok(record)
    }

    fn inputs_digest(&self, inputs: &[OsString], variables: &BTreeSet<String>) -> Digest {
        let mut hasher = Hasher::default();
        for input in inputs {
            hasher.part(input.as_encoded_bytes()).digest(inputs::state_of(&self.site.root.join(input)));
        }
        for name in variables.iter().filter(|name| *name != inputs::MANIFEST_DIR) {
            hasher.part(format!("{name}={:?}", std::env::var_os(name)));
        }
        // A build that knows where it is, or reaches out of the root, does not survive a move.
        if variables.contains(inputs::MANIFEST_DIR) || inputs.iter().any(|input| Path::new(input).is_absolute()) {
            hasher.part(self.site.root.as_os_str().as_encoded_bytes());
        }
        hasher.finish()
    }

    fn products_digest(&self, folder: &Path) -> io::Result<Digest> {
        let mut hasher = Hasher::default();
        for entry in walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name() {
            let path = entry.map_err(io::Error::other)?.into_path();
            let about = fs::symlink_metadata(&path)?;
            hasher.part(files::shown(&path, folder));
            if about.is_symlink() {
                // A link that leads into another copy of the workspace is as bad as a damaged file.
                hasher.part(files::shown(&fs::read_link(&path)?, &self.site.root));
            } else if about.is_file() {
                hasher.part([u8::from(about.permissions().mode() & 0o100 != 0)]).digest(Digest::of_file(&path)?);
            }
        }
        Ok(hasher.finish())
    }

    fn prune(&self) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        let mut builds: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?.elapsed().ok()?, entry.path())))
            .collect();
        builds.sort();
        for (_, folder) in builds.iter().skip(BUILDS_KEPT).filter(|(age, _)| *age > GRACE) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

//! Keeps Cargo from writing the user's `Cargo.lock`.
//!
//! Cargo always keeps that file beside the workspace's manifest. So it is shown a mirror of the
//! user's files, in which that file is the judge's own copy. The compiler still gets the real
//! paths, from `wrapper.rs`.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::package::CargoPackage;
use crate::build::depfile::{self, Depfile};
use crate::build::mirror::Mirror;
use crate::process::Supervisor;
use crate::support::{files, partial};

const NAME: &str = "Cargo.lock";
/// Cargo looks for a workspace in each folder above a manifest, but not above one of this name.
const MIRROR: &str = "mirror/target/package";

/// The mirror that Cargo sees. It is removed when it is dropped.
pub struct CargoMirror {
    /// Stands for `/` in Cargo's paths. It is always the same link, or Cargo would build anew.
    pub top: PathBuf,
    /// Where that link leads, in the supervisor's scratch folder.
    pub real_top: PathBuf,
    _mirror: Mirror,
}

impl CargoMirror {
    /// Call this under the lock of the package's target folder.
    pub fn new(package: &CargoPackage<'_>, supervisor: &mut Supervisor) -> Result<Self> {
        let workspace = files::normalized(&package.folder().join(&package.metadata.workspace));
        let theirs = workspace.join(NAME);
        let ours = package.store_folder.join(NAME);
        update_copy(&theirs, &ours)?;

        let real_top = supervisor.temporary("cargo")?;
        let mut mirror = Mirror::at(real_top.clone());
        mirror.redirect(&theirs, &ours)?;
        let top = package.store_folder.join(MIRROR);
        files::remove(&top)?;
        fs::create_dir_all(top.parent().unwrap_or(&top))?;
        symlink(&real_top, &top)?;
        Ok(Self {
            top,
            real_top,
            _mirror: mirror,
        })
    }

    pub fn path_of(&self, file: &Path) -> PathBuf {
        self.top.join(files::relative(file, Path::new("/")))
    }
}

impl Drop for CargoMirror {
    fn drop(&mut self) {
        files::discard(&self.top);
    }
}

/// Reads one of Cargo's own lists of sources, whose paths lead through the mirror.
pub fn read_depfile(package: &CargoPackage<'_>, path: &Path) -> Depfile {
    let mut listed = Depfile::default();
    listed.merge(&depfile::read(path), &package.context.disk.root);
    Mirror::at(package.store_folder.join(MIRROR)).translate(listed)
}

/// Starts our copy afresh if the user's file has changed. Otherwise it keeps what Cargo has added.
fn update_copy(theirs: &Path, ours: &Path) -> io::Result<()> {
    let content = match fs::read(theirs) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other?,
    };
    let last_seen = ours.with_added_extension("seen");
    if fs::read(&last_seen).is_ok_and(|seen| seen == content) && is_whole(ours) {
        return Ok(());
    }
    files::remove(ours)?;
    if !content.is_empty() {
        partial::replace_cache_file(ours, &content)?;
    }
    partial::replace_cache_file(&last_seen, &content)
}

/// Cargo writes the file in place, so a kill may leave half of it.
fn is_whole(lock_file: &Path) -> bool {
    let table = fs::read_to_string(lock_file)
        .ok()
        .and_then(|text| text.parse::<toml::Table>().ok());
    table.is_some_and(|table| table.contains_key("package"))
}

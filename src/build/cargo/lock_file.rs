//! Keeps Cargo from writing the user's `Cargo.lock`.
//!
//! Cargo always keeps that file beside the workspace's manifest. So it is shown a mirror of the user's files, in which
//! the file is the judge's own copy. The compiler still gets the real paths, from `wrapper.rs`.

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::package::Package;
use crate::build::depfile::{self, Depfile};
use crate::build::mirror::Mirror;
use crate::process::Supervisor;
use crate::support::{files, partial};

const NAME: &str = "Cargo.lock";
/// Cargo looks for a workspace in each folder above a manifest, but not above a folder of this name.
const MIRROR: &str = "mirror/target/package";

/// It is removed when dropped.
pub struct CargoMirror {
    /// Its real place, in the supervisor's scratch folder.
    pub top: PathBuf,
    link: PathBuf,
    _mirror: Mirror,
}

impl Package<'_> {
    /// What stands for `/` in the paths that Cargo sees. It is always the same, or Cargo would build everything again.
    pub(super) fn mirror_path(&self) -> PathBuf {
        self.home.join(MIRROR)
    }

    /// Call it under the package's lock.
    pub(super) fn make_mirror(&self, supervisor: &mut Supervisor) -> Result<CargoMirror> {
        let theirs = self.workspace_folder().join(NAME);
        let ours = self.home.join(NAME);
        follow(&theirs, &ours)?;

        let top = supervisor.temporary("cargo")?;
        let mut mirror = Mirror::at(top.clone());
        mirror.redirect(&theirs, &ours)?;
        let link = self.mirror_path();
        files::remove(&link)?;
        fs::create_dir_all(link.parent().unwrap_or(&link))?;
        symlink(&top, &link)?;
        Ok(CargoMirror {
            top,
            link,
            _mirror: mirror,
        })
    }

    /// Reads one of Cargo's own lists of sources.
    pub(super) fn read_depfile(&self, path: &Path) -> Depfile {
        let mirror = Mirror::at(self.mirror_path());
        let mut reported = Depfile::default();
        reported.merge(&depfile::read(path), &self.builder.disk.root);
        mirror.translate(reported)
    }
}

impl Drop for CargoMirror {
    fn drop(&mut self) {
        files::discard(&self.link);
    }
}

/// Starts our copy afresh whenever the user's file has changed. Otherwise it keeps what Cargo has added.
fn follow(theirs: &Path, ours: &Path) -> io::Result<()> {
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

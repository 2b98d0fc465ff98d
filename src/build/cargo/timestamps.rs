//! Cargo goes by modification times, so it misses an edit that keeps or restores an old time.
//!
//! The judge notes what Cargo last saw, and cleans Cargo's folder after such an edit.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::command;
use super::messages::CargoMessages;
use super::package::{CargoPackage, SETTINGS_FILES};
use crate::build::failure::Failure;
use crate::inputs::Inputs;
use crate::process::Supervisor;
use crate::store::record;
use crate::support::digest::Digest;
use crate::support::files;

const RECORD: &str = "timestamps";
/// This file exists while Cargo may have seen sources that are not noted.
const UNFINISHED: &str = "unfinished";

#[derive(Serialize, Deserialize)]
pub struct Timestamps {
    /// When Cargo last finished, or during a build, when it started.
    time: SystemTime,
    /// Cargo does not notice a move either, though a library may have its old place compiled in.
    root: OsString,
    /// By path from the root: the content and the modification time.
    sources: BTreeMap<OsString, (Digest, SystemTime)>,
    /// Cargo does not look at these files at all.
    installed: Inputs,
}

/// How much of the target folder Cargo might wrongly reuse.
enum Stale {
    Nothing,
    ThePackage,
    Everything,
}

impl Timestamps {
    /// Cleans whatever Cargo would wrongly reuse.
    pub fn before_build(
        package: &CargoPackage<'_>,
        supervisor: &mut Supervisor,
    ) -> Result<Self, Failure> {
        let disk = package.context.disk;
        let unfinished = package.store_folder.join(UNFINISHED);
        let mut sources = BTreeMap::new();
        let stale = match record::load::<Self>(&package.store_folder.join(RECORD)) {
            Some(last) if !last.installed.is_current(disk) => Stale::Everything,
            Some(last) => {
                package.add_installed(&last.installed);
                let stale = last.what_is_stale(package);
                sources = last.sources;
                stale
            }
            None if unfinished.exists() => Stale::ThePackage,
            None => Stale::Everything,
        };
        clean(package, stale, supervisor)?;
        fs::write(unfinished, "")?;
        Ok(Self {
            time: SystemTime::now(),
            root: disk.root.clone().into(),
            sources,
            installed: Inputs::default(),
        })
    }

    /// Notes the sources that Cargo has seen, unless one of them was saved meanwhile.
    pub fn after_build(
        mut self,
        package: &CargoPackage<'_>,
        messages: &CargoMessages,
        inputs: &Inputs,
    ) -> io::Result<()> {
        let root = &package.context.disk.root;
        let mut places: BTreeSet<_> = inputs.paths(root).map(|(path, _)| path).collect();
        // Some libraries may have been built even if the call failed.
        places.extend(messages.library_folders.clone());
        let mut sources: BTreeSet<_> = places.iter().flat_map(|it| files::own_files(it)).collect();
        if sources.iter().any(|it| files::changed_since(it, self.time)) {
            return Ok(());
        }
        let noted_before = std::mem::take(&mut self.sources);
        sources.extend(noted_before.keys().map(|name| root.join(name)));
        for path in sources {
            if let Some(state) = state_of(&path) {
                self.sources
                    .insert(files::relative(&path, root).into(), state);
            }
        }
        self.installed = package.installed();
        self.time = SystemTime::now();
        record::save(&package.store_folder.join(RECORD), &self)?;
        fs::remove_file(package.store_folder.join(UNFINISHED))
    }

    fn what_is_stale(&self, package: &CargoPackage<'_>) -> Stale {
        let root = &package.context.disk.root;
        let edits = self.hidden_edits(root);
        if !edits.iter().all(|path| belongs_to(path, package)) {
            return Stale::Everything;
        }
        let was_unfinished = package.store_folder.join(UNFINISHED).exists();
        if was_unfinished || self.root != *root || !edits.is_empty() {
            return Stale::ThePackage;
        }
        Stale::Nothing
    }

    /// The sources that have changed in a way that Cargo will not see.
    fn hidden_edits(&self, root: &Path) -> Vec<PathBuf> {
        let mut edits = Vec::new();
        for (name, &noted) in &self.sources {
            let path = root.join(name);
            if let Some(state @ (_, modified)) = state_of(&path)
                && state != noted
                && modified <= self.time
            {
                edits.push(path);
            }
        }
        edits
    }
}

fn clean(
    package: &CargoPackage<'_>,
    stale: Stale,
    supervisor: &mut Supervisor,
) -> Result<(), Failure> {
    let is_clean = match stale {
        Stale::Nothing => true,
        Stale::ThePackage => {
            let arguments = ["-p", &package.metadata.package_name];
            command::in_target_folder(package, "clean", &arguments, &[], supervisor)?.succeeded
        }
        Stale::Everything => false,
    };
    if !is_clean {
        files::discard(&package.target_folder());
    }
    Ok(())
}

fn belongs_to(path: &Path, package: &CargoPackage<'_>) -> bool {
    path.starts_with(package.folder()) || SETTINGS_FILES.iter().any(|name| path.ends_with(name))
}

fn state_of(path: &Path) -> Option<(Digest, SystemTime)> {
    let digest = Digest::of_file(path).ok()?;
    let modified = path.metadata().ok()?.modified().ok()?;
    Some((digest, modified))
}

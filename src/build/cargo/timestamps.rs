//! Cargo goes by modification times, so it misses an edit that keeps or restores an old time.
//! The judge notes what Cargo last saw, and cleans Cargo's folder after such an edit.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::package::{Package, SETTINGS_FILES, Target};
use super::report::Report;
use crate::build::Failure;
use crate::inputs::{Aspect, Inputs};
use crate::process::Supervisor;
use crate::store::record;
use crate::support::digest::Digest;
use crate::support::files;

const FILE: &str = "timestamps";
/// This file exists while Cargo may have seen sources that are not noted.
const UNFINISHED: &str = "unfinished";

#[derive(Default, Serialize, Deserialize)]
pub struct Timestamps {
    written: Option<SystemTime>,
    /// Cargo does not notice a move either, though a program may have its old place compiled in.
    root: OsString,
    /// By path from the root: the content and the modification time.
    sources: BTreeMap<OsString, (Digest, SystemTime)>,
    /// Cargo does not look at these at all.
    installed: Inputs,
    /// By target.
    pub executables: BTreeMap<String, Digest>,
}

impl Timestamps {
    /// Call it before a build. It cleans whatever Cargo would wrongly reuse, or would keep for ever.
    pub fn check(
        package: &Package<'_>,
        targets: &[Target],
        supervisor: &mut Supervisor,
    ) -> Result<Self, Failure> {
        package.forget_recipe();
        let (root, name) = (&package.builder.disk.root, &targets[0].package);
        let mut noted: Option<Self> = record::load(&package.home.join(FILE));
        let is_useless = |noted: &mut Self| {
            noted.is_half_unused(targets) || !noted.installed.is_current(&package.builder.disk)
        };
        if noted.take_if(is_useless).is_some() {
            files::discard(&package.target_folder());
        }
        if let Some(noted) = &noted {
            package.installed.lock().unwrap().extend(&noted.installed);
        }
        let changes = noted
            .as_ref()
            .map(|noted| noted.hidden_changes(root))
            .unwrap_or_default();
        let is_own = |path: &PathBuf| {
            path.starts_with(package.folder())
                || SETTINGS_FILES.iter().any(|name| path.ends_with(name))
        };
        let was_unfinished = package.home.join(UNFINISHED).exists();
        let doubts_all = (noted.is_none() && !was_unfinished) || !changes.iter().all(is_own);
        let has_moved = noted.as_ref().is_some_and(|noted| noted.root != *root);
        let doubts_package = was_unfinished || has_moved || !changes.is_empty();
        if doubts_all
            || (doubts_package
                && !package
                    .run_in_profile(["clean", "-p", name], &[], supervisor)?
                    .succeeded)
        {
            let _ = fs::remove_dir_all(package.target_folder());
        }
        fs::write(package.home.join(UNFINISHED), "")?;
        Ok(Self {
            written: Some(SystemTime::now()),
            ..noted.unwrap_or_default()
        })
    }

    /// Cargo cannot clean up after a target that is gone, and starting afresh is slow. So that waits until it pays.
    fn is_half_unused(&self, targets: &[Target]) -> bool {
        let in_use = targets
            .iter()
            .filter(|target| self.executables.contains_key(&target.name))
            .count();
        self.executables.len() >= (2 * in_use).max(1)
    }

    /// The sources that have changed in a way that Cargo will not see.
    fn hidden_changes(&self, root: &Path) -> Vec<PathBuf> {
        let is_hidden = |path: &Path, seen| {
            state(path).is_some_and(|now| now != seen && Some(now.1) <= self.written)
        };
        let sources = self
            .sources
            .iter()
            .map(|(name, seen)| (root.join(name), *seen));
        sources
            .filter(|(path, seen)| is_hidden(path, *seen))
            .map(|(path, _)| path)
            .collect()
    }

    /// Call it after a build. It notes nothing if a source was saved meanwhile.
    pub fn store<'a>(
        mut self,
        package: &Package<'_>,
        report: &Report,
        inputs: impl Iterator<Item = &'a Inputs>,
    ) -> io::Result<()> {
        let root = &package.builder.disk.root;
        let read = inputs
            .flat_map(|inputs| inputs.paths(root))
            .filter(|(_, aspect)| *aspect != Aspect::Helpers);
        // Libraries may have been built even if no target was.
        let places: BTreeSet<_> = read
            .map(|(path, _)| path)
            .chain(report.libraries.clone())
            .collect();
        let mut sources: BTreeSet<_> = places
            .iter()
            .flat_map(|place| files::own_files(place))
            .collect();
        let started = self.written.unwrap_or(SystemTime::UNIX_EPOCH);
        if sources
            .iter()
            .any(|source| files::changed_since(source, started))
        {
            return Ok(());
        }
        sources.extend(self.sources.keys().map(|name| root.join(name)));
        self.sources = sources
            .iter()
            .filter_map(|path| Some((files::relative(path, root).into(), state(path)?)))
            .collect();
        for (name, (file, _)) in &report.executables {
            self.executables
                .insert(name.clone(), Digest::of_file(file)?);
        }
        self.installed = package.installed.lock().unwrap().clone();
        (self.root, self.written) = (root.into(), Some(SystemTime::now()));
        record::save(&package.home.join(FILE), &self)?;
        fs::remove_file(package.home.join(UNFINISHED))
    }
}

fn state(path: &Path) -> Option<(Digest, SystemTime)> {
    Some((
        Digest::of_file(path).ok()?,
        path.metadata().ok()?.modified().ok()?,
    ))
}

//! Keeps the files that a command replaces.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;

use anyhow::Result;

use super::layout::{Entry, Store};
use crate::support::files;
use crate::support::partial::Pending;

/// One command's folder under `.judge/replaced/`. It is made on first use.
#[derive(Default)]
pub struct Backup(Mutex<Option<PathBuf>>);

impl Backup {
    pub fn folder(&self) -> Option<PathBuf> {
        self.0.lock().unwrap().clone()
    }

    pub fn keep(&self, root: &Path, files: &[PathBuf]) -> Result<()> {
        for file in files.iter().filter(|file| file.is_file()) {
            let inside = files::relative(file, root);
            let copy = self
                .made_in(root)?
                .join(inside.strip_prefix("/").unwrap_or(inside));
            Pending::with_content(&copy, File::open(file)?)?.commit()?;
        }
        Ok(())
    }

    fn made_in(&self, root: &Path) -> Result<PathBuf> {
        let mut folder = self.0.lock().unwrap();
        if let Some(folder) = &*folder {
            return Ok(folder.clone());
        }
        let all = Store::open(root)?.path(Entry::Replaced);
        fs::create_dir_all(&all)?;
        let seconds = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let new = tempfile::Builder::new()
            .prefix(&format!("{seconds}-"))
            .rand_bytes(3)
            .tempdir_in(all)?
            .keep();
        Ok(folder.insert(new).clone())
    }
}

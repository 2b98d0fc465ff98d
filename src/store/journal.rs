//! Changes several of the user's files as one.
//!
//! The new contents wait in a folder under `.judge/`. Once its plan is there too, the change has happened: if the
//! command is killed, the next one finishes it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::Access;
use serde::{Deserialize, Serialize};

use super::backup::Backup;
use super::layout::{Entry, Store};
use crate::support::files;
use crate::support::partial::{self, PartialFolder, Pending};

const PLAN: &str = "plan.json";

/// Dropping it changes nothing.
pub struct Journal<'a> {
    root: &'a Path,
    folder: PartialFolder,
    steps: Vec<Step>,
}

/// Each step has a file in the journal's folder, named by its number, until it is done.
#[derive(Serialize, Deserialize)]
struct Plan {
    /// Of the journal's folder. A plan that came with a repository cannot know it.
    inode: u64,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    /// From the root, if it is in it.
    path: OsString,
    action: Action,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Action {
    Write,
    Remove,
}

impl<'a> Journal<'a> {
    pub fn begin(root: &'a Path) -> Result<Self> {
        let all = Store::open(root)?.path(Entry::Journal);
        let folder = PartialFolder::create_in(&all)
            .with_context(|| format!("cannot write in {}", all.display()))?;
        Ok(Self {
            root,
            folder,
            steps: Vec::new(),
        })
    }

    /// Keeps an existing file's permissions. A link is replaced, not followed.
    pub fn write(&mut self, path: &Path, mut content: impl Read) -> Result<()> {
        let mut stage = || {
            let mut file = self.add_step(path, Action::Write)?;
            if let Ok(old) = path.metadata() {
                ensure!(old.is_file(), "it is not a regular file");
                file.set_permissions(old.permissions())?;
            }
            io::copy(&mut content, &mut file)?;
            Ok(file.sync_all()?)
        };
        stage().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn remove(&mut self, path: &Path) -> Result<()> {
        self.add_step(path, Action::Remove)
            .with_context(|| format!("cannot remove {}", path.display()))?;
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        let Self {
            root,
            folder,
            steps,
        } = self;
        let plan = Plan {
            inode: folder.path().metadata()?.ino(),
            steps,
        };
        Pending::with_content(&folder.path().join(PLAN), &*serde_json::to_vec(&plan)?)?.commit()?;
        let result = plan.carry_out(folder.path(), root);
        if result.is_err() {
            folder.keep();
        }
        result.context(
            "the change is not finished; once that is mended, the next command finishes it",
        )
    }

    /// Fails now if the step would fail for lack of rights.
    fn add_step(&mut self, path: &Path, action: Action) -> Result<File> {
        let folder = path
            .ancestors()
            .skip(1)
            .find(|folder| folder.symlink_metadata().is_ok())
            .unwrap_or(self.root);
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        rustix::fs::access(folder, Access::WRITE_OK | Access::EXEC_OK).map_err(io::Error::from)?;
        let file = File::create_new(self.folder.path().join(self.steps.len().to_string()))?;
        self.steps.push(Step {
            path: files::relative(path, self.root).into(),
            action,
        });
        Ok(file)
    }
}

impl Plan {
    /// The steps that are still to do, each with its file.
    fn remaining<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a Step, PathBuf)> {
        let numbered = self
            .steps
            .iter()
            .enumerate()
            .map(|(number, step)| (step, folder.join(number.to_string())));
        numbered.filter(|(_, file)| file.symlink_metadata().is_ok_and(|about| about.is_file()))
    }

    fn carry_out(&self, folder: &Path, root: &Path) -> Result<()> {
        for (step, file) in self.remaining(folder) {
            let path = root.join(&step.path);
            let done = match step.action {
                Action::Write => move_into_place(&file, &path),
                Action::Remove => remove_if_there(&path).and_then(|()| Ok(fs::remove_file(file)?)),
            };
            done.with_context(|| format!("cannot change {}", path.display()))?;
        }
        Ok(())
    }
}

/// Finishes what killed commands began, and drops what they had only prepared. Call it before reading a root.
pub fn recover(root: &Path) -> Result<()> {
    let Some(store) = Store::existing(root) else {
        return Ok(());
    };
    for folder in files::entries(store.path(Entry::Journal)) {
        if !folder.join(PLAN).exists() {
            partial::sweep(&folder);
            continue;
        }
        let Ok(lock) = File::open(&folder) else {
            continue;
        };
        // A living command holds this until it has finished.
        let _ = lock.lock();
        if folder.join(PLAN).exists() {
            finish(&folder, root)
                .with_context(|| format!("cannot finish the change in {}", folder.display()))?;
        }
    }
    Ok(())
}

fn finish(folder: &Path, root: &Path) -> Result<()> {
    let plan_file = folder.join(PLAN);
    let plan: Plan = serde_json::from_slice(&fs::read(&plan_file)?)?;
    let paths: Vec<_> = plan
        .remaining(folder)
        .map(|(step, _)| root.join(&step.path))
        .collect();
    let is_native = plan.inode == folder.metadata()?.ino();
    ensure!(
        is_native || paths.iter().all(|path| is_an_ordinary_file_of(root, path)),
        "it comes from elsewhere, and would change a hidden file or one outside the root; delete that folder"
    );
    // The user may have edited a file since the command was killed.
    let planned = plan_file.metadata()?.modified()?;
    let edited: Vec<_> = paths
        .into_iter()
        .filter(|path| files::changed_since(path, planned))
        .collect();
    Backup::default().keep(root, &edited)?;
    plan.carry_out(folder, root)?;
    Ok(files::remove(folder)?)
}

fn is_an_ordinary_file_of(root: &Path, path: &Path) -> bool {
    let is_visible = |way: &Path| {
        way.iter()
            .all(|name| !name.as_encoded_bytes().starts_with(b"."))
    };
    let mut folders = path
        .ancestors()
        .skip(1)
        .take_while(|folder| *folder != root);
    path.strip_prefix(root).is_ok_and(is_visible) && !folders.any(Path::is_symlink)
}

fn move_into_place(file: &Path, path: &Path) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match fs::rename(file, path) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            Pending::with_content(path, File::open(file)?)?.commit()?;
            Ok(fs::remove_file(file)?)
        }
        other => Ok(other?),
    }
}

fn remove_if_there(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => Ok(other?),
    }
}

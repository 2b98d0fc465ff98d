//! A working folder that shows the user's current folder, and a problem's data files where that lacks them.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::IMAGE_FILE;
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::partial::Pending;

pub struct DataFiles<'a> {
    pub folder: &'a Path,
    /// Hidden files and build output count too.
    pub takes_clutter: bool,
}

pub struct Overlay<'a> {
    pub path: PathBuf,
    current: &'a Path,
    data: &'a Path,
}

impl<'a> Overlay<'a> {
    /// Makes it in `parent`. `None` when the current folder has all the data files.
    pub fn create(current: &'a Path, data: DataFiles<'a>, parent: &Path) -> Result<Option<Self>> {
        let DataFiles {
            folder: data,
            takes_clutter,
        } = data;
        let is_left_out = |path: &Path| {
            *path == data.join(IMAGE_FILE) || (!takes_clutter && files::is_clutter(path))
        };
        let mut missing = files::files_below(data, is_left_out).collect::<io::Result<Vec<_>>>()?;
        missing.retain(|file| {
            current
                .join(files::relative(file, data))
                .symlink_metadata()
                .is_err()
        });
        if missing.is_empty() {
            return Ok(None);
        }
        let overlay = Self {
            path: tempfile::Builder::new()
                .prefix("exec-")
                .tempdir_in(parent)?
                .keep(),
            current,
            data,
        };
        for file in missing {
            let copy = overlay.path.join(files::relative(&file, data));
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            fs::copy(&file, &copy).with_context(|| format!("cannot copy {}", file.display()))?;
        }
        link_the_rest(current, &overlay.path)?;
        Ok(Some(overlay))
    }

    /// Moves what the program wrote to the current folder. If that fails, it all stays where it is.
    pub fn finish(self) -> Result<()> {
        self.bring_back(Path::new(""))
            .with_context(|| format!("what it wrote is in {}", self.path.display()))?;
        files::discard(&self.path);
        Ok(())
    }

    fn bring_back(&self, folder: &Path) -> Result<()> {
        for entry in fs::read_dir(self.path.join(folder))? {
            let name = folder.join(entry?.file_name());
            let [file, home, original] =
                [&self.path, self.current, self.data].map(|base| base.join(&name));
            if let Ok(target) = fs::read_link(&file) {
                if target != home {
                    symlink(target, &home)
                        .with_context(|| format!("cannot write {}", home.display()))?;
                }
            } else if file.is_dir() {
                if !original.is_dir() {
                    fs::create_dir_all(&home)?;
                }
                self.bring_back(&name)?;
            } else if file.is_file()
                && (name == Path::new(IMAGE_FILE)
                    || Digest::of_file(&original).ok() != Some(Digest::of_file(&file)?))
            {
                let mut pending = Pending::with_content(&home, File::open(&file)?)?;
                pending
                    .file()
                    .set_permissions(file.metadata()?.permissions())?;
                pending.commit()?;
            }
        }
        Ok(())
    }
}

/// Through these links the program reads and writes the user's own files, as it would in their folder.
fn link_the_rest(from: &Path, to: &Path) -> io::Result<()> {
    for entry in files::entries(from) {
        let place = to.join(entry.file_name().unwrap_or_default());
        if place.is_dir() {
            link_the_rest(&entry, &place)?
        } else {
            symlink(&entry, &place)?
        }
    }
    Ok(())
}

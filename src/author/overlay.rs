//! A working folder that shows the user's current folder, and the data files that it lacks.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::model::IMAGE_FILE;
use crate::support::digest::Digest;
use crate::support::files;
use crate::support::partial::Pending;

pub struct Overlay<'a> {
    pub path: PathBuf,
    current: &'a Path,
    data: Option<&'a Path>,
    input_name: Option<&'a str>,
}

/// A case's input, for a solution that opens it by name. It hides the user's file of that name.
pub struct InputFile<'a> {
    pub name: &'a str,
    pub content: &'a Path,
}

/// A problem's data files.
pub struct DataFiles<'a> {
    pub folder: &'a Path,
    /// Hidden files and build output count too.
    pub takes_clutter: bool,
}

impl<'a> Overlay<'a> {
    /// Makes the overlay in `parent`. `None` when the current folder lacks nothing.
    pub fn create(
        current: &'a Path,
        data: Option<DataFiles<'a>>,
        input: Option<InputFile<'a>>,
        parent: &Path,
    ) -> Result<Option<Self>> {
        // Each file to copy, by its name in the overlay.
        let mut missing = BTreeMap::new();
        if let Some(data) = &data {
            for file in data.missing_from(current)? {
                missing.insert(files::relative(&file, data.folder).to_owned(), file);
            }
        }
        if let Some(input) = &input {
            missing.insert(input.name.into(), input.content.to_owned());
        }
        if missing.is_empty() {
            return Ok(None);
        }
        let mut builder = tempfile::Builder::new();
        let path = builder.prefix("exec-").tempdir_in(parent)?.keep();
        log::debug!(
            "running in {}, since the current folder lacks {} of the data files",
            path.display(),
            missing.len()
        );
        for (name, file) in missing {
            let copy = path.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
            fs::copy(&file, &copy).with_context(|| format!("cannot copy {}", file.display()))?;
        }
        link_the_rest(current, &path)?;
        Ok(Some(Self {
            path,
            current,
            data: data.map(|data| data.folder),
            input_name: input.map(|input| input.name),
        }))
    }

    /// Moves what the program wrote to the current folder. If that fails, the overlay stays.
    pub fn finish(self) -> Result<()> {
        self.bring_back_folder(Path::new(""))
            .with_context(|| format!("what it wrote is in {}", self.path.display()))?;
        files::discard(&self.path);
        Ok(())
    }

    fn bring_back_folder(&self, folder: &Path) -> Result<()> {
        for entry in fs::read_dir(self.path.join(folder))? {
            self.bring_back(&folder.join(entry?.file_name()))?;
        }
        Ok(())
    }

    /// `name` is a path from the top of the overlay.
    fn bring_back(&self, name: &Path) -> Result<()> {
        let source = self.path.join(name);
        let destination = self.current.join(name);
        if let Ok(target) = fs::read_link(&source) {
            let is_the_overlay_s_link = target == destination;
            if !is_the_overlay_s_link {
                symlink(target, &destination)
                    .with_context(|| format!("cannot write {}", destination.display()))?;
            }
        } else if source.is_dir() {
            if self.data.is_none_or(|data| !data.join(name).is_dir()) {
                fs::create_dir_all(&destination)?;
            }
            self.bring_back_folder(name)?;
        } else if source.is_file() && self.was_written(name)? {
            let mut pending = Pending::with_content(&destination, File::open(&source)?)?;
            let permissions = source.metadata()?.permissions();
            pending.file().set_permissions(permissions)?;
            pending.commit()?;
        }
        Ok(())
    }

    /// Whether the file is more than a copy of a data file or of the input.
    fn was_written(&self, name: &Path) -> Result<bool> {
        if name == Path::new(IMAGE_FILE) {
            return Ok(true);
        }
        if self
            .input_name
            .is_some_and(|input| name == Path::new(input))
        {
            return Ok(false);
        }
        let original = self
            .data
            .and_then(|data| Digest::of_file(&data.join(name)).ok());
        Ok(original != Some(Digest::of_file(&self.path.join(name))?))
    }
}

impl DataFiles<'_> {
    fn missing_from(&self, current: &Path) -> io::Result<Vec<PathBuf>> {
        let mut missing = Vec::new();
        for file in files::files_below(self.folder, |path| self.leaves_out(path)) {
            let file = file?;
            let own = current.join(files::relative(&file, self.folder));
            if own.symlink_metadata().is_err() {
                missing.push(file);
            }
        }
        Ok(missing)
    }

    fn leaves_out(&self, path: &Path) -> bool {
        *path == self.folder.join(IMAGE_FILE) || (!self.takes_clutter && files::is_clutter(path))
    }
}

/// Through these links the program reads and writes the user's own files, as in their folder.
fn link_the_rest(from: &Path, to: &Path) -> io::Result<()> {
    for entry in files::entries(from) {
        let place = to.join(entry.file_name().unwrap_or_default());
        if place.is_dir() {
            link_the_rest(&entry, &place)?;
        } else if !place.exists() {
            symlink(&entry, &place)?;
        }
    }
    Ok(())
}

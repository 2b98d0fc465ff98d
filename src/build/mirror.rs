//! Shows a compiler the user's files with a few of them replaced, and changes none of them.
//!
//! A mirror is a tree of links in a supervisor's scratch folder. Only the folders above a replaced file are real.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::depfile::Depfile;
use crate::language::rust::entry::{self, EntryPoint};
use crate::language::source;
use crate::process::{Right, Supervisor};
use crate::sandbox::Permit;
use crate::support::files;

/// When it is dropped, it shows the user's own files again.
pub struct Mirror {
    /// Stands for `/`.
    top: PathBuf,
    replaced: Vec<PathBuf>,
}

impl Mirror {
    pub fn of(supervisor: &mut Supervisor) -> Result<Self> {
        Ok(Self::at(supervisor.mirror_folder()?))
    }

    pub fn at(top: PathBuf) -> Self {
        Self {
            top,
            replaced: Vec::new(),
        }
    }

    pub fn path_of(&self, file: &Path) -> PathBuf {
        self.top.join(file.strip_prefix("/").unwrap_or(file))
    }

    /// Call it after the files are replaced. Its links lead only to what the permit has already.
    pub fn open_to(&self, permit: Permit) -> Permit {
        self.replaced.iter().fold(permit, |permit, file| {
            permit.with(&self.path_of(file), Right::Read)
        })
    }

    /// The file need not exist.
    pub fn replace(&mut self, file: &Path, text: &str) -> io::Result<()> {
        // Never through a link, which would lead to the user's file.
        File::create_new(self.make_room_for(file)?)?.write_all(text.as_bytes())
    }

    /// Shows `other` in place of the file. Neither need exist.
    pub fn redirect(&mut self, file: &Path, other: &Path) -> io::Result<()> {
        symlink(other, self.make_room_for(file)?)
    }

    /// Returns the file's place in the mirror, which is then free.
    fn make_room_for(&mut self, file: &Path) -> io::Result<PathBuf> {
        let file = files::normalized(file);
        Vec::from_iter(file.ancestors().skip(1))
            .into_iter()
            .rev()
            .try_for_each(|folder| self.open(folder))?;
        let copy = self.path_of(&file);
        let _ = fs::remove_file(&copy);
        self.replaced.push(file);
        Ok(copy)
    }

    /// Makes a program of a module.
    pub fn add_main(&mut self, module: &Path, entry: &EntryPoint) -> io::Result<()> {
        let generated = entry::file_of(module);
        self.replace(&generated, &entry.as_main())?;
        self.replace(
            module,
            &(source::read(module) + &entry::inclusion(&generated)),
        )
    }

    /// Make rustc's messages, and a program's panics, name files as they would from `folder` with no mirror.
    pub fn renaming_flags(&self, folder: &Path) -> [OsString; 2] {
        [(self.top.clone(), "=/"), (self.path_of(folder), "=")].map(|(from, to)| {
            OsString::from_iter([
                "--remap-path-prefix=".as_ref(),
                from.as_os_str(),
                to.as_ref(),
            ])
        })
    }

    /// Makes a compiler's report name the user's files.
    pub fn translate(&self, mut reported: Depfile) -> Depfile {
        for file in &mut reported.files {
            *file = file
                .strip_prefix(&self.top)
                .map_or_else(|_| file.clone(), |real| Path::new("/").join(real));
        }
        reported
    }

    /// Turns the link to a folder into a folder of links.
    fn open(&self, folder: &Path) -> io::Result<()> {
        let place = self.path_of(folder).components().collect::<PathBuf>();
        if place.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            return Ok(());
        }
        let _ = fs::remove_file(&place);
        fs::create_dir(&place)?;
        files::entries(folder).try_for_each(|entry| symlink(&entry, self.path_of(&entry)))
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        for file in &self.replaced {
            let _ = fs::remove_file(self.path_of(file))
                .and_then(|()| symlink(file, self.path_of(file)));
        }
    }
}

//! Shows a compiler the user's files with a few of them replaced, and changes none of them.
//!
//! A mirror is a tree of links in a supervisor's scratch folder. Only the folders above a replaced
//! file are real.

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
use crate::sandbox::SandboxAccess;
use crate::support::files;

/// A mirror that is dropped shows the user's own files again.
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

    /// Call this after the files are replaced. The links lead only to what is granted already.
    pub fn add_to_access(&self, mut access: SandboxAccess) -> SandboxAccess {
        for file in &self.replaced {
            access = access.with(&self.path_of(file), Right::Read);
        }
        access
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
        let folders: Vec<_> = file.ancestors().skip(1).collect();
        for folder in folders.into_iter().rev() {
            self.open(folder)?;
        }
        let copy = self.path_of(&file);
        let _ = fs::remove_file(&copy);
        self.replaced.push(file);
        Ok(copy)
    }

    /// Makes a program of a module.
    pub fn add_main(&mut self, module: &Path, entry: &EntryPoint) -> io::Result<()> {
        let generated = entry::file_of(module);
        self.replace(&generated, &entry.as_main())?;
        let code = source::read(module) + &entry::inclusion(&generated);
        self.replace(module, &code)
    }

    /// With these flags, rustc's messages and a program's panics name files as they would from
    /// `working_folder` with no mirror.
    pub fn remapping_flags(&self, working_folder: &Path) -> [OsString; 2] {
        [
            remapping_flag(&self.top, "/"),
            remapping_flag(&self.path_of(working_folder), ""),
        ]
    }

    /// The compiler does not remap the path of a file that it cannot find.
    pub fn with_real_paths(&self, output: &str) -> String {
        output.replace(&*self.top.join("").to_string_lossy(), "/")
    }

    /// Makes a compiler's depfile name the user's files.
    pub fn translate(&self, mut depfile: Depfile) -> Depfile {
        for file in &mut depfile.files {
            if let Ok(real) = file.strip_prefix(&self.top) {
                *file = Path::new("/").join(real);
            }
        }
        depfile
    }

    /// Turns the link to a folder into a folder of links.
    fn open(&self, folder: &Path) -> io::Result<()> {
        let place = self.path_of(folder).components().collect::<PathBuf>();
        if place.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            return Ok(());
        }
        let _ = fs::remove_file(&place);
        fs::create_dir(&place)?;
        for entry in files::entries(folder) {
            symlink(&entry, self.path_of(&entry))?;
        }
        Ok(())
    }
}

impl Drop for Mirror {
    fn drop(&mut self) {
        for file in &self.replaced {
            let place = self.path_of(file);
            if fs::remove_file(&place).is_ok() {
                let _ = symlink(file, place);
            }
        }
    }
}

fn remapping_flag(from: &Path, to: &str) -> OsString {
    let mut flag = OsString::from("--remap-path-prefix=");
    flag.push(from);
    flag.push("=");
    flag.push(to);
    flag
}

//! Reads a program's files for its bundle, and notes each as an input of the build.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::text::SourceFile;
use crate::inputs::{Aspect, Disk, Inputs};
use crate::language::source;
use crate::sandbox::SandboxAccess;
use crate::support::{clean, files};

/// No online judge takes a source of nearly this size.
const MAX_FILE_BYTES: u64 = 8 << 20;

pub struct Reader<'a> {
    pub disk: &'a Disk,
    /// The judge is not confined, so it must not read what the program's compiler could not.
    access: Option<SandboxAccess>,
    /// What Cargo could read, for the folder of each crate that the program uses.
    crate_access: Vec<(PathBuf, SandboxAccess)>,
    inputs: &'a mut Inputs,
}

impl<'a> Reader<'a> {
    pub fn new(disk: &'a Disk, access: Option<SandboxAccess>, inputs: &'a mut Inputs) -> Self {
        Self {
            disk,
            access,
            crate_access: Vec::new(),
            inputs,
        }
    }

    pub fn allow_crate(&mut self, folder: &Path) {
        if let (Some(sandbox), Some(access)) = (&self.disk.sandbox, &self.access) {
            let access = sandbox.for_package(&[folder.to_owned()], access.clone());
            self.crate_access.push((folder.to_owned(), access));
        }
    }

    pub fn is_file(&mut self, path: &Path) -> bool {
        self.inputs.add(path, Aspect::Presence, self.disk);
        path.is_file()
    }

    pub fn is_folder(&mut self, path: &Path) -> bool {
        self.inputs.add(path, Aspect::Presence, self.disk);
        path.is_dir()
    }

    pub fn entries(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.inputs.add(folder, Aspect::Listing, self.disk);
        let mut entries: Vec<_> = files::entries(folder).collect();
        entries.sort();
        entries
    }

    /// In UTF-8, with plain line ends.
    pub fn source(&mut self, path: &Path) -> Result<Rc<SourceFile>> {
        let name = self.admit(path)?;
        let text = source::read(path);
        if source::first_line_not_in_utf_8(path).is_some()
            && let Some(index) = text.lines().position(may_quote_an_accent)
        {
            bail!(
                "line {} of {name} is not UTF-8; save the file as UTF-8",
                index + 1
            );
        }
        Ok(Rc::new(SourceFile::new(path.to_owned(), name, text)))
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        let name = self.admit(path)?;
        fs::read(path).with_context(|| format!("cannot read {name}"))
    }

    pub fn manifest(&mut self, path: &Path) -> Result<toml::Table> {
        self.inputs.add(path, Aspect::Content, self.disk);
        let name = files::shown(path, &self.disk.root);
        let text = clean::read_settings(path).with_context(|| name.clone())?;
        text.parse().context(name)
    }

    /// Gives the file's name, if it may go into a bundle.
    fn admit(&mut self, path: &Path) -> Result<String> {
        self.inputs.add(path, Aspect::Content, self.disk);
        let name = files::shown(path, &self.disk.root);
        ensure!(path.is_file(), "there is no file {name}");
        ensure!(
            self.may_read(path),
            "the sandbox does not let it read {name}"
        );
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let size = file.metadata()?.len();
        ensure!(size <= MAX_FILE_BYTES, "{name} is too large for a bundle");
        Ok(name)
    }

    fn may_read(&self, path: &Path) -> bool {
        let mut crates = self.crate_access.iter();
        self.access.as_ref().is_none_or(|it| it.may_read(path))
            || crates.any(|(folder, it)| path.starts_with(folder) && it.may_read(path))
    }
}

/// In a comment, a letter may change its bytes. In a string, that would change the program.
fn may_quote_an_accent(line: &str) -> bool {
    let before = line.split_once(|letter: char| !letter.is_ascii());
    before.is_some_and(|(before, _)| before.contains(['"', '\'']))
}

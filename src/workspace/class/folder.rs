//! Copies one student's files into a folder of their own. Whatever is wrong with a file costs only that file.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::download::{Download, Item, Kind};
use crate::model::Size;
use crate::support::visible::brief;
use crate::support::{files, space, unzip};

const MAX_FILE: Size = Size::mib(1);
const MAX_TOTAL: Size = Size::mib(8);
const MAX_FILES: usize = 500;
const MAX_ZIPS: usize = 50;
const MAX_PATH_BYTES: usize = 1000;

#[derive(Default)]
pub struct StudentFolder {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    pub remarks: Vec<String>,
    bytes: u64,
    zips: usize,
}

impl StudentFolder {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&path).map(|()| Self { path, ..Self::default() })
    }

    /// A zip becomes a folder of the same name. Only a full disk is an error, as that is no fault of the student's.
    pub fn take(&mut self, download: &mut Download, item: &Item, name: &str) -> Result<()> {
        let is_a_zip = matches!(item.kind, Kind::File(_)) && files::extension_of(name.as_ref()) == "zip";
        let taken = if is_a_zip { self.unpack(download, item, name) } else { self.copy(download, item, name) };
        self.note(name, taken)
    }

    /// On a file that is not judged.
    pub fn remark(&mut self, name: &str, why: &str) {
        self.remarks.push(format!("{} was not judged: {}", brief(name, 120), brief(why, 300)));
    }

    fn note(&mut self, name: &str, taken: Result<()>) -> Result<()> {
        let Err(error) = taken else { return Ok(()) };
        let is_full = |it: &io::Error| matches!(it.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded);
        ensure!(!error.downcast_ref().is_some_and(is_full), space::advice(&self.path));
        self.remark(name, &format!("{error:#}"));
        Ok(())
    }

    fn unpack(&mut self, download: &mut Download, item: &Item, name: &str) -> Result<()> {
        self.zips += 1;
        ensure!(self.zips <= MAX_ZIPS, "it is past the limit of {MAX_ZIPS} zips");
        ensure!(matches!(item.kind, Kind::File(size) if size <= unzip::MAX_BYTES), "it is over {}", unzip::MAX_BYTES);
        let mut file = tempfile::tempfile_in(&self.path)?;
        download.copy(item, &mut file)?;
        let mut inner = Download::of_zip(file)?;
        let mut items = inner.items()?;
        items.retain(|item| !matches!(item.kind, Kind::Folder));
        // One past the limit, whose remark then tells of it.
        items.iter().take(MAX_FILES + 1).try_for_each(|item| {
            let name = format!("{name}/{}", item.path);
            let copied = self.copy(&mut inner, item, &name);
            self.note(&name, copied)
        })
    }

    fn copy(&mut self, download: &mut Download, item: &Item, name: &str) -> Result<()> {
        let size = match &item.kind {
            Kind::File(size) => *size,
            Kind::Folder => return Ok(()),
            Kind::Unusable(why) => bail!("{why}"),
        };
        // What follows a flat name's prefix is any text that the student chose.
        ensure!(unzip::stays_inside(name) && name.len() <= MAX_PATH_BYTES, "its name cannot be used");
        ensure!(size <= MAX_FILE, "it is over the limit of {MAX_FILE} for a file");
        let has_room = self.files.len() < MAX_FILES && self.bytes + size.0 <= MAX_TOTAL.0;
        ensure!(has_room, "it is past the limit of {MAX_FILES} files, or {MAX_TOTAL}, for a student");
        let path = files::normalized(&self.path.join(name));
        ensure!(!path.exists(), "another file has the same name");
        fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        download.copy(item, &mut File::create_new(&path)?).inspect_err(|_| files::discard(&path))?;
        self.bytes += size.0;
        self.files.push(path);
        Ok(())
    }
}

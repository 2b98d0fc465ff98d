//! Copies one student's files into a folder of their own. A faulty file costs only that file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::download::{ClassDownload, DownloadItem, ItemKind};
use crate::model::Size;
use crate::support::visible::brief;
use crate::support::{files, space, unzip, words};

const MAX_FILE: Size = Size::mib(1);
const MAX_TOTAL: Size = Size::mib(8);
const MAX_FILES: usize = 500;
const MAX_ZIPS: usize = 50;
const MAX_REMARKS: usize = 20;
const MAX_PATH_BYTES: usize = 1000;

#[derive(Default)]
pub struct StudentFolder {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    /// The names of the files that are not judged, by the reason.
    unjudged: BTreeMap<String, Vec<String>>,
    bytes: u64,
    zips: usize,
    zipped_bytes: u64,
}

pub struct DiskIsFull;

impl StudentFolder {
    pub fn create(path: PathBuf) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        Ok(Self {
            path,
            ..Self::default()
        })
    }

    /// A zip becomes a folder of the same name.
    /// Only a full disk is an error, as that is no fault of the student's.
    pub fn take(
        &mut self,
        download: &mut ClassDownload,
        item: &DownloadItem,
        name: &str,
    ) -> Result<(), DiskIsFull> {
        let taken = match item.kind {
            ItemKind::File(size) if files::extension_of(name.as_ref()) == "zip" => {
                self.unpack(download, item, size, name)
            }
            _ => self.copy(download, item, name),
        };
        let Err(error) = taken else { return Ok(()) };
        if error.downcast_ref().is_some_and(space::ran_out) {
            return Err(DiskIsFull);
        }
        self.remark(name, &format!("{error:#}"));
        Ok(())
    }

    /// Notes why a file is not judged.
    pub fn remark(&mut self, name: &str, why: &str) {
        self.unjudged
            .entry(brief(why, 300))
            .or_default()
            .push(brief(name, 120));
    }

    /// One remark for each reason, since a project holds dozens of files that are no programs.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (why, names) in self.unjudged.iter().take(MAX_REMARKS) {
            let mut remark = format!("{} was not judged: {why}", names[0]);
            if names.len() > 1 {
                remark += &format!("; the same goes for {}", words::some_of(&names[1..]));
            }
            remarks.push(remark);
        }
        if self.unjudged.len() > MAX_REMARKS {
            let others = self.unjudged.values().skip(MAX_REMARKS).flatten();
            remarks.push(format!("also not judged: {}", words::some_of(others)));
        }
        remarks
    }

    fn unpack(
        &mut self,
        download: &mut ClassDownload,
        item: &DownloadItem,
        size: Size,
        name: &str,
    ) -> Result<()> {
        let has_room = self.zips < MAX_ZIPS && self.zipped_bytes + size.0 <= unzip::MAX_BYTES.0;
        ensure!(
            has_room,
            "it is past the limit of {MAX_ZIPS} zips, or {}, for a student",
            unzip::MAX_BYTES
        );
        self.zips += 1;
        self.zipped_bytes += size.0;
        let mut file = tempfile::tempfile_in(&self.path)?;
        download.copy(item, &mut file)?;
        let mut inner = ClassDownload::of_zip(file)?;
        let mut items = inner.items()?;
        items.retain(|item| !matches!(item.kind, ItemKind::Folder));
        for item in items.iter().take(MAX_FILES) {
            let taken = self.take(&mut inner, item, &format!("{name}/{}", item.path));
            taken.map_err(|DiskIsFull| io::Error::from(io::ErrorKind::StorageFull))?;
        }
        if let Some(next) = items.get(MAX_FILES) {
            self.remark(&format!("{name}/{}", next.path), &past_the_limit());
        }
        Ok(())
    }

    fn copy(
        &mut self,
        download: &mut ClassDownload,
        item: &DownloadItem,
        name: &str,
    ) -> Result<()> {
        let size = match &item.kind {
            ItemKind::File(size) => *size,
            ItemKind::Folder => return Ok(()),
            ItemKind::Unusable(why) => bail!("{why}"),
        };
        // What follows a flat name's prefix is any text that the student chose.
        ensure!(
            unzip::stays_inside(name) && name.len() <= MAX_PATH_BYTES,
            "its name cannot be used"
        );
        ensure!(
            size <= MAX_FILE,
            "it is over the limit of {MAX_FILE} for a file"
        );
        let has_room = self.files.len() < MAX_FILES && self.bytes + size.0 <= MAX_TOTAL.0;
        ensure!(has_room, past_the_limit());
        let path = files::normalized(&self.path.join(name));
        ensure!(!path.exists(), "another file has the same name");
        fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        download
            .copy(item, &mut File::create_new(&path)?)
            .inspect_err(|_| files::discard(&path))?;
        self.bytes += size.0;
        self.files.push(path);
        Ok(())
    }
}

fn past_the_limit() -> String {
    format!("it is past the limit of {MAX_FILES} files, or {MAX_TOTAL}, for a student")
}

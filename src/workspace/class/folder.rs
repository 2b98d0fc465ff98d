//! Copies one student's files into a folder of their own. A faulty file costs only that file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::download::{ClassDownload, DownloadItem, ItemKind, archive_stem};
use super::remarks::UnjudgedFiles;
use crate::language::source;
use crate::model::Size;
use crate::support::{files, space, unzip};
use crate::workspace::settings::Settings;

const MAX_FILE: Size = Size::mib(1);
const MAX_TOTAL: Size = Size::mib(8);
const MAX_FILES: usize = 500;
const MAX_ARCHIVES: usize = 50;
const MAX_PATH_BYTES: usize = 1000;

pub struct StudentFolder<'a> {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    pub unjudged: UnjudgedFiles,
    settings: &'a Settings,
    bytes: u64,
    archives: usize,
    archived_bytes: u64,
}

pub struct DiskIsFull;

/// The order in which files are taken, so that data never crowds a program out.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Code,
    Archive,
    Data,
}

impl Urgency {
    pub fn of(name: &str, settings: &Settings) -> Self {
        let file = Path::new(name);
        if settings.is_source(file) || source::is_header(file) || file.ends_with("Cargo.toml") {
            Self::Code
        } else if archive_stem(name).is_some() {
            Self::Archive
        } else {
            Self::Data
        }
    }
}

impl<'a> StudentFolder<'a> {
    pub fn create(path: PathBuf, settings: &'a Settings) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        Ok(Self {
            path,
            files: Vec::new(),
            unjudged: UnjudgedFiles::default(),
            settings,
            bytes: 0,
            archives: 0,
            archived_bytes: 0,
        })
    }

    /// An archive becomes a folder of the same name.
    /// Only a full disk is an error, as that is no fault of the student's.
    pub fn take(
        &mut self,
        download: &mut ClassDownload,
        item: &DownloadItem,
        name: &str,
    ) -> Result<(), DiskIsFull> {
        let taken = match item.kind {
            ItemKind::File(size) if archive_stem(name).is_some() => {
                self.unpack(download, item, size, name)
            }
            _ => self.copy(download, item, name),
        };
        let Err(error) = taken else { return Ok(()) };
        if error.downcast_ref().is_some_and(space::ran_out) {
            return Err(DiskIsFull);
        }
        self.unjudged.add(name, &format!("{error:#}"));
        Ok(())
    }

    /// The files that are sources or headers.
    pub fn code(&self) -> Vec<PathBuf> {
        let mut code = self.files.clone();
        code.retain(|file| Urgency::of(&files::name_of(file), self.settings) == Urgency::Code);
        code
    }

    fn unpack(
        &mut self,
        download: &mut ClassDownload,
        item: &DownloadItem,
        size: Size,
        name: &str,
    ) -> Result<()> {
        let has_room = self.archives < MAX_ARCHIVES
            && self.archived_bytes.saturating_add(size.0) <= unzip::MAX_BYTES.0;
        ensure!(
            has_room,
            "it is past the limit of {MAX_ARCHIVES} archives, or {}, for a student",
            unzip::MAX_BYTES
        );
        self.archives += 1;
        self.archived_bytes += size.0;
        let mut file = tempfile::tempfile_in(&self.path)?;
        download.copy(item, &mut file)?;
        let mut inner = ClassDownload::of_archive(file, name)?;
        self.archived_bytes += inner.unpacked_bytes().saturating_sub(size.0);
        let mut items = inner.items()?;
        items.retain(|item| !matches!(item.kind, ItemKind::Folder));
        items.sort_by_cached_key(|item| Urgency::of(&item.path, self.settings));
        for item in items.iter().take(MAX_FILES) {
            let taken = self.take(&mut inner, item, &format!("{name}/{}", item.path));
            taken.map_err(|DiskIsFull| io::Error::from(io::ErrorKind::StorageFull))?;
        }
        if let Some(next) = items.get(MAX_FILES) {
            self.unjudged
                .add(&format!("{name}/{}", next.path), &past_the_limit());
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
            !source::is_among(&files::extension_of(name.as_ref()), "rar 7z xz bz2 zst"),
            "the judge opens only .zip, .tar, .tar.gz and .tgz archives"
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

//! Lists a folder or an archive, and copies single files out of it. No link in it is ever followed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::{DirEntry, WalkDir};

use crate::model::Size;
use crate::support::files;
use crate::support::untar::{Tar, TarEntry};
use crate::support::unzip::{self, Zip};

const MAX_DEPTH: usize = 32;
/// What tools put beside a project's sources.
const GENERATED: [&str; 3] = ["CMakeFiles", "node_modules", "target"];
const ARCHIVE_ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];

pub enum ClassDownload {
    Folder(PathBuf),
    Zip(Zip),
    Tar(Tar),
}

pub struct DownloadItem {
    /// The path from the top. In an archive it may be any text.
    pub path: String,
    pub kind: ItemKind,
    place: ItemPlace,
}

pub enum ItemKind {
    File(Size),
    Folder,
    /// Holds the reason.
    Unusable(String),
}

enum ItemPlace {
    Disk(PathBuf),
    Entry(usize),
}

impl ClassDownload {
    pub fn open(path: &Path) -> Result<Self> {
        match fs::metadata(path)? {
            about if about.is_dir() => Ok(Self::Folder(path.to_owned())),
            about if about.is_file() => Self::of_archive(File::open(path)?, &files::name_of(path)),
            _ => bail!("it is neither a folder nor a zip"),
        }
    }

    /// It is a zip, unless its name is that of a tar archive.
    pub fn of_archive(file: File, name: &str) -> Result<Self> {
        if archive_stem(name).is_some() && !name.to_ascii_lowercase().ends_with(".zip") {
            return Tar::open(file).map(Self::Tar);
        }
        unzip::open(file).map(Self::Zip)
    }

    /// What had to be unpacked in order to list it.
    pub fn unpacked_bytes(&self) -> u64 {
        match self {
            Self::Tar(tar) => tar.bytes(),
            Self::Folder(_) | Self::Zip(_) => 0,
        }
    }

    /// In the order of their paths, with no litter.
    pub fn items(&mut self) -> Result<Vec<DownloadItem>> {
        let mut items = match self {
            Self::Folder(top) => items_below(top)?,
            Self::Zip(zip) => (0..zip.len())
                .map(|index| item_at(zip, index))
                .collect::<Result<_>>()?,
            Self::Tar(tar) => tar.entries.iter().enumerate().map(item_of_tar).collect(),
        };
        // `tar` lists its top folder as `./`.
        items.retain(|item| !item.path.is_empty());
        let environments: HashSet<_> = items.iter().filter_map(python_environment).collect();
        items.retain(|item| {
            let mut folders = Path::new(&item.path).ancestors();
            !is_litter(&item.path) && !folders.any(|folder| environments.contains(folder))
        });
        items.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(items)
    }

    pub fn copy(&mut self, item: &DownloadItem, to: &mut File) -> Result<()> {
        match (self, &item.place) {
            (Self::Zip(zip), ItemPlace::Entry(index)) => unzip::copy(zip, *index, to),
            (Self::Tar(tar), ItemPlace::Entry(index)) => tar.copy(*index, to),
            (_, ItemPlace::Disk(path)) => Ok(io::copy(&mut File::open(path)?, to).map(drop)?),
            _ => bail!("it is not from this download"),
        }
    }
}

/// The name without its ending, if it is an archive's.
pub fn archive_stem(name: &str) -> Option<&str> {
    let lower_case = name.to_ascii_lowercase();
    let mut endings = ARCHIVE_ENDINGS.iter();
    let stem = endings.find_map(|ending| lower_case.strip_suffix(ending))?;
    Some(&name[..stem.len()])
}

/// The folder that this item marks as a virtual environment.
fn python_environment(item: &DownloadItem) -> Option<PathBuf> {
    let folder = item.path.strip_suffix("/pyvenv.cfg");
    folder
        .filter(|name| name.ends_with("env"))
        .map(PathBuf::from)
}

fn is_litter(path: &str) -> bool {
    let mut folders = path.rsplit('/').skip(1);
    let mut names = path.split('/').filter(|name| *name != "..");
    folders.any(|folder| GENERATED.contains(&folder))
        || names.any(|name| files::is_litter(name.as_ref()))
}

fn items_below(top: &Path) -> Result<Vec<DownloadItem>> {
    // The top itself must be readable, or a whole class would go missing in silence.
    fs::read_dir(top)?;
    let walk = WalkDir::new(top).min_depth(1).max_depth(MAX_DEPTH);
    let entries = walk
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_litter(&files::shown(entry.path(), top)));
    let mut items = Vec::new();
    for entry in entries {
        let path = match &entry {
            Ok(entry) => entry.path().to_owned(),
            Err(error) => error.path().unwrap_or(top).to_owned(),
        };
        items.push(DownloadItem {
            path: files::shown(&path, top),
            kind: kind_of(entry),
            place: ItemPlace::Disk(path),
        });
    }
    Ok(items)
}

fn kind_of(entry: Result<DirEntry, walkdir::Error>) -> ItemKind {
    let why = match entry.and_then(|entry| entry.metadata()) {
        Ok(about) if about.is_file() => return ItemKind::File(Size(about.len())),
        Ok(about) if about.is_dir() => return ItemKind::Folder,
        Ok(about) if about.is_symlink() => "it is a link".into(),
        Ok(_) => "it is not a regular file".into(),
        Err(error) => match error.io_error() {
            Some(cause) => cause.to_string(),
            None => "it cannot be read".into(),
        },
    };
    ItemKind::Unusable(why)
}

fn item_at(zip: &mut Zip, index: usize) -> Result<DownloadItem> {
    let name = unzip::name_of(zip, index)?;
    let entry = zip.by_index_raw(index)?;
    let kind = if entry.is_symlink() {
        ItemKind::Unusable("it is a link".into())
    } else if name.ends_with('/') {
        ItemKind::Folder
    } else {
        ItemKind::File(Size(entry.size()))
    };
    Ok(item_of_entry(index, &name, kind))
}

fn item_of_tar((index, entry): (usize, &TarEntry)) -> DownloadItem {
    let kind = if entry.kind.is_dir() {
        ItemKind::Folder
    } else if entry.kind.is_file() {
        ItemKind::File(Size(entry.size))
    } else {
        ItemKind::Unusable("it is a link, or no regular file".into())
    };
    item_of_entry(index, &entry.name, kind)
}

fn item_of_entry(index: usize, name: &str, mut kind: ItemKind) -> DownloadItem {
    if !unzip::stays_inside(name) {
        kind = ItemKind::Unusable("its path leaves the folder".into());
    } else if name.matches('/').count() > MAX_DEPTH {
        kind = ItemKind::Unusable("it lies too deep".into());
    }
    let mut parts: Vec<_> = name.trim_end_matches('/').split('/').collect();
    parts.retain(|part| *part != ".");
    DownloadItem {
        path: parts.join("/"),
        kind,
        place: ItemPlace::Entry(index),
    }
}

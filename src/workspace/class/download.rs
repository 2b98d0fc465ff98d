//! Lists a folder or a zip, and copies single files out of it. No link in it is ever followed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::model::Size;
use crate::support::files;
use crate::support::unzip::{self, Zip};

const MAX_DEPTH: usize = 32;
/// What tools put beside a project's sources.
const GENERATED: [&str; 3] = ["CMakeFiles", "node_modules", "target"];

pub enum Download {
    Folder(PathBuf),
    Zip(Zip),
}

pub struct Item {
    /// From the top. In a zip it may be any text.
    pub path: String,
    pub kind: Kind,
    place: Place,
}

pub enum Kind {
    File(Size),
    Folder,
    /// With the reason.
    Unusable(String),
}

enum Place {
    Disk(PathBuf),
    Entry(usize),
}

impl Download {
    pub fn open(path: &Path) -> Result<Self> {
        match fs::metadata(path)? {
            about if about.is_dir() => Ok(Self::Folder(path.to_owned())),
            about if about.is_file() => Self::of_zip(File::open(path)?),
            _ => bail!("it is neither a folder nor a zip"),
        }
    }

    pub fn of_zip(file: File) -> Result<Self> {
        unzip::open(file).map(Self::Zip)
    }

    /// In the order of their paths, with no litter.
    pub fn items(&mut self) -> Result<Vec<Item>> {
        let mut items = match self {
            Self::Folder(top) => items_below(top)?,
            Self::Zip(zip) => (0..zip.len())
                .map(|index| item_at(zip, index))
                .collect::<Result<_>>()?,
        };
        let of_python = items
            .iter()
            .filter_map(|item| item.path.strip_suffix("/pyvenv.cfg"));
        let environments: HashSet<_> = of_python
            .filter(|folder| folder.ends_with("env"))
            .map(PathBuf::from)
            .collect();
        items.retain(|item| {
            !is_litter(&item.path)
                && !Path::new(&item.path)
                    .ancestors()
                    .any(|it| environments.contains(it))
        });
        items.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(items)
    }

    pub fn copy(&mut self, item: &Item, to: &mut File) -> Result<()> {
        match (self, &item.place) {
            (Self::Zip(zip), Place::Entry(index)) => unzip::copy(zip, *index, to),
            (_, Place::Disk(path)) => Ok(io::copy(&mut File::open(path)?, to).map(drop)?),
            _ => bail!("it is not from this download"),
        }
    }
}

fn is_litter(path: &str) -> bool {
    let is_generated = path
        .rsplit('/')
        .skip(1)
        .any(|folder| GENERATED.contains(&folder));
    is_generated
        || path
            .split('/')
            .any(|name| name != ".." && files::is_litter(name.as_ref()))
}

fn items_below(top: &Path) -> Result<Vec<Item>> {
    // The top itself must be readable, or a whole class would go missing in silence.
    fs::read_dir(top)?;
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_litter(&files::shown(entry.path(), top))
    };
    let entries = WalkDir::new(top)
        .min_depth(1)
        .max_depth(MAX_DEPTH)
        .into_iter()
        .filter_entry(is_wanted);
    let item = |entry: Result<walkdir::DirEntry, walkdir::Error>| {
        let path = entry
            .as_ref()
            .map_or_else(|error| error.path().unwrap_or(top), walkdir::DirEntry::path)
            .to_owned();
        let kind = match entry.and_then(|entry| entry.metadata()) {
            Ok(about) if about.is_file() => Kind::File(Size(about.len())),
            Ok(about) if about.is_dir() => Kind::Folder,
            Ok(_) if path.is_symlink() => Kind::Unusable("it is a link".into()),
            Ok(_) => Kind::Unusable("it is not a regular file".into()),
            Err(error) => Kind::Unusable(
                error
                    .io_error()
                    .map_or("it cannot be read".into(), ToString::to_string),
            ),
        };
        Item {
            path: files::shown(&path, top),
            kind,
            place: Place::Disk(path),
        }
    };
    Ok(entries.map(item).collect())
}

fn item_at(zip: &mut Zip, index: usize) -> Result<Item> {
    let name = unzip::name_of(zip, index)?;
    let entry = zip.by_index_raw(index)?;
    let kind = match () {
        () if !unzip::stays_inside(&name) => Kind::Unusable("its path leaves the folder".into()),
        () if name.matches('/').count() > MAX_DEPTH => Kind::Unusable("it lies too deep".into()),
        () if entry.is_symlink() => Kind::Unusable("it is a link".into()),
        () if name.ends_with('/') => Kind::Folder,
        () => Kind::File(Size(entry.size())),
    };
    let path = Vec::from_iter(
        name.trim_end_matches('/')
            .split('/')
            .filter(|part| *part != "."),
    )
    .join("/");
    Ok(Item {
        path,
        kind,
        place: Place::Entry(index),
    })
}

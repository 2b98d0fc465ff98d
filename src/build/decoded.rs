//! Lets any language take sources that were saved as UTF-16.
//!
//! Such a program is built and run in a folder of its build. That has the decoded sources, and links to all else.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::Program;
use crate::sandbox::Permit;
use crate::support::{clean, files};

const FOLDER: &str = "decoded";

/// Does nothing unless a file of the program is UTF-16. Returns each copy with its original.
pub fn stage(
    program: &Program,
    folder: &Path,
    permit: Option<&Permit>,
    inputs: &mut Inputs,
    disk: &Disk,
) -> io::Result<Vec<(PathBuf, PathBuf)>> {
    let base = base_of(program, &disk.root);
    let needs_a_copy = |file: &PathBuf| {
        file.starts_with(base)
            && permit.is_none_or(|permit| permit.may_read(file))
            && is_utf_16(file)
    };
    let headers = program.headers();
    let own = program
        .sources()
        .chain(program.parts())
        .cloned()
        .chain(headers);
    let mut originals: BTreeSet<_> = own.filter(needs_a_copy).collect();
    if originals.is_empty() {
        return Ok(Vec::new());
    }
    let is_a_source = |file: &PathBuf| {
        program
            .language
            .extensions
            .contains(&files::extension_of(file))
    };
    originals.extend(
        files::own_files(program.folder())
            .filter(is_a_source)
            .filter(needs_a_copy),
    );
    // What is read through the links lies in the build's folder, where nothing is noted.
    inputs.add(base, Aspect::Tree, disk);

    let top = folder.join(FOLDER);
    // A `../` from a linked folder would lead back among the user's files.
    for source in program.sources().filter(|source| source.starts_with(base)) {
        open_folders(base, &top, files::relative(source, base))?;
    }
    let mut copies = Vec::new();
    for original in originals {
        let way = files::relative(&original, base);
        open_folders(base, &top, way)?;
        let copy = top.join(way);
        files::discard(&copy);
        write_decoded(&original, &copy)?;
        copies.push((copy, original));
    }
    Ok(copies)
}

/// The program that [`stage`] has made, if it made one.
pub fn as_built<'a>(program: &'a Program, folder: &Path, root: &Path) -> Cow<'a, Program> {
    let top = folder.join(FOLDER);
    if !top.is_dir() {
        return Cow::Borrowed(program);
    }
    let base = base_of(program, root);
    let mut moved = program.clone();
    for file in [&mut moved.main]
        .into_iter()
        .chain(&mut moved.others)
        .chain(&mut moved.driver)
    {
        if let Ok(way) = file.strip_prefix(base) {
            *file = top.join(way);
        }
    }
    Cow::Owned(moved)
}

/// Makes a compiler's output name the user's folder in place of the one that stands for it.
pub fn with_user_paths(output: &str, program: &Program, folder: &Path, root: &Path) -> String {
    let top = folder.join(FOLDER);
    let base = format!("{}/", base_of(program, root).display());
    output
        .replace(&format!("{}/", top.display()), &base)
        .replace(&format!("{}/", files::shown(&top, root)), &base)
}

pub fn is_utf_16(file: &Path) -> bool {
    let start = files::read_start(file, 2)
        .map(|(start, _)| start)
        .unwrap_or_default();
    Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// Never through a link, which would lead to the user's file.
pub fn write_decoded(original: &Path, copy: &Path) -> io::Result<()> {
    io::copy(
        &mut clean::decoded(File::open(original)?)?,
        &mut File::create_new(copy)?,
    )
    .map(drop)
}

/// The user's folder that the build's folder stands for.
fn base_of<'a>(program: &'a Program, root: &'a Path) -> &'a Path {
    match &program.own_folder {
        Some(own) if program.host.is_some() => own,
        _ if program.main.starts_with(root) => root,
        _ => program.folder(),
    }
}

/// Turns each folder on the way to a file into a folder of links.
fn open_folders(base: &Path, top: &Path, way: &Path) -> io::Result<()> {
    let folders: Vec<_> = way.ancestors().skip(1).collect();
    for folder in folders.into_iter().rev() {
        let place: PathBuf = top.join(folder).components().collect();
        if place.symlink_metadata().is_ok_and(|about| about.is_dir()) {
            continue;
        }
        files::discard(&place);
        fs::create_dir(&place)?;
        for entry in files::entries(base.join(folder)) {
            if let Some(name) = entry.file_name().filter(|name| !files::is_litter(name)) {
                symlink(&entry, place.join(name))?;
            }
        }
    }
    Ok(())
}

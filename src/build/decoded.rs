//! Lets any language take sources that were saved as UTF-16.
//!
//! Such a program is built and run in a folder of its build. That folder has the decoded sources,
//! and links to all else.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use crate::inputs::{Aspect, Disk, Inputs};
use crate::language::SourceCopy;
use crate::model::Program;
use crate::sandbox::SandboxAccess;
use crate::support::{clean, files};

const FOLDER: &str = "decoded";

/// Does nothing unless a file of the program is UTF-16.
pub fn stage(
    program: &Program,
    build_folder: &Path,
    access: Option<&SandboxAccess>,
    inputs: &mut Inputs,
    disk: &Disk,
) -> io::Result<Vec<SourceCopy>> {
    let base = base_of(program, &disk.root);
    let originals = files_to_decode(program, base, access);
    if originals.is_empty() {
        return Ok(Vec::new());
    }
    // What is read through the links lies in the build's folder, where nothing is noted.
    inputs.add(base, Aspect::Tree, disk);

    let top = build_folder.join(FOLDER);
    // A `../` from a linked folder would lead back among the user's files.
    for source in program.sources().filter(|source| source.starts_with(base)) {
        open_folders(base, &top, files::relative(source, base))?;
    }
    let mut copies = Vec::new();
    for original in originals {
        let relative = files::relative(&original, base);
        open_folders(base, &top, relative)?;
        let path = top.join(relative);
        files::discard(&path);
        write_decoded(&original, &path)?;
        copies.push(SourceCopy { path, original });
    }
    Ok(copies)
}

fn files_to_decode(
    program: &Program,
    base: &Path,
    access: Option<&SandboxAccess>,
) -> BTreeSet<PathBuf> {
    let mut files: BTreeSet<_> = program.sources().chain(program.parts()).cloned().collect();
    files.extend(program.headers());
    files.retain(|file| needs_decoding(file, base, access));
    if files.is_empty() {
        return files;
    }
    // The program may import other sources that were saved in the same way.
    for file in files::own_files(program.folder()) {
        if program.language.has_extension_of(&file) && needs_decoding(&file, base, access) {
            files.insert(file);
        }
    }
    files
}

fn needs_decoding(file: &Path, base: &Path, access: Option<&SandboxAccess>) -> bool {
    file.starts_with(base) && access.is_none_or(|access| access.may_read(file)) && is_utf_16(file)
}

/// The program that [`stage`] has made, if it made one.
pub fn as_built<'a>(program: &'a Program, build_folder: &Path, root: &Path) -> Cow<'a, Program> {
    let top = build_folder.join(FOLDER);
    if !top.is_dir() {
        return Cow::Borrowed(program);
    }
    let base = base_of(program, root);
    let mut moved = program.clone();
    let parts = moved.others.iter_mut().chain(&mut moved.driver);
    for file in parts.chain([&mut moved.main]) {
        if let Ok(relative) = file.strip_prefix(base) {
            *file = top.join(relative);
        }
    }
    Cow::Owned(moved)
}

/// Makes a compiler's output name the user's folder in place of the one that stands for it.
pub fn with_user_paths(
    output: &str,
    program: &Program,
    build_folder: &Path,
    root: &Path,
) -> String {
    let top = build_folder.join(FOLDER);
    let base = format!("{}/", base_of(program, root).display());
    output
        .replace(&format!("{}/", top.display()), &base)
        .replace(&format!("{}/", files::shown(&top, root)), &base)
}

pub fn is_utf_16(file: &Path) -> bool {
    let (start, _) = files::read_start(file, 2).unwrap_or_default();
    Encoding::for_bom(&start).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// The copy must be new, because a link in its place would lead to the user's file.
pub fn write_decoded(original: &Path, copy: &Path) -> io::Result<()> {
    let mut text = clean::decoded(File::open(original)?)?;
    io::copy(&mut text, &mut File::create_new(copy)?)?;
    Ok(())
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
fn open_folders(base: &Path, top: &Path, relative_file: &Path) -> io::Result<()> {
    let folders: Vec<_> = relative_file.ancestors().skip(1).collect();
    for folder in folders.into_iter().rev() {
        let place: PathBuf = top.join(folder).components().collect();
        if place.symlink_metadata().is_ok_and(|it| it.is_dir()) {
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

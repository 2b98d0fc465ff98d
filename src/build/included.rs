//! Lays a solution and its problem's own code together in the build's folder.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::context::BuildContext;
use super::decoded;
use super::failure::Failure;
use crate::inputs::{Aspect, Disk, Inputs};
use crate::language::{SourceCopy, source};
use crate::model::{Included, Program};
use crate::support::files;

/// In the build's folder.
pub const FOLDER: &str = "sources";

/// Does nothing unless the problem has code of its own. Returns the copies in the order made.
pub fn stage(
    program: &Program,
    build_folder: &Path,
    inputs: &mut Inputs,
    context: BuildContext<'_>,
) -> Result<Vec<SourceCopy>, Failure> {
    let disk = context.disk;
    let top = build_folder.join(FOLDER);
    let mut copies = Vec::new();
    match &program.included {
        None => return Ok(copies),
        Some(Included::Folders { folders, own }) => {
            if own.is_none() {
                copies = solution_copies(program, &top);
            }
            for layer in own.iter().chain(folders) {
                inputs.add(layer, Aspect::Tree, disk);
                for original in files::files_below(layer, files::is_clutter) {
                    let original = original?;
                    let path = top.join(files::relative(&original, layer));
                    copies.push(SourceCopy { path, original });
                }
            }
        }
        Some(Included::Archives { archives, .. }) => {
            for archive in archives {
                inputs.add(archive, Aspect::Content, disk);
                unpack(archive, &top, disk)?;
            }
            copies = solution_copies(program, &top);
        }
    }

    let headers = program.includes();
    for copy in &copies {
        context.check_link(&copy.original)?;
        inputs.add(&copy.original, Aspect::Content, disk);
        fs::create_dir_all(copy.path.parent().unwrap_or(&top))?;
        write_copy(copy, program, &headers)
            .with_context(|| files::shown(&copy.original, &disk.root))?;
    }
    Ok(copies)
}

/// The program that [`stage`] has made.
pub fn as_built<'a>(program: &'a Program, build_folder: &Path) -> Cow<'a, Program> {
    let Some(included) = &program.included else {
        return Cow::Borrowed(program);
    };
    let top = build_folder.join(FOLDER);
    let mut sources: Vec<_> = files::files_below(&top, files::is_clutter)
        .flatten()
        .filter(|file| program.language.has_extension_of(file))
        .collect();
    if matches!(included, Included::Archives { .. }) {
        sources.retain(|file| file.parent() == Some(&top));
    }
    sources.sort();

    let main = main_among(&sources, program, included, &top);
    if program.family().takes_all_sources {
        sources.retain(|source| *source != main);
    } else {
        sources.clear();
    }
    Cow::Owned(Program {
        main,
        others: sources,
        ..program.clone()
    })
}

/// The name that the main source must take, if any.
pub fn required_name(program: &Program) -> Option<&'static str> {
    match program.included {
        Some(Included::Archives { name, .. }) if program.others.is_empty() => Some(name),
        _ => None,
    }
}

fn unpack(archive: &Path, folder: &Path, disk: &Disk) -> Result<()> {
    File::open(archive)
        .and_then(|file| tar::Archive::new(file).unpack(folder))
        .with_context(|| format!("cannot unpack {}", files::shown(archive, &disk.root)))
}

fn write_copy(copy: &SourceCopy, program: &Program, headers: &[PathBuf]) -> io::Result<()> {
    let SourceCopy { path, original } = copy;
    // An archive may have left a link there, which would lead to the user's file.
    let _ = fs::remove_file(path);
    let is_code = program.language.has_extension_of(original) || headers.contains(original);
    if is_code && decoded::is_utf_16(original) {
        return decoded::write_decoded(original, path);
    }
    fs::copy(original, path)?;
    Ok(())
}

/// For the solution's sources, and the headers beside them.
fn solution_copies(program: &Program, top: &Path) -> Vec<SourceCopy> {
    let mut originals = Vec::new();
    if required_name(program).is_none() {
        originals = program.headers();
        originals.retain(|header| header.parent() == Some(program.folder()));
    }
    originals.extend(program.others.clone());

    let mut copies = Vec::new();
    for original in originals {
        let path = top.join(files::name_of(&original));
        copies.push(SourceCopy { path, original });
    }
    copies.push(SourceCopy {
        path: path_of_solution(program, top),
        original: program.main.clone(),
    });
    copies
}

/// Where the copy of the solution's main source is.
fn path_of_solution(program: &Program, top: &Path) -> PathBuf {
    if let Some(name) = required_name(program) {
        return top.join(name);
    }
    let solution_folder = match &program.included {
        Some(Included::Folders { own: Some(own), .. }) => own,
        _ => program.folder(),
    };
    top.join(files::relative(&program.main, solution_folder))
}

/// The program starts in a file called `main`, or else in the problem's driver.
fn main_among(sources: &[PathBuf], program: &Program, included: &Included, top: &Path) -> PathBuf {
    if let Some(named_main) = sources.iter().find(|file| source::is_named_main(file)) {
        return named_main.clone();
    }
    let solution = path_of_solution(program, top);
    for file in sources {
        let name = files::relative(file, top);
        let is_the_problems = included.layers().iter().any(|it| it.join(name).is_file());
        if is_the_problems && drives(file, &solution, program) {
            return file.clone();
        }
    }
    // A header is no source, and is compiled only where one includes it.
    match sources.first() {
        Some(first) if !sources.contains(&solution) => first.clone(),
        _ => solution,
    }
}

fn drives(driver: &Path, solution: &Path, program: &Program) -> bool {
    let syntax = program.family().syntax;
    if !syntax.has_main(driver) || may_use(solution, driver, program) {
        return false;
    }
    may_use(driver, solution, program) || !syntax.has_main(solution)
}

fn may_use(user: &Path, used: &Path, program: &Program) -> bool {
    let syntax = program.family().syntax;
    syntax.may_use(&source::read(user), &files::stem_of(used))
}

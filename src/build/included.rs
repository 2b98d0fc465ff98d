//! Lays a solution and its problem's own code together in the build's folder.

use std::borrow::Cow;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Builder, Failure, decoded};
use crate::inputs::{Aspect, Inputs};
use crate::language::source;
use crate::model::{Included, Program};
use crate::support::files;

pub const FOLDER: &str = "sources";

/// The name that the main source must take, if any.
pub fn name(program: &Program) -> Option<&'static str> {
    match program.included {
        Some(Included::Archives { name, .. }) if program.others.is_empty() => Some(name),
        _ => None,
    }
}

/// Returns each copy with its original, in the order of copying.
pub fn gather(
    program: &Program,
    folder: &Path,
    inputs: &mut Inputs,
    builder: &Builder,
) -> Result<Vec<(PathBuf, PathBuf)>, Failure> {
    let disk = &builder.disk;
    let (top, mut copies) = (folder.join(FOLDER), Vec::new());
    match &program.included {
        None => return Ok(copies),
        Some(Included::Folders { folders, own }) => {
            copies.extend(own_files(program, &top).filter(|_| own.is_none()));
            for layer in own.iter().chain(folders) {
                inputs.add(layer, Aspect::Tree, disk);
                let found =
                    files::files_below(layer, files::is_clutter).collect::<Result<Vec<_>, _>>()?;
                copies.extend(
                    found
                        .into_iter()
                        .map(|file| (top.join(files::relative(&file, layer)), file)),
                );
            }
        }
        Some(Included::Archives { archives, .. }) => {
            for archive in archives {
                inputs.add(archive, Aspect::Content, disk);
                let unpacked =
                    File::open(archive).and_then(|file| tar::Archive::new(file).unpack(&top));
                unpacked.with_context(|| {
                    format!("cannot unpack {}", files::shown(archive, &disk.root))
                })?;
            }
            copies.extend(own_files(program, &top));
        }
    }
    let headers = program.includes();
    let is_code = |file: &PathBuf| {
        program
            .language
            .extensions
            .contains(&files::extension_of(file))
            || headers.contains(file)
    };
    for (copy, original) in &copies {
        builder.check_link(original)?;
        inputs.add(original, Aspect::Content, disk);
        fs::create_dir_all(copy.parent().unwrap_or(&top))?;
        // An archive may have left a link there, which would lead to the user's file.
        let _ = fs::remove_file(copy);
        let copied = if is_code(original) && decoded::is_utf_16(original) {
            decoded::write_decoded(original, copy)
        } else {
            fs::copy(original, copy).map(drop)
        };
        copied.with_context(|| files::shown(original, &disk.root))?;
    }
    Ok(copies)
}

/// The sources, and the headers beside them.
fn own_files(program: &Program, top: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> {
    let is_beside =
        |file: &PathBuf| file.parent() == Some(program.folder()) && name(program).is_none();
    let headers = program
        .sources()
        .flat_map(|source| program.family().syntax.includes(source))
        .filter(is_beside);
    let others = headers
        .chain(program.others.clone())
        .map(|file| (top.join(files::name_of(&file)), file));
    Vec::from_iter(others.chain([(main_copy(program, top), program.main.clone())])).into_iter()
}

fn main_copy(program: &Program, top: &Path) -> PathBuf {
    let home = match &program.included {
        Some(Included::Folders { own: Some(own), .. }) => own,
        _ => program.folder(),
    };
    top.join(name(program).map_or(files::relative(&program.main, home), Path::new))
}

/// The program that [`gather`] has made. It starts in a file called `main`, or else in the problem's driver.
pub fn as_built<'a>(program: &'a Program, folder: &Path) -> Cow<'a, Program> {
    let Some(included) = &program.included else {
        return Cow::Borrowed(program);
    };
    let top = folder.join(FOLDER);
    let is_source = |file: &PathBuf| {
        let is_in_reach =
            matches!(included, Included::Folders { .. }) || file.parent() == Some(&top);
        is_in_reach
            && program
                .language
                .extensions
                .contains(&files::extension_of(file))
    };
    let mut sources: Vec<_> = files::files_below(&top, files::is_clutter)
        .flatten()
        .filter(is_source)
        .collect();
    sources.sort();
    let is_main = |file: &&PathBuf| source::is_named_main(file);
    let own = main_copy(program, &top);
    // A header is no source, and is compiled only where one includes it.
    let fallback = sources.first().filter(|_| !sources.contains(&own));
    let is_driver = |file: &&PathBuf| {
        let is_the_problems = included
            .layers()
            .iter()
            .any(|layer| layer.join(files::relative(file, &top)).is_file());
        let family = program.family();
        let uses = |user: &Path, used: &Path| {
            family
                .syntax
                .may_use(&source::read(user), &files::stem_of(used))
        };
        is_the_problems
            && family.syntax.has_main(file)
            && !uses(&own, file)
            && (uses(file, &own) || !family.syntax.has_main(&own))
    };
    let main = sources
        .iter()
        .find(is_main)
        .or_else(|| sources.iter().find(is_driver))
        .or(fallback)
        .unwrap_or(&own)
        .clone();
    sources.retain(|source| *source != main && program.family().takes_all_sources);
    Cow::Owned(Program {
        main,
        others: sources,
        ..program.clone()
    })
}

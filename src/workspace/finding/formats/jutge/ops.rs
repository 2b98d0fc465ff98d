//! Reads `CASE.ops` and `CASE.COMPILER.ops`, which hold the limits of one case.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use super::handler;
use crate::language::Compilers;
use crate::support::{clean, files};
use crate::workspace::finding::cases::{self, FoundCase};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::{Override, Pattern};

/// Each language's usual compiler on Jutge.org.
const USUAL_COMPILERS: [&str; 5] = ["G++", "GCC", "JDK", "Python3", "Rust"];

/// The overrides for one compiler come last, and so win.
pub fn read(
    folder: &Folder,
    cases: &[FoundCase],
    root: &Path,
    known: &Compilers,
    warnings: &mut Vec<String>,
) -> Result<Vec<Override>> {
    let mut overrides = Vec::new();
    for case in cases.iter().filter(|case| case.folder() == folder.path) {
        let siblings = folder.named_after(case.stem.file_name().unwrap_or_default());
        for file in siblings.filter(|file| files::extension_of(file) == "ops") {
            let mut entry = Override {
                cases: Pattern::new(&case.name),
                ..Override::default()
            };
            let stem = file.with_extension("");
            if stem != case.stem {
                entry.compilers = compilers_named_by(&stem, folder, known);
                if entry.compilers.is_none() {
                    continue;
                }
            }
            read_limits(file, &mut entry, root, warnings)?;
            overrides.push(entry);
        }
    }
    overrides.sort_by_key(|entry| entry.compilers.is_some());
    Ok(overrides)
}

/// Whom `CASE.COMPILER` is for. A language's usual compiler also stands for the language itself.
fn compilers_named_by(stem: &Path, folder: &Folder, known: &Compilers) -> Option<Vec<String>> {
    // `1.Go.ops` is for a case `1.Go`, if there is one.
    let mut namesakes = folder.with_stem(stem.file_name()?);
    if namesakes.any(|file| cases::is_case_file(file)) {
        return None;
    }
    let name = handler::compiler_named(stem.extension()?.to_str()?, known)?;
    let mut names = vec![name.clone()];
    if USUAL_COMPILERS.contains(&&*name)
        && let Ok(language) = known.named(&name)
    {
        names.push(language.name.clone());
    }
    Some(names)
}

fn read_limits(
    file: &Path,
    entry: &mut Override,
    root: &Path,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let name = files::shown(file, root);
    let flags = clean::read_settings(file).context(name.clone())?;
    for flag in flags.split_whitespace() {
        if !apply_flag(flag, entry).context(name.clone())? {
            warnings.push(format!("{name}: `{flag}` is not supported, and is ignored"));
        }
    }
    Ok(())
}

/// Says whether the flag is known.
fn apply_flag(flag: &str, entry: &mut Override) -> Result<bool> {
    let (name, values) = flag.split_once('=').unwrap_or((flag, ""));
    let mut values = values.splitn(2, ':');
    let first = values.next().unwrap_or_default();
    match name {
        "--maxtime" => entry.time_limit = Some(parse(first)?),
        "--maxoutput" => entry.output_limit = Some(parse(first)?),
        "--maxmem" => {
            entry.memory_limit = Some(parse(first)?);
            entry.stack_limit = values.next().map(parse).transpose()?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn parse<T: FromStr<Err = String>>(text: &str) -> Result<T> {
    text.parse().map_err(Error::msg)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Size;

    #[test]
    fn the_second_number_of_maxmem_is_the_stack() {
        let mut entry = Override::default();
        assert!(apply_flag("--maxmem=64:8", &mut entry).unwrap());
        assert_eq!(entry.memory_limit, Some(Size::mib(64)));
        assert_eq!(entry.stack_limit, Some(Size::mib(8)));
        assert!(!apply_flag("--maxfiles=3", &mut entry).unwrap());
        assert!(apply_flag("--maxtime=soon", &mut entry).is_err());
    }
}

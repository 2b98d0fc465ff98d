//! The programs that a layout or a setting declares, so that there is little to guess.

use std::path::{Path, PathBuf};

use super::drivers::{is_driver, with_driver};
use super::facts::Offered;
use super::folder::program_in;
use super::found::{FoundSolution, MissingLanguage, unknown_language};
use super::loose;
use crate::model::Program;
use crate::support::files;
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::{Options, Pattern, Settings, is_reserved_name};

/// A pattern may match files with these extensions, but they are no programs.
const NO_PROGRAMS: [&str; 6] = ["", "md", "txt", "yaml", "h", "hpp"];

/// Takes every source among `files` for a solution, or a part of one.
pub fn among(
    files: &[PathBuf],
    options: &Options,
    missing_language: MissingLanguage,
    settings: &Settings,
) -> Vec<FoundSolution> {
    let mut sources = Vec::new();
    let mut unknown = Vec::new();
    for file in files.iter().filter(|file| !is_reserved_name(file)) {
        sources.extend(settings.program(file));
        if settings.languages.is_unknown(file) {
            let obstacle = missing_language.obstacle(unknown_language(file));
            unknown.push(FoundSolution::new(file, Err(obstacle)));
        }
    }
    let mut solutions = if options.is_function_problem() {
        driven(sources)
    } else {
        linked(sources)
    };
    solutions.extend(unknown);
    solutions
}

/// The files, and the folders of sources, that the patterns with a slash name.
/// A pattern names only what lies at its own depth below the problem's folder.
pub fn nested(
    tree: &Folder,
    patterns: &[Pattern],
    missing_language: MissingLanguage,
    settings: &Settings,
) -> Vec<FoundSolution> {
    let mut patterns: Vec<_> = patterns.iter().collect();
    patterns.retain(|pattern| depth(pattern.as_str()) > 0);
    if patterns.is_empty() {
        return Vec::new();
    }
    let mut programs = Vec::new();
    for file in tree.all_files() {
        let may_be_a_program = !NO_PROGRAMS.contains(&&*files::extension_of(file));
        if may_be_a_program && is_named(file, &tree.path, &patterns) {
            let program = settings.program(file);
            programs.push((file, program.ok_or_else(|| unknown_language(file))));
        }
    }
    for folder in tree.walk() {
        if is_named(&folder.path, &tree.path, &patterns) {
            programs.push((&folder.path, program_in(folder, settings)));
        }
    }
    let mut solutions = Vec::new();
    for (path, program) in programs {
        let program = program.map_err(|why| missing_language.obstacle(why));
        solutions.push(FoundSolution::new(path, program));
    }
    solutions
}

/// `name` is a file or folder, from the problem's folder.
/// A compiled program's name stands for its source.
pub fn named(tree: &Folder, name: &str, settings: &Settings) -> Result<Program, String> {
    let path = files::normalized(&tree.path.join(name));
    if let Some(folder) = tree.walk().into_iter().find(|folder| folder.path == path) {
        return program_in(folder, settings).map_err(|why| format!("{name}: {why}"));
    }
    if path.is_file()
        && let Some(program) = settings.program(&path)
    {
        return Ok(program);
    }
    let stem = path.with_extension("");
    tree.files
        .iter()
        .filter(|file| file.with_extension("") == stem)
        .find_map(|file| settings.program(file))
        .ok_or_else(|| format!("there is no source for the program `{name}`"))
}

fn driven(mut sources: Vec<Program>) -> Vec<FoundSolution> {
    let drivers = sources.extract_if(.., |source| is_driver(&source.main));
    let drivers: Vec<_> = drivers.collect();
    let mut solutions = Vec::new();
    for source in sources {
        let path = source.main.clone();
        solutions.push(FoundSolution::new(&path, with_driver(source, &drivers)));
    }
    solutions
}

/// Imports play no part here: a source that another imports is a solution too.
fn linked(sources: Vec<Program>) -> Vec<FoundSolution> {
    let mut solutions = Vec::new();
    let mut linkable = Vec::new();
    for program in sources {
        if program.is_linkable() {
            linkable.push(Offered {
                can_start: program.has_main(),
                may_join: true,
                program,
            });
        } else {
            solutions.push(FoundSolution::runnable(program));
        }
    }
    let (joined, leftovers) = loose::join(&linkable, "");
    let joined = joined.into_iter().flat_map(|solution| solution.program);
    solutions.extend(joined.chain(leftovers).map(FoundSolution::runnable));
    solutions
}

fn is_named(path: &Path, top: &Path, patterns: &[&Pattern]) -> bool {
    let name = files::shown(path, top);
    patterns
        .iter()
        .any(|pattern| pattern.matches(&name) && depth(pattern.as_str()) == depth(&name))
}

fn depth(name: &str) -> usize {
    name.matches('/').count()
}

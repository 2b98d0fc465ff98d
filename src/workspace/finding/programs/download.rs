//! Tells the files of a Jutge.org download from the student's own.
//!
//! The download of a function problem holds a `main.*` that drives the student's function, and
//! perhaps a `code.*` to fill in. A student may also give those names to their own work, so the
//! files' content decides.

use std::collections::BTreeSet;
use std::path::Path;

use super::calls;
use crate::language::source;
use crate::model::Program;
use crate::support::files;
use crate::workspace::finding::jutge_id::carries_id;

/// The default stands for a problem with no download.
#[derive(Default)]
pub struct JutgeDownload<'a> {
    /// There is a folder for each language of the statement.
    pub folders: BTreeSet<&'a Path>,
    pub sample_input: Option<&'a Path>,
}

impl JutgeDownload<'_> {
    /// Whether the input is code that calls the program's functions.
    pub(super) fn calls_into(&self, program: &Program) -> bool {
        self.sample_input
            .is_some_and(|input| calls::calls_into(input, program))
    }

    /// Gives each source its driver. Takes the templates out of `sources`, and returns them:
    /// a student may yet have worked on one.
    pub(super) fn apply_templates(&self, sources: &mut Vec<Program>) -> Vec<Program> {
        let mut mains = Vec::new();
        for source in sources.iter() {
            if self.holds(source, "main") && !self.is_in_parts(source, sources) {
                mains.push(source.clone());
            }
        }
        let asked = functions_asked(&mains, sources);
        for main in &mains {
            self.give_driver(main, sources);
        }
        let mut solved_elsewhere = Vec::new();
        for source in sources.iter() {
            if !self.folders.contains(source.folder()) || carries_id(source) {
                solved_elsewhere.push(source.language.clone());
            }
        }
        let templates = sources.extract_if(.., |source| {
            if mains.contains(source) {
                return leaves_any_open(source, &asked);
            }
            self.holds(source, "code")
                && (solved_elsewhere.contains(&source.language) || is_blank(source, &asked))
        });
        templates.collect()
    }

    fn holds(&self, program: &Program, stem: &str) -> bool {
        self.folders.contains(program.folder()) && files::stem_of(&program.main) == stem
    }

    /// If `main` drives any of the sources, it is no longer one of them.
    fn give_driver(&self, main: &Program, sources: &mut Vec<Program>) {
        let mut drives_any = false;
        for source in sources.iter_mut() {
            if self.holds(source, "main") || supplied(source, main).is_empty() {
                continue;
            }
            drives_any = true;
            if source.driver.is_none() || source.folder() == main.folder() {
                source.driver = Some(main.main.clone());
            }
        }
        if drives_any {
            sources.retain(|source| source != main);
        }
    }

    /// Whether the C or C++ files beside `main` are to be linked with it.
    /// Otherwise they are rival versions of its function.
    fn is_in_parts(&self, main: &Program, sources: &[Program]) -> bool {
        let parts = sources.iter().filter(|own| self.may_be_a_part(own, main));
        let supplies: Vec<_> = parts.map(|part| supplied(part, main)).collect();
        let Some((first, others)) = supplies.split_first() else {
            return false;
        };
        if supplies.iter().all(BTreeSet::is_empty) {
            let mut rivals = sources.iter().filter(|source| *source != main);
            return rivals.all(|source| supplied(source, main).is_empty());
        }
        if others.is_empty() {
            return !main.includes().is_empty();
        }
        others.iter().any(|other| other != first)
    }

    fn may_be_a_part(&self, source: &Program, main: &Program) -> bool {
        if source.folder() != main.folder() || !source.is_linkable() || !main.is_linkable() {
            return false;
        }
        let stands_alone = carries_id(source) || self.holds(source, "code") || source.has_main();
        !stands_alone && source::read(&source.main).contains(';')
    }
}

/// The functions that one of the `mains` promises, or lacks while another source defines them.
/// The names are the same in each language.
fn functions_asked(mains: &[Program], sources: &[Program]) -> BTreeSet<String> {
    if mains.is_empty() {
        return BTreeSet::new();
    }
    let defined: BTreeSet<_> = sources.iter().flat_map(definitions).collect();
    let mut asked = BTreeSet::new();
    for main in mains {
        let code = source::read(&main.main);
        let lacking = defined.iter().filter(|name| lacks(main, &code, name));
        asked.extend(lacking.cloned());
        if let Some(functions) = main.family().functions {
            for name in functions.promised(&code) {
                if !is_in_a_header(name, main) {
                    asked.insert(name.to_owned());
                }
            }
        }
    }
    asked
}

/// The names that `main` leaves open and `source` defines.
fn supplied(source: &Program, main: &Program) -> BTreeSet<String> {
    if source.language != main.language {
        return BTreeSet::new();
    }
    let code = source::read(&main.main);
    let mut names = definitions(source);
    names.retain(|name| lacks(main, &code, name));
    names
}

fn definitions(source: &Program) -> BTreeSet<String> {
    let Some(functions) = source.family().functions else {
        return BTreeSet::new();
    };
    let code = source::read(&source.main);
    let names = functions.definitions(&code);
    names.into_iter().map(str::to_owned).collect()
}

/// `code` is the text of `main`.
fn lacks(main: &Program, code: &str, name: &str) -> bool {
    match main.family().functions {
        Some(functions) => functions.leaves_open(code, name) && !is_in_a_header(name, main),
        None => code.contains(&format!("Solution.{name}(")) && !code.contains("class Solution"),
    }
}

fn is_in_a_header(name: &str, main: &Program) -> bool {
    let Some(functions) = main.family().functions else {
        return false;
    };
    main.includes()
        .iter()
        .any(|header| functions.definitions(&source::read(header)).contains(&name))
}

/// In a language whose functions cannot be read, any function that is asked for counts as open.
fn leaves_any_open(main: &Program, asked: &BTreeSet<String>) -> bool {
    let Some(functions) = main.family().functions else {
        return !asked.is_empty();
    };
    let code = source::read(&main.main);
    asked.iter().any(|name| functions.leaves_open(&code, name))
}

fn is_blank(source: &Program, asked: &BTreeSet<String>) -> bool {
    match source.family().functions {
        Some(functions) => functions.is_blank(&source::read(&source.main)),
        None => !asked.is_empty(),
    }
}

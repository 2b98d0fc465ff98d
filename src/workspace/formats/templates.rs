//! The download of a function problem holds a `main.*` that drives the student's function, and perhaps a
//! `code.*` to fill in. A student may also give those names to their own work, so their content decides.

use std::collections::BTreeSet;
use std::path::Path;

use super::jutge_id::carries_id;
use crate::language::source;
use crate::model::Program;
use crate::support::files;
use crate::workspace::setup;

/// One Jutge problem's download, once for each language of its statement.
#[derive(Default)]
pub struct Downloads<'a> {
    pub folders: BTreeSet<&'a Path>,
    pub sample_input: Option<&'a Path>,
}

impl Downloads<'_> {
    fn holds(&self, program: &Program, stem: &str) -> bool {
        self.folders.contains(program.folder()) && files::stem_of(&program.main) == stem
    }

    /// Whether a `main.*` among `sources` lacks something that `program` defines.
    pub fn drive(&self, program: &Program, sources: &[Program]) -> bool {
        sources.iter().any(|main| {
            self.holds(main, "main") && main != program && !supplied(program, main).is_empty()
        })
    }

    /// Whether the input is code that calls the program's functions.
    pub fn call_into(&self, program: &Program) -> bool {
        self.sample_input
            .is_some_and(|input| setup::calls_into(input, program))
    }

    /// Gives each source its driver. Takes the templates out of `sources`, and returns them:
    /// a student may yet have worked on one.
    pub fn apply_templates(&self, sources: &mut Vec<Program>) -> Vec<Program> {
        let mains = sources
            .iter()
            .filter(|program| self.holds(program, "main") && !self.is_in_parts(program, sources));
        let mains: Vec<_> = mains.cloned().collect();
        let asked = Self::functions_asked(&mains, sources);
        for main in &mains {
            let is_driven = |program: &&mut Program| {
                !self.holds(program, "main") && !supplied(program, main).is_empty()
            };
            let driven: Vec<_> = sources.iter_mut().filter(is_driven).collect();
            let drives = !driven.is_empty();
            for program in driven
                .into_iter()
                .filter(|it| it.driver.is_none() || it.folder() == main.folder())
            {
                program.driver = Some(main.main.clone());
            }
            sources.retain(|program| !drives || program != main);
        }

        let elsewhere = sources
            .iter()
            .filter(|program| !self.folders.contains(program.folder()) || carries_id(program));
        let solved_elsewhere: Vec<_> = elsewhere.map(|program| program.language.clone()).collect();
        let is_template = |program: &mut Program| {
            let (functions, code) = (program.family().functions, || source::read(&program.main));
            if mains.contains(program) {
                return asked.iter().any(|name| {
                    functions.is_none_or(|functions| functions.leaves_open(&code(), name))
                });
            }
            let is_blank =
                || functions.map_or(!asked.is_empty(), |functions| functions.is_blank(&code()));
            self.holds(program, "code")
                && (solved_elsewhere.contains(&program.language) || is_blank())
        };
        sources.extract_if(.., is_template).collect()
    }

    /// What one of the `mains` promises, or lacks and another source defines. The names are the same in each language.
    fn functions_asked(mains: &[Program], sources: &[Program]) -> BTreeSet<String> {
        let sources = sources.iter().filter(|_| !mains.is_empty());
        let texts: Vec<_> = sources
            .filter_map(|it| Some((it.family().functions?, source::read(&it.main))))
            .collect();
        let defined: BTreeSet<_> = texts
            .iter()
            .flat_map(|(functions, code)| functions.definitions(code))
            .collect();
        let mut asked = BTreeSet::new();
        for main in mains {
            let (functions, code) = (main.family().functions, source::read(&main.main));
            let lacks = |name: &&&str| match functions {
                Some(functions) => {
                    functions.leaves_open(&code, name) && !is_in_a_header(name, main)
                }
                None => {
                    code.contains(&format!("Solution.{name}(")) && !code.contains("class Solution")
                }
            };
            let promised = functions
                .iter()
                .flat_map(|functions| functions.promised(&code));
            let promised = promised.filter(|name| !is_in_a_header(name, main));
            asked.extend(
                defined
                    .iter()
                    .filter(lacks)
                    .copied()
                    .chain(promised)
                    .map(str::to_owned),
            );
        }
        asked
    }

    /// Whether the C or C++ files beside `main` are to be linked with it, and are no rival versions of its function.
    fn is_in_parts(&self, main: &Program, sources: &[Program]) -> bool {
        let may_be_a_part = |program: &&Program| {
            (program.folder() == main.folder() && program.is_linkable() && main.is_linkable())
                && !(carries_id(program) || self.holds(program, "code") || program.has_main())
                && source::read(&program.main).contains(';')
        };
        let supplies: Vec<_> = sources
            .iter()
            .filter(may_be_a_part)
            .map(|part| supplied(part, main))
            .collect();
        match &supplies[..] {
            [] => false,
            all if all.iter().all(Vec::is_empty) => sources
                .iter()
                .all(|it| it == main || supplied(it, main).is_empty()),
            [_] => !main.includes().is_empty(),
            [first, others @ ..] => others.iter().any(|other| other != first),
        }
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

/// The names that `main` leaves open and `program` defines.
fn supplied(program: &Program, main: &Program) -> Vec<String> {
    let Some(functions) = main
        .family()
        .functions
        .filter(|_| program.language == main.language)
    else {
        return Vec::new();
    };
    let (code, main_code) = (source::read(&program.main), source::read(&main.main));
    let names: BTreeSet<_> = functions.definitions(&code).into_iter().collect();
    let is_open =
        |name: &&str| functions.leaves_open(&main_code, name) && !is_in_a_header(name, main);
    names
        .into_iter()
        .filter(is_open)
        .map(str::to_owned)
        .collect()
}

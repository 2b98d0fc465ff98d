//! What one problem will be in the workspace: its files and its table of settings.
//!
//! The table starts as all the settings that hold for the problem where it lies. So a new setting
//! needs no code here.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::cases::ImportedCases;
use super::origin::{Copies, ImportOrigin};
use super::sources::ImportedSources;
use super::starter;
use crate::model::{Problem, Program};
use crate::spec;
use crate::workspace::settings::Settings;
use crate::workspace::starter::Starter;
use crate::workspace::{Options, Pattern};

pub struct Imported {
    pub id: String,
    pub cases: usize,
    /// A problem with no solution got a starter.
    pub solutions: usize,
    pub notes: Vec<String>,
}

pub struct ImportPlan {
    pub summary: Imported,
    pub sources: Copies,
    pub cases: Copies,
    pub options: Options,
    pub starter: Option<Starter>,
}

impl ImportPlan {
    /// `home` are the settings of the workspace that takes the problem.
    pub fn new(
        problem: &Problem,
        origin: &ImportOrigin<'_>,
        id: String,
        home: &Settings,
        language: &str,
    ) -> Result<Self> {
        let abroad = &origin.workspace.settings;
        let mut options = origin.workspace.options[&problem.id].clone();
        for name in options.compiler_names() {
            ensure!(
                home.compilers.named(name).is_ok(),
                "`{id}` needs the compiler `{name}`; \
                 copy its table into this workspace's judge.toml first"
            );
        }
        let cases = ImportedCases::of(problem);
        let mut notes = notes_on_languages(problem, &id, abroad, home);
        notes.extend(cases.notes(&id, origin.workspace));
        // The copies have the workspace's usual names.
        options.case_names = None;

        let mut sources = ImportedSources::of(problem, origin)?;
        // The spec may have lain anywhere. Its copy has the usual name too.
        options.spec = None;
        if let Some(file) = origin.workspace.spec_of(problem) {
            sources.copies.retain(|_, original| *original != file);
            sources.copies.insert(spec::FILE_NAME.into(), file);
        }
        list_solutions(&sources, abroad, &mut options);
        if sources.appends_main {
            options.append_main = Some(true);
        }
        let mut starter = None;
        if sources.solutions.is_empty() {
            starter = Some(starter::choose(
                problem,
                &cases,
                &sources,
                language,
                &mut options,
            ));
        }
        let ignored = options.defaults_to_ignore(&home.defaults)?;
        options.ignore_defaults = Some(ignored).filter(|keys| !keys.is_empty());
        Ok(Self {
            summary: Imported {
                id,
                cases: cases.kept.len(),
                solutions: sources.solutions.len(),
                notes,
            },
            cases: cases.copies(),
            sources: sources.copies,
            options,
            starter,
        })
    }

    /// The files that are copied.
    pub fn originals(&self) -> impl Iterator<Item = &PathBuf> {
        self.cases.values().chain(self.sources.values())
    }
}

/// Sets `solutions` if the workspace would otherwise find other solutions than the origin did.
fn list_solutions(sources: &ImportedSources, abroad: &Settings, options: &mut Options) {
    let names = &sources.solutions;
    let at_the_top = sources
        .copies
        .keys()
        .filter(|path| path.iter().count() == 1 && abroad.is_solution_source(path));
    let needs_a_list = options.solutions.is_some()
        || names.iter().any(|name| name.contains('/'))
        || at_the_top.count() > names.len();
    if !needs_a_list {
        return;
    }
    if names.is_empty() {
        // The starter will be the only solution.
        options.solutions = Some(vec![Pattern::new("solution.*")]);
    } else if !names.iter().all(|name| is_listed(name, options)) {
        options.solutions = Some(names.iter().map(Pattern::new).collect());
    }
}

fn is_listed(name: &str, options: &Options) -> bool {
    let mut patterns = options.solutions.iter().flatten();
    patterns.any(|pattern| pattern.matches(name))
}

/// The tables of languages and compilers are the whole root's, so they are not copied.
fn notes_on_languages(
    problem: &Problem,
    id: &str,
    abroad: &Settings,
    home: &Settings,
) -> Vec<String> {
    let solutions = problem.solutions.iter().flat_map(|own| &own.program);
    let mut tables = BTreeSet::new();
    for program in solutions.chain(problem.helper_programs()) {
        if !is_built_alike(program, abroad, home) {
            tables.insert(program.language.table());
        }
    }
    let mut notes = Vec::new();
    for table in tables {
        notes.push(format!(
            "{table} is not the same here as where `{id}` came from, so its verdicts may differ"
        ));
    }
    notes
}

fn is_built_alike(program: &Program, abroad: &Settings, home: &Settings) -> bool {
    let [language_abroad, language_here] = [abroad, home].map(|settings| {
        let language = settings.languages.of(&program.main);
        language.map(|language| language.name.clone())
    });
    let compiler = program.language.compiler_name();
    language_abroad == language_here
        && abroad.compilers.named(compiler).ok() == home.compilers.named(compiler).ok()
}

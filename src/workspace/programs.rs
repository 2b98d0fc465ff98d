//! Decides which source files make up which programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::tree::Folder;
use crate::language::{Flaw, Languages, PYTHON_2, source};
use crate::model::{Obstacle, Program, Solution, Verdict};
use crate::support::files;

/// Stems of the programs that are not solutions.
const ROLES: [&str; 5] = [
    "checker",
    "interactor",
    "generator",
    "validator",
    "reference",
];

pub const NO_MAIN: &str = "it has no `main`, and no main file beside the cases uses it";

/// A file or folder that is meant as a solution.
pub struct Entry {
    pub path: PathBuf,
    pub program: Result<Program, Obstacle>,
    pub on_request: bool,
}

impl Entry {
    pub fn new(path: &Path, program: Result<Program, Obstacle>) -> Self {
        Self {
            path: path.to_owned(),
            program,
            on_request: false,
        }
    }

    pub fn runnable(program: Program) -> Self {
        Self {
            path: program.main.clone(),
            program: Ok(program),
            on_request: false,
        }
    }

    pub fn on_request(program: Program) -> Self {
        Self {
            on_request: true,
            ..Self::runnable(program)
        }
    }

    pub fn into_solution(self, name: String, expected: Vec<Verdict>) -> Solution {
        let Self {
            path,
            program,
            on_request,
        } = self;
        Solution {
            name,
            expected,
            is_partial: false,
            path,
            program,
            on_request,
            may_lack_tools: false,
            time_basis: None,
            student: None,
        }
    }
}

pub fn has_role(file: &Path) -> bool {
    file.file_stem()
        .is_some_and(|stem| ROLES.iter().any(|role| stem == *role))
}

pub fn of_file(file: &Path, languages: &Languages) -> Option<Program> {
    languages
        .of(file)
        .map(|language| Program::new(file.to_owned(), language))
}

pub fn unknown_language(file: &Path) -> String {
    let extension = files::extension_of(file);
    if extension == "py2" {
        return PYTHON_2.into();
    }
    format!(
        "no language is known for `.{extension}` files; add a [languages.NAME] table to judge.toml"
    )
}

/// Programs, and the sources that are sure to be failed attempts at one.
#[derive(Default)]
pub struct Linked {
    pub programs: Vec<Program>,
    pub flawed: Vec<Program>,
}

/// Where one C or C++ file of a folder has `main` and its siblings have none, they become one program.
pub fn link(programs: Vec<Program>, may_join: impl Fn(&Program) -> bool) -> Linked {
    let (linkable, others): (Vec<_>, Vec<_>) = programs
        .into_iter()
        .partition(|program| program.is_linkable() && may_join(program));
    let (mut linked, mut by_folder) = (
        Linked {
            programs: others,
            flawed: Vec::new(),
        },
        BTreeMap::<_, Vec<_>>::new(),
    );
    linkable.into_iter().for_each(|program| {
        by_folder
            .entry(program.folder().to_owned())
            .or_default()
            .push(program)
    });
    for siblings in by_folder.into_values() {
        if linked.join(&siblings) {
            continue;
        }
        // A C program and a C++ one may lie side by side, each in several files.
        let language = siblings[0].language.clone();
        let (alike, others): (Vec<_>, _) = siblings
            .into_iter()
            .partition(|other| other.language == language);
        for group in [alike, others] {
            if !linked.join(&group) {
                linked.programs.extend(group);
            }
        }
    }
    linked
}

impl Linked {
    /// Does nothing, and says so, unless exactly one of several has `main`.
    fn join(&mut self, siblings: &[Program]) -> bool {
        let mut mains = siblings
            .iter()
            .filter(|program| siblings.len() > 1 && program.has_main());
        let (Some(main), None) = (mains.next(), mains.next()) else {
            return false;
        };
        let included: Vec<_> = siblings.iter().flat_map(Program::includes).collect();
        let mut joined = main.clone();
        for part in siblings.iter().filter(|part| *part != main) {
            // A file that another includes is already part of it.
            if included.contains(&part.main) {
                joined.modules.push(part.main.clone());
            } else if flaw(part, siblings).is_some() {
                self.flawed.push(part.clone());
                continue;
            } else {
                joined.others.push(part.main.clone());
            }
            if part.family().link_rank > joined.family().link_rank {
                joined.language = part.language.clone();
            }
        }
        self.programs.push(joined);
        true
    }
}

/// For a source with no `main`.
pub fn flaw(program: &Program, siblings: &[Program]) -> Option<Flaw> {
    let neighbours: Vec<_> = siblings
        .iter()
        .map(|other| &*other.main)
        .filter(|other| *other != program.main)
        .collect();
    program.family().syntax.flaw(&program.main, &neighbours)
}

/// A folder of sources that is one program.
pub fn of_folder(folder: &Folder, languages: &Languages) -> Result<Program, String> {
    if folder.file("build").or(folder.file("run")).is_some() {
        return Err("programs with their own `build` or `run` script are not supported".into());
    }
    let mut sources: Vec<_> = folder
        .files
        .iter()
        .filter_map(|file| of_file(file, languages))
        .collect();
    if sources.is_empty() {
        sources.extend(
            folder
                .walk()
                .iter()
                .flat_map(|below| &below.files)
                .filter_map(|file| of_file(file, languages)),
        );
    }
    let is_named_main = |program: &&Program| source::is_named_main(&program.main);
    let is_imported = |program: &Program| {
        let name = files::stem_of(&program.main);
        sources.iter().any(|other| {
            other != program
                && other
                    .family()
                    .syntax
                    .imports(&source::read(&other.main), &name)
        })
    };
    let whole: Vec<_> = sources
        .iter()
        .filter(|program| sources.len() == 1 || (program.has_main() && !is_imported(program)))
        .collect();
    let main = match (whole.iter().copied().find(is_named_main), &whole[..]) {
        (Some(main), _) | (None, &[main]) => main,
        _ if sources.is_empty() => {
            return Err(folder
                .files
                .first()
                .map_or("it holds no source".into(), |file| unknown_language(file)));
        }
        _ => {
            return Err(
                "it is not clear which of its sources is the main one; name that one `main`".into(),
            );
        }
    };
    let included = main.includes();
    let alike = sources
        .iter()
        .filter(|other| main.family().takes_all_sources && other.language == main.language);
    let others = alike.filter(|other| *other != main && !included.contains(&other.main));
    let (others, own_folder) = (
        others.map(|other| other.main.clone()).collect(),
        Some(folder.path.clone()),
    );
    Ok(Program {
        others,
        own_folder,
        ..main.clone()
    })
}

/// A file or folder, from the problem's folder. A compiled program's name stands for its source.
pub fn at(tree: &Folder, name: &str, languages: &Languages) -> Result<Program, String> {
    let path = files::normalized(&tree.path.join(name));
    if let Some(folder) = tree.walk().into_iter().find(|folder| folder.path == path) {
        return of_folder(folder, languages).map_err(|why| format!("{name}: {why}"));
    }
    let same_stem = tree
        .files
        .iter()
        .filter(|file| file.with_extension("") == path.with_extension(""));
    let found = path
        .is_file()
        .then_some(&path)
        .into_iter()
        .chain(same_stem)
        .find_map(|file| of_file(file, languages));
    found.ok_or_else(|| format!("there is no source for the program `{name}`"))
}

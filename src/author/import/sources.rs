//! Lays a problem's files out so that a workspace finds the same programs in them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::origin::{Copies, ImportOrigin};
use crate::model::{Problem, Program};
use crate::support::files;
use crate::workspace::settings::Settings;

pub struct ImportedSources {
    pub copies: Copies,
    /// The solutions' new names.
    pub solutions: Vec<String>,
    /// The problem asks for a function, to which its `main.*` is appended.
    pub appends_main: bool,
    /// The originals that a program needs in the top folder.
    needed: Vec<PathBuf>,
}

impl ImportedSources {
    pub fn of(problem: &Problem, origin: &ImportOrigin<'_>) -> Result<Self> {
        let solutions = judged_solutions(problem);
        let programs = solutions.iter().map(|(_, program)| program);
        let mut drivers: Vec<_> = programs.clone().flat_map(|own| &own.driver).collect();
        if solutions.is_empty() {
            drivers = waiting_drivers(problem);
        }
        let mut sources = Self {
            copies: origin.folder_of(problem)?,
            solutions: Vec::new(),
            appends_main: drivers.iter().any(|file| files::stem_of(file) == "main"),
            needed: Vec::new(),
        };
        for driver in drivers {
            sources.copy_to_the_top(driver);
            sources.needed.push(driver.clone());
        }
        for helper in problem.helper_programs() {
            sources.needed.extend(origin.files_of(helper));
        }
        let c_programs = programs.filter(|program| program.is_linkable()).count();
        for (path, program) in solutions {
            let parts = origin.files_of(program);
            // At the top it might get another's driver, or share its parts with another `main`.
            let suits_the_top = sources.appends_main == program.appended_main().is_some()
                && (program.others.is_empty() || c_programs == 1);
            let may_stay = suits_the_top || program.folder() != problem.folder;
            let name = if may_stay && sources.has_in_place(&parts, &problem.folder) {
                sources.needed.extend(parts);
                files::shown(path, &problem.folder)
            } else if suits_the_top && (parts.len() == 1 || program.driver.is_some()) {
                sources.add_at_the_top(&parts)
            } else {
                sources.add_in_a_folder(program, &parts)
            };
            sources.solutions.push(name);
        }
        sources.move_stray_c_files(&origin.workspace.settings);
        Ok(sources)
    }

    /// Whether each file is already copied to the same path from the problem's folder.
    fn has_in_place(&self, parts: &[PathBuf], folder: &Path) -> bool {
        let mut parts = parts.iter();
        parts.all(|part| self.copies.get(files::relative(part, folder)) == Some(part))
    }

    /// The main source comes first among `parts`. Gives its new name.
    fn add_at_the_top(&mut self, parts: &[PathBuf]) -> String {
        let main = &parts[0];
        let name = self.free_name(main);
        for part in &parts[1..] {
            self.copy_to_the_top(part);
        }
        self.copies.insert(name.clone().into(), main.clone());
        self.needed.extend_from_slice(parts);
        name
    }

    fn copy_to_the_top(&mut self, file: &Path) {
        let name = files::name_of(file);
        self.copies.insert(name.into(), file.to_owned());
    }

    fn free_name(&self, file: &Path) -> String {
        let mut name = files::name_of(file);
        let mut number = 1;
        while let Some(taken) = self.copies.get(Path::new(&name))
            && taken != file
        {
            number += 1;
            name = format!("{number}-{}", files::name_of(file));
        }
        name
    }

    /// The folder is wide enough for any `../` in the program's includes. Gives the new name.
    fn add_in_a_folder(&mut self, program: &Program, parts: &[PathBuf]) -> String {
        let mut folders = program.folder().ancestors();
        let old_top = folders
            .find(|folder| parts.iter().all(|part| part.starts_with(folder)))
            .unwrap_or(program.folder());
        let new_top = Path::new("solutions").join((self.solutions.len() + 1).to_string());
        for part in parts {
            let name = new_top.join(files::relative(part, old_top));
            self.copies.insert(name, part.clone());
        }
        let solution = if program.others.is_empty() {
            &program.main
        } else {
            program.folder()
        };
        let name = files::normalized(&new_top.join(files::relative(solution, old_top)));
        name.to_string_lossy().into_owned()
    }

    /// Any other C or C++ file at the top would be linked into a solution.
    fn move_stray_c_files(&mut self, settings: &Settings) {
        let strays = self.copies.extract_if(.., |name, file| {
            let is_c = settings.program(file).is_some_and(|own| own.is_linkable());
            is_c && name.iter().count() == 1 && !self.needed.contains(file)
        });
        for (name, file) in Vec::from_iter(strays) {
            if self.copies.values().all(|copied| *copied != file) {
                self.copies.insert(Path::new("unused").join(name), file);
            }
        }
    }
}

/// The `main.*` files of a function problem that nobody has solved yet.
pub fn waiting_drivers(problem: &Problem) -> Vec<&PathBuf> {
    let templates = problem.solutions.iter().filter(|own| own.on_request);
    let mut drivers = Vec::new();
    for template in templates.flat_map(|template| &template.program) {
        if template.family().functions.is_none() {
            continue;
        }
        if let Some(main) = template.appended_main() {
            drivers.push(main);
        } else if files::stem_of(&template.main) == "main" {
            drivers.push(&template.main);
        }
    }
    drivers
}

/// The path and the program of each solution that is judged without being named.
fn judged_solutions(problem: &Problem) -> Vec<(&PathBuf, &Program)> {
    let mut solutions = Vec::new();
    for solution in problem.solutions.iter().filter(|own| !own.on_request) {
        if let Ok(program) = &solution.program {
            solutions.push((&solution.path, program));
        }
    }
    solutions
}

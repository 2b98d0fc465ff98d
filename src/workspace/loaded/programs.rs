//! Makes any file a program for a problem, as if it were one of the problem's own solutions.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Workspace;
use crate::model::{Obstacle, Problem, Program, Solution};
use crate::store::{Entry, Store};
use crate::support::{files, words};
use crate::workspace::assembly::{self, ProgramSettings};
use crate::workspace::finding::programs::{self, FoundSolution, Grouping, Offered};
use crate::workspace::settings::CaseRecipe;

impl Workspace {
    /// `name` is a file in the problem's folder, or a path.
    pub fn program_named(&self, problem: &Problem, name: &str) -> Result<Program> {
        let paths = [
            files::normalized(&problem.folder.join(name)),
            files::normalized(&std::path::absolute(name)?),
        ];
        for solution in &problem.solutions {
            if solution.name == name || paths.contains(&solution.path) {
                return solution.program_or_error();
            }
        }
        let Some(path) = paths.iter().find(|path| path.is_file()) else {
            let names = problem.solutions.iter().map(|solution| &*solution.name);
            let nearest = words::nearest(name, names);
            bail!("`{}` has no program `{name}`{nearest}", problem.id);
        };
        if let Some(helper) = problem.helper_programs().find(|own| own.main == *path) {
            return Ok(helper.clone());
        }
        let name = self.shown(path);
        let program = self.program_settings(problem).program(path);
        let mut program = program.with_context(|| format!("no language is known for {name}"))?;
        // A student's file is judged again as it was graded.
        if let Some(folder) = self.student_folder(path) {
            program = self.with_parts(program, &folder);
            program = program.of_student(folder, &problem.folder);
        }
        self.fitted(problem, program)
            .map_err(|obstacle| obstacle.into_error(&name))
    }

    /// `None` if the recipe's inputs are drawn from the problem's spec.
    pub fn generator_of<'a>(
        &self,
        problem: &'a Problem,
        recipe: &CaseRecipe,
    ) -> Result<Option<&'a Program>> {
        let folder = self.shown(&problem.folder);
        for (name, program) in &problem.helpers.generators {
            if recipe.generator.as_ref() == Some(name) {
                return program
                    .as_ref()
                    .map(Some)
                    .map_err(|why| anyhow!("in {folder}, {why}"));
            }
        }
        if let Some(usual) = &problem.helpers.generator {
            return Ok(Some(usual));
        }
        ensure!(
            self.spec_of(problem).is_some(),
            "{folder} has no generator.*, and the recipe names no other; \
             `judge spec {}` drafts an input.spec to draw from",
            words::shell_word(&problem.id)
        );
        ensure!(
            !recipe.has_args(),
            "`args` are for a generator, and {folder} has only a spec"
        );
        Ok(None)
    }

    /// A program from elsewhere, with what the problem gives its own solutions.
    pub(in crate::workspace) fn fitted(
        &self,
        problem: &Problem,
        program: Program,
    ) -> Result<Program, Obstacle> {
        let program = self.with_driver(problem, program)?;
        let mut program_settings = self.program_settings(problem);
        program_settings.guess_calls([&program]);
        let path = program.main.clone();
        program_settings.apply(program, &path)
    }

    /// A solution from elsewhere, whose limits follow the setter's as the problem's own do.
    pub(in crate::workspace) fn outside_solution(
        &self,
        problem: &Problem,
        found: FoundSolution,
        name: String,
    ) -> Solution {
        let options = &self.options[&problem.id];
        let mut solution = found.into_solution(name);
        solution.time_basis = assembly::time_basis(&solution, &problem.solutions, problem, options);
        solution
    }

    pub(in crate::workspace) fn program_settings<'a>(
        &'a self,
        problem: &'a Problem,
    ) -> ProgramSettings<'a> {
        ProgramSettings::of(problem, &self.options[&problem.id], &self.settings)
    }

    /// In a function problem, a program gets the `main.*` of its language.
    fn with_driver(&self, problem: &Problem, program: Program) -> Result<Program, Obstacle> {
        let drivers = self.drivers_of(problem);
        let is_a_driver = drivers.iter().any(|driver| driver.main == program.main);
        let language = &program.language.name;
        let needs_a_driver = self.options[&problem.id].is_function_problem()
            || drivers.iter().any(|own| own.language.name == *language);
        if is_a_driver || !needs_a_driver {
            return Ok(program);
        }
        programs::with_driver(program, &drivers)
    }

    fn drivers_of(&self, problem: &Problem) -> Vec<Program> {
        let mut mains = Vec::new();
        for program in problem.solutions.iter().flat_map(|own| &own.program) {
            mains.extend(program.appended_main().cloned());
        }
        if self.options[&problem.id].is_function_problem() {
            mains.extend(files::entries(&problem.folder).filter(|file| programs::is_driver(file)));
        }
        let mains = mains.iter();
        mains
            .filter_map(|file| self.settings.program(file))
            .collect()
    }

    /// The program, with what it needs of its student's other files.
    fn with_parts(&self, program: Program, folder: &Path) -> Program {
        let sources = files::own_files(folder).filter_map(|file| self.settings.program(&file));
        let offered = sources.map(|source| Offered {
            can_start: source.main == program.main,
            may_join: source.is_linkable() || source.main.starts_with(program.folder()),
            program: source,
        });
        let found = programs::candidates(&Vec::from_iter(offered), Grouping::Student, "").pop();
        found.map_or(program, |candidate| candidate.program)
    }

    /// The folder of the student whose file this is, if it is a copy that `judge grade` made.
    fn student_folder(&self, file: &Path) -> Option<PathBuf> {
        let class = Store::existing(&self.root)?.path(Entry::Class);
        file.ancestors()
            .find(|folder| folder.parent() == Some(&class))
            .map(Path::to_owned)
    }
}

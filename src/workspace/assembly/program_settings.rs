//! Gives a program what it takes from its problem: its compiler, and the problem's own code.

use std::path::Path;
use std::sync::Arc;

use crate::model::{Case, Included, Language, Obstacle, Problem, Program, Wrapper};
use crate::support::clean::PNG_SIGNATURE;
use crate::support::files;
use crate::workspace::finding::programs;
use crate::workspace::settings::{Options, Settings};

/// Jutge.org's compiler for inputs that are calls in Python.
pub const RUN_PYTHON: &str = "RunPython";
/// The file that runs between the solution and an input that is calls.
pub const CALLS_DRIVER: &str = "judge.py";
/// Jutge.org's compiler that builds a solution with the code in the problem's tar files.
const PRO2: &str = "PRO2";

/// What one problem says of how its solutions are built and started.
pub struct ProgramSettings<'a> {
    pub problem: &'a Problem,
    pub options: &'a Options,
    pub settings: &'a Settings,
    /// The problem's compilers, in order. [`Self::guess_calls`] may add one.
    pub compilers: Vec<String>,
}

impl<'a> ProgramSettings<'a> {
    pub fn of(problem: &'a Problem, options: &'a Options, settings: &'a Settings) -> Self {
        Self {
            problem,
            options,
            settings,
            compilers: options.compilers.clone().unwrap_or_default(),
        }
    }

    /// `path` is the solution's file or folder.
    pub fn apply(&self, mut program: Program, path: &Path) -> Result<Program, Obstacle> {
        let folder = &self.problem.folder;
        let entry = self.options.entry.as_ref();
        program.entry = entry.map(|call| call.replace("{stem}", &files::stem_of(&program.main)));
        program.profile = self.problem.policy.profile;
        program.data_place = self.problem.policy.data_place;
        let drawing_modules = program.family().runtime.drawing_modules(folder);
        program.may_draw = drawing_modules.is_some() && self.may_draw();
        if let Some(compiler) = self.compiler_for(&program.language.name) {
            program.language = compiler.clone();
        }
        program.included = self.included(&program, path);
        if self.has_calls(&program.language.name) {
            if self.first_input().is_some_and(programs::is_doctest) {
                return Err(Obstacle::Skipped(
                    "the cases are doctests (`>>> `), which are not supported".into(),
                ));
            }
            // Calls stay calls, whichever interpreter runs them.
            Arc::make_mut(&mut program.language).wrapper = Some(Wrapper::Calls);
            program.driver = Some(folder.join(CALLS_DRIVER)).filter(|driver| driver.is_file());
        }
        // Kattis picks the dialect by the file's first line.
        if self.options.follows_kattis()
            && let Some(why) = program.family().advice.foreign_dialect(&program, "")
        {
            return Err(Obstacle::Skipped(why.into()));
        }
        Ok(program)
    }

    /// Unlike [`Settings::program`], this knows a header that is a whole solution.
    pub fn program(&self, file: &Path) -> Option<Program> {
        if let Some(program) = self.settings.program(file) {
            return Some(program);
        }
        let compiler = self.compiler_for("cpp")?;
        if compiler.compiler_name() != PRO2 || files::extension_of(file) != "hh" {
            return None;
        }
        Some(Program::new(file.to_owned(), compiler.clone()))
    }

    /// Takes the cases for calls if the first input calls into one of these programs.
    pub fn guess_calls<'p>(&mut self, candidates: impl IntoIterator<Item = &'p Program>) {
        // A problem's own `compilers` leave nothing to guess.
        if !self.problem.policy.inputs_may_be_calls
            || self.settings.names_compilers_of(&self.problem.id)
        {
            return;
        }
        let Some(input) = self.first_input() else {
            return;
        };
        let mut undriven = candidates.into_iter().filter(|own| own.driver.is_none());
        if undriven.any(|program| programs::calls_into(input, program)) {
            self.compilers.push(RUN_PYTHON.into());
        }
    }

    /// Whether the problem may have the code that starts the program.
    pub fn supplies_main(&self, program: &Program) -> bool {
        self.has_calls(&program.language.name) || self.included(program, &program.main).is_some()
    }

    /// Whether the inputs are calls, for a solution in this language.
    pub fn has_calls(&self, language: &str) -> bool {
        self.compiler_names()
            .filter_map(|name| self.settings.compilers.named(name).ok())
            .any(|compiler| compiler.name == language && compiler.wrapper == Some(Wrapper::Calls))
    }

    fn compiler_names(&self) -> impl Iterator<Item = &String> {
        self.settings.chosen_compilers.iter().chain(&self.compilers)
    }

    fn compiler_for(&self, language: &str) -> Option<&Arc<Language>> {
        let names = self.compiler_names();
        self.settings.compilers.first_for(language, names)
    }

    /// The cases, or else the halves that may become cases.
    fn cases(&self) -> &'a [Case] {
        if self.problem.cases.is_empty() {
            &self.problem.unpaired
        } else {
            &self.problem.cases
        }
    }

    fn first_input(&self) -> Option<&'a Path> {
        self.cases().iter().find_map(|case| case.input.as_deref())
    }

    /// Whether the answers are images, or may yet be.
    fn may_draw(&self) -> bool {
        let answered = self.cases().iter().find(|case| case.expected.is_some());
        self.problem.is_graphic
            || answered.is_none_or(|case| case.expected_file().is_some_and(|file| is_png(file)))
    }

    fn included(&self, program: &Program, path: &Path) -> Option<Included> {
        self.included_folders(program, path)
            .or_else(|| self.included_archives(program))
    }

    fn included_folders(&self, program: &Program, path: &Path) -> Option<Included> {
        let top = self.problem.folder.join(self.options.include.as_ref()?);
        let language = &program.language.name;
        let mut folders = vec![top.join("default"), top.join(language)];
        // Kattis calls each language as we do, but for Python.
        if language == "python" {
            folders.push(top.join("python3"));
        }
        folders.retain(|folder| folder.is_dir());
        if folders.is_empty() {
            return None;
        }
        let own = Some(path.to_owned()).filter(|path| path.is_dir());
        Some(Included::Folders { folders, own })
    }

    fn included_archives(&self, program: &Program) -> Option<Included> {
        if program.language.name != "cpp" || self.compiler_names().all(|name| name != PRO2) {
            return None;
        }
        let folder = &self.problem.folder;
        let mut archives = vec![folder.join("public.tar"), folder.join("private.tar")];
        archives.retain(|archive| archive.is_file());
        if archives.is_empty() {
            return None;
        }
        let is_header =
            files::extension_of(&program.main) == "hh" || folder.join("solution.hh").is_file();
        let name = if is_header {
            "program.hh"
        } else {
            "program.cc"
        };
        Some(Included::Archives { archives, name })
    }
}

fn is_png(file: &Path) -> bool {
    files::read_start(file, 8).is_ok_and(|(start, _)| start == PNG_SIGNATURE)
}

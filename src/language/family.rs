//! What code can add to a language's table: a few facts, and a small trait for each stage.
//!
//! Every default suits a language that needs no code. A family implements only what differs.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::entry_calls::EntryCalls;
use super::source;
use crate::model::{Hint, Program};
use crate::support::files;

/// The code that goes with the languages whose `family` key has this name.
pub struct Family {
    pub name: &'static str,
    /// The compiler must be given every source of a program.
    pub takes_all_sources: bool,
    /// A source runs even when it has no `main`.
    pub runs_without_main: bool,
    /// Neighbouring sources that have a rank may be linked, by the language with the highest.
    pub link_rank: Option<u8>,
    /// The compiler takes files from its working folder, or may leave some there.
    pub uses_working_folder: bool,
    /// The compiler looks at every file of a folder, but uses only those that it opens.
    pub uses_only_opened_files: bool,
    /// Appended to `build`, so that a debugger shows every variable and every step.
    pub debugger_flags: &'static [&'static str],
    pub syntax: &'static dyn Syntax,
    /// `None` when the language cannot solve function problems.
    pub functions: Option<&'static dyn Functions>,
    pub installation: &'static dyn Installation,
    pub staging: &'static dyn Staging,
    pub advice: &'static dyn BuildAdvice,
    pub runtime: &'static dyn Runtime,
}

impl Family {
    /// For a language with no family. Every family starts from this.
    pub const PLAIN: Self = Self {
        name: "",
        takes_all_sources: false,
        runs_without_main: false,
        link_rank: None,
        uses_working_folder: false,
        uses_only_opened_files: false,
        debugger_flags: &[],
        syntax: &Plain,
        functions: None,
        installation: &Plain,
        staging: &Plain,
        advice: &Plain,
        runtime: &Plain,
    };
}

/// Reads sources, in order to find programs.
///
/// The answers are guesses, so they never decide what a result depends on.
pub trait Syntax {
    /// The extension of the language that this source is really in.
    fn real_extension(&self, _source: &Path) -> Option<&'static str> {
        None
    }

    /// Whether the source is a whole program. In doubt it is.
    fn has_main(&self, _source: &Path) -> bool {
        true
    }

    /// What the judge calls, if the program is a module.
    fn entry(&self, _program: &Program) -> Option<EntryCalls> {
        None
    }

    /// Why a source with no `main` is a failed attempt at a program.
    /// Its `neighbours` might use what it defines.
    fn flaw(&self, _source: &Path, _neighbours: &[&Path]) -> Option<Flaw> {
        None
    }

    /// The files whose text becomes part of the source.
    fn includes(&self, _source: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether the code builds, runs or tests one of the programs beside it.
    fn runs_another(&self, _code: &str, _neighbours: &[&Path]) -> bool {
        false
    }

    fn imports(&self, code: &str, module: &str) -> bool {
        source::imports(code, module)
    }

    /// Whether the code may need this neighbouring file, with or without an import.
    fn may_use(&self, code: &str, module: &str) -> bool {
        self.imports(code, module)
    }
}

/// What shows that a source with no `main` is no part of another program.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    DefinesNothing,
    MisspeltMain,
}

/// Reads which functions a source defines, and which it leaves for another source to define.
pub trait Functions {
    /// The functions and types that have a body at the top level.
    fn definitions<'a>(&self, code: &'a str) -> Vec<&'a str>;

    /// Whether `code` uses `name` and can only get it from another source.
    fn leaves_open(&self, code: &str, name: &str) -> bool;

    /// Whether the code is a form to fill in, with no work in the body of any function.
    fn is_blank(&self, code: &str) -> bool;

    /// The functions that the code declares and calls, and does not define.
    fn promised<'a>(&self, _code: &'a str) -> Vec<&'a str> {
        Vec::new()
    }

    /// Whether a line of a case's input is code in this language.
    fn is_call(&self, _line: &str) -> bool {
        false
    }
}

/// Says where a language's tools and packages are installed.
pub trait Installation {
    /// Where to look for the compiler and the interpreter before `PATH`.
    fn tool_folders(&self, _program: &Program, _root: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What the tools read, and is not installed with them. A sandbox grants these paths.
    fn settings_and_packages(&self, _program: &Program, _root: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// If the tool is a version manager's shim, the arguments that make it print the real path.
    fn real_path_arguments(&self, _tool: &Path) -> Option<&'static [&'static str]> {
        None
    }

    /// The arguments that make the interpreter list the file names of its own modules.
    fn library_arguments(&self) -> Option<&'static [&'static str]> {
        None
    }
}

/// Prepares a program for its compiler.
pub trait Staging {
    /// Writes what the program needs into the build's folder.
    fn stage(&self, _program: &Program, _build_folder: &Path) -> io::Result<Staged> {
        Ok(Staged::default())
    }

    /// How one of `{sources}` is given to the compiler.
    fn source_arguments(&self, source: &Path) -> Vec<OsString> {
        vec![source.into()]
    }

    /// The folder in which the compiler must run, if that is not the root.
    fn package_folder<'a>(&self, _program: &'a Program, _root: &'a Path) -> Option<&'a Path> {
        None
    }

    /// Whether the compiler may take one of these solutions for something of its library.
    fn may_mistake_a_neighbour(&self, _program: &Program, _solutions: &HashSet<PathBuf>) -> bool {
        false
    }
}

/// What a family has written for the compiler.
#[derive(Default)]
pub struct Staged {
    /// To compile in place of the main source.
    pub main: Option<PathBuf>,
    /// To compile with the main source.
    pub extras: Vec<PathBuf>,
    /// Those of these files that are copies, so that messages can name the user's own.
    pub copies: Vec<SourceCopy>,
    /// More arguments for the build.
    pub flags: &'static [&'static str],
    /// If set, the user's source must first compile by itself, with these arguments added.
    pub lone_flags: Option<&'static [&'static str]>,
}

/// A file in a build's folder that stands for another.
pub struct SourceCopy {
    pub path: PathBuf,
    /// One of the user's files, or an earlier copy.
    pub original: PathBuf,
}

/// Explains a failed build.
pub trait BuildAdvice {
    /// Why the source is in a dialect that is not supported. `output` is empty before a build.
    fn foreign_dialect(&self, _program: &Program, _output: &str) -> Option<&'static str> {
        None
    }

    /// `package` is the folder of the package that the program was built in.
    fn hints(&self, _program: &Program, _output: &str, _package: Option<&Path>) -> Vec<Hint> {
        Vec::new()
    }
}

/// Starts a built program, and explains a failed run.
pub trait Runtime {
    /// The value of `{class}`.
    fn main_class(&self, program: &Program) -> String {
        files::stem_of(&program.main)
    }

    /// A staged script to run in place of the source.
    /// `hidden` are the names of the files beside the source that it must not import.
    fn launcher(&self, _program: &Program, _folder: &Path, _hidden: &[String]) -> Option<PathBuf> {
        None
    }

    /// For drawing with no display: a search path's variable, and a staged folder to put first.
    fn drawing_modules(&self, _build_folder: &Path) -> Option<(&'static str, PathBuf)> {
        None
    }

    /// A variable that runs need because of some file of the root. Its value may hold placeholders.
    fn extra_variable(
        &self,
        _files: &mut dyn Iterator<Item = PathBuf>,
    ) -> Option<(&'static str, &'static str)> {
        None
    }

    fn run_hint(&self, _stderr: &str, _interpreter: &Path) -> Option<Hint> {
        None
    }

    /// Why the program may end with an exit code that it did not choose.
    fn exit_code_hint(&self, _source: &Path) -> Option<&'static str> {
        None
    }
}

struct Plain;

impl Syntax for Plain {}
impl Installation for Plain {}
impl Staging for Plain {}
impl BuildAdvice for Plain {}
impl Runtime for Plain {}

/// The syntax of a language like C, whose programs start in a function of this name.
pub struct StartsIn(pub &'static str);

impl Syntax for StartsIn {
    fn has_main(&self, file: &Path) -> bool {
        source::names_function(&source::read(file), self.0)
    }
}

/// These names, in the program's home and in each folder above it in the root.
pub fn in_folders_above(program: &Program, root: &Path, names: &[&str]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for folder in program.folders_within(root) {
        paths.extend(names.iter().map(|name| folder.join(name)));
    }
    paths
}

//! Languages are data, in `languages.toml`. What data cannot say is in the language's [`Family`], one file each.

mod c;
mod compilers;
mod csharp;
mod gcc;
mod go;
mod java;
mod javascript;
mod kotlin;
pub mod placeholders;
mod python;
pub mod rust;
mod shell;
pub mod source;
mod table;
pub mod trace;
mod variant;

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

pub use self::compilers::Compilers;
pub use self::python::PYTHON_2;
pub use self::table::Languages;
pub use self::variant::Variant;
use crate::model::{Language, Program};
use crate::support::files;

/// By the name that a language's `family` key gives.
const FAMILIES: [(&str, &dyn Family); 10] = [
    ("c", &c::C { is_cpp: false }),
    ("cpp", &c::C { is_cpp: true }),
    ("csharp", &csharp::CSharp),
    ("go", &go::Go),
    ("java", &java::Java),
    ("javascript", &javascript::JavaScript),
    ("kotlin", &kotlin::Kotlin),
    ("python", &python::Python),
    ("rust", &rust::Rust),
    ("shell", &shell::Shell),
];

/// Every default suits a language that needs no code.
pub trait Family {
    // Finding programs. These may guess from a source's text, so they never decide what a result depends on.

    /// The extension of the language that this source is really in.
    fn real_extension(&self, _source: &Path) -> Option<&'static str> {
        None
    }

    /// Whether the source is a whole program. In doubt it is.
    fn has_main(&self, _source: &Path) -> bool {
        true
    }

    /// A quick look for a `main` or a module's entry. `None` in a language that has no solution modules.
    fn may_have_entry(&self, _source: &Path) -> Option<bool> {
        None
    }

    /// Whether a source runs even when it has no `main`.
    fn runs_without_main(&self) -> bool {
        false
    }

    /// Whether the compiler must be given every source of a program.
    fn takes_all_sources(&self) -> bool {
        false
    }

    /// Neighbouring sources that have a rank may be linked, by the language with the highest.
    fn link_rank(&self) -> Option<u8> {
        None
    }

    /// For a source with no `main`: why it is a failed attempt at a program. `neighbours` might use what it defines.
    fn flaw(&self, _source: &Path, _neighbours: &[&Path]) -> Option<Flaw> {
        None
    }

    /// The files whose text becomes part of the source.
    fn includes(&self, _source: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn imports(&self, code: &str, module: &str) -> bool {
        source::imports(code, module)
    }

    /// Whether the code may need this neighbouring file, with or without an import.
    fn may_use(&self, code: &str, module: &str) -> bool {
        self.imports(code, module)
    }

    /// `None` when the language cannot solve function problems.
    fn functions(&self) -> Option<&'static dyn Functions> {
        None
    }

    // Building.

    /// Where to look for the compiler and the interpreter before `PATH`.
    fn tool_folders(&self, _program: &Program, _root: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The settings and packages that its tools read, and that are not installed with them. A sandbox grants these.
    fn belongings(&self, _program: &Program, _root: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// For a version manager's wrapper: the arguments that make it print the real tool's path.
    fn unwrapping_arguments(&self, _tool: &Path) -> Option<&'static [&'static str]> {
        None
    }

    /// The arguments that make the interpreter list the file names of its own modules.
    fn library_arguments(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// Whether the compiler takes files from the folder that it runs in, or may leave some there.
    fn uses_its_working_folder(&self) -> bool {
        false
    }

    /// Whether the compiler may take one of these solutions for something of its library.
    fn may_mistake_a_neighbour(&self, _program: &Program, _solutions: &HashSet<PathBuf>) -> bool {
        false
    }

    /// How to call a source that has no `main` and is a solution module.
    fn entry(&self, _program: &Program) -> Option<rust::entry::Entry> {
        None
    }

    /// The manifest that may have the program among its targets.
    fn cargo_manifest(&self, _program: &Program, _root: &Path) -> Option<PathBuf> {
        None
    }

    /// The folder in which the compiler must run, if that is not the root.
    fn package<'a>(&self, _program: &'a Program, _root: &'a Path) -> Option<&'a Path> {
        None
    }

    /// Writes into the build's folder what the program needs.
    fn stage(&self, _program: &Program, _folder: &Path) -> io::Result<Staged> {
        Ok(Staged::default())
    }

    /// How one of `{sources}` is given to the compiler.
    fn source_arguments(&self, source: &Path) -> Vec<OsString> {
        vec![source.into()]
    }

    /// The headers that may be compiled ahead of the program. `None` when its build must be run just as it is.
    fn leading_headers(&self, _program: &Program) -> Option<Vec<String>> {
        None
    }

    /// Whether the compiler looks at every file of a folder, but uses only those that it opens.
    fn uses_only_what_it_opens(&self) -> bool {
        false
    }

    /// Why the source is in a dialect that is not supported. `output` is that of a failed build, or empty.
    fn foreign_dialect(&self, _program: &Program, _output: &str) -> Option<&'static str> {
        None
    }

    /// Advice on a failed build.
    fn build_hints(&self, _output: &str, _program: &Program, _is_in_package: bool) -> Vec<String> {
        Vec::new()
    }

    // Running.

    /// A staged script to run in place of the source. `hides` says that some of its neighbours must not be found.
    fn launcher(&self, _program: &Program, _folder: &Path, _hides: bool) -> Option<PathBuf> {
        None
    }

    /// A search path, and a staged folder to put first on it, for a program that is to draw with no display.
    fn drawing_modules(&self, _folder: &Path) -> Option<(&'static str, PathBuf)> {
        None
    }

    /// The value of `{class}`.
    fn main_class(&self, program: &Program) -> String {
        files::stem_of(&program.main)
    }

    /// A variable that runs need because of some file of the root. Its value may hold placeholders.
    fn extra_variable(
        &self,
        _files: &mut dyn Iterator<Item = PathBuf>,
    ) -> Option<(&'static str, &'static str)> {
        None
    }

    /// The source of a library that is loaded into a checked run, for a runtime that may abort with no trace.
    fn tracer(&self) -> Option<&'static str> {
        None
    }

    /// Advice on a failed run.
    fn run_hint(&self, _stderr: &str, _interpreter: &Path) -> Option<String> {
        None
    }
}

/// What a family has written for the compiler.
#[derive(Default)]
pub struct Staged {
    /// To compile in place of the main source.
    pub main: Option<PathBuf>,
    /// To compile with it.
    pub extras: Vec<PathBuf>,
    /// Which of these files are copies, each with the user's own, for messages to name.
    pub copies: Vec<(PathBuf, PathBuf)>,
    /// More arguments for the build.
    pub flags: &'static [&'static str],
    /// If set, the user's source must first compile by itself, with these arguments added.
    pub lone_flags: Option<&'static [&'static str]>,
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

    /// Whether it is a form to fill in, with no work in the body of any function.
    fn is_blank(&self, code: &str) -> bool;

    /// The functions that it declares and calls, and does not define.
    fn promised<'a>(&self, _code: &'a str) -> Vec<&'a str> {
        Vec::new()
    }

    /// Whether a line of a case's input is code in this language.
    fn is_call(&self, _line: &str) -> bool {
        false
    }
}

struct NoFamily;

impl Family for NoFamily {}

impl Language {
    pub fn family(&self) -> &'static dyn Family {
        FAMILIES
            .iter()
            .find(|(name, _)| Some(*name) == self.family.as_deref())
            .map_or(&NoFamily, |(_, family)| *family)
    }
}

impl Program {
    pub fn family(&self) -> &'static dyn Family {
        self.language.family()
    }

    /// These names, in its home and in each folder above it in the root.
    pub fn around(&self, root: &Path, names: &[&str]) -> Vec<PathBuf> {
        self.folders_within(root)
            .flat_map(|folder| names.iter().map(|name| folder.join(name)))
            .collect()
    }

    pub fn has_main(&self) -> bool {
        self.family().has_main(&self.main)
    }

    pub fn is_module(&self) -> bool {
        self.family().entry(self).is_some()
    }

    /// Whether it may be linked with the sources beside it.
    pub fn is_linkable(&self) -> bool {
        self.family().link_rank().is_some()
    }

    /// The files that its main source includes.
    pub fn includes(&self) -> Vec<PathBuf> {
        self.family().includes(&self.main)
    }
}

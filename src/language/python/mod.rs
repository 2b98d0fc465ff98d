//! Python.

mod entry;
mod functions;
mod hints;

use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use self::functions::{PythonFunctions, has_statements};
use super::entry_calls::EntryCalls;
use super::family::{
    BuildAdvice, Family, Installation, Runtime, Staged, Staging, Syntax, in_folders_above,
};
use super::source;
use crate::model::{DataPlace, Hint, Program, VALUE_VARIABLE, Wrapper};
use crate::support::files;

pub const FAMILY: Family = Family {
    name: "python",
    runs_without_main: true,
    syntax: &Python,
    functions: Some(&PythonFunctions),
    installation: &Python,
    staging: &Python,
    advice: &Python,
    runtime: &Python,
    ..Family::PLAIN
};

pub const PYTHON_2: &str = "it is in Python 2, which is not supported; rewrite it in Python 3";

/// Runs a solution, then any driver, in one namespace. The wrapper says which is `__main__`.
const LAUNCHER: &str = include_str!("launcher.py");
const LAUNCHER_FILE: &str = "launcher.py";
const DRAWING_FOLDER: &str = "drawing";
/// Python's own `turtle` needs a display. This one draws to a file.
const TURTLE: &str = "import sys\nimport turtle_pil\nsys.modules[__name__] = turtle_pil\n";
const PRINT_STATEMENT_ERROR: &str = "Missing parentheses in call to 'print'";
const LIST_LIBRARY: &str = "\
import os, sys
for folder in filter(os.path.isdir, sys.path):
    print(*(name.split('.')[0] + '.py' for name in os.listdir(folder)), sep='\\n')";

struct Python;

impl Syntax for Python {
    fn has_main(&self, file: &Path) -> bool {
        has_statements(&source::read(file))
    }

    fn entry(&self, program: &Program) -> Option<EntryCalls> {
        entry::of(program)
    }
}

impl Installation for Python {
    /// The active virtual environment, then those near the program.
    fn tool_folders(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        let mut folders = in_folders_above(program, root, &[".venv/bin", "venv/bin"]);
        if let Some(active) = env::var_os("VIRTUAL_ENV") {
            folders.insert(0, Path::new(&active).join("bin"));
        }
        folders
    }

    /// What `pip install --user` has installed.
    fn settings_and_packages(&self, _program: &Program, _root: &Path) -> Vec<PathBuf> {
        Vec::from_iter(env::home_dir().map(|home| home.join(".local/lib")))
    }

    fn real_path_arguments(&self, tool: &Path) -> Option<&'static [&'static str]> {
        if tool.parent()?.ends_with("shims") {
            return Some(&["-S", "-c", "import sys; print(sys.executable)"]);
        }
        None
    }

    fn library_arguments(&self) -> Option<&'static [&'static str]> {
        Some(&["-I", "-S", "-c", LIST_LIBRARY])
    }
}

impl Staging for Python {
    fn stage(&self, program: &Program, build_folder: &Path) -> io::Result<Staged> {
        let wrapper = match program.language.wrapper {
            Some(wrapper) => serde_json::to_string(&wrapper)?,
            None => "None".into(),
        };
        let calls = entry::of(program).map(|entry| entry.calls);
        let calls = serde_json::to_string(&calls.unwrap_or_default())?;
        let launcher = format!(
            "WRAPPER = {wrapper}\nCALLS = {calls}\nVALUE_VARIABLE = {VALUE_VARIABLE:?}\n{LAUNCHER}"
        );
        fs::write(build_folder.join(LAUNCHER_FILE), launcher)?;
        if program.may_draw {
            let drawing_folder = build_folder.join(DRAWING_FOLDER);
            fs::create_dir(&drawing_folder)?;
            fs::write(drawing_folder.join("turtle.py"), TURTLE)?;
        }
        // With links, the launcher needs no quoted names.
        symlink(&program.main, build_folder.join("solution"))?;
        if let Some(driver) = &program.driver {
            symlink(driver, build_folder.join("driver"))?;
        }
        Ok(Staged::default())
    }
}

impl BuildAdvice for Python {
    fn foreign_dialect(&self, program: &Program, output: &str) -> Option<&'static str> {
        let code = source::read(&program.main);
        let first_line = code.lines().next().unwrap_or_default();
        if first_line.starts_with("#!") && first_line.contains("python2") {
            return Some(PYTHON_2);
        }
        // One statement among calls of `print` is a slip in Python 3.
        let has_only_statements =
            output.contains(PRINT_STATEMENT_ERROR) && !code.contains("print(");
        // Under Jutge.org's compilers a `print` statement stays CE, as on the server.
        if has_only_statements && program.language.wrapper.is_none() {
            return Some(PYTHON_2);
        }
        None
    }

    fn hints(&self, _program: &Program, output: &str, _package: Option<&Path>) -> Vec<Hint> {
        if output.contains(PRINT_STATEMENT_ERROR) {
            return vec![Hint::Text("`print x` is Python 2; write `print(x)`".into())];
        }
        Vec::new()
    }
}

impl Runtime for Python {
    fn launcher(&self, program: &Program, folder: &Path, hidden: &[String]) -> Option<PathBuf> {
        let runs_by_itself = hidden.is_empty()
            && program.data_place == DataPlace::ProblemFolder
            && !program.language.is_checked
            && program.driver.is_none()
            && program.language.wrapper != Some(Wrapper::Calls)
            && entry::of(program).is_none()
            && !is_in_a_package(program);
        if runs_by_itself {
            return None;
        }
        Some(folder.join(LAUNCHER_FILE))
    }

    fn drawing_modules(&self, build_folder: &Path) -> Option<(&'static str, PathBuf)> {
        Some(("PYTHONPATH", build_folder.join(DRAWING_FOLDER)))
    }

    /// An empty cache makes Python compile every module anew. That is slow, so it is a last resort.
    fn extra_variable(
        &self,
        files: &mut dyn Iterator<Item = PathBuf>,
    ) -> Option<(&'static str, &'static str)> {
        for file in files {
            let is_bytecode = file.extension().is_some_and(|extension| extension == "pyc");
            if is_bytecode && hides_an_edit(&file) == Some(true) {
                return Some(("PYTHONPYCACHEPREFIX", "{dir}/bytecode"));
            }
        }
        None
    }

    fn run_hint(&self, stderr: &str, python: &Path) -> Option<Hint> {
        hints::on_error(stderr.lines().next_back()?, python)
    }
}

/// Its author starts such a program with `python3 -m`. The launcher asks the same.
fn is_in_a_package(program: &Program) -> bool {
    program.main.ends_with("__main__.py") || program.main.with_file_name("__init__.py").exists()
}

/// Python trusts bytecode whose header has the source's size and time. An edit may keep both.
fn hides_an_edit(bytecode: &Path) -> Option<bool> {
    let name = files::name_of(bytecode);
    let module = name.split('.').next()?;
    let source = bytecode.parent()?.with_file_name(format!("{module}.py"));
    let metadata = source.metadata().ok()?;
    let time_and_size = [metadata.mtime() as u32, metadata.len() as u32].map(u32::to_le_bytes);
    let (header, _) = files::read_start(bytecode, 16).ok()?;
    if !header.ends_with(time_and_size.as_flattened()) {
        return Some(false);
    }
    let compiled_at = bytecode.metadata().ok()?.modified().ok()?;
    Some(files::changed_since(&source, compiled_at))
}

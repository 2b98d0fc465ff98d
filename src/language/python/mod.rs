mod hints;

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use super::source::{self, is_among, tokens};
use super::{Family, Functions, Staged};
use crate::model::{Language, Program, Wrapper};
use crate::support::files;

/// Runs a solution, then any driver, in one namespace. The compiler's wrapper says which is `__main__`.
const LAUNCHER: &str = include_str!("launcher.py");
const LAUNCHER_FILE: &str = "launcher.py";
const DRAWING_FOLDER: &str = "drawing";
/// Python's own `turtle` needs a display. This one draws to a file.
const TURTLE: &str = "import sys\nimport turtle_pil\nsys.modules[__name__] = turtle_pil\n";
const PRINT_STATEMENT: &str = "Missing parentheses in call to 'print'";
pub const PYTHON_2: &str = "it is in Python 2, which is not supported; rewrite it in Python 3";
const LIST_LIBRARY: &str = "\
import os, sys
for folder in filter(os.path.isdir, sys.path):
    print(*(name.split('.')[0] + '.py' for name in os.listdir(folder)), sep='\\n')";
const BUILT_INS: &str = "\
    abs all any bin bool chr complex dict divmod enumerate eval exit filter float format hex input int iter len list \
    map max min next oct open ord pow print range reversed round set sorted str sum tuple type zip";
/// What a script most likely gets from `import *`.
const STARRED: &str = "\
    ceil circle comb combinations factorial floor gcd hypot isqrt lcm log perm permutations product sqrt";
/// The module by which a Python driver may import the solution.
const SOLUTION_MODULE: &str = "solution";

pub struct Python;

impl Family for Python {
    fn has_main(&self, file: &Path) -> bool {
        has_statements(&source::read(file))
    }

    fn runs_without_main(&self) -> bool {
        true
    }

    fn functions(&self) -> Option<&'static dyn Functions> {
        Some(&Self)
    }

    fn tool_folders(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        let active = std::env::var_os("VIRTUAL_ENV").map(PathBuf::from);
        let nearby = program
            .folders_within(root)
            .flat_map(|folder| [folder.join(".venv"), folder.join("venv")]);
        active
            .into_iter()
            .chain(nearby)
            .map(|venv| venv.join("bin"))
            .collect()
    }

    /// What `pip install --user` has installed.
    fn belongings(&self, _program: &Program, _root: &Path) -> Vec<PathBuf> {
        Vec::from_iter(std::env::home_dir().map(|home| home.join(".local/lib")))
    }

    fn unwrapping_arguments(&self, tool: &Path) -> Option<&'static [&'static str]> {
        tool.parent()?.ends_with("shims").then_some(&[
            "-S",
            "-c",
            "import sys; print(sys.executable)",
        ])
    }

    fn library_arguments(&self) -> Option<&'static [&'static str]> {
        Some(&["-I", "-S", "-c", LIST_LIBRARY])
    }

    fn stage(&self, program: &Program, folder: &Path) -> io::Result<Staged> {
        let wrapper = program
            .language
            .wrapper
            .map_or(Ok("None".into()), |it| serde_json::to_string(&it))?;
        fs::write(
            folder.join(LAUNCHER_FILE),
            format!("WRAPPER = {wrapper}\n{LAUNCHER}"),
        )?;
        if program.may_draw {
            fs::create_dir(folder.join(DRAWING_FOLDER))?;
            fs::write(folder.join(DRAWING_FOLDER).join("turtle.py"), TURTLE)?;
        }
        // Links, so that the script needs no quoted names.
        symlink(&program.main, folder.join("solution"))?;
        program
            .driver
            .iter()
            .try_for_each(|driver| symlink(driver, folder.join("driver")))?;
        Ok(Staged::default())
    }

    /// Under Jutge.org's compilers a `print` statement stays CE, as on the server.
    fn foreign_dialect(&self, program: &Program, output: &str) -> Option<&'static str> {
        let code = source::read(&program.main);
        let says_so = code
            .lines()
            .next()
            .is_some_and(|line| line.starts_with("#!") && line.contains("python2"));
        // One statement among calls of `print` is a slip in Python 3.
        let only_has_statements = output.contains(PRINT_STATEMENT) && !code.contains("print(");
        (says_so || (only_has_statements && program.language.wrapper.is_none())).then_some(PYTHON_2)
    }

    fn build_hints(&self, output: &str, _program: &Program, _is_in_package: bool) -> Vec<String> {
        Vec::from_iter(
            output
                .contains(PRINT_STATEMENT)
                .then(|| "`print x` is Python 2; write `print(x)`".into()),
        )
    }

    fn launcher(&self, program: &Program, folder: &Path, hides: bool) -> Option<PathBuf> {
        let Language {
            wrapper,
            is_checked,
            ..
        } = *program.language;
        let is_needed =
            hides || is_checked || program.driver.is_some() || wrapper == Some(Wrapper::Calls);
        is_needed.then(|| folder.join(LAUNCHER_FILE))
    }

    fn drawing_modules(&self, folder: &Path) -> Option<(&'static str, PathBuf)> {
        Some(("PYTHONPATH", folder.join(DRAWING_FOLDER)))
    }

    /// With an empty cache, Python compiles every module anew. That is slow, so it is done only when it must be.
    fn extra_variable(
        &self,
        files: &mut dyn Iterator<Item = PathBuf>,
    ) -> Option<(&'static str, &'static str)> {
        let is_bytecode =
            |file: &PathBuf| file.extension().is_some_and(|extension| extension == "pyc");
        let is_stale = files
            .filter(is_bytecode)
            .any(|file| hides_an_edit(&file) == Some(true));
        is_stale.then_some(("PYTHONPYCACHEPREFIX", "{dir}/bytecode"))
    }

    fn run_hint(&self, stderr: &str, python: &Path) -> Option<String> {
        hints::on_error(stderr.lines().next_back()?, python)
    }
}

impl Functions for Python {
    fn definitions<'a>(&self, code: &'a str) -> Vec<&'a str> {
        let headers = code
            .lines()
            .filter_map(|line| line.strip_prefix("def ").or(line.strip_prefix("class ")));
        headers.filter_map(|header| tokens(header).next()).collect()
    }

    fn leaves_open(&self, code: &str, name: &str) -> bool {
        let is_starred = code.contains("import *") && is_among(name, STARRED);
        let (mut is_used, mut is_its_own) = (false, is_starred || is_among(name, BUILT_INS));
        for line in code
            .lines()
            .map(|line| without_comment(line).replace("//", "/"))
        {
            let words: Vec<_> = ["", ""]
                .into_iter()
                .chain(tokens(&line))
                .chain([""])
                .collect();
            let binds_names = words
                .iter()
                .any(|word| matches!(*word, "def" | "for" | "lambda"));
            for (index, around) in words
                .array_windows()
                .enumerate()
                .filter(|(_, [_, _, token, _])| *token == name)
            {
                match (&words[2..], *around) {
                    (["from", SOLUTION_MODULE, ..], _) | (_, [SOLUTION_MODULE, ".", _, _]) => {
                        return true;
                    }
                    (["from" | "import", ..], _)
                    | (_, [_, "def" | "class" | "as" | "for", _, _] | [.., "="]) => {
                        is_its_own = true;
                    }
                    (_, [_, ".", _, _]) => {}
                    (_, [.., "("]) => is_used = true,
                    // It is passed on, unless this may be where it gets its value.
                    _ if binds_names || words[index + 2..].contains(&"=") => is_its_own = true,
                    _ => is_used = true,
                }
            }
        }
        is_used && !is_its_own
    }

    fn is_blank(&self, code: &str) -> bool {
        let mut statements = outside_docstrings(code)
            .map(without_comment)
            .filter_map(|line| {
                let is_import = line.starts_with("import ") || line.starts_with("from ");
                (!is_import && !line.trim_end().ends_with(':'))
                    .then(|| line.rsplit(": ").next())
                    .flatten()
            });
        statements.all(|statement| matches!(statement.trim(), "" | "pass" | "..."))
    }

    fn is_call(&self, line: &str) -> bool {
        line.trim_start().starts_with("print(") || line.starts_with(">>> ")
    }
}

/// Python trusts bytecode whose header has the source's size and time, though an edit may keep both.
fn hides_an_edit(bytecode: &Path) -> Option<bool> {
    let source = bytecode.parent()?.with_file_name(format!(
        "{}.py",
        files::name_of(bytecode).split('.').next()?
    ));
    let (about, (header, _)) = (
        source.metadata().ok()?,
        files::read_start(bytecode, 16).ok()?,
    );
    let is_trusted = header.ends_with(
        [about.mtime() as u32, about.len() as u32]
            .map(u32::to_le_bytes)
            .as_flattened(),
    );
    Some(is_trusted && files::changed_since(&source, bytecode.metadata().ok()?.modified().ok()?))
}

/// Whether it does anything beyond defining names.
fn has_statements(code: &str) -> bool {
    let starts_with_any =
        |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let is_definition = |line: &str| {
        let is_constant = line
            .split_once('=')
            .is_some_and(|(name, value)| !name.contains('(') && !value.contains('('));
        (is_constant && !starts_with_any(line, &["if", "for", "while"]))
            || starts_with_any(line, &["def ", "class ", "import ", "from ", "async def "])
    };
    outside_docstrings(code).any(|line| {
        !line.is_empty()
            && !line.starts_with([' ', '\t', '#', '@', ')', ']', '}'])
            && (line.contains(';') || !is_definition(line))
    })
}

fn outside_docstrings(python: &str) -> impl Iterator<Item = &str> {
    python.split("\"\"\"").step_by(2).flat_map(str::lines)
}

fn without_comment(line: &str) -> &str {
    line.split('#').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_that_only_defines_has_no_statements() {
        assert!(!has_statements(
            "import os\nLIMIT = 3\ndef f(x):\n    print(x)\n"
        ));
        assert!(
            has_statements("import sys;print(1)")
                && has_statements("[print(1)]")
                && has_statements("_ = run()")
        );
        assert!(has_statements(
            "def f(): pass\nif __name__ == '__main__':\n    f()\n"
        ));
    }

    #[test]
    fn only_a_name_that_must_come_from_elsewhere_is_open() {
        for (code, name, is_open) in [
            ("print(7 // add(1))", "add", true),
            ("print(reduce(add, numbers))", "add", true),
            ("add, b = 1, 2\nprint(add)", "add", false),
            ("def f(add):\n  return add", "add", false),
            ("from solution import sum\nprint(sum(1))", "sum", true),
            ("import solution\nsolution.add(1)", "add", true),
            ("print(sum([1]))", "sum", false),
            ("from math import *\nprint(gcd(1, 2))", "gcd", false),
            ("from operator import add\nprint(add(1, 2))", "add", false),
            ("add = lambda: 1\nadd()", "add", false),
            ("seen.add(1)  # add(2)", "add", false),
        ] {
            assert_eq!(Python.leaves_open(code, name), is_open, "{code}");
        }
    }

    #[test]
    fn a_blank_has_only_empty_functions() {
        let code = "import os\ndef f(x: int) -> int:\n    \"\"\"Doubles.\"\"\"\n    ...  # here\ndef g(): pass";
        assert!(Python.is_blank(code) && !Python.is_blank("def f(x: int): return 2"));
    }
}

//! C and C++.

pub mod clang;
pub mod functions;
mod hints;
pub mod own_stack;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use self::functions::{CFunctions, defines_nothing, misspelt_main};
use super::family::{BuildAdvice, Family, Flaw, Runtime, Staged, Staging, Syntax};
use super::source::{self, tokens};
use crate::model::{Hint, Language, Program, Wrapper};
use crate::support::files;

pub const C_FAMILY: Family = Family {
    name: "c",
    takes_all_sources: true,
    link_rank: Some(0),
    debugger_flags: &["-g2", "-O0"],
    syntax: &Dialect::C,
    functions: Some(&CFunctions),
    staging: &Dialect::C,
    advice: &Dialect::C,
    runtime: &Dialect::C,
    ..Family::PLAIN
};

pub const CPP_FAMILY: Family = Family {
    name: "cpp",
    link_rank: Some(1),
    staging: &Dialect::Cpp,
    ..C_FAMILY
};

#[derive(PartialEq, Eq)]
enum Dialect {
    C,
    Cpp,
}

impl Syntax for Dialect {
    fn has_main(&self, file: &Path) -> bool {
        source::has_main(file) || self.includes(file).iter().any(|it| source::has_main(it))
    }

    fn flaw(&self, file: &Path, neighbours: &[&Path]) -> Option<Flaw> {
        let code = source::read(file);
        if let Some(name) = misspelt_main(&code)
            && !neighbours.iter().any(|other| calls(other, name))
        {
            return Some(Flaw::MisspeltMain);
        }
        // `int main {` is no function, and no part of another program either.
        if Vec::from_iter(tokens(&code))
            .windows(3)
            .any(|it| it == ["int", "main", "{"])
        {
            return Some(Flaw::MisspeltMain);
        }
        // A header may hold the definitions.
        if defines_nothing(&code) && self.includes(file).is_empty() {
            return Some(Flaw::DefinesNothing);
        }
        None
    }

    /// Follows `#include "..."`, through any number of files.
    fn includes(&self, file: &Path) -> Vec<PathBuf> {
        let mut found = vec![file.to_owned()];
        let mut next = 0;
        while let Some(file) = found.get(next).cloned() {
            next += 1;
            for name in source::read(&file).lines().filter_map(quoted_include) {
                let included = files::normalized(&file.with_file_name(name));
                if included.is_file() && !found.contains(&included) {
                    found.push(included);
                }
            }
        }
        found.split_off(1)
    }
}

/// Whether the file uses this name, other than as its own misspelt `main`.
fn calls(file: &Path, name: &str) -> bool {
    let code = source::read(file);
    tokens(&code).any(|token| token == name) && misspelt_main(&code) != Some(name)
}

/// The name in a line such as `#include "name"`.
fn quoted_include(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?;
    let argument = directive.trim_start().strip_prefix("include")?;
    argument.split('"').nth(1)
}

impl Staging for Dialect {
    fn stage(&self, program: &Program, build_folder: &Path) -> io::Result<Staged> {
        let mut staged = Staged::default();
        if program.language.wrapper == Some(Wrapper::FastInput) {
            let fast_input = build_folder.join("fast_input.cc");
            fs::write(&fast_input, include_str!("fast_input.cc"))?;
            staged.extras.push(fast_input);
        }
        if own_stack::is_used_by(&program.language) {
            let name = match self {
                Self::C => "own_stack.c",
                Self::Cpp => "own_stack.cc",
            };
            fs::write(build_folder.join(name), own_stack::SOURCE)?;
            staged.extras.push(build_folder.join(name));
        }
        let Some(driver) = &program.driver else {
            return Ok(staged);
        };
        // A warning in the driver, or about the renamed `main`, is not the solution's fault.
        if is_strict_compiler(&program.language) {
            staged.lone_flags = Some(&["-c"]);
            staged.flags = &["-w"];
        }
        let joined = build_folder.join(format!("joined.{}", files::extension_of(&program.main)));
        fs::write(&joined, joined_source(&program.main, driver))?;
        staged.main = Some(joined);
        Ok(staged)
    }

    /// A C file in a C++ program is still C, and an object is no source at all.
    fn source_arguments(&self, file: &Path) -> Vec<OsString> {
        let language_flag = match file.extension().and_then(|extension| extension.to_str()) {
            Some("c") if *self == Self::Cpp => "-xc",
            Some("o") => "-xnone",
            _ => return vec![file.into()],
        };
        vec![language_flag.into(), file.into(), "-xc++".into()]
    }
}

fn is_strict_compiler(language: &Language) -> bool {
    language.compiler.is_some() && language.build_command().contains(&"-Werror".into())
}

/// A solution and its driver become one source, in which only the driver has `main`.
fn joined_source(solution: &Path, driver: &Path) -> String {
    let solution = include_line(solution);
    let driver = include_line(driver);
    format!("#define main solution_main\n{solution}\n#undef main\n{driver}\n")
}

fn include_line(file: &Path) -> String {
    let name = file.to_string_lossy();
    if name.contains('"') {
        format!("#include <{name}>")
    } else {
        format!("#include \"{name}\"")
    }
}

impl BuildAdvice for Dialect {
    fn hints(&self, program: &Program, output: &str, _package: Option<&Path>) -> Vec<Hint> {
        let mut found = Vec::from_iter(hints::on_a_missing_header(program, output));
        if hints::lacks_main(output) && program.driver.is_none() && !self.has_main(&program.main) {
            found.push(hints::on_a_missing_main(&program.main));
        }
        found.into_iter().map(Hint::Text).collect()
    }
}

impl Runtime for Dialect {
    fn exit_code_hint(&self, file: &Path) -> Option<&'static str> {
        hints::on_void_main(&source::read(file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_include_in_quotes_names_a_file_of_the_user() {
        for (line, name) in [
            ("#include \"a.h\"", Some("a.h")),
            ("  #  include\"../b.h\" // c", Some("../b.h")),
            ("#include <vector>", None),
            ("// #include \"a.h\"", None),
            ("#define A \"a.h\"", None),
        ] {
            assert_eq!(quoted_include(line), name, "{line}");
        }
    }
}

//! Java, whose files must be named after their public classes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::c::functions::CFunctions;
use super::family::{BuildAdvice, Family, Functions, Runtime, SourceCopy, Staged, Staging, Syntax};
use super::source::{self, is_name, tokens};
use crate::model::{Hint, Program, Wrapper};
use crate::support::files;

pub const FAMILY: Family = Family {
    name: "java",
    takes_all_sources: true,
    // `javac` takes old classes from there. When it crashes, it leaves its arguments there.
    uses_working_folder: true,
    uses_only_opened_files: true,
    syntax: &Java,
    functions: Some(&Java),
    staging: &Java,
    advice: &Java,
    runtime: &Java,
    ..Family::PLAIN
};

/// The class that a function problem asks for.
const SOLUTION: &str = "Solution";
const MAIN: &str = "Main";
/// A `main` outside any class gets a class of its file's name, which `my-sol.java` could not give.
const COMPACT_SOURCE: &str = "CompactSource";
/// Compiles only beside a class `Main` that has a `main`.
const CALLER: &str =
    "class JudgeCaller { static void call(String[] args) throws Throwable { Main.main(args); } }\n";

struct Java;

impl Syntax for Java {
    fn has_main(&self, file: &Path) -> bool {
        source::has_main(file)
    }

    /// A class needs no import for the classes beside it.
    fn may_use(&self, code: &str, class: &str) -> bool {
        tokens(code).any(|token| token == class) && !defines(code, class)
    }
}

impl Staging for Java {
    fn stage(&self, program: &Program, build_folder: &Path) -> io::Result<Staged> {
        match &program.driver {
            Some(driver) => stage_with_driver(program, driver, build_folder),
            None => stage_alone(program, build_folder),
        }
    }

    /// A `Queue.java` beside the source wins over the `Queue` of `import java.util.*`.
    fn may_mistake_a_neighbour(&self, program: &Program, solutions: &HashSet<PathBuf>) -> bool {
        let code = source::read(&program.main);
        tokens(&code)
            .map(|name| program.main.with_file_name(format!("{name}.java")))
            .any(|file| file != program.main && solutions.contains(&file))
    }
}

fn stage_alone(program: &Program, build_folder: &Path) -> io::Result<Staged> {
    let code = source::read(&program.main);
    let mut extras = Vec::new();
    let stem = if has_fixed_names(program) {
        let caller = build_folder.join("JudgeCaller.java");
        fs::write(&caller, CALLER)?;
        extras.push(caller);
        MAIN.into()
    } else {
        public_class(&code).unwrap_or_else(|| Java.main_class(program))
    };
    let main = write_copy(&program.main, &code, &stem, build_folder)?;
    Ok(Staged {
        main: Some(main.path.clone()),
        extras,
        copies: vec![main],
        ..Staged::default()
    })
}

fn stage_with_driver(program: &Program, driver: &Path, build_folder: &Path) -> io::Result<Staged> {
    let main_class = Java.main_class(program);
    let code = with_class_renamed(&source::read(&program.main), &main_class);
    let stem = if has_fixed_names(program) {
        "program".into()
    } else {
        public_class(&code).unwrap_or_else(|| SOLUTION.into())
    };
    let solution = write_copy(&program.main, &code, &stem, build_folder)?;

    let driver_code = source::read(driver);
    let driver_stem = public_class(&driver_code).unwrap_or(main_class);
    let driver = write_copy(driver, &driver_code, &driver_stem, build_folder)?;
    Ok(Staged {
        main: Some(solution.path.clone()),
        extras: vec![driver.path.clone()],
        copies: vec![solution, driver],
        ..Staged::default()
    })
}

fn write_copy(original: &Path, code: &str, stem: &str, folder: &Path) -> io::Result<SourceCopy> {
    let path = folder.join(format!("{stem}.java"));
    fs::write(&path, code)?;
    Ok(SourceCopy {
        path,
        original: original.to_owned(),
    })
}

/// Whether the compiler names the file and the main class itself, as Jutge.org's does.
fn has_fixed_names(program: &Program) -> bool {
    program.language.wrapper == Some(Wrapper::ClassMain)
}

impl BuildAdvice for Java {
    fn hints(&self, program: &Program, output: &str, _package: Option<&Path>) -> Vec<Hint> {
        let is_misnamed =
            output.contains("should be declared in a file named") || output.contains("JudgeCaller");
        if !is_misnamed || !has_fixed_names(program) {
            return Vec::new();
        }
        let rule = match program.driver {
            Some(_) => "none of your classes may be `public`",
            None => "the class with `main` must be called `Main`, and be in no package",
        };
        let compiler = program.language.compiler_name();
        vec![Hint::Text(format!("under {compiler}, {rule}"))]
    }
}

impl Runtime for Java {
    fn main_class(&self, program: &Program) -> String {
        if has_fixed_names(program) {
            return MAIN.into();
        }
        let file = program.driver.as_ref().unwrap_or(&program.main);
        let stem = files::stem_of(file);
        let names = class_names(&source::read(file), &stem);
        names.main_class.unwrap_or(stem)
    }
}

/// A driver calls the methods of the class `Solution`, so that is the one name that counts.
impl Functions for Java {
    fn definitions<'a>(&self, code: &'a str) -> Vec<&'a str> {
        if defines(code, SOLUTION) {
            return vec![SOLUTION];
        }
        Vec::new()
    }

    fn leaves_open(&self, code: &str, name: &str) -> bool {
        let tokens: Vec<_> = tokens(code).collect();
        let is_used = if name == SOLUTION {
            tokens.contains(&SOLUTION)
        } else {
            tokens.windows(3).any(|it| it == [SOLUTION, ".", name])
        };
        is_used && !defines(code, SOLUTION)
    }

    fn is_blank(&self, code: &str) -> bool {
        CFunctions.is_blank(code)
    }

    fn promised<'a>(&self, code: &'a str) -> Vec<&'a str> {
        if self.leaves_open(code, SOLUTION) {
            return vec![SOLUTION];
        }
        Vec::new()
    }
}

fn defines(code: &str, class: &str) -> bool {
    let tokens: Vec<_> = tokens(code).collect();
    tokens.windows(2).any(|pair| pair == ["class", class])
}

/// A solution may keep a `Main` of its own for testing, which would clash with the driver's.
fn with_class_renamed(code: &str, class: &str) -> String {
    let mut renamed = code.to_owned();
    if !defines(code, class) {
        return renamed;
    }
    let uses: Vec<_> = tokens(code).filter(|&token| token == class).collect();
    for token in uses.into_iter().rev() {
        let offset = token.as_ptr().addr() - code.as_ptr().addr();
        renamed.insert_str(offset, "Own");
    }
    renamed
}

#[derive(Debug, PartialEq, Eq)]
struct ClassNames {
    /// The name that the compiler demands of the file.
    public_class: Option<String>,
    /// The class to run, with its package.
    main_class: Option<String>,
}

fn public_class(code: &str) -> Option<String> {
    class_names(code, "").public_class
}

/// Of several classes with a `main`, the public one is run. Failing that, it is the one named after
/// the file, then `Main`, then the first.
fn class_names(code: &str, file_stem: &str) -> ClassNames {
    let tokens: Vec<_> = tokens(code).collect();
    let mut package_prefix = String::new();
    let mut public_class = None;
    let mut classes_with_main = Vec::new();
    // For each open brace, the type that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    let mut follows_public = false;
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", ref rest @ ..] if scopes.is_empty() => {
                let name = rest.iter().take_while(|&&token| token != ";");
                package_prefix = name.copied().chain(["."]).collect();
            }
            ["public", ..] => follows_public = scopes.is_empty(),
            ["class" | "enum" | "interface" | "record", name, ..] if is_name(name) => {
                declared = Some(name);
                if follows_public {
                    public_class = Some(name);
                }
                follows_public = false;
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => drop(scopes.pop()),
            ["void", "main", "(", ..] if scopes.is_empty() => {
                return ClassNames {
                    public_class: None,
                    main_class: Some(COMPACT_SOURCE.into()),
                };
            }
            ["void", "main", "(", ..] => {
                let nesting: Vec<_> = scopes.iter().flatten().copied().collect();
                classes_with_main.push(nesting.join("$"));
            }
            _ => {}
        }
    }
    let mut preferred = public_class.into_iter().chain([file_stem, MAIN]);
    let main_class = preferred
        .find_map(|name| classes_with_main.iter().find(|class| *class == name))
        .or(classes_with_main.first());
    ClassNames {
        public_class: public_class.map(str::to_owned),
        main_class: main_class.map(|class| format!("{package_prefix}{class}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_need_not_be_the_public_one() {
        let code = "package a.b; public final class Tools { Object o = String.class; }\n \
                    class Go { class In {} public static void main(String[] x) {} }";
        assert_eq!(
            class_names(code, "s"),
            ClassNames {
                public_class: Some("Tools".into()),
                main_class: Some("a.b.Go".into())
            }
        );
    }

    #[test]
    fn a_compact_source_gets_a_name_whatever_its_file_and_its_classes_are_called() {
        let names = class_names("public record Pair(int a) {} void main() {}", "my-sol");
        assert_eq!(
            names,
            ClassNames {
                public_class: None,
                main_class: Some("CompactSource".into())
            }
        );
    }

    #[test]
    fn a_library_s_self_test_is_not_the_main_class() {
        let code = ["Tree", "Main", "Sum"]
            .map(|name| format!("class {name} {{ static void main() {{}} }}"))
            .concat();
        assert_eq!(
            ["Sum", "other"].map(|stem| class_names(&code, stem).main_class.unwrap()),
            ["Sum", "Main"]
        );
    }

    #[test]
    fn only_a_class_that_the_code_defines_is_renamed() {
        for (code, renamed) in [
            (
                "class Main { Main m; } // Main",
                "class OwnMain { OwnMain m; } // Main",
            ),
            ("class Solution { Main m; }", "class Solution { Main m; }"),
        ] {
            assert_eq!(with_class_renamed(code, "Main"), renamed);
        }
    }
}

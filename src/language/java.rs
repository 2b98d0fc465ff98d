use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::source::{self, is_name, tokens};
use super::{Family, Functions, Staged, c};
use crate::model::{Program, Wrapper};
use crate::support::files;

/// The class that a function problem asks for.
const SOLUTION: &str = "Solution";
const MAIN: &str = "Main";
/// A source whose `main` is in no class becomes a class of its file's name, which `my-sol.java` could not give.
const COMPACT_SOURCE: &str = "CompactSource";
/// Compiles only beside a class `Main` that has a `main`.
const CALLER: &str =
    "class JudgeCaller { static void call(String[] args) throws Throwable { Main.main(args); } }\n";

pub struct Java;

impl Family for Java {
    fn has_main(&self, file: &Path) -> bool {
        source::has_main(file)
    }

    fn takes_all_sources(&self) -> bool {
        true
    }

    /// A class needs no import for the classes beside it.
    fn may_use(&self, code: &str, class: &str) -> bool {
        tokens(code).any(|token| token == class)
    }

    fn functions(&self) -> Option<&'static dyn Functions> {
        Some(&Self)
    }

    /// A public class must be in a file of its own name.
    fn stage(&self, program: &Program, folder: &Path) -> io::Result<Staged> {
        let mut staged = Staged::default();
        let mut copy = |original: &Path, code: &str, fixed_name: Option<&str>, other_name: &str| {
            let public_class = java_names(code, "").public_class;
            let copy = folder.join(format!(
                "{}.java",
                fixed_name.or(public_class.as_deref()).unwrap_or(other_name)
            ));
            staged.copies.push((copy.clone(), original.to_owned()));
            std::fs::write(&copy, code).map(|()| copy)
        };
        let (code, class) = (source::read(&program.main), self.main_class(program));
        let fixed = |name| (program.language.wrapper == Some(Wrapper::ClassMain)).then_some(name);
        let (main, extra) = match &program.driver {
            None => {
                let caller = fixed(MAIN).map(|_| folder.join("JudgeCaller.java"));
                caller
                    .iter()
                    .try_for_each(|caller| std::fs::write(caller, CALLER))?;
                (copy(&program.main, &code, fixed(MAIN), &class)?, caller)
            }
            Some(driver) => (
                copy(
                    &program.main,
                    &with_class_renamed(&code, &class),
                    fixed("program"),
                    SOLUTION,
                )?,
                Some(copy(driver, &source::read(driver), None, &class)?),
            ),
        };
        Ok(Staged {
            main: Some(main),
            extras: Vec::from_iter(extra),
            ..staged
        })
    }

    fn build_hints(&self, output: &str, program: &Program, _is_in_package: bool) -> Vec<String> {
        let is_misnamed =
            output.contains("should be declared in a file named") || output.contains("JudgeCaller");
        let rule = match program.driver {
            Some(_) => "none of your classes may be `public`",
            None => "the class with `main` must be called `Main`, and be in no package",
        };
        let is_fixed = program.language.wrapper == Some(Wrapper::ClassMain);
        Vec::from_iter(
            (is_misnamed && is_fixed)
                .then(|| format!("under {}, {rule}", program.language.compiler_name())),
        )
    }

    /// It takes old classes from there. When it crashes, it leaves its arguments there.
    fn uses_its_working_folder(&self) -> bool {
        true
    }

    /// A `Queue.java` beside the source wins over the `Queue` of `import java.util.*`.
    fn may_mistake_a_neighbour(&self, program: &Program, solutions: &HashSet<PathBuf>) -> bool {
        let code = source::read(&program.main);
        let mut files =
            tokens(&code).map(|name| program.main.with_file_name(format!("{name}.java")));
        files.any(|file| file != program.main && solutions.contains(&file))
    }

    fn uses_only_what_it_opens(&self) -> bool {
        true
    }

    fn main_class(&self, program: &Program) -> String {
        let file = program.driver.as_ref().unwrap_or(&program.main);
        let stem = files::stem_of(file);
        match program.language.wrapper {
            Some(Wrapper::ClassMain) => MAIN.into(),
            _ => java_names(&source::read(file), &stem)
                .main_class
                .unwrap_or(stem),
        }
    }
}

/// A driver calls the methods of the class `Solution`, so that is the one name that counts.
impl Functions for Java {
    fn definitions<'a>(&self, code: &'a str) -> Vec<&'a str> {
        Vec::from_iter(defines(code, SOLUTION).then_some(SOLUTION))
    }

    fn leaves_open(&self, code: &str, name: &str) -> bool {
        let tokens: Vec<_> = tokens(code).collect();
        let is_used = tokens
            .windows(3)
            .any(|three| three == [SOLUTION, ".", name])
            || (name == SOLUTION && tokens.contains(&SOLUTION));
        is_used && !defines(code, SOLUTION)
    }

    fn is_blank(&self, code: &str) -> bool {
        c::C { is_cpp: true }.is_blank(code)
    }

    fn promised<'a>(&self, code: &'a str) -> Vec<&'a str> {
        Vec::from_iter(self.leaves_open(code, SOLUTION).then_some(SOLUTION))
    }
}

fn defines(code: &str, class: &str) -> bool {
    tokens(code)
        .zip(tokens(code).skip(1))
        .any(|pair| pair == ("class", class))
}

/// A solution may keep a `Main` of its own for testing, which would clash with the driver's.
fn with_class_renamed(code: &str, class: &str) -> String {
    let is_its_own = defines(code, class);
    let uses: Vec<_> = tokens(code)
        .filter(|&token| is_its_own && token == class)
        .collect();
    let mut renamed = code.to_owned();
    for token in uses.into_iter().rev() {
        renamed.insert_str(token.as_ptr().addr() - code.as_ptr().addr(), "Own");
    }
    renamed
}

#[derive(Debug, PartialEq, Eq)]
struct JavaNames {
    /// The name that the compiler demands of the file.
    public_class: Option<String>,
    /// With its package.
    main_class: Option<String>,
}

/// Of several classes with a `main`, the public one is run; else the one named after the file, `Main`, or the first.
fn java_names(code: &str, file_stem: &str) -> JavaNames {
    let tokens: Vec<_> = tokens(code).collect();
    let (mut package, mut public_class, mut with_main) = (String::new(), None, Vec::new());
    // One entry per open brace: the type that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut public) = (None, false);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", ref rest @ ..] if scopes.is_empty() => {
                package = rest
                    .iter()
                    .take_while(|&&token| token != ";")
                    .copied()
                    .chain(["."])
                    .collect();
            }
            ["public", ..] => public = scopes.is_empty(),
            ["class" | "enum" | "interface" | "record", name, ..] if is_name(name) => {
                declared = Some(name);
                if std::mem::take(&mut public) {
                    public_class = Some(name);
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => drop(scopes.pop()),
            ["void", "main", "(", ..] if scopes.is_empty() => {
                return JavaNames {
                    public_class: None,
                    main_class: Some(COMPACT_SOURCE.into()),
                };
            }
            ["void", "main", "(", ..] => {
                with_main.push(
                    scopes
                        .iter()
                        .flatten()
                        .copied()
                        .collect::<Vec<_>>()
                        .join("$"),
                );
            }
            _ => {}
        }
    }
    let mut preferred = public_class.into_iter().chain([file_stem, "Main"]);
    let main = preferred
        .find_map(|name| with_main.iter().find(|class| *class == name))
        .or(with_main.first());
    let main_class = main.map(|class| format!("{package}{class}"));
    JavaNames {
        public_class: public_class.map(str::to_owned),
        main_class,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_need_not_be_the_public_one() {
        let code = "package a.b; public final class Tools { Object o = String.class; }\n class Go { class In {} public static void main(String[] x) {} }";
        assert_eq!(
            java_names(code, "s"),
            JavaNames {
                public_class: Some("Tools".into()),
                main_class: Some("a.b.Go".into())
            }
        );
    }

    #[test]
    fn a_compact_source_gets_a_name_whatever_its_file_and_its_classes_are_called() {
        let names = java_names("public record Pair(int a) {} void main() {}", "my-sol");
        assert_eq!(
            names,
            JavaNames {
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
            ["Sum", "other"].map(|stem| java_names(&code, stem).main_class.unwrap()),
            ["Sum", "Main"]
        );
    }
}

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::Family;
use super::source::{self, is_name, tokens};
use crate::model::Program;
use crate::support::files;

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

    /// A public class must be in a file of its own name.
    fn stage(&self, program: &Program, folder: &Path) -> io::Result<Option<PathBuf>> {
        let code = source::read(&program.main);
        let name = java_names(&code, "").public_class.unwrap_or_else(|| self.main_class(&program.main));
        let copy = folder.join(format!("{name}.java"));
        std::fs::write(&copy, code).map(|()| Some(copy))
    }

    /// It takes old classes from there. When it crashes, it leaves its arguments there.
    fn uses_its_working_folder(&self) -> bool {
        true
    }

    /// A `Queue.java` beside the source wins over the `Queue` of `import java.util.*`.
    fn may_mistake_a_neighbour(&self, program: &Program, solutions: &HashSet<PathBuf>) -> bool {
        let code = source::read(&program.main);
        let mut files = tokens(&code).map(|name| program.main.with_file_name(format!("{name}.java")));
        files.any(|file| file != program.main && solutions.contains(&file))
    }

    fn uses_only_what_it_opens(&self) -> bool {
        true
    }

    fn main_class(&self, file: &Path) -> String {
        let stem = files::stem_of(file);
        java_names(&source::read(file), &stem).main_class.unwrap_or(stem)
    }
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
                package = rest.iter().take_while(|&&token| token != ";").copied().chain(["."]).collect();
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
            ["void", "main", "(", ..] if !scopes.is_empty() => {
                with_main.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"));
            }
            _ => {}
        }
    }
    let mut preferred = public_class.into_iter().chain([file_stem, "Main"]);
    let main = preferred.find_map(|name| with_main.iter().find(|class| *class == name)).or(with_main.first());
    let main_class = main.map(|class| format!("{package}{class}"));
    JavaNames { public_class: public_class.map(str::to_owned), main_class }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_need_not_be_the_public_one() {
        let code = "package a.b; public final class Tools { Object o = String.class; }\n class Go { class In {} public static void main(String[] x) {} }";
        assert_eq!(
            java_names(code, "s"),
            JavaNames { public_class: Some("Tools".into()), main_class: Some("a.b.Go".into()) }
        );
    }

    #[test]
    fn a_library_s_self_test_is_not_the_main_class() {
        let code = ["Tree", "Main", "Sum"].map(|name| format!("class {name} {{ static void main() {{}} }}")).concat();
        assert_eq!(["Sum", "other"].map(|stem| java_names(&code, stem).main_class.unwrap()), ["Sum", "Main"]);
    }
}

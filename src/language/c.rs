//! C and C++.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::source::{self, is_among, is_name, tokens};
use super::{Family, Flaw, Functions, Staged, gcc};
use crate::model::{Program, Wrapper};
use crate::support::files;

/// A call to one of these needs no other source, unless a prototype says so.
const LIBRARY: &str = "\
    abs accumulate all_of any_of binary_search ceil copy cos count count_if equal exp fabs fill find find_if floor \
    free gcd getchar getline hypot iota is_sorted isalpha isdigit islower isupper lcm list log log10 log2 \
    lower_bound make_pair malloc map max max_element merge min min_element move next_permutation pair partition pow \
    printf putchar puts queue remove reverse rotate round scanf search set sin size sort sqrt stable_sort stack stoi \
    strcmp string strlen swap to_string tolower toupper unique upper_bound vector";
/// Words that come before a use of a name, where any other word would declare it.
const BEFORE_A_USE: [&str; 9] = [
    "return", "else", "do", "const", "struct", "new", "not", "and", "or",
];
const PARAMETER_STARTS: [&str; 11] = [
    ")", "void", "bool", "char", "int", "long", "unsigned", "float", "double", "string", "const",
];

pub struct C {
    pub is_cpp: bool,
}

impl Family for C {
    fn has_main(&self, file: &Path) -> bool {
        source::has_main(file)
            || self
                .includes(file)
                .iter()
                .any(|included| source::has_main(included))
    }

    fn takes_all_sources(&self) -> bool {
        true
    }

    fn link_rank(&self) -> Option<u8> {
        Some(self.is_cpp.into())
    }

    fn flaw(&self, file: &Path, neighbours: &[&Path]) -> Option<Flaw> {
        let code = source::read(file);
        let uses = |other: &str, name: &str| {
            tokens(other).any(|token| token == name) && near_miss_of_main(other) != Some(name)
        };
        if near_miss_of_main(&code).is_some_and(|name| {
            !neighbours
                .iter()
                .any(|other| uses(&source::read(other), name))
        }) {
            return Some(Flaw::MisspeltMain);
        }
        // A header may hold the definitions.
        (defines_nothing(&code) && self.includes(file).is_empty()).then_some(Flaw::DefinesNothing)
    }

    fn build_hints(&self, output: &str, program: &Program, _is_in_package: bool) -> Vec<String> {
        if !output.contains("`main'") || program.driver.is_some() || program.has_main() {
            return Vec::new();
        }
        let (code, name) = (source::read(&program.main), files::name_of(&program.main));
        vec![match near_miss_of_main(&code) {
            Some(miss) => format!("{name} has no `main`; is `{miss}` meant to be it?"),
            None => format!("{name} has no `main`; write one, or remove the file"),
        }]
    }

    /// Through `#include "..."`, directly or not.
    fn includes(&self, file: &Path) -> Vec<PathBuf> {
        let mut found = vec![file.to_owned()];
        let mut next = 0;
        while let Some(file) = found.get(next).cloned() {
            next += 1;
            for line in source::read(&file).lines() {
                let directive = line
                    .trim_start()
                    .strip_prefix('#')
                    .and_then(|rest| rest.trim_start().strip_prefix("include"));
                let Some(name) = directive.and_then(|rest| rest.split('"').nth(1)) else {
                    continue;
                };
                let included = files::normalized(&file.with_file_name(name));
                if included.is_file() && !found.contains(&included) {
                    found.push(included);
                }
            }
        }
        found.split_off(1)
    }

    fn functions(&self) -> Option<&'static dyn Functions> {
        Some(&C { is_cpp: true })
    }

    /// A solution and its driver become one source, in which only the driver has `main`.
    fn stage(&self, program: &Program, folder: &Path) -> io::Result<Staged> {
        let (mut staged, language) = (Staged::default(), &program.language);
        if language.wrapper == Some(Wrapper::FastInput) {
            staged.extras.push(folder.join("fast_input.cc"));
            std::fs::write(&staged.extras[0], include_str!("fast_input.cc"))?;
        }
        let Some(driver) = &program.driver else {
            return Ok(staged);
        };
        // A warning in the driver, or about the renamed `main`, is not the solution's fault.
        if language.compiler.is_some()
            && language
                .build_command()
                .iter()
                .any(|word| word == "-Werror")
        {
            (staged.lone_flags, staged.flags) = (Some(&["-c"][..]), &["-w"][..]);
        }
        let [solution, driver] = [&program.main, driver].map(|path| match path.to_string_lossy() {
            name if name.contains('"') => format!("#include <{name}>"),
            name => format!("#include \"{name}\""),
        });
        let joined = folder.join(format!("joined.{}", files::extension_of(&program.main)));
        std::fs::write(
            &joined,
            format!("#define main solution_main\n{solution}\n#undef main\n{driver}\n"),
        )?;
        Ok(Staged {
            main: Some(joined),
            ..staged
        })
    }

    /// A C file in a C++ program is still C, and an object is no source at all.
    fn source_arguments(&self, file: &Path) -> Vec<OsString> {
        let kind = match file.extension().and_then(|extension| extension.to_str()) {
            Some("c") if self.is_cpp => "-xc",
            Some("o") => "-xnone",
            _ => return vec![file.into()],
        };
        vec![kind.into(), file.into(), "-xc++".into()]
    }

    /// A precompiled header would reach every source of the build.
    fn leading_headers(&self, program: &Program) -> Option<Vec<String>> {
        let own = || {
            if program.others.is_empty() {
                gcc::leading_headers(&source::read(&program.main))
            } else {
                Vec::new()
            }
        };
        (self.is_cpp && gcc::is_plain(&program.language)).then(own)
    }
}

impl Functions for C {
    fn definitions<'a>(&self, code: &'a str) -> Vec<&'a str> {
        outline(code).defined
    }

    fn leaves_open(&self, code: &str, name: &str) -> bool {
        let outline = outline(code);
        let tokens: Vec<_> = [""].into_iter().chain(tokens(code)).collect();
        if outline.declared.contains(&name) {
            return !outline.defined.contains(&name)
                && tokens.iter().filter(|&&token| token == name).count() > 1;
        }
        let (mut is_used, mut is_declared) = (false, false);
        for &[before, _, after] in tokens
            .array_windows()
            .filter(|[_, token, _]| *token == name)
        {
            if is_name(before) && !BEFORE_A_USE.contains(&before) {
                is_declared = true;
            } else if !matches!(before, "." | ">" | ":") {
                is_used |= after == "(" || is_name(after) || (before, after) == ("<", ">");
            }
        }
        is_used
            && is_name(name)
            && !is_declared
            && !is_among(name, LIBRARY)
            && !outline.defined.contains(&name)
    }

    fn is_blank(&self, code: &str) -> bool {
        let tokens: Vec<_> = tokens(code).filter(|&token| token != ".").collect();
        let mut bodies = (2..tokens.len())
            .filter(|&at| tokens[at - 2..at] == [")", "{"])
            .map(|at| &tokens[at..]);
        bodies.all(|body| {
            matches!(
                body,
                ["}", ..] | ["return", "0" | "false" | "true", ";", "}", ..]
            )
        })
    }

    fn promised<'a>(&self, code: &'a str) -> Vec<&'a str> {
        let declared = outline(code).declared.into_iter();
        declared
            .filter(|name| !is_among(name, LIBRARY) && self.leaves_open(code, name))
            .collect()
    }
}

/// A function with `main`'s parameters, and nearly its name.
fn near_miss_of_main(code: &str) -> Option<&str> {
    let tokens: Vec<_> = tokens(code).collect();
    let has_its_parameters = |name: &str| {
        (0..tokens.len()).any(|at| {
            tokens[at] == name
                && matches!(
                    tokens[at + 1..],
                    ["(", ")", "{", ..]
                        | ["(", "void", ")", "{", ..]
                        | ["(", "int", _, ",", "char" | "const", ..]
                )
        })
    };
    let mut defined = outline(code).defined.into_iter();
    defined.find(|name| {
        strsim::damerau_levenshtein(&name.to_lowercase(), "main") <= 1 && has_its_parameters(name)
    })
}

/// Whether it has only comments, directives and `using` or `typedef` lines.
fn defines_nothing(code: &str) -> bool {
    let lines: Vec<_> = code
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    let code = lines.join("\n");
    let tokens: Vec<_> = tokens(&code).collect();
    tokens
        .split(|&token| token == ";")
        .all(|statement| matches!(statement, [] | ["using" | "typedef", ..]))
}

#[derive(Default)]
struct Outline<'a> {
    defined: Vec<&'a str>,
    /// By a prototype.
    declared: Vec<&'a str>,
}

fn outline(code: &str) -> Outline<'_> {
    let tokens: Vec<_> = tokens(code).collect();
    let (mut outline, mut depth) = (Outline::default(), 0usize);
    // The name in the declaration so far, and whether it has parameters rather than a constructor's arguments.
    let mut current = None;
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["{", ..] => {
                outline
                    .defined
                    .extend(current.take().filter(|_| depth == 0).map(|(name, _)| name));
                depth += 1;
            }
            ["}", ..] => depth = depth.saturating_sub(1),
            [";", ..] => outline.declared.extend(
                current
                    .take()
                    .filter(|&(_, is_function)| is_function)
                    .map(|(name, _)| name),
            ),
            ["#", ..] => current = None,
            ["struct" | "class", name, "{" | ":", ..] if depth == 0 => {
                current = current.or(Some((name, false)))
            }
            [name, "(", first, second, ..] if depth == 0 => {
                let is_typed = is_name(first) && (is_name(second) || matches!(second, "<" | "&"));
                current = current.or(Some((
                    name,
                    is_typed || (PARAMETER_STARTS.contains(&first) && second != "("),
                )));
            }
            _ => {}
        }
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    const CPP: C = C { is_cpp: true };

    #[test]
    fn a_declaration_is_no_definition() {
        let code = "#define TWICE(x) x\n#include <map>\nint f(int);\nstruct P { int g() { return 1; } };\nstatic P h(int (*k)()) { if (k) {} }";
        assert_eq!(CPP.definitions(code), ["P", "h"]);
    }

    #[test]
    fn only_a_name_that_must_come_from_elsewhere_is_open() {
        for (code, name, is_open) in [
            ("int main() { cout << add(1, 2); }", "add", true),
            (
                "int add(int, int); int main() { return add(1, 2); }",
                "add",
                true,
            ),
            (
                "int gcd(int a, int b); int main() { return gcd(1, 2); }",
                "gcd",
                true,
            ),
            ("int main() { Point p; }", "Point", true),
            ("int main() { int add = 1; cout << add; }", "add", false),
            (
                "int main() { int a, add; vector<int> all(3); v.add(1); }",
                "add",
                false,
            ),
            (
                "int main() { auto add = [](int) {}; add(1); }",
                "add",
                false,
            ),
            ("int main() { cout << max(1, 2); }", "max", false),
            (
                "int add() { return 1; } int main() { add(); }",
                "add",
                false,
            ),
            (
                "bool less(int, int); int main() { sort(a, b, less); }",
                "less",
                true,
            ),
            ("P operator+(P a, P b); int main() { p + p; }", "+", true),
            ("int main() { return 1 + (2); }", "+", false),
        ] {
            assert_eq!(CPP.leaves_open(code, name), is_open, "{code}");
        }
    }

    #[test]
    fn an_object_with_arguments_is_no_prototype() {
        let code = "mt19937 rng(seed); int f(const V& v); int g(Point p); int unused(); int main() { f(rng()); g(p); }";
        assert_eq!(CPP.promised(code), ["f", "g"]);
    }

    #[test]
    fn a_blank_has_only_empty_functions() {
        assert!(CPP.is_blank("struct P { int x; };\nint f(P p) {\n  // here\n}\nint g() { ... }"));
        assert!(!CPP.is_blank("int f() {} int g() { return 7; }"));
    }
}

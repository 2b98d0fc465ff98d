//! The little that the judge reads out of source code.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::{clean, files};

/// Sources longer than this are data, and their end is not searched.
const READ_LIMIT: u64 = 16 << 20;

/// Empty when it cannot be read; the compiler will say why.
pub fn read(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = std::fs::File::open(path)
        .and_then(clean::decoded)
        .and_then(|(text, _)| text.take(READ_LIMIT).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The words and punctuation of code in C's syntax, without comments and literals.
fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_' || character == '$';
    std::iter::from_fn(move || {
        loop {
            code = code.trim_start();
            let after = |skip: usize, end: &str| code[skip..].split_once(end).map_or("", |(_, rest)| rest);
            code = match code.chars().next()? {
                _ if code.starts_with("//") => after(2, "\n"),
                _ if code.starts_with("/*") => after(2, "*/"),
                _ if code.starts_with("\"\"\"") => after(3, "\"\"\""),
                quote @ ('"' | '\'') => after_literal(&code[1..], quote),
                first => {
                    // A quote inside a number is C++'s digit separator.
                    let goes_on = |next: char| is_word(next) || (next == '\'' && first.is_ascii_digit());
                    let length = if is_word(first) {
                        code.find(|next| !goes_on(next)).unwrap_or(code.len())
                    } else {
                        first.len_utf8()
                    };
                    let token;
                    (token, code) = code.split_at(length);
                    return Some(token);
                }
            };
        }
    })
}

fn after_literal(code: &str, quote: char) -> &str {
    let mut escaped = false;
    let end = code.find(|character| {
        let ends = !escaped && (character == quote || character == '\n');
        escaped = !escaped && character == '\\';
        ends
    });
    end.map_or("", |end| &code[end + 1..])
}

/// For C, C++, Java, Go and Rust.
pub fn has_main(code: &str) -> bool {
    let tokens: Vec<_> = tokens(code).collect();
    tokens.windows(2).any(|pair| pair == ["main", "("])
}

pub fn mentions(code: &str, name: &str) -> bool {
    tokens(code).any(|token| token == name)
}

/// The functions and types that have a body at the top level.
pub fn c_definitions(code: &str) -> Vec<&str> {
    let tokens: Vec<_> = tokens(code).collect();
    let (mut names, mut depth, mut declared) = (Vec::new(), 0usize, None);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["{", ..] => {
                names.extend(declared.take().filter(|_| depth == 0));
                depth += 1;
            }
            ["}", ..] => depth = depth.saturating_sub(1),
            [";" | "#", ..] => declared = None,
            ["struct" | "class", name, "{" | ":", ..] | [name, "(", ..] if depth == 0 => {
                declared = declared.or(Some(name))
            }
            _ => {}
        }
    }
    names
}

pub fn python_definitions(code: &str) -> Vec<&str> {
    let headers = code.lines().filter_map(|line| line.strip_prefix("def ").or_else(|| line.strip_prefix("class ")));
    headers.filter_map(|header| tokens(header).next()).collect()
}

/// Whether a Python file does anything beyond defining names.
pub fn has_statements(code: &str) -> bool {
    let starts_with_any = |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let is_definition = |line: &str| {
        let is_constant = line.split_once('=').is_some_and(|(name, value)| !name.contains('(') && !value.contains('('));
        (is_constant && !starts_with_any(line, &["if", "for", "while"]))
            || starts_with_any(line, &["def ", "class ", "import ", "from ", "async def "])
    };
    let mut outside_docstrings = code.split("\"\"\"").step_by(2).flat_map(str::lines);
    outside_docstrings.any(|line| {
        !line.is_empty()
            && !line.starts_with([' ', '\t', '#', '@', ')', ']', '}'])
            && (line.contains(';') || !is_definition(line))
    })
}

/// The files that `#include "..."` brings into `source`, directly or not.
pub fn local_includes(source: &Path) -> Vec<PathBuf> {
    let mut found = vec![source.to_owned()];
    let mut next = 0;
    while let Some(file) = found.get(next).cloned() {
        next += 1;
        for line in read(&file).lines() {
            let directive =
                line.trim_start().strip_prefix('#').and_then(|rest| rest.trim_start().strip_prefix("include"));
            let Some(name) = directive.and_then(|rest| rest.split('"').nth(1)) else { continue };
            let included = files::normalized(&file.with_file_name(name));
            if included.is_file() && !found.contains(&included) {
                found.push(included);
            }
        }
    }
    found.split_off(1)
}

/// Whether `code` brings in a module of this name, in Python, Rust, Haskell or JavaScript.
pub fn imports(code: &str, module: &str) -> bool {
    code.lines().any(|line| {
        let words: Vec<_> =
            line.split(|next: char| !next.is_alphanumeric() && next != '_').filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["from", source, "import", ..] => source == module,
            ["import" | "from" | "mod", ref rest @ ..] | ["pub", "mod", ref rest @ ..] => rest.contains(&module),
            _ => words.windows(2).any(|pair| pair == ["require", module]),
        }
    })
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct JavaNames {
    /// The name that the compiler demands of the file.
    pub public_class: Option<String>,
    /// With its package.
    pub main_class: Option<String>,
}

pub fn java_names(code: &str) -> JavaNames {
    let tokens: Vec<_> = tokens(code).collect();
    let mut names = JavaNames::default();
    let mut package = String::new();
    // One entry per open brace: the type that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut public) = (None, false);
    for index in 0..tokens.len() {
        match tokens[index..] {
            ["package", ref rest @ ..] if scopes.is_empty() => {
                package = rest.iter().take_while(|&&token| token != ";").copied().chain(["."]).collect();
            }
            ["public", ..] => public = scopes.is_empty(),
            ["class" | "enum" | "interface" | "record", name, ..]
                if name.starts_with(|first: char| first.is_alphabetic() || first == '_') =>
            {
                declared = Some(name);
                if std::mem::take(&mut public) {
                    names.public_class = Some(name.to_owned());
                }
            }
            ["{", ..] => scopes.push(declared.take()),
            ["}", ..] => drop(scopes.pop()),
            ["void", "main", "(", ..] => {
                let types: Vec<_> = scopes.iter().flatten().copied().collect();
                let in_public_class = names.public_class.as_deref().is_some_and(|name| types == [name]);
                if !types.is_empty() && (names.main_class.is_none() || in_public_class) {
                    names.main_class = Some(format!("{package}{}", types.join("$")));
                }
            }
            _ => {}
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_in_a_comment_or_literal_does_not_count() {
        assert!(has_main("const int N = 1'000; signed main ( ) {}"));
        assert!(!has_main("// int main() {}\n/* int main() */ char* s = \"\\\" main(\"; int domain(int);"));
    }

    #[test]
    fn java_s_main_class_need_not_be_the_public_one() {
        let code = "package a.b; public final class Tools { Object o = String.class; }\n class Go { class In {} public static void main(String[] x) {} }";
        assert_eq!(
            java_names(code),
            JavaNames { public_class: Some("Tools".into()), main_class: Some("a.b.Go".into()) }
        );
    }

    #[test]
    fn a_declaration_is_no_definition() {
        let code = "#define TWICE(x) x\n#include <map>\nint f(int);\nstruct P { int g() { return 1; } };\nstatic P h(int (*k)()) { if (k) {} }";
        assert_eq!(c_definitions(code), ["P", "h"]);
    }

    #[test]
    fn python_that_only_defines_has_no_statements() {
        assert!(!has_statements("import os\nLIMIT = 3\ndef f(x):\n    print(x)\n"));
        assert!(has_statements("import sys;print(1)") && has_statements("[print(1)]") && has_statements("_ = run()"));
        assert!(has_statements("def f(): pass\nif __name__ == '__main__':\n    f()\n"));
    }

    #[test]
    fn an_imported_name_is_not_a_module() {
        assert!(imports("import sys, helper", "helper") && imports("mod helper;", "helper"));
        assert!(!imports("from math import gcd", "gcd"));
    }
}

//! The little that the judge reads out of source code.

mod functions;
mod java;

use std::io::Read;
use std::path::{Path, PathBuf};

pub use self::functions::Syntax;
pub use self::java::java_names;
use super::{clean, files};

/// Sources longer than this are data, and their end is not searched.
const READ_LIMIT: u64 = 16 << 20;

/// Empty when it cannot be read; the compiler will say why. What is not UTF-8 is taken for Latin-1.
pub fn read(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = std::fs::File::open(path)
        .and_then(clean::decoded)
        .and_then(|text| text.take(READ_LIMIT).read_to_end(&mut bytes));
    String::from_utf8(bytes).unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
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

fn outside_docstrings(python: &str) -> impl Iterator<Item = &str> {
    python.split("\"\"\"").step_by(2).flat_map(str::lines)
}

/// Whether a Python file does anything beyond defining names.
pub fn has_statements(code: &str) -> bool {
    let starts_with_any = |line: &str, starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let is_definition = |line: &str| {
        let is_constant = line.split_once('=').is_some_and(|(name, value)| !name.contains('(') && !value.contains('('));
        (is_constant && !starts_with_any(line, &["if", "for", "while"]))
            || starts_with_any(line, &["def ", "class ", "import ", "from ", "async def "])
    };
    outside_docstrings(code).any(|line| {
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

/// What stands between `opening` and the next double quote, wherever that comes.
pub fn quoted_after<'a>(code: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(opening).skip(1).filter_map(|rest| Some(rest.split_once('"')?.0))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_in_a_comment_or_literal_does_not_count() {
        assert!(has_main("const int N = 1'000; signed main ( ) {}"));
        assert!(!has_main("// int main() {}\n/* int main() */ char* s = \"\\\" main(\"; int domain(int);"));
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

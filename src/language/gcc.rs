//! What is safe to assume of a C or C++ build, in order to shorten it. In doubt, nothing is.

use super::c::CPP_FAMILY;
use super::source;
use crate::model::{Language, Program};

/// Options that name no file, and do not change where a header is found.
const PLAIN_OPTIONS: [&str; 13] = [
    "-D",
    "-U",
    "-O",
    "-W",
    "-std=",
    "-f",
    "-g",
    "-m",
    "-l",
    "-pedantic",
    "-static",
    "-pthread",
    "-no-pie",
];
const PLAIN_WORDS: [&str; 11] = [
    "-MD",
    "-MF",
    "{depfile}",
    "-o",
    "{exe}",
    "-x",
    "c++",
    "{sources}",
    "-pipe",
    "-s",
    "-w",
];

/// The headers that may be compiled ahead of the program.
/// `None` when its build must run just as it is.
pub fn precompilable_headers(program: &Program) -> Option<Vec<String>> {
    let language = &program.language;
    if language.family.as_deref() != Some(CPP_FAMILY.name) || !is_plain(language) {
        return None;
    }
    // A precompiled header would reach every source of the build.
    if !program.others.is_empty() {
        return Some(Vec::new());
    }
    Some(leading_headers(&source::read(&program.main)))
}

/// Whether the command compiles its sources and nothing else, in the same way wherever they lie.
fn is_plain(language: &Language) -> bool {
    let command = language.build_command();
    command.contains(&"{sources}".into())
        && command.contains(&"{exe}".into())
        && command[1..].iter().all(|word| is_plain_word(word))
}

fn is_plain_word(word: &str) -> bool {
    let is_plain_option = PLAIN_OPTIONS.iter().any(|start| word.starts_with(start))
        && !word.contains('{')
        && !word.starts_with("-Wp,");
    is_plain_option || PLAIN_WORDS.contains(&word)
}

/// The headers in angle brackets that the code includes before it does anything else.
fn leading_headers(mut code: &str) -> Vec<String> {
    let mut names = Vec::new();
    while let Some((name, rest)) = after_comments(code).and_then(include) {
        names.push(name.to_owned());
        code = rest;
    }
    names
}

/// `None` for a comment that may end elsewhere than it seems to.
fn after_comments(mut code: &str) -> Option<&str> {
    loop {
        code = code.trim_ascii_start();
        let (comment, rest) = match code.get(..2) {
            Some("//") => code[2..].split_once('\n')?,
            Some("/*") => code[2..].split_once("*/")?,
            _ => return Some(code),
        };
        if comment.lines().any(may_end_elsewhere) {
            return None;
        }
        code = rest;
    }
}

/// A backslash or its trigraph joins the next line to this one. A lone carriage return splits it.
fn may_end_elsewhere(line: &str) -> bool {
    let line = line.trim_end();
    line.ends_with('\\') || line.contains("??/") || line.contains('\r')
}

/// The name in an `#include <name>` that has its line to itself, and the code after that name.
fn include(code: &str) -> Option<(&str, &str)> {
    let blank = [' ', '\t'];
    let directive = code
        .strip_prefix('#')?
        .trim_start_matches(blank)
        .strip_prefix("include")?;
    let (name, rest) = directive
        .trim_start_matches(blank)
        .strip_prefix('<')?
        .split_once('>')?;
    let is_installed = name.split('/').all(|part| !part.is_empty() && part != "..")
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_+-./".contains(letter));
    let is_alone = ["\n", "\r\n", "//"]
        .iter()
        .any(|end| rest.trim_start_matches(blank).starts_with(end));
    if !is_installed || !is_alone {
        return None;
    }
    Some((name, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_headers_end_at_anything_that_could_change_them() {
        for (code, names) in [
            (
                "/* a\n */ // b\n#include <a>\r\n\n# include<b/c.h> // d\nint x;\n#include <e>\n",
                "a b/c.h",
            ),
            ("#include <a>\n#define X\n#include <b>\n", "a"),
            ("#include <a>\n#include \"b\"\n#include <c>\n", "a"),
            ("#pragma GCC optimize(2)\n#include <a>\n", ""),
            ("// goes on \\\n#include <a>\n", ""),
            ("/* ends *\\\n/\n#define X /* */\n#include <a>\n", ""),
            ("// ends\r#define X\n#include <a>\n", ""),
            ("#include <a> x\n", ""),
            ("#include <../a>\n", ""),
            ("#include </a>\n", ""),
        ] {
            assert_eq!(leading_headers(code).join(" "), names, "{code}");
        }
    }

    #[test]
    fn a_flag_that_names_a_file_or_a_folder_is_not_plain() {
        for word in ["-O2", "-DN=5", "-std=c++17", "-Wall", "-lm", "{depfile}"] {
            assert!(is_plain_word(word), "{word}");
        }
        for word in ["-Ilib", "-include", "-Wp,-Ilib", "-DROOT={root}", "lib.cc"] {
            assert!(!is_plain_word(word), "{word}");
        }
    }
}

//! What several families need in order to read a source.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::support::{clean, files};

/// Sources longer than this are data, and their end is not searched.
const READ_LIMIT: u64 = 16 << 20;

/// Empty when the file cannot be read; the compiler will say why. Text that is not UTF-8 is taken
/// for Latin-1.
pub fn read(path: &Path) -> String {
    match String::from_utf8(read_bytes(path)) {
        Ok(text) => text,
        Err(error) => error.into_bytes().into_iter().map(char::from).collect(),
    }
}

pub fn first_line_not_in_utf_8(path: &Path) -> Option<usize> {
    let index = read_bytes(path)
        .split(|&byte| byte == b'\n')
        .position(|line| str::from_utf8(line).is_err())?;
    Some(index + 1)
}

fn read_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = read_into(&mut bytes, path);
    bytes
}

fn read_into(bytes: &mut Vec<u8>, path: &Path) -> io::Result<usize> {
    let file = File::open(path)?;
    // A source may include a file of `/proc` that never ends. Such a file gives its size as 0.
    let size = file.metadata()?.len();
    let text = clean::decoded(file.take(size))?;
    text.take(READ_LIMIT).read_to_end(bytes)
}

/// The words and punctuation of code in C's syntax, without comments and literals.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        while let Some(rest) = after_comment_or_literal(code) {
            code = rest.trim_start();
        }
        let (token, rest) = code.split_at(token_length(code)?);
        code = rest;
        Some(token)
    })
}

/// `None` unless the code starts with a comment or a literal.
fn after_comment_or_literal(code: &str) -> Option<&str> {
    for (start, end) in [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\"")] {
        if let Some(inside) = code.strip_prefix(start) {
            return Some(inside.split_once(end).map_or("", |(_, rest)| rest));
        }
    }
    if let Some(rest) = after_raw_string(code) {
        return Some(rest);
    }
    let quote = code.chars().next().filter(|it| matches!(it, '"' | '\''))?;
    let mut is_escaped = false;
    for (index, letter) in code.char_indices().skip(1) {
        if !is_escaped && (letter == quote || letter == '\n') {
            return Some(&code[index + 1..]);
        }
        is_escaped = !is_escaped && letter == '\\';
    }
    Some("")
}

/// `None` unless the code starts with a raw string of C++, such as `R"x(text)x"`.
fn after_raw_string(code: &str) -> Option<&str> {
    let mut starts = ["R\"", "LR\"", "uR\"", "UR\"", "u8R\""].into_iter();
    let inside = starts.find_map(|start| code.strip_prefix(start))?;
    let (delimiter, text) = inside.split_once('(')?;
    let (_, rest) = text.split_once(&format!("){delimiter}\""))?;
    Some(rest)
}

/// `None` at the end of the code.
fn token_length(code: &str) -> Option<usize> {
    let first = code.chars().next()?;
    if !is_word_letter(first) {
        return Some(first.len_utf8());
    }
    // A quote inside a number is C++'s digit separator.
    let is_number = first.is_ascii_digit();
    let end = code.find(|letter| !(is_word_letter(letter) || (is_number && letter == '\'')));
    Some(end.unwrap_or(code.len()))
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// The names and numbers in any text, with those in its comments and literals.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

/// Of several sources, a program starts in the one with such a name.
pub fn is_named_main(file: &Path) -> bool {
    matches!(
        files::stem_of(file).to_lowercase().as_str(),
        "main" | "__main__"
    )
}

pub fn is_header(file: &Path) -> bool {
    is_among(&files::extension_of(file), "h hh hpp hxx inc inl ipp tcc")
}

/// The header that GCC or Clang says it cannot find.
pub fn missing_header(output: &str) -> Option<&str> {
    output.lines().find_map(|line| {
        let (_, error) = line.split_once("fatal error: ")?;
        let by_gcc = error.strip_suffix(": No such file or directory");
        by_gcc.or_else(|| error.strip_prefix('\'')?.strip_suffix("' file not found"))
    })
}

/// For code in C's syntax.
pub(super) fn has_main(file: &Path) -> bool {
    names_function(&read(file), "main")
}

pub(super) fn names_function(code: &str, name: &str) -> bool {
    let tokens: Vec<_> = tokens(code).collect();
    tokens.windows(2).any(|pair| pair == [name, "("])
}

pub(super) fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// `names` are separated by spaces.
pub fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

/// Whether `code` brings in a module of this name, in Python, Haskell, JavaScript or Ruby.
pub(super) fn imports(code: &str, module: &str) -> bool {
    code.lines().any(|line| {
        let words: Vec<_> = words(line).collect();
        match words[..] {
            ["from", source, "import", ..] => source == module,
            ["import" | "from", ref rest @ ..] => rest.contains(&module),
            _ => words
                .windows(2)
                .any(|pair| matches!(pair[0], "require" | "require_relative") && pair[1] == module),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_in_a_comment_or_literal_does_not_count() {
        let names_main = |code| names_function(code, "main");
        assert!(names_main("const int N = 1'000; signed main ( ) {}"));
        assert!(!names_main(
            "// int main() {}\n/* int main() */ char* s = \"\\\" main(\"; int domain(int);"
        ));
    }

    #[test]
    fn an_imported_name_is_not_a_module() {
        assert!(imports("import sys, helper", "helper"));
        assert!(!imports("from math import gcd", "gcd"));
    }

    #[test]
    fn tokens_leave_out_comments_and_literals() {
        for (code, expected) in [
            ("a+=b_1; // c\né", "a + = b_1 ; é"),
            ("a /* b */ c /* d", "a c"),
            (r#"f("a\"b", 'c', """d"e""")"#, "f ( , , )"),
            ("a R\"(\n/* \" )\" b u8R\"x()\")x\" c", "a b c"),
            ("1'000 'x", "1'000"),
            ("\"unclosed\nnext", "next"),
        ] {
            assert_eq!(Vec::from_iter(tokens(code)).join(" "), expected, "{code}");
        }
    }
}

//! What several families need in order to read a source.

use std::io::Read;
use std::path::Path;

use crate::support::{clean, files};

/// Sources longer than this are data, and their end is not searched.
const READ_LIMIT: u64 = 16 << 20;

/// Empty when it cannot be read; the compiler will say why. What is not UTF-8 is taken for Latin-1.
pub fn read(path: &Path) -> String {
    String::from_utf8(read_bytes(path))
        .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
}

pub fn first_line_not_in_utf_8(path: &Path) -> Option<usize> {
    let index = read_bytes(path)
        .split(|&byte| byte == b'\n')
        .position(|line| str::from_utf8(line).is_err())?;
    Some(index + 1)
}

fn read_bytes(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A source may include a file of `/proc` that never ends. Such a file gives its size as 0.
    let text = std::fs::File::open(path).and_then(|file| {
        file.metadata()
            .and_then(|about| clean::decoded(file.take(about.len())))
    });
    let _ = text.and_then(|text| text.take(READ_LIMIT).read_to_end(&mut bytes));
    bytes
}

/// The words and punctuation of code in C's syntax, without comments and literals.
pub fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    let is_word =
        |character: char| character.is_alphanumeric() || character == '_' || character == '$';
    std::iter::from_fn(move || {
        loop {
            code = code.trim_start();
            let after =
                |skip: usize, end: &str| code[skip..].split_once(end).map_or("", |(_, rest)| rest);
            code = match code.chars().next()? {
                _ if code.starts_with("//") => after(2, "\n"),
                _ if code.starts_with("/*") => after(2, "*/"),
                _ if code.starts_with("\"\"\"") => after(3, "\"\"\""),
                quote @ ('"' | '\'') => after_literal(&code[1..], quote),
                first => {
                    // A quote inside a number is C++'s digit separator.
                    let goes_on =
                        |next: char| is_word(next) || (next == '\'' && first.is_ascii_digit());
                    let word_end = || code.find(|next| !goes_on(next)).unwrap_or(code.len());
                    let token;
                    (token, code) = code.split_at(if is_word(first) {
                        word_end()
                    } else {
                        first.len_utf8()
                    });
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
}

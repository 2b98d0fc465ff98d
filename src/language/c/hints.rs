//! Advice on C and C++ that another system lets pass, or that lacks its `main`.

use std::path::Path;

use super::functions::misspelt_main;
use crate::language::source::{self, tokens};
use crate::model::Program;
use crate::support::files;
use crate::support::visible::visible;

/// How many files are searched for a header.
const MAX_FILES: usize = 5_000;
/// How the linkers of GNU and of macOS name a `main` that is missing.
const MISSING_MAIN: [&str; 2] = ["`main'", "\"_main\""];

/// Windows finds a header in any letter case, and takes `\` between folders.
pub fn on_a_missing_header(program: &Program, output: &str) -> Option<String> {
    let written = source::missing_header(output)?;
    let folder = program.own_folder.as_deref().unwrap_or(program.folder());
    let real = files::own_files(folder)
        .take(MAX_FILES)
        .find_map(|file| real_spelling(written, &file))?;
    Some(visible(format!(
        "the file is called {real}, not {written}; \
         here an `#include` needs the same capitals, and `/` between folders"
    )))
}

pub fn lacks_main(output: &str) -> bool {
    MISSING_MAIN.iter().any(|name| output.contains(name))
}

pub fn on_a_missing_main(file: &Path) -> String {
    let name = files::name_of(file);
    match misspelt_main(&source::read(file)) {
        Some(function) => format!("{name} has no `main`; is `{function}` meant to be it?"),
        None => format!("{name} has no `main`; write one, or remove the file"),
    }
}

pub fn on_void_main(code: &str) -> Option<&'static str> {
    let tokens: Vec<_> = tokens(code).collect();
    if !tokens.windows(3).any(|it| it == ["void", "main", "("]) {
        return None;
    }
    Some("`void main` leaves the exit code to chance; write `int main`")
}

/// The end of the file's path, if that is what was written but for its capitals and slashes.
fn real_spelling(written: &str, file: &Path) -> Option<String> {
    let written = written.trim_start_matches(['.', '/']);
    let wanted = written.replace(r"\\", "/").replace('\\', "/");
    let parts = wanted.split('/').count();
    let real = files::shown(file, file.ancestors().nth(parts)?);
    if real == written || real.to_lowercase() != wanted.to_lowercase() {
        return None;
    }
    Some(real)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_header_may_be_a_file_that_is_spelt_otherwise() {
        for (error, real) in [
            ("Calc.h: No such file or directory", Some("calc.h")),
            ("'../LIB/calc.h' file not found", Some("lib/calc.h")),
            (r"lib\calc.h: No such file or directory", Some("lib/calc.h")),
            ("calc.h: No such file or directory", None),
            ("Alc.h: No such file or directory", None),
        ] {
            let line = format!("a.c:1:10: fatal error: {error}");
            let written = source::missing_header(&line).unwrap();
            let found = real_spelling(written, "/p/lib/calc.h".as_ref());
            assert_eq!(found.as_deref(), real, "{error}");
        }
    }

    #[test]
    fn only_a_void_main_in_the_code_counts() {
        assert!(on_void_main("void\nmain (void) {}").is_some());
        assert!(on_void_main("// void main()\nint main(void) {}").is_none());
    }
}

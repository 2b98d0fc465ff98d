//! Finds the library that a student's `main.rs` uses, as their own manifest is never built.

use std::path::{Path, PathBuf};

use crate::language::source::{self, is_among, tokens};
use crate::model::Program;
use crate::support::{clean, files};

/// A path that starts with one of these leads into no other crate of the student's.
const OTHER_ROOTS: &str = "std core alloc crate self super";

pub struct Library {
    /// The name by which the program knows it.
    pub name: String,
    pub root: PathBuf,
}

impl Library {
    /// The `lib.rs` beside the program, or beside its `bin` folder, if the program uses it.
    pub fn of(program: &Program) -> Option<Self> {
        let mut folder = program.folder();
        if folder.ends_with("src/bin") {
            folder = folder.parent()?;
        }
        let root = folder.join("lib.rs");
        if files::extension_of(&program.main) != "rs" || root == program.main || !root.is_file() {
            return None;
        }
        let code = source::read(&program.main);
        let name = name_in_manifest(folder).or_else(|| name_in_code(&code).map(str::to_owned))?;
        if source::words(&code).all(|word| word != name) {
            return None;
        }
        Some(Self { name, root })
    }
}

pub fn is_used_by(file: &Path, program: &Program) -> bool {
    file.ends_with("lib.rs") && Library::of(program).is_some_and(|library| library.root == file)
}

fn name_in_manifest(folder: &Path) -> Option<String> {
    if !folder.ends_with("src") {
        return None;
    }
    let text = clean::read_settings(&folder.with_file_name("Cargo.toml")).ok()?;
    let manifest: toml::Table = toml::from_str(&text).ok()?;
    let mut tables = ["lib", "package"].into_iter();
    let name = tables.find_map(|table| manifest.get(table)?.get("name")?.as_str())?;
    Some(name.replace('-', "_"))
}

/// The first path that starts with a name which the code has not brought in itself.
fn name_in_code(code: &str) -> Option<&str> {
    let mut local = Vec::new();
    let tokens: Vec<_> = [""].into_iter().chain(tokens(code)).collect();
    for &[before, name, first, second] in tokens.array_windows() {
        if matches!(before, "mod" | "as" | ":" | ".")
            || (matches!(before, "{" | ",") && first != ":")
        {
            local.push(name);
        } else if [first, second] == [":", ":"]
            && name.starts_with(|first: char| first.is_lowercase())
            && !is_among(name, OTHER_ROOTS)
            && !is_a_primitive(name)
            && !local.contains(&name)
        {
            return Some(name);
        }
    }
    None
}

fn is_a_primitive(name: &str) -> bool {
    let bits = name.strip_prefix(['i', 'u', 'f']).unwrap_or_default();
    is_among(bits, "8 16 32 64 128 size") || is_among(name, "str char bool")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_manifest_the_library_is_the_first_unknown_crate() {
        for (code, name) in [
            ("use std::io; use add::add;", Some("add")),
            (
                "use std::{fs, io}; fn f() { io::a(); lab::f() }",
                Some("lab"),
            ),
            ("mod tool; fn f() { tool::f(i64::MAX, Vec::new()) }", None),
            ("use std::io; fn f() { x.parse::<u8>(); io::f() }", None),
        ] {
            assert_eq!(name_in_code(code), name, "{code}");
        }
    }
}

pub mod entry;
pub mod items;

use std::path::{Path, PathBuf};

use syn::Item;

use self::entry::Entry;
use super::{Family, source};
use crate::model::{Profile, Program};
use crate::support::files;

/// The compiler's code for a program with no `main`.
pub const NO_MAIN: &str = "E0601";

pub struct Rust;

impl Family for Rust {
    fn has_main(&self, file: &Path) -> bool {
        items::defines_main(&source::read(file))
    }

    fn may_have_entry(&self, file: &Path) -> Option<bool> {
        let code = source::read(file);
        Some(
            entry::NAMES
                .iter()
                .any(|name| code.contains(&format!("fn {name}(")))
                || items::defines_main(&code),
        )
    }

    fn imports(&self, code: &str, module: &str) -> bool {
        let is_it = |item: &Item| matches!(item, Item::Mod(item) if item.content.is_none() && item.ident == module);
        items::parse(code).iter().flatten().any(is_it)
    }

    fn entry(&self, program: &Program) -> Option<Entry> {
        let code = source::read(&program.main);
        (!items::defines_main(&code)).then(|| Entry::of(program, &code).ok())?
    }

    fn cargo_manifest(&self, program: &Program, root: &Path) -> Option<PathBuf> {
        // A named compiler has its own command, which Cargo would not run.
        let folders = program
            .folders_within(root)
            .filter(|_| program.language.compiler.is_none());
        folders
            .map(|folder| folder.join("Cargo.toml"))
            .find(|path| path.is_file())
    }

    fn belongings(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        let pins = program.around(root, &["rust-toolchain.toml", "rust-toolchain"]);
        pins.into_iter()
            .chain(files::tool_home("RUSTUP_HOME", ".rustup"))
            .collect()
    }

    fn tracer(&self) -> Option<&'static str> {
        cfg!(target_os = "linux").then_some(include_str!("tracer.rs.txt"))
    }

    fn build_hints(&self, output: &str, program: &Program, is_in_package: bool) -> Vec<String> {
        let mut hints = Vec::new();
        let wants_crate = output.contains("E0463")
            || (output.contains("crate") && (output.contains("E0432") || output.contains("E0433")));
        if let Some(compiler) = program.language.compiler.as_ref().filter(|_| wants_crate) {
            hints.push(format!(
                "the compiler `{compiler}` builds this file alone, so it cannot use crates"
            ));
        } else if wants_crate && !is_in_package && program.profile == Profile::Judge {
            let folder = files::name_of(program.folder());
            let id = if folder == "problems" {
                files::stem_of(&program.main)
            } else {
                folder
            };
            hints.push(format!(
                "a lone Rust file cannot use crates; `judge new {id}` registers it with Cargo"
            ));
        }
        if output.contains(NO_MAIN) {
            hints.extend(Entry::of(program, &source::read(&program.main)).err());
            hints.push("if this file is a helper, move it to a subfolder, or narrow `solutions` in judge.toml".into());
        }
        hints
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mod_line_imports_a_file() {
        assert!(
            Rust.imports("pub(crate) mod helper;", "helper")
                && !Rust.imports("mod helper {}", "helper")
        );
    }
}

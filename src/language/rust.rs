use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use syn::Item;

use super::{Family, source};
use crate::model::Program;
use crate::support::files;

pub struct Rust;

impl Family for Rust {
    fn has_main(&self, file: &Path) -> bool {
        defines_main(&source::read(file))
    }

    fn imports(&self, code: &str, module: &str) -> bool {
        let is_it = |item: &Item| matches!(item, Item::Mod(item) if item.content.is_none() && item.ident == module);
        items(code).iter().flatten().any(is_it)
    }

    fn cargo_manifest(&self, program: &Program, root: &Path) -> Option<PathBuf> {
        program.folders_within(root).map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file())
    }

    fn build_hints(&self, output: &str, program: &Program, is_in_package: bool) -> Vec<String> {
        let mut hints = Vec::new();
        let wants_crate = output.contains("E0463")
            || (output.contains("crate") && (output.contains("E0432") || output.contains("E0433")));
        if wants_crate && !is_in_package {
            let folder = files::name_of(program.folder());
            let id = if folder == "problems" { files::stem_of(&program.main) } else { folder };
            hints.push(format!("a lone Rust file cannot use crates; `judge new {id}` registers it with Cargo"));
        }
        if output.contains("E0601") {
            hints.push("if this file is a helper, move it to a subfolder, or narrow `solutions` in judge.toml".into());
        }
        hints
    }
}

/// Code that does not parse counts as a program, so that the compiler says what is wrong with it.
fn defines_main(code: &str) -> bool {
    let may_be_main = |item: &Item| match item {
        Item::Fn(function) => function.sig.ident == "main",
        // Only the compiler knows what a macro makes.
        Item::Macro(call) => call.ident.is_none() && code.contains("fn main"),
        _ => false,
    };
    items(code).is_none_or(|items| items.iter().any(may_be_main))
}

/// The top level of a file. Bodies are emptied first, so that they cost nothing and an error in one hides nothing.
fn items(code: &str) -> Option<Vec<Item>> {
    let tokens = code.parse::<TokenStream>().ok()?.into_iter().map(|token| match token {
        TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
            Group::new(Delimiter::Brace, TokenStream::new()).into()
        }
        other => other,
    });
    syn::parse2::<syn::File>(tokens.collect()).ok().map(|file| file.items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_found_as_the_compiler_finds_it() {
        assert!(defines_main("const S: &'static str = \"\"; fn main() { let = }"));
        assert!(defines_main("macro_rules! go { () => { fn main() {} } } go!();") && defines_main("fn broken( {"));
        assert!(!defines_main("use std::io; /* /* */ fn main() {} */ impl A { fn main() {} } const REMAINS: u8 = 1;"));
        assert!(Rust.imports("pub(crate) mod helper;", "helper") && !Rust.imports("mod helper {}", "helper"));
    }
}

//! Where a file stands among the modules of a crate, going by Rust's rules for naming files.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::language::rust::items;
use crate::language::source;
use crate::support::digest::Digest;
use crate::support::files;

/// The `mod` lines that the judge adds, so that a file which none reaches is in the crate too.
#[derive(Default)]
pub struct Adoptions {
    /// By the file that gains them.
    pub lines: BTreeMap<PathBuf, String>,
    adopted: HashSet<PathBuf>,
}

pub fn name_of(file: &Path) -> String {
    files::name_of(&base_of(file))
}

/// The file in which this file's `mod` line belongs.
pub fn parent_of(file: &Path, root: &Path) -> Option<PathBuf> {
    let base = base_of(file);
    let folder = base.parent()?;
    if Some(folder) == root.parent() {
        return Some(root.to_owned());
    }
    [folder.join("mod.rs"), folder.with_added_extension("rs")]
        .into_iter()
        .find(|parent| parent.is_file())
}

/// Whether other modules may be declared in the file.
pub fn has_children(file: &Path, root: &Path) -> bool {
    file == root || base_of(file).is_dir()
}

pub fn declares(file: &Path, module: &str) -> bool {
    let code = source::read(file);
    code.contains(module) && items::declares_module(&code, module)
}

/// The file's path without `.rs` or `/mod.rs`. Its own modules are in the folder of that name.
fn base_of(file: &Path) -> PathBuf {
    if file.ends_with("mod.rs") {
        file.with_file_name("").components().collect()
    } else {
        file.with_extension("")
    }
}

impl Adoptions {
    /// Also adopts the file's parents, and the neighbours that it names. Says whether any is new.
    pub fn add(&mut self, file: &Path, root: &Path, reached: &HashSet<PathBuf>) -> bool {
        if reached.contains(file) {
            return false;
        }
        let name = name_of(file);
        let mut parent = None;
        if syn::parse_str::<syn::Ident>(&name).is_ok() {
            parent = parent_of(file, root);
        }
        let has_new_parent = parent
            .as_ref()
            .is_some_and(|it| self.add(it, root, reached));
        if !self.adopted.insert(file.to_owned()) {
            return has_new_parent;
        }
        match parent {
            Some(parent) => self.add_line(parent, &format!("pub mod {name};")),
            None => {
                let path = files::shown(file, root.parent().unwrap_or(root));
                let line = format!("#[path = {path:?}] mod __judge_{};", Digest::of(&path));
                self.add_line(root.to_owned(), &line);
            }
        }
        for neighbour in neighbours_named_in(file) {
            self.add(&neighbour, root, reached);
        }
        true
    }

    fn add_line(&mut self, file: PathBuf, line: &str) {
        *self.lines.entry(file).or_default() += &format!("\n{line}");
    }
}

/// The modules beside the file that it names in a path, as in `primes::sieve`.
fn neighbours_named_in(file: &Path) -> Vec<PathBuf> {
    let code = source::read(file);
    let words: HashSet<_> = source::words(&code).collect();
    let mut neighbours = Vec::new();
    for word in words {
        let neighbour = base_of(file).with_file_name(format!("{word}.rs"));
        if neighbour.is_file() && code.contains(&format!("{}::", name_of(&neighbour))) {
            neighbours.push(neighbour);
        }
    }
    neighbours
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_named_after_its_file_or_its_folder() {
        for (file, name) in [
            ("src/a.rs", "a"),
            ("src/a/b.rs", "b"),
            ("src/a/mod.rs", "a"),
        ] {
            assert_eq!(name_of(file.as_ref()), name);
        }
    }
}

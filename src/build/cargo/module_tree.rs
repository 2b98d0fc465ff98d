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

/// The file's path without `.rs` or `/mod.rs`. Its own modules are in the folder of that name.
fn base_of(file: &Path) -> PathBuf {
    if file.ends_with("mod.rs") {
        file.with_file_name("").components().collect()
    } else {
        file.with_extension("")
    }
}

pub fn name_of(file: &Path) -> String {
    files::name_of(&base_of(file))
}

/// The file in which its `mod` line belongs.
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

/// Whether other modules may be declared in it.
pub fn has_children(file: &Path, root: &Path) -> bool {
    file == root || base_of(file).is_dir()
}

pub fn declares(file: &Path, module: &str) -> bool {
    let code = source::read(file);
    code.contains(module) && items::declares_module(&code, module)
}

impl Adoptions {
    /// Also adopts its parents, and the files beside it that it names. Says whether anything is new.
    pub fn add(&mut self, file: &Path, root: &Path, reached: &HashSet<PathBuf>) -> bool {
        if reached.contains(file) {
            return false;
        }
        let name = name_of(file);
        let parent = parent_of(file, root).filter(|_| syn::parse_str::<syn::Ident>(&name).is_ok());
        let has_new_parent = parent.iter().any(|parent| self.add(parent, root, reached));
        if !self.adopted.insert(file.to_owned()) {
            return has_new_parent;
        }
        let line = match parent {
            Some(_) => format!("\npub mod {name};"),
            None => {
                let path = files::shown(file, root.parent().unwrap_or(root));
                format!("\n#[path = {path:?}] mod __judge_{};", Digest::of(&path))
            }
        };
        *self
            .lines
            .entry(parent.unwrap_or_else(|| root.to_owned()))
            .or_default() += &line;
        let code = source::read(file);
        let words: HashSet<_> = code
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .collect();
        let siblings = words
            .into_iter()
            .map(|word| base_of(file).with_file_name(format!("{word}.rs")));
        for sibling in
            siblings.filter(|it| it.is_file() && code.contains(&format!("{}::", name_of(it))))
        {
            self.add(&sibling, root, reached);
        }
        true
    }
}

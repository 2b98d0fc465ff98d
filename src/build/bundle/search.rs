//! The folders of the user's own code that a language's flags and variables add to its search.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::build::placeholders::Placeholders;
use crate::model::{Language, Program};
use crate::support::files;

/// Each has a folder, in the same argument or the next. One after `-isystem` is the site's too.
const OPTIONS: [&str; 2] = ["-I", "-iquote"];
const C_VARIABLES: &[&str] = &["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
const INSTALLED: [&str; 4] = ["/usr", "/opt", "/nix", "/Library"];

struct Search<'a> {
    program: &'a Program,
    root: &'a Path,
    placeholders: Placeholders,
    own_folders: Vec<PathBuf>,
}

pub fn own_folders(program: &Program, root: &Path) -> Vec<PathBuf> {
    let mut search = Search::new(program, root);
    search.take_own_folders();
    search.own_folders
}

pub fn without_own_folders(program: &Program, root: &Path) -> Language {
    Search::new(program, root).take_own_folders()
}

impl<'a> Search<'a> {
    fn new(program: &'a Program, root: &'a Path) -> Self {
        Self {
            program,
            root,
            // No source of the user's lies in a build's folder.
            placeholders: Placeholders::new(program, root, Path::new(INSTALLED[0])),
            own_folders: Vec::new(),
        }
    }

    /// Returns what is left of the language.
    fn take_own_folders(&mut self) -> Language {
        let mut language = Language::clone(&self.program.language);
        let mut variables: &[&str] = &["PYTHONPATH"];
        if self.program.is_linkable() {
            language.build = self.take_from_arguments(&language.build);
            language.flags = self.take_from_arguments(&language.flags);
            variables = C_VARIABLES;
        } else if self.program.family().name != "python" {
            return language;
        }
        for &name in variables {
            let set = language.env.get(name).map(|it| self.placeholders.fill(it));
            if let Some(list) = set.or_else(|| env::var_os(name)) {
                language.env.insert(name.into(), self.take_from_list(&list));
            }
        }
        language
    }

    fn take_from_arguments(&mut self, mut arguments: &[String]) -> Vec<String> {
        let mut kept = Vec::new();
        while let [first, rest @ ..] = arguments {
            let (folder, length) = match OPTIONS.iter().find_map(|it| first.strip_prefix(it)) {
                Some("") if !rest.is_empty() => (Some(rest[0].as_str()), 2),
                folder => (folder, 1),
            };
            let folder = folder.map(|it| self.placeholders.fill(it));
            if !folder.is_some_and(|it| self.take(it.as_ref())) {
                kept.extend_from_slice(&arguments[..length]);
            }
            arguments = &arguments[length..];
        }
        kept
    }

    fn take_from_list(&mut self, list: &OsString) -> String {
        let mut kept = Vec::new();
        for folder in env::split_paths(list) {
            if !folder.as_os_str().is_empty() && !self.take(&folder) {
                kept.push(folder.to_string_lossy().into_owned());
            }
        }
        kept.join(":")
    }

    /// Says whether the folder is the user's own.
    fn take(&mut self, folder: &Path) -> bool {
        let folder = files::simplified(self.root.join(folder));
        let is_installed =
            INSTALLED.iter().any(|top| folder.starts_with(top)) && !folder.starts_with(self.root);
        if is_installed || folder.ends_with("site-packages") {
            return false;
        }
        self.own_folders.push(folder);
        true
    }
}

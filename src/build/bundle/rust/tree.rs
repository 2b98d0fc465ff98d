//! Reads the modules of the solution's crate and of its libraries.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::crates::{Crates, Dependency, MAIN_CRATE};
use super::parts::{self, Body, Part, PartKind};
use crate::build::bundle::reader::Reader;
use crate::build::bundle::text::SourceFile;
use crate::language::rust::entry;
use crate::support::files;

/// The index of the module that is the bundle's root.
pub const ROOT: usize = 0;
const MAX_DEPTH: usize = 32;
/// Files that include each other would make modules without end.
const MAX_FILES: usize = 10_000;

pub struct Tree<'a> {
    pub crates: Crates,
    pub reader: Reader<'a>,
    pub modules: Vec<Module>,
    pub solution: usize,
    solution_file: PathBuf,
    /// By the index of each crate that has been read.
    pub crate_roots: HashMap<usize, usize>,
    files_read: usize,
}

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub crate_index: usize,
    pub parent: Option<usize>,
    /// The index of its `mod` line among its parent's parts. A macro may have made that line.
    pub declaration: Option<usize>,
    pub children: Vec<usize>,
    /// Without the tests.
    pub parts: Vec<Part>,
    /// It is a crate's root, or has a folder of modules. Of those, only what is used is kept.
    pub is_hub: bool,
    /// The names of the files and folders that may be its modules with no `mod` line.
    pub strays: Vec<String>,
    /// Why it could not be read, which matters only if it is used.
    pub fault: Option<String>,
    /// `None` for a module in its parent's file, and for a bare folder.
    file: Option<PathBuf>,
    /// Where the files of its modules are.
    folder: PathBuf,
    depth: usize,
}

impl<'a> Tree<'a> {
    pub fn around(solution: &Path, crates: Crates, reader: Reader<'a>) -> Self {
        let mut tree = Self {
            crates,
            reader,
            modules: Vec::new(),
            solution: ROOT,
            solution_file: solution.to_owned(),
            crate_roots: HashMap::new(),
            files_read: 0,
        };
        tree.root_of(MAIN_CRATE);
        tree.solution = match tree.module_of_the_solution() {
            Some(module) => module,
            None => tree.adopt_the_solution(),
        };
        for module in tree.way_up_from(tree.solution) {
            tree.modules[module].is_hub = module != tree.solution;
        }
        tree
    }

    /// Reads the crate, the first time.
    pub fn root_of(&mut self, crate_index: usize) -> usize {
        if let Some(&root) = self.crate_roots.get(&crate_index) {
            return root;
        }
        let file = self.crates.all[crate_index].root.clone();
        let folder = file.parent().unwrap_or(&file).to_owned();
        if file != self.solution_file {
            self.reader.allow_crate(&folder);
        }
        self.crate_roots.insert(crate_index, self.modules.len());
        let root = Module {
            crate_index,
            is_hub: true,
            file: Some(file),
            folder,
            ..Module::default()
        };
        self.add(root, None)
    }

    /// The name by which errors in the call of the solution's entry are known.
    pub fn name_of_the_entry(&self) -> String {
        files::shown(&entry::file_of(&self.solution_file), &self.reader.disk.root)
    }

    /// The module, and then each that it is in.
    pub fn way_up_from(&self, module: usize) -> Vec<usize> {
        std::iter::successors(Some(module), |&it| self.modules[it].parent).collect()
    }

    pub fn child_named(&self, module: usize, name: &str) -> Option<usize> {
        let mut children = self.modules[module].children.iter().copied();
        children.find(|&child| self.modules[child].name == name)
    }

    /// The crate that a path in this module leads to, if it starts with this name.
    pub fn dependency(&self, module: usize, name: &str) -> Option<Dependency> {
        let dependencies = &self.crates.all[self.modules[module].crate_index].dependencies;
        let found = dependencies.get(name).copied();
        found.filter(|_| self.child_named(module, name).is_none())
    }

    /// The module that a path leads to. It follows no import.
    pub fn resolve(&mut self, mut module: usize, path: &[String]) -> Option<usize> {
        for (position, step) in path.iter().enumerate() {
            module = match (step.as_str(), self.dependency(module, step)) {
                ("self", _) => module,
                ("super", _) => self.modules[module].parent?,
                ("crate", _) => self.root_of(self.modules[module].crate_index),
                (_, Some(Dependency::OnDisk(library))) if position == 0 => self.root_of(library),
                _ => self.child_named(module, step)?,
            };
        }
        Some(module)
    }

    /// Gives the parent a module that no `mod` line declares.
    pub fn adopt(&mut self, parent: usize, name: &str) -> usize {
        let mut module = self.child_of(parent, name);
        module.file = self.file_in(&module.folder);
        module.is_hub = self.reader.is_folder(&module.folder);
        self.add(module, None)
    }

    fn module_of_the_solution(&self) -> Option<usize> {
        let mut modules = self.modules.iter();
        modules.position(|module| module.file.as_ref() == Some(&self.solution_file))
    }

    /// The solution goes where its path says, as it does when the judge builds its crate.
    fn adopt_the_solution(&mut self) -> usize {
        let inside = files::relative(&self.solution_file, &self.modules[ROOT].folder);
        let mut parent = ROOT;
        for step in &inside.with_extension("") {
            let name = step.to_string_lossy();
            if syn::parse_str::<syn::Ident>(&name).is_err() {
                break;
            }
            parent = self.child_named(parent, &name).unwrap_or_else(|| {
                self.list_strays(parent);
                self.adopt(parent, &name)
            });
            if let Some(solution) = self.module_of_the_solution() {
                return solution;
            }
        }
        let mut module = self.child_of(ROOT, "__solution");
        module.folder = self.solution_file.with_file_name("");
        module.file = Some(self.solution_file.clone());
        self.add(module, None)
    }

    fn child_of(&self, parent: usize, name: &str) -> Module {
        let above = &self.modules[parent];
        Module {
            name: name.to_owned(),
            crate_index: above.crate_index,
            parent: Some(parent),
            folder: above.folder.join(name.trim_start_matches("r#")),
            depth: above.depth + 1,
            ..Module::default()
        }
    }

    /// The file of the module whose own modules would be in this folder.
    fn file_in(&mut self, folder: &Path) -> Option<PathBuf> {
        let places = [folder.with_added_extension("rs"), folder.join("mod.rs")];
        places.into_iter().find(|place| self.reader.is_file(place))
    }

    /// `inline` are the parts of a module that has no file.
    fn add(&mut self, mut module: Module, inline: Option<Vec<Part>>) -> usize {
        let index = self.modules.len();
        if let Some(parent) = module.parent {
            self.modules[parent].children.push(index);
        }
        match self.parts_of(&module, inline) {
            Ok(parts) => module.parts = parts,
            Err(error) => module.fault = Some(format!("{error:#}")),
        }
        let may_have_strays = module.is_hub && module.may_declare_modules_unseen();
        self.modules.push(module);
        for part in 0..self.modules[index].parts.len() {
            self.add_declared(index, part);
        }
        if may_have_strays {
            self.list_strays(index);
        }
        index
    }

    fn parts_of(&mut self, module: &Module, inline: Option<Vec<Part>>) -> Result<Vec<Part>> {
        ensure!(
            module.depth < MAX_DEPTH,
            "the module `{}` lies too deep",
            module.name
        );
        let parts = match &module.file {
            Some(file) => self.read(file)?,
            None => inline.unwrap_or_default(),
        };
        let mut kept = Vec::new();
        let mut waiting: Vec<_> = parts.into_iter().rev().collect();
        while let Some(part) = waiting.pop() {
            if let Some(name) = part.included_file() {
                let included =
                    self.read(&files::simplified(part.file.path.with_file_name(name)))?;
                waiting.extend(included.into_iter().rev());
            } else if !part.is_for_tests() || matches!(part.kind, PartKind::InnerAttribute) {
                kept.push(part);
            }
        }
        Ok(kept)
    }

    fn read(&mut self, path: &Path) -> Result<Vec<Part>> {
        let file = self.reader.source(path)?;
        self.files_read += 1;
        ensure!(self.files_read < MAX_FILES, "{} includes itself", file.name);
        let body = Body::of_file(&file).map_err(|line| {
            let name = &file.name;
            anyhow!("{name}:{line}: a bracket, a string or a comment is not closed as it should be")
        })?;
        Ok(parts::split(&file, &body))
    }

    fn add_declared(&mut self, parent: usize, index: usize) {
        let above = &self.modules[parent];
        let part = &above.parts[index];
        let PartKind::Module { name, body } = &part.kind else {
            return;
        };
        let mut module = self.child_of(parent, name);
        module.declaration = Some(index);
        let inline = body.as_ref().map(|body| parts::split(&part.file, body));
        let is_conditional = part.attribute("cfg").is_some();
        let path = part.attribute("path").and_then(|it| it.value());
        let path = path.map(|path| above.resolve_path_attribute(&part.file, &path));
        match (path, &inline) {
            (Some(folder), Some(_)) => module.folder = folder,
            (None, Some(_)) => module.is_hub = self.reader.is_folder(&module.folder),
            (Some(file), None) => {
                module.is_hub = file.ends_with("mod.rs") || file.ends_with("lib.rs");
                module.folder = file.with_file_name("");
                module.file = Some(file);
            }
            (None, None) => {
                let found = self.file_in(&module.folder);
                module.is_hub = self.reader.is_folder(&module.folder);
                module.file = Some(found.unwrap_or(module.folder.with_added_extension("rs")));
            }
        }
        // A module for another system need not be there.
        if is_conditional
            && module
                .file
                .as_ref()
                .is_some_and(|it| !self.reader.is_file(it))
        {
            return;
        }
        self.add(module, inline);
    }

    fn list_strays(&mut self, index: usize) {
        let module = &mut self.modules[index];
        for entry in self.reader.entries(&module.folder) {
            let name = files::stem_of(&entry);
            let is_a_module = entry.is_dir() || files::extension_of(&entry) == "rs";
            if is_a_module && !matches!(name.as_str(), "bin" | "lib" | "main" | "mod") {
                module.strays.push(name);
            }
        }
    }
}

impl Module {
    pub fn defines(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part.name() == Some(name))
    }

    pub fn has_a_file(&self) -> bool {
        self.file.is_some()
    }

    /// A bare folder has no parts. Its `mod` lines come from a macro that is called further up.
    fn may_declare_modules_unseen(&self) -> bool {
        let mut parts = self.parts.iter();
        self.parts.is_empty() || parts.any(|part| matches!(part.kind, PartKind::MacroCall))
    }

    fn resolve_path_attribute(&self, file: &SourceFile, path: &str) -> PathBuf {
        match self.file {
            Some(_) => files::simplified(file.path.with_file_name(path)),
            None => files::simplified(self.folder.join(path)),
        }
    }
}

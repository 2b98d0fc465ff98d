//! Chooses what goes into a bundle, starting from the solution.
//!
//! It goes by names and not by types, so in doubt it keeps too much. A module that is used is kept
//! whole. But a hub, such as `main.rs` or `lib.rs`, speaks of all its modules, so there each item
//! must be used.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::crates::{Dependency, MAIN_CRATE};
use super::parts::{Import, Part, PartKind};
use super::tokens::{GLOB, Mention, is_standard_crate};
use super::tree::{Module, Tree};

/// Globs may lead in a circle.
const MAX_GLOB_DEPTH: usize = 4;

#[derive(Default)]
pub struct Usage {
    pub modules: BTreeSet<usize>,
    /// By the indices of the module and of the part.
    pub parts: HashSet<(usize, usize)>,
    /// The same, with the index of the import in a hub's `use`.
    pub imports: HashSet<(usize, usize, usize)>,
    /// Each has a file that uses it.
    pub registry_crates: BTreeMap<String, String>,
    pub names: Names,
    /// The libraries that the kept code names.
    libraries: BTreeSet<usize>,
}

/// The names in the code that is kept so far.
#[derive(Default)]
pub struct Names {
    pub all: HashSet<String>,
    /// By module, those that may mean one of its own items.
    pub local: HashMap<usize, HashSet<String>>,
    /// Those that may mean another module's item.
    shared: HashSet<String>,
    modules: HashSet<String>,
    macros: HashSet<String>,
    /// The types and traits whose definitions are kept.
    types: HashSet<String>,
}

impl Usage {
    pub fn of(tree: &mut Tree<'_>) -> Result<Self> {
        let mut usage = Self::default();
        usage.modules.extend(tree.way_up_from(tree.solution));
        loop {
            let size = usage.size();
            for module in usage.modules.clone() {
                usage.keep_parts(module, tree)?;
                usage.keep_children(module, tree);
            }
            usage.keep_libraries(tree)?;
            usage.keep_unnamed_modules(tree);
            if usage.size() == size {
                return Ok(usage);
            }
        }
    }

    fn size(&self) -> usize {
        self.modules.len() + self.parts.len() + self.imports.len()
    }

    fn keep_parts(&mut self, index: usize, tree: &mut Tree<'_>) -> Result<()> {
        if let Some(fault) = &tree.modules[index].fault {
            bail!("{fault}");
        }
        for position in 0..tree.modules[index].parts.len() {
            let module = &tree.modules[index];
            let part = &module.parts[position];
            if module.is_hub && matches!(part.kind, PartKind::Use(_)) {
                self.keep_imports(index, position, tree);
            } else if !self.parts.contains(&(index, position))
                && (!module.is_hub || self.needs(part, index, tree))
            {
                self.parts.insert((index, position));
                self.note_part(part, index, tree);
            }
        }
        Ok(())
    }

    /// For a part of a hub.
    fn needs(&self, part: &Part, index: usize, tree: &Tree<'_>) -> bool {
        let module = &tree.modules[index];
        let names = &self.names;
        match &part.kind {
            PartKind::Value(name) if name == "main" && module.crate_index == MAIN_CRATE => false,
            PartKind::Impl(header) => {
                let is_kept = |name: &String| names.types.contains(name);
                header.iter().any(is_kept)
                    && header
                        .iter()
                        .all(|it| is_kept(it) || !defines_type(module, it))
            }
            PartKind::ExternCrate { name, alias } => {
                let is_on_disk =
                    matches!(tree.dependency(index, name), Some(Dependency::OnDisk(_)));
                names.all.contains(alias) || (is_on_disk && part.attribute("macro_use").is_some())
            }
            PartKind::MacroCall => !speaks_of_modules(part, module, tree),
            PartKind::Other => !part.tokens.is_empty(),
            PartKind::InnerAttribute | PartKind::Module { .. } => false,
            _ => names.asks_for(part, index),
        }
    }

    fn keep_imports(&mut self, index: usize, position: usize, tree: &mut Tree<'_>) {
        for (number, import) in imports_of(&tree.modules[index].parts[position])
            .iter()
            .enumerate()
        {
            let key = (index, position, number);
            if !self.imports.contains(&key) && self.needs_import(import, index, index, tree, 0) {
                self.imports.insert(key);
                let file = &tree.modules[index].parts[position].file.name;
                self.note(&import.mentions(), file, index, tree);
            }
        }
    }

    /// Whether the code of `user` may need an import that stands in `owner`.
    fn needs_import(
        &self,
        import: &Import,
        owner: usize,
        user: usize,
        tree: &mut Tree<'_>,
        depth: usize,
    ) -> bool {
        let Some((last, way)) = import.path.split_last() else {
            return false;
        };
        let first = &import.path[0];
        if self.names.has(import.name(), user) || (depth == 0 && is_standard_crate(first)) {
            return true;
        }
        let Some(source) = tree.resolve(owner, way) else {
            // This may be the glob of an enum.
            return last == GLOB && tree.dependency(owner, first) != Some(Dependency::Registry);
        };
        if last == GLOB {
            return depth < MAX_GLOB_DEPTH && self.needs_any_of(source, user, tree, depth);
        }
        // A trait is used with no word of its name.
        let mut parts = tree.modules[source].parts.iter();
        parts.any(|part| part.name() == Some(last) && self.names.has_a_member_of(part))
    }

    fn needs_any_of(&self, source: usize, user: usize, tree: &mut Tree<'_>, depth: usize) -> bool {
        let mut imports = Vec::new();
        for part in &tree.modules[source].parts {
            if matches!(part.kind, PartKind::MacroCall) || self.names.asks_for(part, user) {
                return true;
            }
            imports.extend(imports_of(part));
        }
        let mut imports = imports.iter();
        imports.any(|import| self.needs_import(import, source, user, tree, depth + 1))
    }

    fn keep_children(&mut self, index: usize, tree: &mut Tree<'_>) {
        for name in tree.modules[index].strays.clone() {
            if self.names.modules.contains(&name) && tree.child_named(index, &name).is_none() {
                tree.adopt(index, &name);
            }
        }
        let module = &tree.modules[index];
        for &child in &module.children {
            if !module.is_hub || self.names.modules.contains(&tree.modules[child].name) {
                self.modules.insert(child);
            }
        }
    }

    fn keep_libraries(&mut self, tree: &mut Tree<'_>) -> Result<()> {
        for &index in &self.libraries {
            let library = &tree.crates.all[index];
            ensure!(
                !library.is_procedural,
                "the crate `{}` has procedural macros, which cannot go in one file with their users",
                library.name
            );
            self.modules.insert(tree.root_of(index));
        }
        Ok(())
    }

    /// No path need lead to a module that has a macro for others, or methods for their types.
    fn keep_unnamed_modules(&mut self, tree: &Tree<'_>) {
        for (index, module) in tree.modules.iter().enumerate() {
            let is_in_a_kept_crate = self
                .modules
                .contains(&tree.crate_roots[&module.crate_index]);
            if !is_in_a_kept_crate || self.modules.contains(&index) {
                continue;
            }
            let mut parts = module.parts.iter();
            if let Some(part) = parts.find(|part| self.serves_others(part, index, tree)) {
                let place = part.file.place_of(part.tokens[0].bytes().start);
                log::debug!(
                    "bundling the module `{}`, as {place} may be needed",
                    module.name
                );
                self.modules.extend(tree.way_up_from(index));
            }
        }
    }

    fn serves_others(&self, part: &Part, index: usize, tree: &Tree<'_>) -> bool {
        let module = &tree.modules[index];
        let types = &self.names.types;
        match &part.kind {
            PartKind::MacroRules(name) => {
                self.names.macros.contains(name)
                    && (part.attribute("macro_export").is_some() || lends_macros(index, tree))
            }
            PartKind::Impl(header) => {
                header.iter().any(|name| types.contains(name))
                    && !header.iter().any(|name| defines_type(module, name))
                    && !header
                        .iter()
                        .any(|name| !types.contains(name) && makes_type(module, name))
            }
            PartKind::MacroCall
                if part
                    .type_made_in(&module.parts)
                    .is_none_or(|it| types.contains(it)) =>
            {
                let mut definitions = module.parts.iter().filter(|it| it.name().is_some());
                definitions.all(|it| matches!(it.kind, PartKind::MacroRules(_)))
                    && types
                        .iter()
                        .any(|name| module.parts.iter().any(|it| it.mentions(name)))
            }
            _ => false,
        }
    }

    fn note_part(&mut self, part: &Part, index: usize, tree: &Tree<'_>) {
        match &part.kind {
            PartKind::Type(name) | PartKind::Trait { name, .. } => {
                self.names.types.insert(name.clone());
            }
            PartKind::MacroCall => {
                let made = part.type_made_in(&tree.modules[index].parts);
                self.names.types.extend(made.map(str::to_owned));
            }
            PartKind::ExternCrate { name, .. } => {
                self.note_crate(name, &part.file.name, index, tree)
            }
            _ => {}
        }
        self.note(&part.mentions, &part.file.name, index, tree);
    }

    fn note(&mut self, mentions: &[Mention], file: &str, index: usize, tree: &Tree<'_>) {
        let module = &tree.modules[index];
        let has_a_glob = module.parts.iter().any(|part| part.mentions(GLOB));
        for mention in mentions.iter().filter(|mention| mention.name != GLOB) {
            let name = &mention.name;
            self.names.all.insert(name.clone());
            if mention.is_standard || mention.is_member {
                continue;
            }
            self.names
                .local
                .entry(index)
                .or_default()
                .insert(name.clone());
            let is_foreign = !mention.is_first || !module.defines(name);
            if mention.may_be_a_module {
                self.names.modules.insert(name.clone());
            }
            if is_foreign && (mention.is_macro_call || mention.may_be_a_module) {
                self.names.macros.insert(name.clone());
            }
            if !mention.is_first || (is_foreign && (has_a_glob || mention.is_macro_call)) {
                self.names.shared.insert(name.clone());
            }
            if mention.is_first && mention.may_be_a_module {
                self.note_crate(name, file, index, tree);
            }
        }
    }

    fn note_crate(&mut self, name: &str, file: &str, index: usize, tree: &Tree<'_>) {
        match tree.dependency(index, name) {
            Some(Dependency::OnDisk(library)) => {
                self.libraries.insert(library);
            }
            Some(Dependency::Registry) => {
                self.registry_crates
                    .entry(name.into())
                    .or_insert(file.into());
            }
            None => {}
        }
    }
}

impl Names {
    fn has(&self, name: &str, module: usize) -> bool {
        self.shared.contains(name) || self.local.get(&module).is_some_and(|it| it.contains(name))
    }

    /// Whether the part, if this module had it, would be used.
    fn asks_for(&self, part: &Part, module: usize) -> bool {
        part.name().is_some_and(|name| self.has(name, module)) || self.has_a_member_of(part)
    }

    fn has_a_member_of(&self, part: &Part) -> bool {
        match &part.kind {
            PartKind::Trait { members, .. } => members.iter().any(|it| self.all.contains(it)),
            _ => false,
        }
    }
}

/// Whether the module's macros can be called after it, by `#[macro_use]`.
pub fn lends_macros(index: usize, tree: &Tree<'_>) -> bool {
    let module = &tree.modules[index];
    let mut parts = module.parts.iter();
    let declaration = module.parent.zip(module.declaration);
    let declaration = declaration.map(|(parent, part)| &tree.modules[parent].parts[part]);
    declaration.is_some_and(|part| part.attribute("macro_use").is_some())
        || parts.any(|it| matches!(it.kind, PartKind::InnerAttribute) && it.mentions("macro_use"))
}

fn imports_of(part: &Part) -> Vec<Import> {
    match &part.kind {
        PartKind::Use(imports) => imports.clone(),
        _ => Vec::new(),
    }
}

fn defines_type(module: &Module, name: &str) -> bool {
    module.parts.iter().any(|part| match &part.kind {
        PartKind::Type(own) | PartKind::Trait { name: own, .. } => own == name,
        _ => false,
    })
}

fn makes_type(module: &Module, name: &str) -> bool {
    let mut parts = module.parts.iter();
    parts.any(|part| part.type_made_in(&module.parts) == Some(name))
}

/// Whether a hub's call of a macro declares its modules, or makes a `main` that chooses among them.
fn speaks_of_modules(call: &Part, hub: &Module, tree: &Tree<'_>) -> bool {
    let children = hub.children.iter().map(|&child| &tree.modules[child].name);
    let mut modules = children.chain(&hub.strays);
    let is_called = |part: &&Part| part.name().is_some_and(|name| call.mentions(name));
    let mut definitions = hub.parts.iter().filter(is_called);
    modules.any(|name| {
        call.mentions
            .iter()
            .any(|it| it.name == *name && !it.may_be_a_module)
    }) || call.mentions("automod")
        || definitions
            .any(|part| matches!(part.kind, PartKind::MacroRules(_)) && part.mentions("main"))
}

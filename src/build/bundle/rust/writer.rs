//! Writes the parts that are kept: the solution first, then its crate, then its libraries.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;

use super::crates::Dependency;
use super::edits;
use super::parts::{Import, Part, PartKind};
use super::tree::{ROOT, Tree};
use super::usage::{Usage, lends_macros};
use crate::build::bundle::text::Bundle;
use crate::language::rust::entry::{self, EntryPoint};
use crate::language::source::is_among;

/// In a library, the module that offers its exported macros by their own names.
const MACROS: &str = "__macros";

struct Writer<'a, 't> {
    tree: &'a mut Tree<'t>,
    usage: &'a Usage,
    entry_point: Option<&'a EntryPoint>,
    /// The solution, and the modules that it is in.
    way: Vec<usize>,
    /// By library, the name of each macro that it exports, and the name that this now has.
    macros: BTreeMap<usize, BTreeMap<String, String>>,
    bundle: Bundle,
}

/// Where a part goes among those of its module.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// A macro can be called only below its definition.
    BeforeTheSolution,
    Usual,
    Last,
}

pub fn write(
    tree: &mut Tree<'_>,
    usage: &Usage,
    entry_point: Option<&EntryPoint>,
) -> Result<Bundle> {
    let mut writer = Writer {
        way: tree.way_up_from(tree.solution),
        macros: exported_macros(tree, usage),
        tree,
        usage,
        entry_point,
        bundle: Bundle::default(),
    };
    writer.write_module(ROOT)?;
    for &module in &usage.modules {
        if module != ROOT && writer.tree.modules[module].parent.is_none() {
            writer.write_library(module)?;
        }
    }
    writer.write_ending();
    Ok(writer.bundle)
}

impl Writer<'_, '_> {
    fn write_module(&mut self, index: usize) -> Result<()> {
        let count = self.tree.modules[index].parts.len();
        let turns: Vec<_> = (0..count).map(|part| self.turn_of(index, part)).collect();
        for turn in [Turn::BeforeTheSolution, Turn::Usual, Turn::Last] {
            for position in (0..count).filter(|&position| turns[position] == turn) {
                self.write_part(index, position)?;
            }
            match turn {
                Turn::BeforeTheSolution => self.write_the_way_down(index)?,
                Turn::Usual if index == self.tree.solution => self.write_entry(),
                _ => {}
            }
        }
        for child in self.tree.modules[index].children.clone() {
            let is_undeclared = self.tree.modules[child].declaration.is_none();
            if is_undeclared && self.usage.modules.contains(&child) && !self.way.contains(&child) {
                self.write_as_public(child)?;
            }
        }
        self.import_macros(index);
        Ok(())
    }

    fn turn_of(&self, index: usize, position: usize) -> Turn {
        if !self.way.contains(&index) {
            return Turn::Usual;
        }
        let child = self.child_declared_by(index, position);
        let lends_macros = child.is_some_and(|child| lends_macros(child, self.tree));
        if index == self.tree.solution {
            let is_a_file = child.is_some_and(|child| self.tree.modules[child].has_a_file());
            return if is_a_file && !lends_macros {
                Turn::Last
            } else {
                Turn::Usual
            };
        }
        match self.tree.modules[index].parts[position].kind {
            PartKind::InnerAttribute | PartKind::MacroRules(_) => Turn::BeforeTheSolution,
            _ if lends_macros => Turn::BeforeTheSolution,
            _ => Turn::Usual,
        }
    }

    fn child_declared_by(&self, index: usize, position: usize) -> Option<usize> {
        let mut children = self.tree.modules[index].children.iter().copied();
        children.find(|&child| self.tree.modules[child].declaration == Some(position))
    }

    /// The modules that the solution is in become public, so that `main` can reach it.
    fn write_the_way_down(&mut self, index: usize) -> Result<()> {
        match self
            .way
            .array_windows()
            .find(|[_, parent]| *parent == index)
        {
            Some(&[child, _]) => self.write_as_public(child),
            None => Ok(()),
        }
    }

    fn write_as_public(&mut self, index: usize) -> Result<()> {
        self.bundle.end_paragraph();
        let name = &self.tree.modules[index].name;
        self.bundle.write_line(&format!("pub mod {name} {{"));
        self.write_module(index)?;
        self.bundle.write_line("}");
        Ok(())
    }

    fn write_part(&mut self, index: usize, position: usize) -> Result<()> {
        let module = &self.tree.modules[index];
        let part = &module.parts[position];
        let is_kept = self.usage.parts.contains(&(index, position));
        match &part.kind {
            PartKind::Module { .. } => return self.write_declared(index, position),
            PartKind::Use(_) if module.is_hub => return self.write_imports(index, position),
            PartKind::InnerAttribute if module.is_hub && self.suits_the_bundle(part, index) => {}
            _ if !is_kept => return Ok(()),
            PartKind::ExternCrate { name, alias } => {
                if let Some(path) = edits::new_start(name, index, self.tree) {
                    if index != ROOT || path != format!("crate::{alias}") {
                        self.bundle
                            .write_line(&format!("pub use {path} as {alias};"));
                    }
                    return Ok(());
                }
            }
            _ => {}
        }
        self.copy(index, position, part.bytes.clone())
    }

    /// For a hub's own attribute. Most would be wrong for a part of the crate, or for a module.
    fn suits_the_bundle(&self, part: &Part, index: usize) -> bool {
        let attribute = &part.attributes[part.attributes.len() - 1];
        if part.file.text[attribute.bytes.clone()].starts_with('/') {
            return !self.way.contains(&index);
        }
        is_among(&attribute.name, "allow cfg macro_use")
            || (index == ROOT && is_among(&attribute.name, "cfg_attr feature recursion_limit"))
    }

    fn write_declared(&mut self, index: usize, position: usize) -> Result<()> {
        let Some(child) = self.child_declared_by(index, position) else {
            return Ok(());
        };
        if !self.usage.modules.contains(&child) || self.way.contains(&child) {
            return Ok(());
        }
        let part = &self.tree.modules[index].parts[position];
        let file = part.file.clone();
        let bytes = part.bytes.clone();
        if let PartKind::Module {
            body: Some(body), ..
        } = &part.kind
        {
            let body = body.bytes.clone();
            self.copy(index, position, bytes.start..body.start)?;
            self.write_module(child)?;
            self.bundle.copy(&file, body.end..bytes.end);
            return Ok(());
        }
        let name_end = part.tokens.last().map_or(bytes.end, |it| it.bytes().end);
        self.bundle.end_paragraph();
        self.copy(index, position, bytes.start..name_end)?;
        self.bundle.write(" {\n");
        self.write_module(child)?;
        self.bundle.write_line("}");
        Ok(())
    }

    /// A `use` of which only some names are kept becomes a line for each.
    fn write_imports(&mut self, index: usize, position: usize) -> Result<()> {
        let part = &self.tree.modules[index].parts[position];
        let PartKind::Use(imports) = &part.kind else {
            return Ok(());
        };
        let mut lines = Vec::new();
        for (number, import) in imports.iter().enumerate() {
            if self.usage.imports.contains(&(index, position, number)) {
                lines.push(self.import_text(import, index));
            }
        }
        if lines.len() == imports.len() {
            return self.copy(index, position, part.bytes.clone());
        }
        let keyword = part.tokens.iter().find(|token| token.word() == Some("use"));
        let head = part.tokens[0].bytes().start..keyword.map_or(0, |it| it.bytes().end);
        for line in lines {
            self.bundle.end_line();
            self.copy(index, position, head.clone())?;
            self.bundle.write(&line);
        }
        Ok(())
    }

    /// What follows the word `use`.
    fn import_text(&self, import: &Import, index: usize) -> String {
        let mut path = import.path.clone();
        if let Some(start) = edits::new_start(&path[0], index, self.tree) {
            path[0] = start;
        }
        match &import.alias {
            Some(alias) => format!(" {} as {alias};\n", path.join("::")),
            None => format!(" {};\n", path.join("::")),
        }
    }

    /// Copies these bytes of a part, with their edits.
    fn copy(&mut self, index: usize, position: usize, bytes: Range<usize>) -> Result<()> {
        let edits = edits::of_part(index, position, self.tree)?;
        let file = &self.tree.modules[index].parts[position].file;
        let mut copied = bytes.start;
        for edit in edits {
            if edit.bytes.start >= copied && edit.bytes.end <= bytes.end {
                self.bundle.copy(file, copied..edit.bytes.start);
                let line = file.line_at(edit.bytes.start);
                self.bundle.write_as(&edit.text, &file.name, line);
                copied = edit.bytes.end;
            }
        }
        self.bundle.copy(file, copied..bytes.end);
        // The next part may be of another file.
        if copied < bytes.end && bytes.end == file.text.len() {
            self.bundle.end_line();
        }
        Ok(())
    }

    fn write_entry(&mut self) {
        let Some(entry_point) = self.entry_point else {
            return;
        };
        let solution = self.tree.solution;
        let code = match solution {
            ROOT => entry_point.as_bundled_main(),
            _ => entry_point.as_bundled_function(),
        };
        let name = self.tree.name_of_the_entry();
        self.bundle.end_paragraph();
        self.bundle
            .write_as(&code, &name, entry_point.entry.line as u32);
    }

    fn write_library(&mut self, root: usize) -> Result<()> {
        let library = self.tree.modules[root].crate_index;
        let name = &self.tree.crates.all[library].name;
        self.bundle.end_paragraph();
        self.bundle
            .write_line(&format!("#[allow(unused)]\npub mod {name} {{"));
        self.write_module(root)?;
        if let Some(macros) = self.macros.get(&library) {
            self.bundle
                .write_line(&format!("pub use self::{MACROS}::*;\npub mod {MACROS} {{"));
            for (name, new_name) in macros {
                self.bundle
                    .write_line(&format!("pub use crate::{new_name} as {name};"));
            }
            self.bundle.write_line("}");
        }
        self.bundle.write_line("}");
        Ok(())
    }

    /// Gives the module the macros that it could call with no import, before they were renamed.
    fn import_macros(&mut self, index: usize) {
        let Some(names) = self.usage.names.local.get(&index) else {
            return;
        };
        for library in self.libraries_with_macros_in_scope(index) {
            let mut macros = self.macros.get(&library).into_iter().flatten();
            if macros.any(|(name, _)| names.contains(name)) {
                let path = self.tree.crates.path_of(library);
                self.bundle.write_line(&format!("use {path}::{MACROS}::*;"));
            }
        }
    }

    fn libraries_with_macros_in_scope(&self, index: usize) -> Vec<usize> {
        let own = self.tree.modules[index].crate_index;
        let root = self.tree.crate_roots[&own];
        let mut libraries = vec![own];
        for part in &self.tree.modules[root].parts {
            if let PartKind::ExternCrate { name, .. } = &part.kind
                && part.attribute("macro_use").is_some()
                && let Some(Dependency::OnDisk(library)) = self.tree.dependency(root, name)
            {
                libraries.push(library);
            }
        }
        libraries
    }

    fn write_ending(&mut self) {
        let root = &self.tree.modules[ROOT];
        // The edition of 2015 knows only `std` by itself.
        if self.usage.names.all.contains("core") && !root.parts.iter().any(is_core) {
            self.bundle.write_line("extern crate core;");
        }
        let Some(entry_point) = self.entry_point else {
            return self.bundle.end_line();
        };
        self.bundle.end_paragraph();
        if self.tree.solution == ROOT {
            return self.bundle.write(entry_point.bundled_runtime());
        }
        let way_down = self.way.iter().rev().skip(1);
        let names: Vec<_> = way_down
            .map(|&it| self.tree.modules[it].name.as_str())
            .collect();
        self.bundle
            .write(&entry::bundled_crate_main(&names.join("::")));
    }
}

fn is_core(part: &Part) -> bool {
    part.name() == Some("core")
        || matches!(&part.kind, PartKind::ExternCrate { alias, .. } if alias == "core")
}

fn exported_macros(tree: &Tree<'_>, usage: &Usage) -> BTreeMap<usize, BTreeMap<String, String>> {
    let mut macros: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for &(index, position) in &usage.parts {
        let module = &tree.modules[index];
        let part = &module.parts[position];
        if let (Some(name), Some(new_name)) =
            (part.name(), edits::exported_macro(part, index, tree))
        {
            let of_library = macros.entry(module.crate_index).or_default();
            of_library.insert(name.to_owned(), new_name);
        }
    }
    macros
}

//! The few changes that an item's text needs in order to work in a bundle.

use std::ops::Range;

use anyhow::{Context, Result};

use super::crates::{Dependency, MAIN_CRATE};
use super::parts::{Part, PartKind};
use super::tokens::Token;
use super::tree::{ROOT, Tree};
use crate::build::bundle::reader::Reader;
use crate::support::files;

pub struct Edit {
    pub bytes: Range<usize>,
    pub text: String,
}

/// In the order of the text. `position` is that of the part in its module.
pub fn of_part(module: usize, position: usize, tree: &mut Tree<'_>) -> Result<Vec<Edit>> {
    let part = &tree.modules[module].parts[position];
    let mut edits = included_files(part, &mut tree.reader)?;
    edits.extend(paths(part, module, tree));
    let owner = &tree.crates.all[tree.modules[module].crate_index];
    for [before, key, _, value] in part.tokens.array_windows() {
        let is_a_condition = key.word() == Some("feature") && before.word().is_none();
        if is_a_condition
            && value
                .string()
                .is_some_and(|it| owner.features.contains(&it))
        {
            edits.push(Edit::between(key, value, "all()".into()));
        }
    }
    if let Some(name) = exported_macro(part, module, tree) {
        let mut tokens = part
            .tokens
            .iter()
            .skip_while(|it| it.word() != Some("macro_rules"));
        edits.extend(tokens.nth(2).map(|token| Edit::between(token, token, name)));
    }
    if let (PartKind::Module { .. }, Some(path)) = (&part.kind, part.attribute("path")) {
        let after = &part.file.text[path.bytes.end..];
        let end = path.bytes.end + after.len() - after.trim_start().len();
        edits.push(Edit {
            bytes: path.bytes.start..end,
            text: String::new(),
        });
    }
    edits.sort_by_key(|edit| edit.bytes.start);
    Ok(edits)
}

/// A library's `#[macro_export]` now puts a macro in the bundle's root. There it gets this name,
/// which nothing else has.
pub fn exported_macro(part: &Part, module: usize, tree: &Tree<'_>) -> Option<String> {
    let library = tree.modules[module].crate_index;
    let PartKind::MacroRules(name) = &part.kind else {
        return None;
    };
    if library == MAIN_CRATE || part.attribute("macro_export").is_none() {
        return None;
    }
    let name = name.trim_start_matches("r#");
    Some(format!("__{}_{name}", tree.crates.all[library].name))
}

/// What must stand for the first name of a path, if that means a crate that is now a module.
pub fn new_start(name: &str, module: usize, tree: &Tree<'_>) -> Option<String> {
    let own_crate = tree.modules[module].crate_index;
    if name == "crate" && own_crate != MAIN_CRATE {
        return Some(tree.crates.path_of(own_crate));
    }
    match tree.dependency(module, name)? {
        Dependency::OnDisk(library) => Some(tree.crates.path_of(library)),
        Dependency::Registry => None,
    }
}

fn paths(part: &Part, module: usize, tree: &Tree<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for mention in &part.mentions {
        if !mention.is_first || !mention.may_be_a_module {
            continue;
        }
        let Some(start) = new_start(&mention.name, module, tree) else {
            continue;
        };
        let tokens = &part.tokens[mention.tokens.clone()];
        // The libraries are modules of the root, so there a path works as it is.
        let works_already =
            module == ROOT && tokens.len() == 1 && start == format!("crate::{}", mention.name);
        if !works_already {
            edits.push(Edit::between(&tokens[0], &tokens[tokens.len() - 1], start));
        }
    }
    edits
}

/// A file that is not there is left for the compiler to report, since a `cfg` may leave it out.
fn included_files(part: &Part, reader: &mut Reader<'_>) -> Result<Vec<Edit>> {
    let mut edits = Vec::new();
    for (index, [name, mark, _, path]) in part.tokens.array_windows().enumerate() {
        let Some(call @ ("include" | "include_str" | "include_bytes")) = name.word() else {
            continue;
        };
        let end = part.tokens[index..].iter().find(|it| it.is_closing());
        let (true, Some(path), Some(end)) = (mark.is_mark('!'), path.string(), end) else {
            continue;
        };
        let path = files::simplified(part.file.path.with_file_name(path));
        if !reader.is_file(&path) {
            continue;
        }
        let place = part.file.place_of(name.bytes().start);
        let bytes = reader.bytes(&path).with_context(|| place.clone())?;
        let text = match (call, str::from_utf8(&bytes)) {
            ("include_bytes", _) => format!("b\"{}\"", bytes.escape_ascii()),
            ("include_str", Ok(text)) => format!("{text:?}"),
            (_, code) => format!("({}\n)", code.context(place)?),
        };
        edits.push(Edit::between(
            start_of_path(&part.tokens[..=index]),
            end,
            text,
        ));
    }
    Ok(edits)
}

/// For `std::include_str`, the token `std`.
fn start_of_path(tokens: &[Token]) -> &Token {
    match tokens {
        [.., first, separator, _] if separator.is_separator() => first,
        _ => &tokens[tokens.len() - 1],
    }
}

impl Edit {
    fn between(first: &Token, last: &Token, text: String) -> Self {
        Self {
            bytes: first.bytes().start..last.bytes().end,
            text,
        }
    }
}

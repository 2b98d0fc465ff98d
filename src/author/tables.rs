//! Adds problems' tables to `judge.toml`.

use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table};

use super::changes::Changes;
use crate::workspace::{Options, settings};

/// A problem with no settings gets no table.
pub fn add<'a>(
    changes: &mut Changes,
    root: &Path,
    problems: impl IntoIterator<Item = (&'a str, &'a Options)>,
) -> Result<()> {
    let mut tables = Vec::new();
    for (id, options) in problems {
        let table = toml_edit::ser::to_document(options)?.into_table();
        if !table.is_empty() {
            tables.push((id, table));
        }
    }
    if tables.is_empty() {
        return Ok(());
    }
    changes.edit_toml(&root.join(settings::FILE_NAME), "", |document| {
        for (id, table) in tables {
            add_problem(document, id, table)?;
        }
        Ok(())
    })
}

fn add_problem(document: &mut DocumentMut, id: &str, mut table: Table) -> Result<()> {
    // Comments that end the file belong to what is above them, so the new table goes below them.
    let ending = document.trailing().as_str().unwrap_or_default();
    table.decor_mut().set_prefix(format!("{ending}\n"));
    document.set_trailing("");
    table.set_implicit(false);
    table.set_position(None);
    // On one line, a package's scoring would be too long to read.
    if let Some(scoring) = give_a_heading(&mut table, "scoring") {
        give_a_heading(scoring, "folders");
    }
    let mut without_heading = Table::new();
    without_heading.set_implicit(true);
    document
        .entry("problems")
        .or_insert(Item::Table(without_heading))
        .as_table_like_mut()
        .context("`problems` is not a table")?
        .insert(id, Item::Table(table));
    Ok(())
}

/// Turns an inline table into one with a heading.
fn give_a_heading<'a>(parent: &'a mut Table, key: &str) -> Option<&'a mut Table> {
    let table = parent.remove(key)?.into_table().ok()?;
    parent
        .entry(key)
        .or_insert(Item::Table(table))
        .as_table_mut()
}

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
        tables.push((id, toml_edit::ser::to_document(options)?.into_table()));
    }
    tables.retain(|(_, table)| !table.is_empty());
    if tables.is_empty() {
        return Ok(());
    }
    changes.edit_toml(&root.join(settings::FILE_NAME), "", |document| {
        tables
            .into_iter()
            .try_for_each(|(id, table)| add_problem(document, id, table))
    })
}

fn add_problem(document: &mut DocumentMut, id: &str, mut table: Table) -> Result<()> {
    // Comments that end the file belong to what is above them.
    let ending = document.trailing().as_str().unwrap_or_default().to_owned();
    table.decor_mut().set_prefix(format!("{ending}\n"));
    table.set_implicit(false);
    table.set_position(None);
    document.set_trailing("");
    // On one line, a package's scoring would be too long to read.
    if let Some(scoring) = spread(&mut table, "scoring") {
        spread(scoring, "folders");
    }
    let mut parent = Table::new();
    parent.set_implicit(true);
    let problems = document
        .entry("problems")
        .or_insert(Item::Table(parent))
        .as_table_like_mut();
    problems
        .context("`problems` is not a table")?
        .insert(id, Item::Table(table));
    Ok(())
}

/// Turns an inline table into one with a heading.
fn spread<'a>(parent: &'a mut Table, key: &str) -> Option<&'a mut Table> {
    let table = parent.remove(key)?.into_table().ok()?;
    parent
        .entry(key)
        .or_insert(Item::Table(table))
        .as_table_mut()
}

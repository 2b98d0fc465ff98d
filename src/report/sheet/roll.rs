//! Finds each student of a download among the rows of a sheet.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

use super::layout::{Layout, Person};
use super::table::Table;
use crate::workspace::class::{Owner, Site};

/// In Moodle's worksheet, any group comes after this.
const NAME_COLUMN: usize = 1;

/// For each of the sheet's people, the index of the owner whose mark they get.
pub fn call(table: &Table, layout: &Layout, owners: &[&Owner]) -> Result<Vec<Option<usize>>> {
    let group_column = group_column(table, layout, owners);
    let mut people = HashMap::<_, Vec<_>>::new();
    for (index, person) in layout.people.iter().enumerate() {
        let key = match group_column {
            Some(column) => letters_of(table.rows[person.row].get(column)),
            None => person.id.clone(),
        };
        people.entry(key).or_default().push(index);
    }

    let mut roll = vec![None; layout.people.len()];
    let mut absent = Vec::new();
    for (index, owner) in owners.iter().enumerate() {
        let key = match group_column {
            Some(_) => Some(letters_of(&owner.name)),
            None => owner.id.clone(),
        };
        let Some(found) = key.and_then(|key| people.get(&key)) else {
            absent.push(described(owner));
            continue;
        };
        for &person in found {
            if let Some(other) = roll[person].replace(index) {
                bail!(
                    "both {} and {} fit its line {}",
                    described(owners[other]),
                    described(owner),
                    table.rows[layout.people[person].row].line
                );
            }
        }
    }
    ensure!(
        absent.is_empty(),
        "it has no row for {}; download it again, for the same assignment and the same groups",
        absent.join(", ")
    );
    Ok(roll)
}

/// For work in groups, Moodle's download has the groups' names and ids, and its sheet only the
/// names. A group's id may well be the number of some other participant.
fn group_column(table: &Table, layout: &Layout, owners: &[&Owner]) -> Option<usize> {
    if layout.site != Site::Moodle {
        return None;
    }
    let mut others = Vec::new();
    for owner in owners {
        let mut people = layout.people.iter();
        if !people.any(|person| is_same(owner, person, table)) {
            others.push(letters_of(&owner.name));
        }
    }
    let mut best = None;
    let mut most = 0;
    for column in NAME_COLUMN + 1..layout.column {
        let cells = table.rows[1..].iter().map(|row| row.get(column));
        let cells: Vec<_> = cells.map(letters_of).collect();
        let count = others.iter().filter(|name| cells.contains(name)).count();
        if count > most {
            best = Some(column);
            most = count;
        }
    }
    best
}

fn is_same(owner: &Owner, person: &Person, table: &Table) -> bool {
    let name = table.rows[person.row].get(NAME_COLUMN);
    owner.id.as_ref() == Some(&person.id) && letters_of(name) == letters_of(&owner.name)
}

/// Moodle drops some punctuation from a name to make a folder's. A name of signs alone stays.
fn letters_of(name: &str) -> String {
    let letters: String = name.nfc().filter(|it| it.is_alphanumeric()).collect();
    if letters.is_empty() {
        return name.to_owned();
    }
    letters
}

fn described(owner: &Owner) -> String {
    match &owner.id {
        Some(id) => format!("{} ({id})", owner.name),
        None => format!("{} (no id)", owner.name),
    }
}

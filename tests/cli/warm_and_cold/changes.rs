//! Random changes to the files of a project.

use std::fs::{self, File};
use std::time::SystemTime;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::roles::Role;
use crate::project::Project;

#[derive(Debug, Clone)]
pub enum Change {
    /// Edits a file, or makes a new one.
    Write {
        place: Index,
        digit: &'static str,
        /// The file gets a time long past.
        back_dated: bool,
    },
    Rename {
        from: Index,
        to: Index,
    },
    Delete(Index),
    /// Leaves one right file in this role, so that there are passes to reuse again.
    Mend,
}

pub fn any_change() -> impl Strategy<Value = Change> {
    let digit = select(&["5", "6", "6", "("][..]);
    let write = (any::<Index>(), digit, any::<bool>()).prop_map(|(place, digit, back_dated)| {
        Change::Write {
            place,
            digit,
            back_dated,
        }
    });
    prop_oneof![
        4 => write,
        2 => any::<(Index, Index)>().prop_map(|(from, to)| Change::Rename { from, to }),
        1 => any::<Index>().prop_map(Change::Delete),
        3 => Just(Change::Mend),
    ]
}

pub fn apply(project: &Project, role: &Role, change: &Change) {
    let mut present = role.places.to_vec();
    present.retain(|place| project.path(place).exists());
    match change {
        Change::Write {
            place,
            digit,
            back_dated,
        } => {
            let place = place.get(role.places);
            project.write(place, role.content.replace('5', digit));
            if *back_dated {
                let file = File::open(project.path(place)).unwrap();
                file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
            }
        }
        Change::Rename { from, to } if !present.is_empty() => {
            let from = project.path(from.get::<&str>(&present));
            let to = project.path(to.get::<&str>(role.places));
            fs::create_dir_all(to.parent().unwrap()).unwrap();
            fs::rename(from, to).unwrap();
        }
        Change::Delete(place) if !present.is_empty() => {
            project.remove(place.get::<&str>(&present));
        }
        // With no file to rename or delete, the role is mended.
        Change::Mend | Change::Rename { .. } | Change::Delete(_) => {
            for place in present {
                project.remove(place);
            }
            project.write(role.places.last().unwrap(), role.content);
        }
    }
}

//! Everything that writes a user's files. Each change is staged in full before any of it shows.

pub mod answers;
pub mod case_writer;
pub mod cases;
pub mod changes;
pub mod generated;
pub mod import;
pub mod init;
pub mod lint;
mod numbered;
pub mod overlay;
pub mod received;
pub mod scaffold;
mod tables;
mod targets;

use anyhow::{Result, ensure};

use crate::support::files;
use crate::workspace::RESERVED_IDS;

const MAX_NAME_BYTES: usize = 200;

/// A relative path that stays inside its folder, and that discovery will not pass over.
pub fn check_case_name(name: &str) -> Result<()> {
    let is_sound = |part: &str| {
        !part.is_empty()
            && part.len() <= MAX_NAME_BYTES
            && !files::is_litter(part.as_ref())
            && !part.contains(|letter: char| letter == '\\' || letter.is_control())
    };
    ensure!(
        name.split('/').all(is_sound),
        "`{name}` cannot be a name: it must be a relative path with no `..`, no hidden part and no control character"
    );
    Ok(())
}

pub fn check_id(id: &str) -> Result<()> {
    ensure!(
        check_case_name(id).is_ok() && !id.contains('/') && !id.starts_with('_'),
        "`{id}` cannot be an id: it must be one folder's name that does not start with `.` or `_`"
    );
    ensure!(
        !RESERVED_IDS.contains(&id),
        "`{id}` cannot be an id: Cargo uses that folder"
    );
    Ok(())
}

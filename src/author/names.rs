//! Says which names a new case or problem may have.

use anyhow::{Result, ensure};

use crate::support::files;
use crate::workspace::RESERVED_IDS;

const MAX_PART_BYTES: usize = 200;

/// A case's name is a relative path that stays inside its folder, and that discovery will find.
pub fn check_case_name(name: &str) -> Result<()> {
    ensure!(
        name.split('/').all(is_file_name),
        "`{name}` cannot be a name: it must be a relative path with no `..`, no hidden part \
         and no control character"
    );
    Ok(())
}

pub fn check_id(id: &str) -> Result<()> {
    ensure!(
        is_file_name(id) && !id.starts_with('_'),
        "`{id}` cannot be an id: it must be one folder's name that does not start with `.` or `_`"
    );
    ensure!(
        !RESERVED_IDS.contains(&id),
        "`{id}` cannot be an id: Cargo uses that folder"
    );
    Ok(())
}

/// `name`, then `name-2`, `name-3` and so on.
pub fn alternatives(name: &str) -> impl Iterator<Item = String> {
    let numbered = (2..).map(move |number| format!("{name}-{number}"));
    std::iter::once(name.to_owned()).chain(numbered)
}

fn is_file_name(part: &str) -> bool {
    !part.is_empty()
        && part.len() <= MAX_PART_BYTES
        && !files::is_litter(part.as_ref())
        && !part.contains(['/', '\\'])
        && !part.contains(char::is_control)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_inside_its_folder_and_in_sight() {
        let longest = "a".repeat(200);
        let too_long = "a".repeat(201);
        for (name, suits_a_case, suits_a_problem) in [
            ("sample-1", true, true),
            (&longest, true, true),
            ("secret/1", true, false),
            ("_big", true, false),
            ("target", true, false),
            ("", false, false),
            ("/etc", false, false),
            ("a/../b", false, false),
            ("a/.b", false, false),
            ("a\\b", false, false),
            ("a\nb", false, false),
            (&too_long, false, false),
        ] {
            assert_eq!(check_case_name(name).is_ok(), suits_a_case, "{name:?}");
            assert_eq!(check_id(name).is_ok(), suits_a_problem, "{name:?}");
        }
    }
}

//! Checks the `{placeholders}` of a command that the user has written.

use anyhow::{Result, bail};

use crate::support::words;

const NAMES: [&str; 12] = [
    "source",
    "sources",
    "exe",
    "depfile",
    "dir",
    "folder",
    "root",
    "class",
    "stack_kib",
    "stack_bytes",
    "heap_mib",
    "overflow_checks",
];

/// For an argument of a language's command.
pub fn check(argument: &str) -> Result<()> {
    check_among(&NAMES, argument)
}

/// Braces may also be code for an interpreter, so only a near miss is refused.
pub fn check_among(names: &[&str], argument: &str) -> Result<()> {
    let braced = argument
        .match_indices('{')
        .filter(|(at, _)| !argument[..*at].ends_with('$'));
    for name in braced.filter_map(|(at, _)| Some(argument[at + 1..].split_once('}')?.0)) {
        let is_near = name.len() > 2
            && names
                .iter()
                .any(|known| strsim::damerau_levenshtein(name, known) <= 2);
        let is_whole = argument.len() == name.len() + 2
            && !name.is_empty()
            && name.chars().all(|letter| letter.is_ascii_lowercase());
        if name == "sources" && !is_whole {
            bail!("{{sources}} must be an argument by itself");
        }
        if !names.contains(&name) && (is_near || is_whole) {
            bail!(
                "unknown placeholder {{{name}}}{}",
                words::nearest(name, names.iter().copied())
            );
        }
    }
    Ok(())
}

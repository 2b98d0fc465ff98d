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
    for name in names_in_braces(argument) {
        let is_the_argument = argument.len() == name.len() + 2
            && !name.is_empty()
            && name.chars().all(|letter| letter.is_ascii_lowercase());
        if name == "sources" && !is_the_argument {
            bail!("{{sources}} must be an argument by itself");
        }
        if !names.contains(&name) && (is_the_argument || is_near_any(name, names)) {
            let nearest = words::nearest(name, names.iter().copied());
            bail!("unknown placeholder {{{name}}}{nearest}");
        }
    }
    Ok(())
}

/// Leaves out a shell's `${NAME}`.
fn names_in_braces(argument: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for (index, _) in argument.match_indices('{') {
        if !argument[..index].ends_with('$')
            && let Some((name, _)) = argument[index + 1..].split_once('}')
        {
            names.push(name);
        }
    }
    names
}

fn is_near_any(name: &str, known: &[&str]) -> bool {
    name.len() > 2
        && known
            .iter()
            .any(|it| strsim::damerau_levenshtein(name, it) <= 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_surely_a_mistake_is_refused() {
        for (argument, is_accepted) in [
            ("{source}", true),
            ("-o{exe}", true),
            ("BEGIN { print }", true),
            ("${sorce}", true),
            ("{}", true),
            ("{unknown}", false),
            ("-o{exee}", false),
            ("x{sources}", false),
        ] {
            assert_eq!(check(argument).is_ok(), is_accepted, "{argument}");
        }
    }
}

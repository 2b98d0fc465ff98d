//! Turns the name that a user gives a new case into one that discovery will find again.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::author::names::check_case_name;
use crate::model::{CaseNaming, NAME, Problem};
use crate::support::files;
use crate::workspace::Workspace;

/// `given`, with the group and the prefix that the problem's other cases have.
pub fn full_name(problem: &Problem, given: &str) -> String {
    // A case outside the groups would change what the problem is worth. The last group is
    // usually the widest.
    let grading = problem.scoring.kattis();
    let last_group = grading.and_then(|grading| grading.top.walk().into_iter().last());
    let group = last_group.map_or("", |group| &group.name);
    join_name(group, shared_prefix(problem), given)
}

/// Fails if a new case called `name` would not be found, or would not count. The user typed
/// `given`.
pub fn check_new(workspace: &Workspace, problem: &Problem, given: &str, name: &str) -> Result<()> {
    check_case_name(given)?;
    if let Some(group) = better_group(problem, name) {
        bail!(
            "`{given}` would be in no group; name one, as in `{group}/{}`",
            files::name_of(given.as_ref())
        );
    }
    let is_in_a_subfolder = name.contains('/');
    if let Some(names) = &problem.case_names {
        ensure!(
            names.input.contains(NAME) || name == "1",
            "`case-names` has no {NAME}, so this problem has only the case `1`"
        );
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        ensure!(
            !is_in_a_subfolder && (is_number || !names.takes_only_numbers),
            "`{given}` cannot be a name here: it would not be found as {}",
            names.input
        );
    }
    let is_beside_sources = !workspace.has_cases_folder() && problem.case_folder == problem.folder;
    ensure!(
        !(is_beside_sources && is_in_a_subfolder),
        "`{given}` cannot be a name here: cases beside the sources are not looked for in subfolders"
    );
    Ok(())
}

/// The name that discovery will give the case, and the path of its files less their extensions.
pub fn locate(naming: &CaseNaming, case_folder: &Path, name: String) -> (String, PathBuf) {
    if naming.has_group_of(&name) {
        let stem = case_folder.with_file_name(&name);
        return (name, stem);
    }
    let stem = case_folder.join(&name);
    if naming.groups.is_empty() {
        return (name, stem);
    }
    (format!("{}/{name}", files::name_of(case_folder)), stem)
}

/// Endless names of `prefix` and a number, from the number after the highest in use.
pub fn numbered_names(problem: &Problem, prefix: &str) -> impl Iterator<Item = String> {
    let prefix = match &problem.case_names {
        Some(names) if names.takes_only_numbers => "",
        _ => prefix,
    };
    let highest = problem
        .all_cases()
        .filter_map(|case| number_in(&case.name, shared_prefix(problem), prefix))
        .max();
    let first = highest.map_or(1, |number| u64::from(number) + 1);
    (first..).map(move |number| format!("{prefix}{number}"))
}

/// What the names of all the problem's cases start with.
pub fn shared_prefix(problem: &Problem) -> &str {
    problem.case_prefix.as_deref().unwrap_or_default()
}

fn join_name(group: &str, prefix: &str, given: &str) -> String {
    let prefix = if given.starts_with(prefix) {
        ""
    } else {
        prefix
    };
    if group.is_empty() || given.contains('/') {
        format!("{prefix}{given}")
    } else {
        format!("{group}/{prefix}{given}")
    }
}

/// If the folder of `name` holds only groups and no cases: the last of those groups.
fn better_group<'a>(problem: &'a Problem, name: &str) -> Option<&'a str> {
    let folder = Path::new(name).parent()?;
    let mut groups = problem.scoring.kattis()?.top.walk().into_iter();
    let home = groups.find(|group| Path::new(&group.name) == folder)?;
    if home.cases().next().is_some() {
        return None;
    }
    Some(&home.groups().last()?.name)
}

fn number_in(name: &str, shared_prefix: &str, prefix: &str) -> Option<u32> {
    let own = name.strip_prefix(shared_prefix).unwrap_or(name);
    own.strip_prefix(prefix)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gains_the_group_and_the_prefix_that_it_lacks() {
        for (group, prefix, given, name) in [
            ("", "", "big", "big"),
            ("", "P1_", "big", "P1_big"),
            ("", "P1_", "P1_big", "P1_big"),
            ("secret/hard", "", "big", "secret/hard/big"),
            ("secret/hard", "", "sample/big", "sample/big"),
        ] {
            assert_eq!(join_name(group, prefix, given), name);
        }
    }

    #[test]
    fn only_a_name_with_the_prefix_has_a_number() {
        for (name, number) in [
            ("case-7", Some(7)),
            ("case-007", Some(7)),
            ("P1_case-12", Some(12)),
            ("sample-3", None),
            ("case-3b", None),
            ("case-", None),
        ] {
            assert_eq!(number_in(name, "P1_", "case-"), number, "{name}");
        }
    }

    #[test]
    fn where_a_format_has_groups_a_name_starts_with_one() {
        let with_groups = |groups| CaseNaming {
            input: "in",
            text: "ans",
            image: "png",
            hash: None,
            foreign: &[],
            groups,
        };
        let plain = with_groups(&[]);
        let kattis = with_groups(&["sample", "secret"]);
        for (naming, given, name, stem) in [
            (&plain, "1", "1", "data/secret/1"),
            (&plain, "sample/1", "sample/1", "data/secret/sample/1"),
            (&kattis, "1", "secret/1", "data/secret/1"),
            (&kattis, "sample/1", "sample/1", "data/sample/1"),
            (&kattis, "hard/1", "secret/hard/1", "data/secret/hard/1"),
        ] {
            let located = locate(naming, Path::new("data/secret"), given.into());
            assert_eq!(located, (name.into(), stem.into()));
        }
    }
}

//! Pairs files as the `case-names` setting says.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::case::{FoundCase, Naming, both_are, is_a_readme};
use super::roles::Role;
use crate::model::{CaseNames, ID, NAME};
use crate::support::files;
use crate::workspace::finding::tree::Folder;

/// The name of the case of a setting with no `{name}`.
const ONLY_CASE: &str = "1";

/// What a path has in place of `{id}` and `{name}`.
#[derive(Clone, Copy, Default)]
struct Fit<'a> {
    id: Option<&'a str>,
    name: Option<&'a str>,
}

/// The cases whose paths start from `folder`. Letter case plays no part.
pub fn pair(folder: &Folder, names: &CaseNames, root: &Path) -> Vec<FoundCase> {
    let mut patterns = [
        (Role::Input, &names.input),
        (Role::Expected, &names.expected),
    ]
    .map(|(role, pattern)| {
        (
            role,
            pattern.trim_start_matches("./").trim_start_matches('/'),
        )
    });
    // Where a file fits both, as with `{name}.txt` and `{name}.out.txt`, the longer says more.
    patterns.sort_by_key(|(_, pattern)| std::cmp::Reverse(pattern.len()));
    let depth = patterns
        .iter()
        .map(|(_, pattern)| pattern.matches('/').count())
        .max();

    let mut cases = BTreeMap::new();
    for file in files_down_to(folder, depth.unwrap_or(0)) {
        let path = files::shown(file, &folder.path);
        let mut fits = patterns
            .iter()
            .filter_map(|&(role, pattern)| Some((role, fit(pattern, &path, Fit::default())?)));
        let Some((role, fit)) = fits.next() else {
            continue;
        };
        if is_a_readme(file) {
            continue;
        }
        let key = [fit.id, fit.name].map(|text| text.map(str::to_lowercase));
        let case = cases
            .entry(key)
            .or_insert_with(|| new_case(&folder.path, names, fit));
        let (slot, what) = match role {
            Role::Input => (&mut case.input, "the input"),
            Role::Expected => (&mut case.expected, "the expected output"),
        };
        match slot {
            Some(first) => case.fault = Some(both_are(what, first, file, root)),
            None => *slot = Some(file.clone()),
        }
    }
    cases.into_values().collect()
}

fn new_case(folder: &Path, names: &CaseNames, fit: Fit<'_>) -> FoundCase {
    let name = fit.name.unwrap_or(ONLY_CASE);
    let names = names.for_id(fit.id.unwrap_or_default());
    FoundCase {
        name: name.to_owned(),
        stem: folder.join(name),
        id: fit.id.map(str::to_owned),
        naming: Some(Naming {
            folder: folder.to_owned(),
            names,
        }),
        ..FoundCase::default()
    }
}

fn files_down_to(folder: &Folder, depth: usize) -> Vec<&PathBuf> {
    let mut files: Vec<_> = folder.files.iter().collect();
    if depth > 0 {
        for below in &folder.folders {
            files.extend(files_down_to(below, depth - 1));
        }
    }
    files
}

/// Each placeholder takes as much as it can, within one folder's or file's name.
fn fit<'a>(pattern: &str, path: &'a str, so_far: Fit<'a>) -> Option<Fit<'a>> {
    let Some(start) = [ID, NAME].iter().filter_map(|own| pattern.find(own)).min() else {
        return pattern.eq_ignore_ascii_case(path).then_some(so_far);
    };
    let (literal, path) = path.split_at_checked(start)?;
    if !literal.eq_ignore_ascii_case(&pattern[..start]) {
        return None;
    }
    let longest = path.find('/').unwrap_or(path.len());
    for (value, rest) in (1..=longest)
        .rev()
        .filter_map(|end| path.split_at_checked(end))
    {
        let found = match pattern[start..].strip_prefix(ID) {
            Some(_) if so_far.id.is_some_and(|id| !id.eq_ignore_ascii_case(value)) => continue,
            Some(pattern) => fit(
                pattern,
                rest,
                Fit {
                    id: Some(value),
                    ..so_far
                },
            ),
            None => fit(
                &pattern[start + NAME.len()..],
                rest,
                Fit {
                    name: Some(value),
                    ..so_far
                },
            ),
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_setting_gives_each_file_its_problem_its_case_and_its_role() {
        for (input, expected, files, cases) in [
            (
                "{name}.txt",
                "{name}.ok.txt",
                "a.txt A.ok.txt",
                "-:a=a.txt>A.ok.txt",
            ),
            (
                "in.txt",
                "out.txt",
                "in.txt out.txt in1.txt",
                "-:1=in.txt>out.txt",
            ),
            (
                "{id}_{name}.q",
                "{id}_{name}.a",
                "a_b_1.q a_b_1.a",
                "a_b:1=a_b_1.q>a_b_1.a",
            ),
            ("{id}-{id}.q", "{id}.a", "x-x.q x-y.q x.a", "x:1=x-x.q>x.a"),
        ] {
            let names = CaseNames {
                input: input.into(),
                expected: expected.into(),
                takes_only_numbers: false,
            };
            let mut found = Vec::new();
            for case in pair(&Folder::with_files("/a", files), &names, Path::new("/")) {
                let [input, expected] = [&case.input, &case.expected]
                    .map(|file| files::name_of(file.as_ref().unwrap()));
                found.push(format!(
                    "{}:{}={input}>{expected}",
                    case.id.as_deref().unwrap_or("-"),
                    case.name
                ));
            }
            assert_eq!(found.join(" "), cases);
        }
    }
}

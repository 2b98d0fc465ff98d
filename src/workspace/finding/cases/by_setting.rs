//! Pairs files as the `case-names` setting says.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::case::{FoundCase, Naming, Pairing, both_are};
use super::roles::{Role, is_a_readme};
use crate::model::CaseNames;
use crate::support::files;
use crate::workspace::settings::path_pattern::{self, Fit};

/// The name of the case of a setting with no `{name}`.
const ONLY_CASE: &str = "1";

/// The cases among these files. Their paths start from any folder, unless they say `/`.
pub fn pair<'a>(
    files: impl Iterator<Item = &'a PathBuf>,
    names: &CaseNames,
    root: &Path,
) -> Vec<FoundCase> {
    let mut patterns = [
        (Role::Input, &names.input),
        (Role::Expected, &names.expected),
    ];
    // Where a file fits both, as with `{name}.txt` and `{name}.out.txt`, the longer says more.
    patterns.sort_by_key(|(_, pattern)| Reverse(pattern.len()));
    let mut cases = BTreeMap::new();
    for file in files.filter(|file| !is_a_readme(file)) {
        for (role, pattern) in patterns {
            let depth = pattern.trim_start_matches("./").split('/').count();
            let folder = match file.ancestors().nth(depth) {
                _ if names.is_from_the_root() => root,
                Some(folder) => folder,
                None => continue,
            };
            let path = files::shown(file, folder);
            let Some(fit) = path_pattern::fit(pattern, &path) else {
                continue;
            };
            let key = (
                folder,
                [fit.id, fit.name].map(|text| text.map(str::to_lowercase)),
            );
            let case = cases
                .entry(key)
                .or_insert_with(|| new_case(folder, names, fit));
            if let Some(first) = case.file_in(role).replace(file.clone()) {
                case.fault = Some(both_are(role, &first, file, root));
            }
            break;
        }
    }
    cases.into_values().collect()
}

fn new_case(folder: &Path, names: &CaseNames, fit: Fit<'_>) -> FoundCase {
    let name = fit.name.unwrap_or(ONLY_CASE);
    FoundCase {
        name: name.to_owned(),
        stem: folder.join(name),
        id: fit.id.map(str::to_owned),
        pairing: Pairing::Setting,
        naming: Some(Naming {
            folder: folder.to_owned(),
            names: names.for_id(fit.id.unwrap_or_default()),
        }),
        ..FoundCase::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::finding::tree::Folder;

    #[test]
    fn the_setting_gives_each_file_its_problem_its_case_and_its_role() {
        for (input, expected, files, cases) in [
            (
                "{name}.txt",
                "{name}.ok.txt",
                "A.txt a.ok.txt",
                "-:A=A.txt>a.ok.txt",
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
            let folder = Folder::with_files("/a", files);
            for case in pair(folder.files.iter(), &names, Path::new("/")) {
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

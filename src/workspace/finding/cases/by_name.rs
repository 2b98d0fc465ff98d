//! Pairs files that differ in more than their extensions, such as `input1.txt` and `output1.txt`.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::case::{FoundCase, both_are};
use super::template::{FileRole, Fit, Template};
use crate::model::CaseNames;
use crate::support::files;
use crate::workspace::finding::tree::Folder;

/// What the files of one case have in common, in lower case.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CaseKey {
    row: usize,
    stem: String,
    name: String,
}

/// The files that may be one case.
#[derive(Default)]
struct NamedFiles<'a> {
    inputs: Vec<NamedFile<'a>>,
    expected: Vec<NamedFile<'a>>,
}

struct NamedFile<'a> {
    path: &'a PathBuf,
    /// The index of the template that fits it. The lowest wins.
    rank: usize,
    fit: Fit,
}

/// The pairs whose paths start from `folder`, named from `base`.
/// With no `setting`, the usual names are tried.
pub fn pair(
    folder: &Folder,
    base: &Path,
    setting: Option<&CaseNames>,
    root: &Path,
) -> Vec<FoundCase> {
    let templates = setting.map_or_else(Template::usual, Template::of_setting);
    let mut groups = group_by_case(folder, &templates);
    if setting.is_none() {
        leave_out_lone_files(&mut groups);
    }
    let groups = groups.into_values();
    groups
        .filter_map(|files| files.into_case(&folder.path, base, root))
        .collect()
}

fn group_by_case<'a>(
    folder: &'a Folder,
    templates: &[Template<'_>],
) -> BTreeMap<CaseKey, NamedFiles<'a>> {
    let depth = templates.iter().map(Template::depth).max().unwrap_or(0);
    let mut groups = BTreeMap::<_, NamedFiles<'_>>::new();
    for path in files_down_to(folder, depth) {
        let Some(file) = NamedFile::of(path, &folder.path, templates) else {
            continue;
        };
        let template = &templates[file.rank];
        let key = CaseKey {
            row: template.row,
            stem: file.fit.stem.to_lowercase(),
            name: file.fit.name.to_lowercase(),
        };
        let group = groups.entry(key).or_default();
        match template.role {
            FileRole::Input => group.inputs.push(file),
            FileRole::Expected => group.expected.push(file),
        }
    }
    groups
}

/// Among real pairs, a numbered file with no partner is half a case. Any other is just a file.
fn leave_out_lone_files(groups: &mut BTreeMap<CaseKey, NamedFiles<'_>>) {
    let pairs = groups.iter().filter(|(_, files)| files.is_a_pair());
    let rows_with_pairs: HashSet<_> = pairs.map(|(key, _)| key.row).collect();
    groups.retain(|key, files| {
        let is_numbered = key.name.starts_with(|first: char| first.is_ascii_digit());
        files.is_a_pair() || (is_numbered && rows_with_pairs.contains(&key.row))
    });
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

impl<'a> NamedFile<'a> {
    fn of(path: &'a PathBuf, folder: &Path, templates: &[Template<'_>]) -> Option<Self> {
        if files::stem_of(path).eq_ignore_ascii_case("readme") {
            return None;
        }
        let text = files::shown(path, folder);
        let mut ranked = templates.iter().enumerate();
        let (rank, fit) = ranked.find_map(|(rank, template)| Some((rank, template.fit(&text)?)))?;
        // A bare `input.txt` fits with no name, and so is no case under a later template either.
        if fit.name.is_empty() {
            return None;
        }
        Some(Self { path, rank, fit })
    }
}

impl NamedFiles<'_> {
    fn is_a_pair(&self) -> bool {
        !self.inputs.is_empty() && !self.expected.is_empty()
    }

    fn into_case(mut self, folder: &Path, base: &Path, root: &Path) -> Option<FoundCase> {
        self.inputs.sort_by_key(|file| file.rank);
        self.expected.sort_by_key(|file| file.rank);
        let input = self.inputs.first();
        let expected = self.expected.first();
        let Fit { name, stem, .. } = &input.or(expected)?.fit;
        let label = if stem.is_empty() {
            name.clone()
        } else {
            format!("{stem}_{name}")
        };
        let prefix = folder.strip_prefix(base).unwrap_or(folder);
        Some(FoundCase {
            name: prefix.join(name).to_string_lossy().into_owned(),
            stem: folder.join(label),
            input: input.map(|file| file.path.clone()),
            expected: expected.map(|file| file.path.clone()),
            fault: self.fault(root),
            names: input.zip(expected).map(|(input, expected)| CaseNames {
                input: input.fit.pattern.clone(),
                expected: expected.fit.pattern.clone(),
                takes_only_numbers: !stem.is_empty(),
            }),
            listed: None,
        })
    }

    fn fault(&self, root: &Path) -> Option<String> {
        if let [first, second, ..] = &self.inputs[..] {
            return Some(both_are("the input", first.path, second.path, root));
        }
        if let [first, second, ..] = &self.expected[..]
            && first.rank == second.rank
        {
            return Some(both_are(
                "the expected output",
                first.path,
                second.path,
                root,
            ));
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each case is written as `name=input>expected`.
    fn cases(names: &str, setting: Option<&CaseNames>) -> String {
        let folder = Folder::with_files("/a", names);
        let mut texts = Vec::new();
        for case in pair(&folder, &folder.path, setting, Path::new("/")) {
            let input = case.input.as_deref().map_or("-".into(), files::name_of);
            let expected = case.expected.as_deref().map_or("-".into(), files::name_of);
            texts.push(format!("{}={input}>{expected}", case.name));
        }
        texts.join(" ")
    }

    #[test]
    fn pairs_are_found_in_any_letter_case() {
        for (names, expected) in [
            ("Input_1.TXT out1.txt", "1=Input_1.TXT>out1.txt"),
            ("in_b out_b", "b=in_b>out_b"),
            ("x.in.txt x.out.txt", "x=x.in.txt>x.out.txt"),
            ("01 01.a Makefile", "01=01>01.a"),
            ("A.in1 A.out1 A.ans1 A.ini", "1=A.in1>A.ans1"),
            ("in/7.txt out/7", "7=7.txt>7"),
        ] {
            assert_eq!(cases(names, None), expected);
        }
    }

    #[test]
    fn a_lone_file_is_half_a_case_only_among_pairs() {
        assert_eq!(cases("input.txt output.txt input1.txt", None), "");
        assert_eq!(
            cases("input1.txt output1.txt input2.txt info.txt", None),
            "1=input1.txt>output1.txt 2=input2.txt>-"
        );
    }

    #[test]
    fn a_file_that_fits_both_names_takes_the_longer() {
        let setting = CaseNames {
            input: "{name}.txt".into(),
            expected: "{name}.ok.txt".into(),
            takes_only_numbers: false,
        };
        assert_eq!(cases("a.txt a.ok.txt", Some(&setting)), "a=a.txt>a.ok.txt");
    }
}

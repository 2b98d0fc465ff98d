//! Works out the `case-names` that would join sources to files that look like their cases.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::labels::MAX_SOURCES_OF_A_PROBLEM;
use super::names::Names;
use super::ties::Source;
use crate::model::{ID, NAME};
use crate::support::files;
use crate::workspace::finding::cases::{Role, role_in};
use crate::workspace::finding::words;

/// Only the patterns that fit the most files are tried in pairs.
const MAX_PATTERNS: usize = 20;

/// The two paths of the setting, with an example of what they join.
pub struct Join<'a> {
    pub case_names: [String; 2],
    pub source: &'a str,
    pub example: [&'a str; 2],
    /// Whether words of role say which file is which. Otherwise the order means nothing.
    pub has_roles: bool,
    pub problems: usize,
}

/// The files that fit one pattern, by their source and their `{name}`.
type Fits<'a> = BTreeMap<(usize, &'a str), &'a str>;

/// The setting that gives cases to the most sources.
pub fn join<'a>(sources: &[&'a str], files: &[&'a str]) -> Option<Join<'a>> {
    let mut patterns = Vec::from_iter(patterns(sources, files));
    patterns.sort_by_key(|(_, fits)| Reverse(fits.len()));
    patterns.truncate(MAX_PATTERNS);
    let mut joins = Vec::new();
    for (input, inputs) in &patterns {
        for (expected, answers) in &patterns {
            let mut shared = inputs
                .keys()
                .filter(|key| answers.contains_key(key))
                .peekable();
            if let Some(has_roles) = have_roles(input, expected)
                && let Some(&first) = shared.peek()
                && inputs[first] != answers[first]
            {
                joins.push(Join {
                    case_names: [input.clone(), expected.clone()],
                    source: sources[first.0],
                    example: [inputs[first], answers[first]],
                    has_roles,
                    problems: BTreeSet::from_iter(shared.map(|(source, _)| source)).len(),
                });
            }
        }
    }
    // Among many files, a few fit some pattern by chance.
    joins.retain(|join| (join.has_roles && join.is_near()) || join.problems * 2 >= sources.len());
    let best_first = joins.into_iter().rev();
    best_first.max_by_key(|join| (join.problems, join.has_roles, join.is_near()))
}

impl Join<'_> {
    fn is_near(&self) -> bool {
        !self.case_names[0].starts_with('/')
    }
}

/// A file is seen from the nearest folder with a source, and from each source that it names.
fn patterns<'a>(sources: &[&str], files: &[&'a str]) -> BTreeMap<String, Fits<'a>> {
    let all: Vec<_> = sources
        .iter()
        .map(|path| Source {
            path: Path::new(path),
            id: None,
            jutge_id: None,
        })
        .collect();
    let root = Path::new("");
    let names = Names::of_all(&all);
    let mut by_folder = HashMap::<_, Vec<_>>::new();
    for (index, source) in all.iter().enumerate() {
        by_folder.entry(source.folder()).or_default().push(index);
    }
    let mut patterns = BTreeMap::<_, Fits<'_>>::new();
    for &file in files {
        let mut folders = Path::new(file).ancestors();
        if let Some(folder) = folders.find(|folder| by_folder.contains_key(folder))
            && by_folder[folder].len() <= MAX_SOURCES_OF_A_PROBLEM
        {
            let (pattern, name) =
                with_name(file[folder.as_os_str().len()..].trim_start_matches('/'));
            patterns
                .entry(pattern)
                .or_default()
                .insert((by_folder[folder][0], name), file);
        }
        let spans = words::spans(file);
        for (index, first) in spans.iter().enumerate() {
            let runs = spans[index..]
                .iter()
                .map(|last| &file[first.start..last.end]);
            for id in runs.take_while(|id| !id.contains('/')) {
                let Some(named) = names.with_id(id, root) else {
                    continue;
                };
                let (mut rest, name) = with_name(&file[first.start + id.len()..]);
                // A long name may come again, as in `ride/ride.1.in`. A short one would by chance.
                if id.len() > 2 && !"{name}".contains(id) {
                    rest = rest.replace(id, ID);
                }
                let pattern = format!("/{}{ID}{rest}", &file[..first.start]);
                patterns
                    .entry(pattern)
                    .or_default()
                    .insert((named.sources[0], name), file);
            }
        }
    }
    patterns
}

/// Puts `{name}` for the stem before an extension of role, or else for the last number.
fn with_name(path: &str) -> (String, &str) {
    let start = path.rfind('/').map_or(0, |slash| slash + 1);
    let span = match path[start..].rsplit_once('.') {
        Some((stem, extension))
            if !stem.is_empty() && role_in(&path[start + stem.len()..]).is_some() =>
        {
            // `in.in` is no more a case called `in` than `in.txt` is.
            let is_bare = stem.eq_ignore_ascii_case(extension);
            if is_bare {
                None
            } else {
                Some(start..start + stem.len())
            }
        }
        _ => words::spans(path)
            .into_iter()
            .rfind(|span| words::is_number(&path[span.clone()])),
    };
    match span {
        Some(span) => (
            format!("{}{NAME}{}", &path[..span.start], &path[span.end..]),
            &path[span],
        ),
        None => (path.to_owned(), ""),
    }
}

/// `None` if these could not be the patterns of an input and of its expected output.
fn have_roles(input: &str, expected: &str) -> Option<bool> {
    // With fewer words of role, both files must be named for the case.
    let names = [input, expected].map(|path| files::name_of(path.as_ref()));
    let varies = names
        .iter()
        .all(|name| name.contains(ID) || name.contains(NAME));
    match (role_in(input), role_in(expected)) {
        _ if input.starts_with('/') != expected.starts_with('/') => None,
        _ if numbers_in(input) != numbers_in(expected) => None,
        (Some(Role::Input), Some(Role::Expected)) => Some(true),
        (None, Some(Role::Expected)) if varies => Some(true),
        (None, None) if varies => Some(false),
        _ => None,
    }
}

fn numbers_in(pattern: &str) -> Vec<String> {
    let mut numbers = words::split(pattern);
    numbers.retain(|word| words::is_number(word));
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_near_the_sources_or_named_for_them_give_the_patterns() {
        for (sources, files, expected) in [
            ("p/a.c q/a.c", "p/in p/out q/in q/out q/in1", "in out"),
            (
                "p/a.c q/a.c",
                "p/in.in p/out.out q/in.in q/out.out",
                "in.in out.out",
            ),
            (
                "p/a.c q/b.c",
                "p/x.inp p/x.out q/y.inp q/y.out",
                "{name}.inp {name}.out",
            ),
            (
                "p/a.c",
                "p/t/a1.txt p/t/q1.txt",
                "t/a{name}.txt t/q{name}.txt",
            ),
            ("sum.c max.c", "q/sum q/max a/sum a/max", "/a/{id} /q/{id}"),
            (
                "s/day01.rs s/day02.rs",
                "ans/1 ans/2 in/1 in/2",
                "/in/{id} /ans/{id}",
            ),
            ("a.c b.c c.c d.c e.c f.c g.c h.c i.c j.c k.c", "in out", ""),
            ("sum.c max.c", "sum.txt max.txt", ""),
            ("sum.c max.c gcd.c", "data/sum.txt notes/sum.txt", ""),
            ("s/sum.c", "2021/in/sum 2023/out/sum", ""),
            ("sum.c", "in/sum.txt input/sum.txt example/sum.txt", ""),
            ("p/a.c", "p/Makefile p/output.txt p/a.out", ""),
        ] {
            let join = join(
                &Vec::from_iter(sources.split(' ')),
                &Vec::from_iter(files.split(' ')),
            );
            assert_eq!(
                join.map(|join| join.case_names.join(" "))
                    .unwrap_or_default(),
                expected
            );
        }
    }
}

//! Works out the settings that would join sources to files that look like their cases.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use super::cases::{Role, role_in};
use super::words;
use crate::model::{ID, NAME};

/// No problem's name has more words than this.
const MAX_WORDS: usize = 8;

/// Settings, with an example of what they join. All paths are from the root.
#[derive(Debug, PartialEq, Eq)]
pub struct Join {
    pub source: String,
    /// An input and its expected output.
    pub example: [String; 2],
    /// The setting `sources`, if the sources' own names are not the ids.
    pub sources: Option<String>,
    /// The two paths of `case-names`.
    pub case_names: [String; 2],
    /// How many problems they join.
    pub problems: usize,
}

/// A file's path, and its size in bytes.
pub type File<'a> = (&'a str, u64);

/// The files that fit one pattern: for each id, a source and one of its files.
type Matches<'a> = BTreeMap<String, (&'a str, File<'a>)>;

/// The settings that give cases to the most sources.
pub fn join(sources: &[&str], files: &[File<'_>]) -> Option<Join> {
    let joins = [by_names(sources, files), beside_sources(sources, files)];
    joins.into_iter().flatten().max_by_key(|join| join.problems)
}

/// Looks for a pair of names that are no case by themselves, such as `input.txt` and `output.txt`.
fn beside_sources(sources: &[&str], files: &[File<'_>]) -> Option<Join> {
    let by_folder: HashMap<_, _> = sources
        .iter()
        .rev()
        .map(|source| (split(source).0, *source))
        .collect();
    let mut halves = BTreeMap::<_, Vec<_>>::new();
    for (folder, name) in files.iter().map(|(path, _)| split(path)) {
        if by_folder.contains_key(folder)
            && let Some(role) = role_in(name)
        {
            halves
                .entry((folder, without_roles(name)))
                .or_default()
                .push((role, name));
        }
    }
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for ((folder, _), mut names) in halves {
        names.sort();
        if let [(Role::Input, input), .., (Role::Expected, expected)] = names[..] {
            folders.entry([input, expected]).or_default().push(folder);
        }
    }
    let (names, folders) = folders
        .into_iter()
        .max_by_key(|(_, folders)| folders.len())?;
    Some(Join {
        source: by_folder[folders[0]].to_owned(),
        example: names.map(|name| format!("{}{name}", folders[0])),
        sources: None,
        case_names: names.map(str::to_owned),
        problems: folders.len(),
    })
}

/// A path's folder with its slash, and its name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn without_roles(name: &str) -> Vec<String> {
    let mut own = words::split(name);
    own.retain(|word| role_in(word).is_none());
    own
}

/// Looks for two kinds of file whose paths hold the names, or the numbers, of the most sources.
fn by_names<'a>(sources: &[&'a str], files: &[File<'a>]) -> Option<Join> {
    let places = places_of_names(files);
    let mut by_sources = BTreeMap::<Option<String>, BTreeMap<String, Matches<'a>>>::new();
    for &source in sources {
        for (id, source_pattern) in ids_of(source) {
            let by_pattern = by_sources.entry(source_pattern).or_default();
            for (file, span) in places.get(&id).into_iter().flatten() {
                let matches = by_pattern
                    .entry(pattern_of(file.0, span.clone()))
                    .or_default();
                matches.entry(id.clone()).or_insert((source, *file));
            }
        }
    }
    let joins = by_sources
        .into_iter()
        .filter_map(|(sources, patterns)| best_two(sources, &patterns));
    // Of equals, the first needs no `sources`.
    joins.rev().max_by_key(|join| join.problems)
}

fn places_of_names<'a>(files: &[File<'a>]) -> HashMap<String, Vec<(File<'a>, Range<usize>)>> {
    let mut places = HashMap::<_, Vec<_>>::new();
    for &file in files {
        let spans = words::spans(file.0);
        for (index, first) in spans.iter().enumerate() {
            for last in spans[index..].iter().take(MAX_WORDS) {
                let name = &file.0[first.start..last.end];
                if !name.contains('/') {
                    places
                        .entry(words::key(name))
                        .or_default()
                        .push((file, first.start..last.end));
                }
            }
        }
    }
    places
}

/// What may be a source's id, each with the `sources` pattern that it needs.
fn ids_of(source: &str) -> Vec<(String, Option<String>)> {
    let mut parts = source.rsplit('/');
    let name = parts.next().unwrap_or(source);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let mut ids = vec![(words::key(stem), None)];
    ids.extend(by_number(name).map(|(id, pattern)| (id, Some(format!("**/{pattern}")))));
    if let Some(folder) = parts.find(|folder| *folder != "src") {
        ids.push((words::key(folder), None));
        ids.extend(by_number(folder).map(|(id, pattern)| (id, Some(format!("**/{pattern}/**/*")))));
    }
    ids
}

/// The first number in a name, and a pattern for such names: `day{id}.*` for `day07.rs`.
fn by_number(name: &str) -> Option<(String, String)> {
    let number = words::spans(name)
        .into_iter()
        .find(|span| words::is_number(&name[span.clone()]))?;
    let mut pattern = format!("{}{ID}", &name[..number.start]);
    if let Some(next) = name[number.end..].chars().next() {
        pattern.extend([next, '*']);
    }
    Some((words::key(&name[number]), pattern))
}

/// Puts `{id}` in a path, and `{name}` for the last other number that follows it.
fn pattern_of(path: &str, id: Range<usize>) -> String {
    let name = &path[id.clone()];
    let mut rest = path[id.end..].to_owned();
    // A long name may come again, as in `ride/ride.1.in`. A short one would do so by chance.
    if name.len() > 2 {
        rest = rest.replace(name, ID);
    }
    let mut numbers = words::spans(&rest).into_iter();
    let mut rest_pattern = rest.clone();
    if let Some(number) = numbers.rfind(|span| words::is_number(&rest[span.clone()])) {
        rest_pattern.replace_range(number, NAME);
    }
    format!("{}{ID}{rest_pattern}", &path[..id.start])
}

fn best_two(sources: Option<String>, patterns: &BTreeMap<String, Matches<'_>>) -> Option<Join> {
    let mut ranked: Vec<_> = patterns.iter().collect();
    ranked.sort_by_key(|(pattern, matches)| {
        (std::cmp::Reverse(matches.len()), role_in(pattern).is_none())
    });
    let (first, others) = ranked.split_first()?;
    let second = others
        .iter()
        .find(|other| may_be_partners(first.0, other.0))?;
    let shared: BTreeSet<_> = first
        .1
        .keys()
        .filter(|id| second.1.contains_key(*id))
        .collect();
    let id = *shared.first()?;

    let mut halves = [first, second].map(|(pattern, matches)| (pattern.as_str(), matches[id].1));
    // Where no word says which is the input, it is the longer file.
    halves.sort_by_key(|(pattern, (_, size))| {
        let role = role_in(pattern);
        (
            role != Some(Role::Input),
            role == Some(Role::Expected),
            std::cmp::Reverse(*size),
        )
    });
    Some(Join {
        source: first.1[id].0.to_owned(),
        example: halves.map(|(_, (path, _))| path.to_owned()),
        sources,
        case_names: halves.map(|(pattern, _)| format!("/{pattern}")),
        problems: shared.len(),
    })
}

fn may_be_partners(first: &str, second: &str) -> bool {
    let have_one_role = role_in(first).is_some() && role_in(first) == role_in(second);
    first.contains(NAME) == second.contains(NAME) && !have_one_role
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The files are given from the longest to the shortest.
    fn settings(sources: &str, files: &str) -> Option<String> {
        let sources: Vec<_> = sources.split(' ').collect();
        let files: Vec<_> = files.split(' ').zip((0..100).rev()).collect();
        let join = join(&sources, &files)?;
        Some(format!(
            "{} {}",
            join.sources.unwrap_or("-".into()),
            join.case_names.join(" ")
        ))
    }

    #[test]
    fn the_files_that_hold_the_sources_names_give_the_patterns() {
        for (sources, files, expected) in [
            ("p/a.c q/a.c", "p/in p/out q/in q/out q/in1", "- in out"),
            (
                "sum.c max.c",
                "q/sum.txt q/max.txt a/sum.txt a/max.txt",
                "- /q/{id}.txt /a/{id}.txt",
            ),
            (
                "sum/main.c",
                "t/sum-1.q t/sum-1.r",
                "- /t/{id}-{name}.q /t/{id}-{name}.r",
            ),
            (
                "src/day01.rs src/day02.rs",
                "answers/1.txt answers/2.txt inputs/1.txt inputs/2.txt",
                "**/day{id}.* /inputs/{id}.txt /answers/{id}.txt",
            ),
        ] {
            assert_eq!(settings(sources, files).unwrap(), expected);
        }
    }

    #[test]
    fn one_kind_of_file_joins_nothing() {
        assert_eq!(settings("sum.c max.c", "sum.txt max.txt"), None);
        assert_eq!(settings("sum.c", "in/sum.txt input/sum.txt"), None);
    }
}

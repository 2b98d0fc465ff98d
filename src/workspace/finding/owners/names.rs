//! Finds the sources that a word of a case's path names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use crate::support::files;
use crate::workspace::finding::cases::is_test_folder;
use crate::workspace::finding::words;

/// A folder with more sources than this holds several problems.
pub const MAX_SOURCES_OF_A_PROBLEM: usize = 10;
/// A part that more stems have, such as a year, names none of them.
const MAX_STEMS_OF_A_PART: usize = 3;
/// How many folders may narrow a name, as `round1` narrows `A`.
const MAX_FOLDERS: usize = 3;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    /// The problem that a setting or a collection makes of the path.
    pub id: Option<&'a str>,
    pub jutge_id: Option<&'a str>,
}

/// How a source has a name, from the weakest way to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// The number or the title in `1068 - Weird Algorithm`, or the end of `dec_bronze_paint`.
    Part,
    Folder,
    Stem,
}

/// Where in a case's path a name stands, from the weakest place to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spot {
    InTheName,
    StartOfTheName,
    Folder,
}

/// A name in a case's path, and the sources that have it.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    /// Their places in the list of all sources.
    pub sources: Vec<usize>,
    pub way: Way,
    pub spot: Spot,
    /// How many folders above it the case and the sources have in common.
    pub folders: usize,
}

/// The names of some sources below one folder.
pub struct Names<'a> {
    all: &'a [Source<'a>],
    top: &'a Path,
    /// Each name is here alone, and also after each run of the folders above it: `round1/a`.
    holders: HashMap<String, Vec<(usize, Way)>>,
}

impl<'a> Names<'a> {
    /// `chosen` are places in `all`.
    pub fn of(
        all: &'a [Source<'a>],
        chosen: impl IntoIterator<Item = usize>,
        top: &'a Path,
    ) -> Self {
        let chosen = Vec::from_iter(chosen);
        let are_several_problems = chosen.len() > MAX_SOURCES_OF_A_PROBLEM;
        let mut holders = HashMap::<_, Vec<_>>::new();
        for index in chosen {
            let mut names = names_of(all[index], top);
            // Among a few sources, the ending tells attempts apart, as in `sum_slow`.
            if are_several_problems {
                names.extend(ending_of(all[index].path).map(|ending| (ending, Way::Part)));
            }
            for (name, way) in names {
                holders.entry(name).or_default().push((index, way));
            }
        }
        Self { all, top, holders }
    }

    /// For each case, by the path that its files share, the sources that it names best.
    pub fn named_by<'c>(&self, cases: impl Iterator<Item = &'c Path>) -> Vec<Option<Named>> {
        let found: Vec<_> = cases.map(|case| self.names_in(case)).collect();
        let common = common_names(&found);
        let mut best = Vec::new();
        for names in &found {
            let telling = names.iter().filter(|named| !common.contains(&named.name));
            // Of equals, the last is the greatest, and the first in the path should win.
            let strongest = telling
                .rev()
                .max_by_key(|own| (own.folders, own.way != Way::Part, own.spot));
            best.push(strongest.cloned());
        }
        best
    }

    /// The sources that a setting means by this id, for a case in `folder`.
    pub fn with_id(&self, id: &str, folder: &Path) -> Option<Named> {
        let mut folders = keys_of(&folder.join(id));
        self.find(folders.pop()?, Spot::Folder, &folders)
    }

    /// The best name in each part of the case's path.
    fn names_in(&self, case: &Path) -> Vec<Named> {
        let folder = case.parent().unwrap_or(case);
        let folders = keys_of(folder);
        let mut found = Vec::new();
        for index in keys_of(self.top).len()..folders.len() {
            let (name, above) = (&folders[index], &folders[..index]);
            let mut names = Vec::from_iter(after_a_number(name, above));
            names.push(name.clone());
            if is_one_of_a_series(name) {
                names.extend(
                    parts_of(&words::split(name))
                        .into_iter()
                        .filter(|part| part.len() > 1),
                );
            }
            found.extend(
                names
                    .into_iter()
                    .find_map(|own| self.find(own, Spot::Folder, above)),
            );
        }
        // The sources of a folder that holds the case have refused it already.
        found.retain(|own| {
            own.way != Way::Folder || !case.starts_with(folder_of(self.all[own.sources[0]].path))
        });
        // `data/sum/1` and `sample1` are not for `1.py`.
        let may_be_a_number = folder.iter().count() < self.top.iter().count() + 2;
        let own = self.name_in(&files::name_of(case), &folders);
        found.extend(own.filter(|own| {
            !is_a_small_number(&own.name) || (may_be_a_number && own.spot == Spot::StartOfTheName)
        }));
        found
    }

    /// The first run of words in a case's own name that names a source, and of those the longest.
    fn name_in(&self, text: &str, folders: &[String]) -> Option<Named> {
        let spans = words::spans(text);
        let own = words::split(text);
        let joined = after_a_number(own.first()?, folders);
        let mut found = joined.and_then(|name| self.find(name, Spot::StartOfTheName, folders));
        for start in 0..own.len() {
            let spot = if start == 0 {
                Spot::StartOfTheName
            } else {
                Spot::InTheName
            };
            if found.is_some() {
                break;
            }
            for end in start..own.len() {
                let Some(longer) = self.find(words::join(&own[start..=end]), spot, folders) else {
                    continue;
                };
                // `A_2.in` is the second case of `A.py`, even beside `A2.py`.
                let stem = files::stem_of(self.all[longer.sources[0]].path);
                let is_so_spelled =
                    stem.eq_ignore_ascii_case(&text[spans[start].start..spans[end].end]);
                if found.is_none() || is_so_spelled || !is_a_small_number(&own[end]) {
                    found = Some(longer);
                }
            }
        }
        found
    }

    fn find(&self, name: String, spot: Spot, folders: &[String]) -> Option<Named> {
        self.holders.get(&name)?;
        let mut narrowest = narrowed(&name, folders).into_iter().enumerate().rev();
        let (folders, holders) =
            narrowest.find_map(|(count, key)| Some((count, self.holders.get(&key)?)))?;
        let way = holders.iter().map(|(_, way)| *way).max()?;
        let alike = holders
            .iter()
            .filter(|(_, own)| (*own == Way::Part) == (way == Way::Part));
        let mut sources: Vec<_> = alike.map(|(index, _)| *index).collect();
        sources.dedup();
        if way != Way::Stem && sources.len() > MAX_SOURCES_OF_A_PROBLEM {
            return None;
        }
        let paths = sources.iter().map(|&index| self.all[index].path);
        let stems: BTreeSet<_> = paths.clone().map(Path::file_stem).collect();
        // Each round of a contest has an `A.cc`, and each site has a problem 100.
        let is_vague = name.len() < 3 || (way == Way::Part && stems.len() > 1);
        if (way == Way::Part && stems.len() > MAX_STEMS_OF_A_PART)
            || (is_vague && are_rivals(paths))
        {
            return None;
        }
        Some(Named {
            name,
            sources,
            way,
            spot,
            folders,
        })
    }
}

/// Whether some of these sources are in one language, but in different folders.
pub fn are_rivals<'p>(mut sources: impl Iterator<Item = &'p Path>) -> bool {
    let mut folders = HashMap::new();
    sources.any(|own| *folders.entry(own.extension()).or_insert(own.parent()) != own.parent())
}

/// The folder that a source may be named after: its own, or its crate's.
pub fn folder_of(source: &Path) -> &Path {
    let folder = source.parent().unwrap_or(source);
    match folder.parent() {
        Some(above) if folder.ends_with("src") => above,
        _ => folder,
    }
}

/// Whether a name is a contest's letter, or has a problem's number in it.
pub fn is_one_of_a_series(name: &str) -> bool {
    is_a_letter(name) || words::split(name).iter().any(|word| is_a_long_number(word))
}

/// Such a number is more likely a case's than a problem's.
pub fn is_a_small_number(name: &str) -> bool {
    words::is_number(name) && name.len() < 3
}

/// The number or the letter that places a name in a series: `1200C`, `day07`, `problemB`.
pub fn label_among(name: &[String]) -> Option<Range<usize>> {
    if let Some(start) = name.iter().position(|word| is_a_long_number(word)) {
        let has_a_letter = name.get(start + 1).is_some_and(|word| is_a_letter(word));
        return Some(start..start + 1 + usize::from(has_a_letter));
    }
    // `sol2`, `solutionB` and `v2` are attempts.
    let is_a_version =
        matches!(name, [first, last] if is_a_letter(first) && is_a_small_number(last));
    if is_a_version || name.first()?.starts_with("sol") {
        return None;
    }
    let mut ends = [0, name.len() - 1].into_iter();
    let start = ends.find(|&end| words::is_number(&name[end]) || is_a_letter(&name[end]))?;
    Some(start..start + 1)
}

/// A name that goes with many rarer ones, as `data` and `sample` do, is no problem's.
fn common_names(found: &[Vec<Named>]) -> HashSet<&String> {
    let mut counts = HashMap::<_, usize>::new();
    for named in found.iter().flatten() {
        *counts.entry(&named.name).or_default() += 1;
    }
    let mut rarer = HashMap::<_, Vec<_>>::new();
    for names in found {
        let rarest = names
            .iter()
            .map(|own| &own.name)
            .min_by_key(|own| counts[own]);
        for Named { name, .. } in names {
            rarer
                .entry(name)
                .or_default()
                .extend(rarest.filter(|own| counts[own] < counts[name]));
        }
    }
    rarer.retain(|name, others| {
        let kinds = HashSet::<_>::from_iter(others.iter()).len();
        kinds > MAX_SOURCES_OF_A_PROBLEM || (kinds > 1 && others.len() * 2 > counts[name])
    });
    rarer.into_keys().collect()
}

fn names_of(source: Source<'_>, top: &Path) -> Vec<(String, Way)> {
    let folder = folder_of(source.path);
    let mut folders = keys_of(folder.strip_prefix(top).unwrap_or(Path::new("")));
    let mut names = Vec::from_iter(source.id.map(|id| (words::key(id), Way::Stem)));
    let stem = files::stem_of(source.path);
    // A `main` says nothing of its problem, unless it lies with the cases.
    if source.path.parent() == Some(top) || !words::is_main_or_solution(source.path) {
        folders.pop_if(|last| *last == words::key(&stem));
        add_names(&mut names, &stem, Way::Stem, &folders);
    }
    if folders
        .pop_if(|last| *last == words::key(&files::name_of(folder)))
        .is_some()
    {
        add_names(&mut names, &files::name_of(folder), Way::Folder, &folders);
    }
    names
}

fn ending_of(source: &Path) -> Option<String> {
    let (_, ending) = source.file_stem()?.to_str()?.rsplit_once('_')?;
    Some(words::key(ending)).filter(|key| key.len() > 2)
}

fn add_names(names: &mut Vec<(String, Way)>, text: &str, way: Way, folders: &[String]) {
    let own = words::split(text);
    let parts = parts_of(&own).into_iter().map(|part| (part, Way::Part));
    for (name, way) in parts.chain([(words::join(&own), way)]) {
        names.extend(narrowed(&name, folders).into_iter().map(|key| (key, way)));
    }
}

/// The label of a name, the label's letter, and the title that follows.
fn parts_of(name: &[String]) -> Vec<String> {
    let Some(label) = label_among(name) else {
        return Vec::new();
    };
    let mut parts = vec![
        label.clone(),
        label.start + 1..label.end,
        label.end..name.len(),
    ];
    parts.retain(|part| !part.is_empty() && part.len() < name.len());
    parts
        .into_iter()
        .map(|part| words::join(&name[part]))
        .collect()
}

/// The name alone, then with one more of the folders above it each time.
fn narrowed(name: &str, folders: &[String]) -> Vec<String> {
    let mut keys = vec![name.to_owned()];
    for folder in folders.iter().rev().take(MAX_FOLDERS) {
        keys.push(format!("{folder}/{}", keys[keys.len() - 1]));
    }
    keys
}

/// `510/C` is the problem `510C`.
fn after_a_number(name: &str, folders: &[String]) -> Option<String> {
    let number = folders.last()?;
    if is_a_letter(name) && number.ends_with(|last: char| last.is_ascii_digit()) {
        return Some(format!("{number}{name}"));
    }
    None
}

/// Test folders say nothing of a problem.
fn keys_of(path: &Path) -> Vec<String> {
    let parts = path.iter().filter(|part| !is_test_folder(part.as_ref()));
    parts
        .map(|part| words::key(&part.to_string_lossy()))
        .collect()
}

fn is_a_letter(word: &str) -> bool {
    word.len() == 1 && !words::is_number(word)
}

fn is_a_long_number(word: &str) -> bool {
    words::is_number(word) && !is_a_small_number(word)
}

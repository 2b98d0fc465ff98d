//! Finds the sources that a word of a case's path names.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::support::files;
use crate::workspace::finding::words;

/// Every problem's files may have these names, so they name only a source that lies with the cases.
const COMMON: [&str; 12] = [
    "main", "solution", "sol", "src", "test", "tests", "sample", "samples", "case", "cases",
    "data", "example",
];
/// A number of fewer digits is more likely a case's than a problem's.
const DIGITS_OF_AN_ID: usize = 3;
/// A folder with more sources than this holds several problems.
pub const MAX_SOURCES_OF_A_PROBLEM: usize = 10;

/// A source, by its path from the root.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    /// What the `sources` setting makes of the path.
    pub id: Option<&'a str>,
}

/// How a source has a name, from the weakest way to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// The number or the title in `1068 - Weird Algorithm`.
    Part,
    Folder,
    Stem,
}

/// The sources that a case's path names best.
pub struct Named {
    pub name: String,
    pub way: Way,
    /// Their places in the list of all sources.
    pub sources: Vec<usize>,
    /// The name is that of a folder of the case, and not in its file's name.
    pub is_a_folder: bool,
    /// Of several names, the strongest is taken.
    pub strength: Strength,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength {
    /// How many folders of the source are named too, as `round1` is in `tests/round1/A.in`.
    folders: usize,
    is_whole: bool,
    length: usize,
}

impl Named {
    /// A short name, or a folder's, may be shared by chance.
    pub fn is_sure_from_afar(&self) -> bool {
        self.strength.length >= DIGITS_OF_AN_ID && self.way != Way::Folder
    }
}

/// The names of the sources below one folder.
pub struct Names<'a> {
    all: &'a [Source<'a>],
    top: &'a Path,
    by_name: HashMap<String, Vec<(usize, Way)>>,
}

impl<'a> Names<'a> {
    /// `chosen` are places in `all`.
    pub fn of(all: &'a [Source<'a>], chosen: &[usize], top: &'a Path) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for &index in chosen {
            for (name, way) in names_of(all[index], top) {
                let is_at_hand = way == Way::Stem && all[index].path.parent() == Some(top);
                if !name.is_empty() && (is_at_hand || !is_common(&name)) {
                    by_name.entry(name).or_default().push((index, way));
                }
            }
        }
        for holders in by_name.values_mut() {
            drop_shared_names(holders, all);
        }
        Self { all, top, by_name }
    }

    /// `case` is the path that the case's files share, from the same folder.
    pub fn named_by(&self, case: &Path) -> Option<Named> {
        let parts: Vec<_> = case
            .iter()
            .map(|part| words::split(&part.to_string_lossy()))
            .collect();
        let (own, folders) = parts.split_last()?;
        let mut candidates = Vec::new();
        for folder in folders {
            candidates.extend(whole_and_parts(folder).into_iter().map(|name| (name, true)));
        }
        for start in 0..own.len() {
            for end in start + 1..=own.len() {
                let name = words::join(&own[start..end]);
                // `tests/sum/1` and `sample1` are not for `1.py`.
                if !is_a_small_number(&name) || (start == 0 && folders.len() < 2) {
                    candidates.push((name, false));
                }
            }
        }
        let folders: Vec<_> = folders.iter().map(|folder| words::join(folder)).collect();
        let found = candidates
            .into_iter()
            .filter_map(|(name, is_a_folder)| self.find(name, is_a_folder, &folders));
        // Of equals, the last is the greatest, and the first in the path should win.
        found.rev().max_by_key(|named| named.strength)
    }

    /// The sources that a setting means by this id.
    pub fn with_id(&self, id: &str) -> Option<Named> {
        self.find(words::key(id), true, &[])
    }

    fn find(&self, name: String, is_a_folder: bool, case_folders: &[String]) -> Option<Named> {
        let holders = self.by_name.get(&name)?;
        let rank = |&(index, way): &(usize, Way)| {
            (
                self.shared_folders(index, &name, case_folders),
                way != Way::Part,
            )
        };
        let best = holders.iter().map(rank).max()?;
        let chosen: Vec<_> = holders
            .iter()
            .filter(|holder| rank(holder) == best)
            .collect();
        let sources: Vec<_> = chosen.iter().map(|(index, _)| *index).collect();
        // Each round of a contest has an `A.cc`.
        if name.len() < DIGITS_OF_AN_ID
            && are_rivals(sources.iter().map(|&index| self.all[index].path))
        {
            return None;
        }
        Some(Named {
            strength: Strength {
                folders: best.0,
                is_whole: best.1,
                length: if is_common(&name) { 0 } else { name.len() },
            },
            way: chosen.iter().map(|(_, way)| *way).max()?,
            name,
            sources,
            is_a_folder,
        })
    }

    fn shared_folders(&self, source: usize, name: &str, case_folders: &[String]) -> usize {
        let folder = files::relative(self.all[source].path, self.top).parent();
        let keys = folder
            .into_iter()
            .flatten()
            .map(|part| words::key(&part.to_string_lossy()));
        keys.filter(|key| key != name && !is_common(key) && case_folders.contains(key))
            .count()
    }
}

/// Whether some of these sources are in one language, but in different folders.
pub fn are_rivals<'p>(sources: impl Iterator<Item = &'p Path>) -> bool {
    let mut folders = HashMap::new();
    for source in sources {
        if *folders.entry(source.extension()).or_insert(source.parent()) != source.parent() {
            return true;
        }
    }
    false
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
    let is_a_letter = name.chars().count() == 1 && !words::is_number(name);
    is_a_letter || id_among(&words::split(name)).is_some()
}

fn is_common(name: &str) -> bool {
    COMMON.contains(&name)
}

pub fn is_a_small_number(name: &str) -> bool {
    words::is_number(name) && name.len() < DIGITS_OF_AN_ID
}

fn names_of(source: Source<'_>, top: &Path) -> Vec<(String, Way)> {
    if let Some(id) = source.id {
        return vec![(words::key(id), Way::Stem)];
    }
    let mut texts = vec![(files::stem_of(source.path), Way::Stem)];
    let folder = folder_of(source.path);
    if folder.starts_with(top) && folder != top {
        texts.push((files::name_of(folder), Way::Folder));
    }
    let mut names = Vec::new();
    for (text, way) in texts {
        let mut own = whole_and_parts(&words::split(&text)).into_iter();
        names.extend(own.next().map(|whole| (whole, way)));
        names.extend(own.map(|part| (part, Way::Part)));
    }
    names
}

/// The whole name comes first. If it has a number and a title, those follow.
fn whole_and_parts(name: &[String]) -> Vec<String> {
    let mut names = vec![words::join(name)];
    if let Some(id) = id_among(name)
        && id.len() < name.len()
    {
        names.push(words::join(&name[id.clone()]));
        if id.end < name.len() {
            names.push(words::join(&name[id.end..]));
        }
    }
    names
}

/// The first long number, with the letter that follows it in `1200C`.
fn id_among(name: &[String]) -> Option<std::ops::Range<usize>> {
    let start = name
        .iter()
        .position(|word| words::is_number(word) && !is_a_small_number(word))?;
    let has_a_letter = name
        .get(start + 1)
        .is_some_and(|word| word.len() == 1 && !words::is_number(word));
    Some(start..start + 1 + usize::from(has_a_letter))
}

/// A year in many stems names none of them, and neither does a folder of many sources.
fn drop_shared_names(holders: &mut Vec<(usize, Way)>, all: &[Source<'_>]) {
    let held = |way| {
        holders
            .iter()
            .filter(move |holder| holder.1 == way)
            .map(|holder| all[holder.0].path)
    };
    let stems: BTreeSet<_> = held(Way::Part).map(Path::file_stem).collect();
    let is_a_shared_part = stems.len() > 2 || held(Way::Part).count() > MAX_SOURCES_OF_A_PROBLEM;
    let is_a_shared_folder = held(Way::Folder).count() > MAX_SOURCES_OF_A_PROBLEM;
    holders.retain(|(_, way)| match way {
        Way::Part => !is_a_shared_part,
        Way::Folder => !is_a_shared_folder,
        Way::Stem => true,
    });
}

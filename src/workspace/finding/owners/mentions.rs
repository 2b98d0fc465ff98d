//! Finds the sources that a case's path names.
//!
//! One name picks some sources. While those are several problems, the other names narrow them.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use super::labels::{self, is_a_letter, is_a_small_number};
use super::names::{Names, Way};
use crate::support::files;
use crate::workspace::finding::cases::is_test_folder;
use crate::workspace::finding::words;

/// A part that more stems have, such as a year, names none of them.
const MAX_STEMS_OF_A_PART: usize = 3;

/// Where in a case's path a name stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spot {
    Folder,
    StartOfTheName,
    InTheName,
}

/// A name in a case's path, and the sources that it means.
pub struct Named {
    pub name: String,
    /// Their places in the list of all sources.
    pub sources: Vec<usize>,
    pub way: Way,
    pub spot: Spot,
    /// How many parts of a source's path are named: two of `round1/A.cc` by `data/round1/A`.
    pub strength: usize,
    /// One of those parts is the source's own name.
    pub has_the_stem: bool,
}

/// A name that some source has, where it stands in a case's path.
#[derive(Clone)]
struct Mention<'c> {
    name: String,
    spot: Spot,
    /// The folder that holds what is so named.
    place: &'c Path,
}

impl Names<'_> {
    /// For each case, by the path that its files share, the sources that it names.
    pub fn named_by<'c>(&self, cases: impl Iterator<Item = &'c Path>) -> Vec<Option<Named>> {
        let cases = Vec::from_iter(cases);
        let mut mentions = Vec::new();
        for run in cases.chunk_by(|one, next| one.parent() == next.parent()) {
            let above = self.mentions_among_folders(run[0].parent().unwrap_or(run[0]));
            mentions.extend(run.iter().map(|case| self.mentions_in(case, above.clone())));
        }
        let lists = lists_of_problems(&mentions);
        let mut named = Vec::new();
        for (case, own) in cases.iter().zip(&mentions) {
            let mut starts = Vec::from_iter(own);
            // `sample1` is not for `1.py`.
            starts.retain(|it| !(is_a_small_number(&it.name) && it.spot == Spot::InTheName));
            // Beside `data/sum/` and `data/max/`, `data/new/big` is for neither `data.c` nor `big.c`.
            if case.ancestors().any(|folder| lists.contains_key(folder)) {
                starts.retain(|start| lists.contains_key(start.place));
            }
            starts.sort_by_key(|start| {
                let is_small = is_a_small_number(&start.name);
                (is_small, Reverse(lists.get(start.place)))
            });
            named.push(starts.iter().find_map(|start| self.follow(start, own)));
        }
        named
    }

    /// The sources that a setting means by this id, for a case in `folder`.
    pub fn with_id(&self, id: &str, folder: &Path) -> Option<Named> {
        let path = folder.join(id);
        let folder = path.parent()?;
        let start = self.mention(words::key(&files::name_of(&path)), Spot::Folder, folder)?;
        self.follow(&start, &self.mentions_among_folders(folder))
    }

    /// Adds those in the case's own name to those among its folders.
    fn mentions_in<'c>(&self, case: &'c Path, mut mentions: Vec<Mention<'c>>) -> Vec<Mention<'c>> {
        let place = place_of(case);
        let text = files::name_of(case);
        let spans = words::spans(&text);
        let name = words::split(&text);
        let joined = name.first().and_then(|first| after_a_number(first, place));
        mentions.extend(joined.and_then(|own| self.mention(own, Spot::StartOfTheName, place)));
        for start in 0..name.len() {
            let spot = match start {
                0 => Spot::StartOfTheName,
                _ => Spot::InTheName,
            };
            if let Some(name) = self.longest_name(&text, &name[start..], &spans[start..]) {
                mentions.push(Mention { name, spot, place });
            }
        }
        self.without_case_numbers(mentions)
    }

    /// The longest name that these words start with. `spans` say where they stand in `text`.
    fn longest_name(&self, text: &str, run: &[String], spans: &[Range<usize>]) -> Option<String> {
        let mut longest = None;
        for (index, last) in spans.iter().enumerate() {
            let name = words::join(&run[..=index]);
            if !self.holders.contains_key(&name) {
                continue;
            }
            // `A_2.in` is the second case of `A.py`, even beside `A2.py`.
            let is_a_case_number = is_a_small_number(&run[index])
                && text[..last.start].ends_with(|sign: char| !sign.is_alphabetic())
                && !self.is_a_stem(&name, &text[spans[0].start..last.end]);
            if longest.is_none() || !is_a_case_number {
                longest = Some(name);
            }
        }
        longest
    }

    fn mentions_among_folders<'c>(&self, deepest: &'c Path) -> Vec<Mention<'c>> {
        let mut mentions = Vec::new();
        for folder in deepest.ancestors().take_while(|own| *own != self.top) {
            if is_test_folder(folder) {
                continue;
            }
            let place = place_of(folder);
            let name = words::split(&files::name_of(folder));
            let whole = words::join(&name);
            let mut names = Vec::from_iter(after_a_number(&whole, place));
            names.push(whole);
            names.extend(labels::place_in_series(&name));
            let mut names = names.into_iter();
            let found = names.find_map(|own| self.mention(own, Spot::Folder, place));
            // The sources in a folder that holds the case have refused it already.
            mentions.extend(found.filter(|own| !self.are_all_in(folder, &own.name)));
        }
        mentions.reverse();
        mentions
    }

    fn mention<'c>(&self, name: String, spot: Spot, place: &'c Path) -> Option<Mention<'c>> {
        self.holders.get(&name)?;
        Some(Mention { name, spot, place })
    }

    /// `data/new/1` is not for `day1.py`, but `data/2023/1` is for `2023/day1.py`.
    fn without_case_numbers<'c>(&self, mut mentions: Vec<Mention<'c>>) -> Vec<Mention<'c>> {
        let names = Vec::from_iter(mentions.iter().map(|own| own.name.clone()));
        mentions.retain(|Mention { name, place, .. }| {
            !is_a_small_number(name)
                || place.iter().count() <= self.top.iter().count() + 1
                || names.contains(&words::key(&files::name_of(place)))
        });
        mentions
    }

    /// `None` if the names leave several problems.
    fn follow(&self, start: &Mention<'_>, mentions: &[Mention<'_>]) -> Option<Named> {
        let holds = &self.holders[&start.name];
        let mut sources = self.narrowed(start, mentions);
        let way = sources.iter().map(|source| holds[source].way).max()?;
        sources.retain(|source| holds[source].way == way);
        sources.sort();
        if !are_one_problem(&self.paths(&sources), &start.name, way) {
            return None;
        }
        let heights = self.named_heights(sources[0], start, mentions);
        Some(Named {
            name: start.name.clone(),
            strength: heights.len(),
            has_the_stem: heights.contains(&0),
            sources,
            way,
            spot: start.spot,
        })
    }

    /// The sources that have the first name, less those that the other names rule out.
    fn narrowed(&self, start: &Mention<'_>, mentions: &[Mention<'_>]) -> Vec<usize> {
        let mut sources = Vec::from_iter(self.holders[&start.name].keys().copied());
        for other in mentions.iter().filter(|own| own.name != start.name) {
            let holders = &self.holders[&other.name];
            let is_a_subfolder = other.spot == Spot::Folder && other.place.starts_with(start.place);
            if !sources.iter().any(|source| holders.contains_key(source)) {
                // In `2023/day5/1`, the `1` is no day even if only another year has a day 5.
                if is_a_subfolder {
                    break;
                }
            } else if is_a_subfolder || labels::are_several_problems(&self.paths(&sources)) {
                sources.retain(|source| holders.contains_key(source));
            }
        }
        sources
    }

    /// Which parts of the source's path are named: 0 is its own name, and 1 its folder's.
    fn named_heights(
        &self,
        source: usize,
        start: &Mention<'_>,
        mentions: &[Mention<'_>],
    ) -> HashSet<usize> {
        let mut heights = HashSet::new();
        for own in mentions.iter().chain([start]) {
            // `data/sum/c.in` is no more for `c/sum.c` than `data/sum/b.in` is.
            if let Some(hold) = self.holders[&own.name].get(&source)
                && (own.spot == Spot::Folder || own.name == start.name || hold.height == 0)
                && hold.way != Way::Opened
            {
                heights.insert(hold.height);
            }
        }
        heights
    }
}

/// Whether the sources that have a name in this way can all be meant by it.
fn are_one_problem(sources: &[&Path], name: &str, way: Way) -> bool {
    if let [_] = sources {
        return true;
    }
    let stems = labels::count_stems(sources);
    let may_be_copies = stems == 1 && way != Way::Above && labels::is_unique(name);
    let most_stems = match way {
        // Programs that were copied from one template open the same file.
        Way::Opened => 1,
        Way::Above | Way::Part => MAX_STEMS_OF_A_PART,
        Way::Whole => usize::MAX,
    };
    may_be_copies || (stems <= most_stems && !labels::are_several_problems(sources))
}

/// The folders whose entries have several sources' names, each with how many.
fn lists_of_problems<'c>(mentions: &[Vec<Mention<'c>>]) -> HashMap<&'c Path, usize> {
    let mut names = HashMap::<_, HashSet<_>>::new();
    for own in mentions.iter().flatten() {
        if !is_a_small_number(&own.name) {
            names.entry(own.place).or_default().insert(&own.name);
        }
    }
    let counts = names.into_iter().map(|(place, own)| (place, own.len()));
    counts.filter(|(_, count)| *count > 1).collect()
}

/// `510/C` and `510/tests/C` are the problem `510C`.
fn after_a_number(name: &str, place: &Path) -> Option<String> {
    if !is_a_letter(name) {
        return None;
    }
    let number = words::key(&files::name_of(place));
    words::is_number(&number).then(|| number + name)
}

/// The folder above a path. Test folders say nothing of a problem, and are passed over.
fn place_of(path: &Path) -> &Path {
    let mut folders = path.ancestors().skip(1);
    folders.find(|own| !is_test_folder(own)).unwrap_or(path)
}

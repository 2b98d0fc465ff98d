//! Lists the names that sources go by. `mentions.rs` looks for them in the paths of cases.

use std::collections::HashMap;
use std::path::Path;

use super::labels;
use super::ties::Source;
use crate::support::files;
use crate::workspace::finding::words;

/// The names of some sources below one folder.
pub struct Names<'a> {
    all: &'a [Source<'a>],
    pub(super) top: &'a Path,
    pub(super) holders: HashMap<String, HashMap<usize, Hold>>,
}

/// How one source has a name.
#[derive(Clone, Copy)]
pub(super) struct Hold {
    pub way: Way,
    /// It is 0 for the source's own name, 1 for its folder's, and so on.
    pub height: usize,
}

/// How a source has a name, from the weakest way to the strongest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// It is that of a folder above the source's own.
    Above,
    /// The source opens an input of that name.
    Opened,
    /// It is the number or the title in `1068 - Weird Algorithm`, or the end of `dec_paint`.
    Part,
    /// It is the source's stem, or its folder's name.
    Whole,
}

impl<'a> Names<'a> {
    /// `chosen` are places in `all`.
    pub fn of(all: &'a [Source<'a>], chosen: &[usize], top: &'a Path) -> Self {
        let holders = HashMap::new();
        let mut names = Self { all, top, holders };
        for &index in chosen {
            names.add_source(index);
            // Among a few sources, the ending tells attempts apart, as in `sum_slow`.
            if chosen.len() > labels::MAX_SOURCES_OF_A_PROBLEM {
                names.add_ending(index);
            }
        }
        names
    }

    pub fn of_all(all: &'a [Source<'a>]) -> Self {
        Self::of(all, &Vec::from_iter(0..all.len()), Path::new(""))
    }

    pub fn add_opened(&mut self, input: &str, source: usize) {
        self.add(words::key(input), source, Way::Opened, 0);
    }

    pub(super) fn is_a_stem(&self, name: &str, spelling: &str) -> bool {
        let mut stems = self.paths_with(name).map(files::stem_of);
        stems.any(|stem| stem.eq_ignore_ascii_case(spelling))
    }

    pub(super) fn are_all_in(&self, folder: &Path, name: &str) -> bool {
        self.paths_with(name).all(|path| path.starts_with(folder))
    }

    fn paths_with(&self, name: &str) -> impl Iterator<Item = &'a Path> {
        self.holders[name].keys().map(|&index| self.all[index].path)
    }

    pub(super) fn paths(&self, sources: &[usize]) -> Vec<&'a Path> {
        sources.iter().map(|&index| self.all[index].path).collect()
    }

    fn add_source(&mut self, index: usize) {
        let Source { path, id, .. } = self.all[index];
        if let Some(id) = id {
            self.add(words::key(id), index, Way::Whole, 0);
        }
        let stem = files::stem_of(path);
        // A `main` says nothing of its problem, unless it lies with the cases.
        if path.parent() == Some(self.top) || !words::is_main_or_solution(path) {
            self.add_with_parts(&stem, index, 0);
        }
        let folder = folder_of(path).strip_prefix(self.top).ok();
        for (height, name) in (1..).zip(folder.into_iter().flatten().rev()) {
            let name = name.to_string_lossy();
            match height {
                1 => self.add_with_parts(&name, index, height),
                _ => self.add(words::key(&name), index, Way::Above, height),
            }
        }
    }

    fn add_with_parts(&mut self, text: &str, source: usize, height: usize) {
        let name = words::split(text);
        self.add(words::join(&name), source, Way::Whole, height);
        for part in labels::parts_of(&name) {
            self.add(part, source, Way::Part, height);
        }
    }

    fn add_ending(&mut self, source: usize) {
        let stem = files::stem_of(self.all[source].path);
        let ending = stem.rsplit_once(['_', '-']).map(|(_, end)| words::key(end));
        if let Some(ending) = ending.filter(|own| own.len() > 2) {
            self.add(ending, source, Way::Part, 0);
        }
    }

    fn add(&mut self, name: String, source: usize, way: Way, height: usize) {
        let holders = self.holders.entry(name).or_default();
        let best = holders.entry(source).or_insert(Hold { way, height });
        if way > best.way {
            *best = Hold { way, height };
        }
    }
}

/// The folder that a source may be named after: its own, or its crate's.
pub fn folder_of(source: &Path) -> &Path {
    let folder = source.parent().unwrap_or(source);
    match folder.parent() {
        Some(above) if folder.ends_with("src") => above,
        _ => folder,
    }
}

/// As `day01.py` and `day1/main.py` are named.
pub fn is_a_day(source: &Path) -> bool {
    let names = [source, folder_of(source)].map(words::of_stem);
    let mut starts = names.iter().filter_map(|name| name.first_chunk());
    starts.any(|[first, second]| first == "day" && words::is_number(second))
}

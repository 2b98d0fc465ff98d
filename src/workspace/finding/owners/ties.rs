//! Keeps the record of which sources and cases belong together.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::workspace::finding::words;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    /// The problem that a setting or a collection makes of the path.
    pub id: Option<&'a str>,
    pub jutge_id: Option<&'a str>,
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// What the paths of its files share.
    pub stem: &'a Path,
    /// Its folder, or the one above its test folder.
    pub home: &'a Path,
    /// The problem that a Jutge id or a setting gives it to.
    pub id: Option<&'a str>,
    pub is_complete: bool,
}

/// What ties sources and cases together.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    JutgeId(String),
    Folder(PathBuf),
    /// A name, in a folder that holds several problems.
    Name(PathBuf, String),
}

/// One problem's sources and cases, by their places in the lists that were given.
#[derive(Default)]
pub struct Group {
    pub sources: Vec<usize>,
    pub cases: Vec<(usize, Evidence)>,
    /// It is what is left of a folder that holds several problems.
    pub is_leftover: bool,
    /// A source that its cases are named for. Those of another name are only taken for attempts.
    pub namesake: Option<usize>,
}

/// Why a case has its owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// It lies with the sources, or it has none.
    Place,
    FileName,
    FolderName,
    Id,
    /// Nothing says that the sources are for it. They are only the nearest.
    Nearness,
}

pub struct Ties<'a> {
    cases: &'a [Case<'a>],
    sources: &'a [Source<'a>],
    /// By its key, the tie of all sources that have an id.
    by_id: HashMap<String, Tie>,
    of_sources: Vec<Option<Tie>>,
    is_owned: Vec<bool>,
    groups: BTreeMap<Tie, Group>,
}

impl<'a> Source<'a> {
    pub fn folder(&self) -> &'a Path {
        self.path.parent().unwrap_or(self.path)
    }
}

impl<'a> Ties<'a> {
    pub fn new(cases: &'a [Case<'a>], sources: &'a [Source<'a>]) -> Self {
        let ids: HashSet<_> = cases.iter().filter_map(|case| case.id).collect();
        let mut of_sources = Vec::new();
        let mut by_id = HashMap::new();
        for source in sources {
            // A Jutge id ties its sources and cases wherever they lie, and to nothing else.
            let jutge_id = source.jutge_id.filter(|id| ids.contains(id));
            of_sources.push(jutge_id.map(|id| Tie::JutgeId(id.to_owned())));
            if let (Some(id), None) = (source.id, jutge_id) {
                let tie = Tie::Name(source.folder().to_owned(), id.to_owned());
                by_id.entry(words::key(id)).or_insert(tie);
            }
        }
        Self {
            cases,
            sources,
            by_id,
            of_sources,
            is_owned: vec![false; cases.len()],
            groups: BTreeMap::new(),
        }
    }

    pub fn of_source(&self, source: usize) -> Option<&Tie> {
        self.of_sources[source].as_ref()
    }

    pub fn is_owned(&self, case: usize) -> bool {
        self.is_owned[case]
    }

    /// Ties the sources together. An earlier tie, or an id, comes before `new`.
    pub fn tie(&mut self, sources: &[usize], new: Tie) -> Tie {
        let earlier = sources.iter().find_map(|&index| {
            let by_id = || self.by_id.get(&words::key(self.sources[index].id?));
            self.of_source(index).or_else(by_id)
        });
        let tie = earlier.cloned().unwrap_or(new);
        for &index in sources {
            self.of_sources[index].get_or_insert_with(|| tie.clone());
        }
        tie
    }

    pub fn give(&mut self, cases: &[usize], tie: Tie, evidence: Evidence) {
        let group = self.groups.entry(tie).or_default();
        for &case in cases {
            group.cases.push((case, evidence));
            self.is_owned[case] = true;
        }
    }

    pub fn group(&mut self, tie: Tie) -> &mut Group {
        self.groups.entry(tie).or_default()
    }

    /// What nothing ties goes by its folder, or a source by its Jutge id.
    pub fn into_groups(mut self) -> BTreeMap<Tie, Group> {
        for (index, case) in self.cases.iter().enumerate() {
            if !self.is_owned[index] {
                self.give(&[index], Tie::Folder(case.home.to_owned()), Evidence::Place);
            }
        }
        for (index, source) in self.sources.iter().enumerate() {
            let mut tie = Tie::Folder(source.folder().to_owned());
            if let Some(id) = source.jutge_id
                && self.groups.get(&tie).is_none_or(|own| own.cases.is_empty())
            {
                tie = Tie::JutgeId(id.to_owned());
            }
            let tie = self.tie(&[index], tie);
            self.group(tie).sources.push(index);
        }
        let mut groups = self.groups;
        groups.retain(|_, group| !(group.sources.is_empty() && group.cases.is_empty()));
        groups
    }
}

//! A case belongs to the sources that a word of its path names, or else to the nearest ones.
//!
//! Cases climb from their folders towards the root, until the sources below a level take them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::names::{self, MAX_SOURCES_OF_A_PROBLEM, Named, Names, Source, Spot, Way};
use crate::support::files;
use crate::workspace::finding::jutge_id::is_jutge_id;
use crate::workspace::finding::words;

#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// What the paths of its files share.
    pub stem: &'a Path,
    /// Its folder, or the one above its test folder.
    pub home: &'a Path,
    /// The problem that a Jutge id or a setting gives it to.
    pub id: Option<&'a str>,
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

struct Climb<'a> {
    cases: &'a [Case<'a>],
    sources: &'a [Source<'a>],
    /// For each folder, the sources at any depth below it.
    below: HashMap<&'a Path, Vec<usize>>,
    /// By its key, the tie of all sources that have an id.
    by_id: HashMap<String, Tie>,
    /// For each source that has cases.
    ties: Vec<Option<Tie>>,
    is_owned: Vec<bool>,
    groups: BTreeMap<Tie, Group>,
}

/// The cases that have come to a level.
#[derive(Default)]
struct Arrivals {
    /// No folder below this one had sources for them to meet.
    new: Vec<usize>,
    refused: Vec<usize>,
}

/// `is_one_problem` says whether the settings keep a folder whole.
pub fn owners(
    cases: &[Case<'_>],
    sources: &[Source<'_>],
    is_one_problem: impl Fn(&Path) -> bool,
) -> BTreeMap<Tie, Group> {
    let mut climb = Climb::new(cases, sources);
    let mut levels = BTreeMap::<_, Arrivals>::new();
    let (with_ids, others): (Vec<_>, Vec<_>) =
        (0..cases.len()).partition(|&index| cases[index].id.is_some());
    for run in
        others.chunk_by(|&one, &next| cases[one].home.as_os_str() == cases[next].home.as_os_str())
    {
        levels
            .entry(cases[run[0]].home)
            .or_default()
            .new
            .extend(run);
    }
    // A folder sorts before all that it holds, so this goes from the leaves up.
    while let Some((level, mut arrivals)) = levels.pop_last() {
        if climb.below.contains_key(level) {
            arrivals = climb.settle(level, arrivals, is_one_problem(level));
        }
        if let Some(above) = level.parent()
            && !(arrivals.new.is_empty() && arrivals.refused.is_empty())
        {
            let waiting = levels.entry(above).or_default();
            waiting.new.extend(arrivals.new);
            waiting.refused.extend(arrivals.refused);
        }
    }
    climb.follow_ids(&with_ids);
    climb.finish()
}

impl<'a> Climb<'a> {
    fn new(cases: &'a [Case<'a>], sources: &'a [Source<'a>]) -> Self {
        let mut climb = Self {
            cases,
            sources,
            below: HashMap::new(),
            by_id: HashMap::new(),
            ties: vec![None; sources.len()],
            is_owned: vec![false; cases.len()],
            groups: BTreeMap::new(),
        };
        let ids: HashSet<_> = cases.iter().filter_map(|case| case.id).collect();
        for (index, source) in sources.iter().enumerate() {
            // A Jutge id ties its sources and cases wherever they lie, and to nothing else.
            if let Some(id) = source.jutge_id.filter(|id| ids.contains(id)) {
                climb.ties[index] = Some(Tie::JutgeId(id.to_owned()));
                continue;
            }
            for folder in source.path.ancestors().skip(1) {
                climb.below.entry(folder).or_default().push(index);
            }
            if let Some(id) = source.id {
                let tie = Tie::Name(parent(source.path).to_owned(), id.to_owned());
                climb.by_id.entry(words::key(id)).or_insert(tie);
            }
        }
        climb
    }

    /// Gives the cases to the sources below the level, and returns those that must climb on.
    fn settle(
        &mut self,
        level: &Path,
        Arrivals { new, refused }: Arrivals,
        is_whole: bool,
    ) -> Arrivals {
        let mut candidates = self.below[level].clone();
        candidates.retain(|&index| self.ties[index].is_none());
        let mut direct = candidates.clone();
        direct.retain(|&index| parent(self.sources[index].path) == level);
        let is_beside =
            !direct.is_empty() && new.iter().any(|&case| self.cases[case].home == level);
        // The files below a `main` are its helpers.
        let has_a_main = direct
            .iter()
            .any(|&index| words::is_main_or_solution(self.sources[index].path));
        if has_a_main && (is_beside || candidates.len() <= MAX_SOURCES_OF_A_PROBLEM) {
            candidates.clone_from(&direct);
        }

        let mut all = new.clone();
        all.extend(&refused);
        let mut named = Vec::new();
        let is_alone =
            matches!(direct[..], [only] if candidates == direct && self.sources[only].id.is_none());
        if !(is_whole || is_alone) {
            let names = Names::of(self.sources, candidates, level);
            let found = names.named_by(all.iter().map(|&case| self.cases[case].stem));
            named.extend(all.iter().copied().zip(found));
        }
        let from_afar = named.split_off(new.len().min(named.len()));
        let named = named
            .into_iter()
            .filter_map(|(case, own)| Some((case, own?)));
        let named = self.without_chance_names(named.collect(), new.len(), &direct);
        if self.are_several_problems(&named, new.len(), &direct, is_beside) {
            self.tie_by_names(named);
            self.add_other_attempts(&direct);
            self.group(Tie::Folder(level.to_owned())).is_leftover = true;
        } else if let Some(tie) = self.keep_together(level, &new)
            && named.len() == new.len()
        {
            self.group(tie).namesake = Some(named[0].1.sources[0]);
        }

        // A stray source near some cases must not hide the far ones that they surely name.
        let mut sure: Vec<_> = from_afar
            .into_iter()
            .filter_map(|(case, own)| Some((case, own?)))
            .collect();
        sure.retain(|(_, own)| {
            own.name.len() > 2 && own.way != Way::Folder && self.ties[own.sources[0]].is_none()
        });
        self.tie_by_names(sure);
        all.retain(|&case| !self.is_owned[case]);
        Arrivals {
            new: Vec::new(),
            refused: all,
        }
    }

    /// Leaves out the names that several solutions to one problem might have by chance.
    fn without_chance_names(
        &self,
        mut named: Vec<(usize, Named)>,
        cases: usize,
        direct: &[usize],
    ) -> Vec<(usize, Named)> {
        let are_few = (1..=MAX_SOURCES_OF_A_PROBLEM).contains(&direct.len());
        let are_a_series = direct
            .iter()
            .all(|&index| names::label_among(&self.words_of(index)).is_some());
        // `1.py` and `2.py` are as likely two attempts, and `1.in` is anybody's first case.
        let numbers: Vec<_> = named
            .iter()
            .map(|(_, own)| &own.name)
            .filter(|name| names::is_a_small_number(name))
            .collect();
        let enough = if are_few { cases } else { cases / 2 };
        let do_numbers_count = numbers.len() >= enough && BTreeSet::from_iter(numbers).len() > 2;
        named.retain(|(_, own)| {
            let source = self.sources[own.sources[0]];
            let is_a_weak_part =
                are_few && own.way == Way::Part && direct.contains(&own.sources[0]);
            if names::is_a_small_number(&own.name) {
                return source.id.is_some() || (do_numbers_count && !is_a_weak_part);
            }
            !is_a_weak_part
                || are_a_series
                || (own.name.len() > 1 && names::is_one_of_a_series(&own.name))
        });
        named
    }

    fn are_several_problems(
        &self,
        named: &[(usize, Named)],
        cases: usize,
        direct: &[usize],
        is_beside: bool,
    ) -> bool {
        let Some((_, first)) = named.first() else {
            return false;
        };
        let source = first.sources[0];
        let is_elsewhere = !is_beside && !direct.contains(&source);
        if is_elsewhere
            || direct.len() > MAX_SOURCES_OF_A_PROBLEM
            || self.sources[source].id.is_some()
        {
            return true;
        }
        // `kill_brute.in` beside `1.in` is one more case for every solution.
        let are_all_named = named.len() == cases;
        let mut names = BTreeSet::new();
        for (_, own) in named {
            if are_all_named || own.spot != Spot::InTheName || names::is_one_of_a_series(&own.name)
            {
                names.insert(&own.name);
            }
        }
        // A contest may have cases for its first problem only.
        let mut series: BTreeSet<_> = direct
            .iter()
            .map(|&index| words::join(&self.words_of(index)))
            .collect();
        series.retain(|stem| names::is_one_of_a_series(stem));
        names.len() > 1
            || (are_all_named && series.len() > 1 && names::is_one_of_a_series(&first.name))
    }

    fn tie_by_names(&mut self, named: Vec<(usize, Named)>) {
        let mut narrowest = HashMap::new();
        for (_, own) in &named {
            let folders = narrowest.entry(own.sources[0]).or_insert(0);
            *folders = own.folders.max(*folders);
        }
        for (case, own) in named {
            // `data/round1/C.in` is not for `round1/A.cc`, which has cases that name it better.
            if own.folders == narrowest[&own.sources[0]] {
                let evidence = match own.spot {
                    Spot::Folder => Evidence::FolderName,
                    _ => Evidence::FileName,
                };
                let tie = self.tie(&own.sources, self.tie_by_name(&own));
                self.give(&[case], tie, evidence);
            }
        }
    }

    fn tie_by_name(&self, named: &Named) -> Tie {
        let source = self.sources[named.sources[0]].path;
        let stem = files::stem_of(source);
        if words::key(&stem).contains(&named.name) && named.way != Way::Folder {
            return Tie::Name(parent(source).to_owned(), stem);
        }
        Tie::Folder(names::folder_of(source).to_owned())
    }

    /// `A_slow.py` goes with `A.py`.
    fn add_other_attempts(&mut self, direct: &[usize]) {
        let mut originals = HashMap::new();
        for &index in direct {
            if let Some(tie) = &self.ties[index] {
                originals.insert(self.words_of(index), (index, tie.clone()));
            }
        }
        for &index in direct {
            let stem = self.words_of(index);
            let mut starts = (1..stem.len()).rev().map(|end| &stem[..end]);
            if self.ties[index].is_none()
                && let Some((original, tie)) = starts.find_map(|start| originals.get(start))
            {
                let tie = self.tie(&[index], tie.clone());
                self.group(tie).namesake = Some(*original);
            }
        }
    }

    /// Makes one problem of the cases that lie with the level's sources. The other cases join it
    /// if nothing shows that they are another problem's.
    fn keep_together(&mut self, level: &Path, cases: &[usize]) -> Option<Tie> {
        let below = &self.below[level];
        let depth = below
            .iter()
            .map(|&index| self.sources[index].path.iter().count())
            .min();
        let mut nearest = below.clone();
        nearest.retain(|&index| Some(self.sources[index].path.iter().count()) == depth);
        let paths = nearest.iter().map(|&index| self.sources[index].path);
        let has_own_sources = paths.clone().any(|source| parent(source) == level);
        let has_other_problems = below.iter().any(|&index| self.ties[index].is_some());
        let is_one_problem = paths.clone().any(|source| is_named_for(level, source))
            || !(has_other_problems
                || nearest.len() > MAX_SOURCES_OF_A_PROBLEM
                || names::are_rivals(paths));

        let (own, mut far): (Vec<_>, Vec<_>) = cases
            .iter()
            .partition(|&&case| has_own_sources && self.cases[case].home == level);
        if !is_one_problem {
            far.clear();
        }
        let ids: BTreeSet<_> = nearest
            .iter()
            .filter_map(|&index| self.sources[index].id.map(words::key))
            .collect();
        if ids.len() > 1 || (own.is_empty() && far.is_empty()) {
            return None;
        }
        let tie = self.tie(&nearest, Tie::Folder(level.to_owned()));
        self.give(&own, tie.clone(), Evidence::Place);
        self.give(&far, tie.clone(), Evidence::Nearness);
        Some(tie)
    }

    fn follow_ids(&mut self, cases: &[usize]) {
        let mut names = None;
        for &case in cases {
            let id = self.cases[case].id.unwrap_or_default();
            let mut tie = Tie::JutgeId(id.to_owned());
            if !is_jutge_id(id.as_bytes()) {
                let names = names.get_or_insert_with(|| {
                    Names::of(self.sources, 0..self.sources.len(), Path::new(""))
                });
                tie = match names.with_id(id, self.cases[case].home) {
                    Some(named) => self.tie(&named.sources, self.tie_by_name(&named)),
                    None => Tie::Name(self.cases[case].home.to_owned(), id.to_owned()),
                };
            }
            self.give(&[case], tie, Evidence::Id);
        }
    }

    /// What nothing ties goes by its folder, or a source by its id.
    fn finish(mut self) -> BTreeMap<Tie, Group> {
        for (index, case) in self.cases.iter().enumerate() {
            if !self.is_owned[index] {
                self.give(&[index], Tie::Folder(case.home.to_owned()), Evidence::Place);
            }
        }
        for (index, source) in self.sources.iter().enumerate() {
            let mut tie = Tie::Folder(parent(source.path).to_owned());
            if let Some(id) = source.jutge_id
                && self
                    .groups
                    .get(&tie)
                    .is_none_or(|group| group.cases.is_empty())
            {
                tie = Tie::JutgeId(id.to_owned());
            }
            let tie = self.tie(&[index], tie);
            self.group(tie).sources.push(index);
        }
        self.groups
            .retain(|_, group| !(group.sources.is_empty() && group.cases.is_empty()));
        self.groups
    }

    /// Ties the sources together. An earlier tie, or an id, comes before `new`.
    fn tie(&mut self, sources: &[usize], new: Tie) -> Tie {
        let earlier = sources
            .iter()
            .find_map(|&index| match self.sources[index].id {
                Some(id) if self.ties[index].is_none() => self.by_id.get(&words::key(id)),
                _ => self.ties[index].as_ref(),
            });
        let tie = earlier.cloned().unwrap_or(new);
        for &index in sources {
            self.ties[index].get_or_insert_with(|| tie.clone());
        }
        tie
    }

    fn give(&mut self, cases: &[usize], tie: Tie, evidence: Evidence) {
        let group = self.groups.entry(tie).or_default();
        for &case in cases {
            group.cases.push((case, evidence));
            self.is_owned[case] = true;
        }
    }

    fn group(&mut self, tie: Tie) -> &mut Group {
        self.groups.entry(tie).or_default()
    }

    fn words_of(&self, source: usize) -> Vec<String> {
        words::split(&files::stem_of(self.sources[source].path))
    }
}

/// As `milk/` is for `milk/milk_fast.py`.
fn is_named_for(folder: &Path, source: &Path) -> bool {
    let name = words::split(&files::name_of(folder));
    !name.is_empty() && words::split(&files::stem_of(source)).starts_with(&name)
}

fn parent(source: &Path) -> &Path {
    source.parent().unwrap_or(source)
}

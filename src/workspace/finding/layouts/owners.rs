//! A case belongs to the sources that a word of its path names, or else to the nearest ones.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::names::{self, MAX_SOURCES_OF_A_PROBLEM, Named, Names, Source, Way};
use crate::support::files;
use crate::workspace::finding::words;

/// What ties sources and cases together. Its paths are from the root.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tie {
    JutgeId(String),
    Folder(PathBuf),
    /// A name, in a folder that holds several problems.
    Name(PathBuf, String),
}

/// A case, by paths from the root.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// What the paths of its files share.
    pub stem: &'a Path,
    /// Its folder, or the one above its test folder.
    pub home: &'a Path,
    /// The problem that a setting gives it to.
    pub id: Option<&'a str>,
}

/// Why a case has its owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// It lies with the sources, or it has none.
    Place,
    FileName,
    FolderName,
    Setting,
    /// Nothing says that the sources are for it. They are only the nearest.
    Nearness,
}

pub struct Owners {
    /// In the order in which they were given.
    pub cases: Vec<(Tie, Evidence)>,
    /// `None` for a source that no case names or lies near.
    pub sources: Vec<Option<Tie>>,
    /// What is left of folders that hold several problems.
    pub leftovers: HashSet<Tie>,
    /// The sources that a problem's cases are named for, where it has other sources too.
    pub namesakes: HashMap<Tie, usize>,
}

struct Search<'a> {
    cases: &'a [Case<'a>],
    sources: &'a [Source<'a>],
    /// For each folder, the sources at any depth below it.
    below: HashMap<&'a Path, Vec<usize>>,
    owners: Owners,
}

/// `is_one_problem` says whether the settings keep a folder whole.
pub fn owners(
    cases: &[Case<'_>],
    sources: &[Source<'_>],
    is_one_problem: impl Fn(&Path) -> bool,
) -> Owners {
    let mut search = Search::new(cases, sources);
    let mut by_level = BTreeMap::<_, Vec<_>>::new();
    let mut with_ids = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        if case.id.is_some() {
            with_ids.push(index);
        } else if let Some(level) = case
            .home
            .ancestors()
            .find(|folder| search.below.contains_key(folder))
        {
            by_level.entry(level).or_default().push(index);
        }
    }
    // A folder sorts before all that it holds, so this goes from the leaves up.
    for (level, own) in by_level.into_iter().rev() {
        if is_one_problem(level) || !search.split_by_names(level, &own) {
            search.keep_together(level, &own);
        }
    }
    search.follow_the_setting(&with_ids);
    search.look_further();
    search.owners
}

impl<'a> Search<'a> {
    fn new(cases: &'a [Case<'a>], sources: &'a [Source<'a>]) -> Self {
        let mut below = HashMap::<_, Vec<_>>::new();
        for (index, source) in sources.iter().enumerate() {
            for folder in source.path.ancestors().skip(1) {
                below.entry(folder).or_default().push(index);
            }
        }
        let unowned = cases
            .iter()
            .map(|case| (Tie::Folder(case.home.to_owned()), Evidence::Place));
        let owners = Owners {
            cases: unowned.collect(),
            sources: vec![None; sources.len()],
            leftovers: HashSet::new(),
            namesakes: HashMap::new(),
        };
        Self {
            cases,
            sources,
            below,
            owners,
        }
    }

    /// `level` is the nearest folder above these cases that has sources somewhere below it.
    /// Returns whether their names show that it holds several problems.
    fn split_by_names(&mut self, level: &Path, cases: &[usize]) -> bool {
        let direct = self.directly_in(level);
        // The files below a `main` are its helpers.
        let has_a_main = direct
            .iter()
            .any(|&index| words::is_main_or_solution(self.sources[index].path));
        let candidates = if has_a_main {
            &direct
        } else {
            &self.below[level]
        };
        if candidates.len() < 2 && !direct.is_empty() {
            return false;
        }
        let names = Names::of(self.sources, candidates, level);
        let mut named = Vec::new();
        for &index in cases {
            let found = names.named_by(files::relative(self.cases[index].stem, level));
            named.extend(found.map(|found| (index, found)));
        }
        if !self.are_several_problems(&named, cases.len(), &direct) {
            if let Some((_, first)) = named.first()
                && named.len() == cases.len()
            {
                self.owners
                    .namesakes
                    .insert(Tie::Folder(level.to_owned()), first.sources[0]);
            }
            return false;
        }
        self.tie_by_names(level, named);
        self.add_other_attempts(level, &direct);
        self.owners.leftovers.insert(Tie::Folder(level.to_owned()));
        true
    }

    fn are_several_problems(
        &self,
        named: &[(usize, Named)],
        cases: usize,
        direct: &[usize],
    ) -> bool {
        let names: BTreeSet<_> = named.iter().map(|(_, named)| named.name.as_str()).collect();
        let Some(first) = names.first() else {
            return false;
        };
        if names.iter().all(|name| names::is_a_small_number(name)) {
            // `1.py` and `2.py` are as likely two attempts, and `1.in` is anybody's first case.
            return names.len() > 2;
        }
        if names.len() > 1 || direct.is_empty() || direct.len() > MAX_SOURCES_OF_A_PROBLEM {
            return true;
        }
        // A contest may have cases for its first problem only.
        let stems: BTreeSet<_> = direct.iter().map(|&index| self.key_of(index)).collect();
        let series = stems.iter().filter(|stem| names::is_one_of_a_series(stem));
        named.len() == cases && names::is_one_of_a_series(first) && series.count() > 1
    }

    fn tie_by_names(&mut self, level: &Path, mut named: Vec<(usize, Named)>) {
        named.sort_by_key(|(_, named)| Reverse(named.strength));
        let mut strongest = HashMap::new();
        for (case, named) in named {
            // `tests/round1/C.in` is not for `round1/A.cc`, which has cases that name it better.
            let best = strongest.entry(named.sources[0]).or_insert(named.way);
            if named.way == Way::Folder && *best == Way::Stem {
                continue;
            }
            let evidence = if named.is_a_folder {
                Evidence::FolderName
            } else {
                Evidence::FileName
            };
            self.owners.cases[case] = (self.tie_sources(level, &named), evidence);
        }
    }

    /// Sources that have cases already keep their tie.
    fn tie_sources(&mut self, level: &Path, named: &Named) -> Tie {
        let earlier = named
            .sources
            .iter()
            .find_map(|&index| self.owners.sources[index].clone());
        let tie = earlier.unwrap_or_else(|| self.new_tie(level, named));
        for &index in &named.sources {
            self.owners.sources[index].get_or_insert_with(|| tie.clone());
        }
        tie
    }

    fn new_tie(&self, level: &Path, named: &Named) -> Tie {
        let source = self.sources[named.sources[0]];
        let folder = source.path.parent().unwrap_or(level);
        let stem = files::stem_of(source.path);
        let is_by_stem = words::key(&stem).contains(&named.name);
        match source.id {
            Some(id) => Tie::Name(folder.to_owned(), id.to_owned()),
            None if is_by_stem => Tie::Name(folder.to_owned(), stem),
            None => Tie::Folder(names::folder_of(source.path).to_owned()),
        }
    }

    /// `A_slow.py` goes with `A.py`.
    fn add_other_attempts(&mut self, level: &Path, direct: &[usize]) {
        let mut ties = HashMap::new();
        for &index in direct {
            ties.extend(
                self.owners.sources[index]
                    .clone()
                    .map(|tie| (self.key_of(index), tie)),
            );
        }
        for &index in direct {
            let stem = words::split(&files::stem_of(self.sources[index].path));
            let mut starts = (1..stem.len()).rev().map(|end| words::join(&stem[..end]));
            let original = starts.find_map(|start| ties.get(&start)).cloned();
            let tie = original.unwrap_or_else(|| Tie::Folder(level.to_owned()));
            self.owners.sources[index].get_or_insert(tie);
        }
    }

    /// Makes one problem of the cases that lie with the level's sources. The other cases join it
    /// if nothing shows that they are another problem's.
    fn keep_together(&mut self, level: &Path, cases: &[usize]) {
        let tie = Tie::Folder(level.to_owned());
        let nearest = self.nearest_sources(level);
        let has_own_sources = self.sources[nearest[0]].path.parent() == Some(level);
        let paths = || nearest.iter().map(|&index| self.sources[index].path);
        let is_named_for_a_source = paths().any(|source| is_named_for(level, source));
        let has_other_problems = self.below[level]
            .iter()
            .any(|&index| self.owners.sources[index].is_some());
        let is_one_problem =
            is_named_for_a_source || !(has_other_problems || names::are_rivals(paths()));

        let mut has_cases = false;
        for &index in cases {
            if has_own_sources && self.cases[index].home == level {
                has_cases = true;
            } else if is_one_problem {
                self.owners.cases[index] = (tie.clone(), Evidence::Nearness);
                has_cases = true;
            }
        }
        if has_cases {
            for index in nearest {
                self.owners.sources[index].get_or_insert_with(|| tie.clone());
            }
        }
    }

    /// A stray source near some cases must not hide the far ones that they name.
    fn look_further(&mut self) {
        let with_sources: HashSet<_> = self.owners.sources.iter().flatten().collect();
        let mut unowned = Vec::from_iter(0..self.cases.len());
        unowned.retain(|&index| !with_sources.contains(&self.owners.cases[index].0));
        if unowned.is_empty() {
            return;
        }
        let root = Path::new("");
        let mut free = Vec::from_iter(0..self.sources.len());
        free.retain(|&index| self.owners.sources[index].is_none());
        let names = Names::of(self.sources, &free, root);
        let mut named = Vec::new();
        for index in unowned {
            if let Some(found) = names.named_by(self.cases[index].stem)
                && found.is_sure_from_afar()
            {
                named.push((index, found));
            }
        }
        self.tie_by_names(root, named);
    }

    fn follow_the_setting(&mut self, cases: &[usize]) {
        if cases.is_empty() {
            return;
        }
        let root = Path::new("");
        let all = Vec::from_iter(0..self.sources.len());
        let names = Names::of(self.sources, &all, root);
        for &index in cases {
            let id = self.cases[index].id.unwrap_or_default();
            let tie = match names.with_id(id) {
                Some(named) => self.tie_sources(root, &named),
                None => Tie::Name(root.to_owned(), id.to_owned()),
            };
            self.owners.cases[index] = (tie, Evidence::Setting);
        }
    }

    fn directly_in(&self, level: &Path) -> Vec<usize> {
        let mut sources = self.below[level].clone();
        sources.retain(|&index| self.sources[index].path.parent() == Some(level));
        sources
    }

    /// Those that lie least deep below the level.
    fn nearest_sources(&self, level: &Path) -> Vec<usize> {
        let depth = |index: &usize| self.sources[*index].path.iter().count();
        let mut sources = self.below[level].clone();
        let least = sources.iter().map(depth).min();
        sources.retain(|index| Some(depth(index)) == least);
        sources
    }

    fn key_of(&self, source: usize) -> String {
        words::key(&files::stem_of(self.sources[source].path))
    }
}

/// As `milk/` is for `milk/milk_fast.py`.
fn is_named_for(folder: &Path, source: &Path) -> bool {
    let name = words::split(&files::name_of(folder));
    !name.is_empty() && words::split(&files::stem_of(source)).starts_with(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each case, the sources that it runs on, or `-`.
    fn owners_of(sources: &str, cases: &str) -> String {
        let sources: Vec<_> = sources
            .split(' ')
            .map(|path| Source {
                path: Path::new(path),
                id: None,
            })
            .collect();
        let mut all = Vec::new();
        for stem in cases.split(' ').map(Path::new) {
            let mut home = stem.parent().unwrap();
            if let Some(tests) = home.ancestors().find(|folder| folder.ends_with("tests")) {
                home = tests.parent().unwrap();
            }
            all.push(Case {
                stem,
                home,
                id: None,
            });
        }
        let owners = owners(&all, &sources, |_| false);
        let mut texts = Vec::new();
        for (tie, _) in &owners.cases {
            let mut own = Vec::new();
            for (source, its_tie) in sources.iter().zip(&owners.sources) {
                if its_tie.as_ref() == Some(tie) && !owners.leftovers.contains(tie) {
                    own.push(source.path.to_str().unwrap());
                }
            }
            texts.push(if own.is_empty() {
                "-".into()
            } else {
                own.join("+")
            });
        }
        texts.join(" ")
    }

    #[test]
    fn a_case_belongs_to_the_sources_that_its_path_names() {
        for (sources, cases, expected) in [
            (
                "A.py B.py",
                "A_1 a2 B-1 tests/B/1 AB C_1",
                "A.py A.py B.py B.py - -",
            ),
            ("A.py B.py", "sample-A.1 sample-B.1", "A.py B.py"),
            ("A.py A_slow.py B.py", "A_1", "A.py+A_slow.py"),
            ("test.c sum.c", "test sum_test", "test.c sum.c"),
            (
                "t/x.c s/100.c s/101.c t/y/x.c",
                "t/v1/100 t/y/1",
                "s/100.c t/y/x.c",
            ),
            ("E1.cc E2.cc", "E1_1 E2", "E1.cc E2.cc"),
            ("p1.cc p10.cc", "p1.2 p10 p11", "p1.cc p10.cc -"),
            ("1000.py 1001.py", "1000 1001", "1000.py 1001.py"),
            ("1000.py 1001.py", "1000", "1000.py"),
            ("1.py 2.py 3.py", "1 2 tests/3/1", "1.py 2.py 3.py"),
            (
                "prog/uva100.c prog/uva101.c",
                "100 101 102",
                "prog/uva100.c prog/uva101.c -",
            ),
            (
                "c/1068_weird.c c/1069_reps.c",
                "t/1068/1 t/Reps/1",
                "c/1068_weird.c c/1069_reps.c",
            ),
            (
                "main/java/Aaah.java main/java/B.java",
                "test/res/aaah/1",
                "main/java/Aaah.java",
            ),
            (
                "c/sum.c py/sum.py c/max.c",
                "data/sum/1",
                "c/sum.c+py/sum.py",
            ),
            (
                "s/sum/main.c s/max/main.c",
                "t/sum/1 t/max/1",
                "s/sum/main.c s/max/main.c",
            ),
            (
                "run.sh s/sum.c s/max.c",
                "tests/sum/1 tests/max/1",
                "s/sum.c s/max.c",
            ),
            (
                "r1/A.c r2/A.c",
                "t/r1/A t/r2/A t/r3/A t/r1/B",
                "r1/A.c r2/A.c - -",
            ),
            ("s/sets.c s/max.c", "t/sets/1 t/sets_ii/1", "s/sets.c -"),
        ] {
            assert_eq!(owners_of(sources, cases), expected, "{sources}");
        }
    }

    #[test]
    fn a_case_that_names_no_source_belongs_to_the_nearest() {
        for (sources, cases, expected) in [
            ("p/a.c q/a.c", "p/samples/1 q/data/secret/1", "p/a.c q/a.c"),
            ("p/src/main.c p/src/x/y.c", "p/tests/1", "p/src/main.c"),
            ("p/c/x.c p/py/y.py", "p/t/1", "p/c/x.c+p/py/y.py"),
            ("p/a.c 1.c", "p/1", "p/a.c"),
            ("p/p.c p/old/x.c", "p/data/1 p/old/1", "p/p.c p/old/x.c"),
            ("main.c lib/add.c lib/mul.c", "add mul", "main.c main.c"),
        ] {
            assert_eq!(owners_of(sources, cases), expected, "{sources}");
        }
    }

    #[test]
    fn an_unsolved_problem_takes_no_other_s_source() {
        assert_eq!(owners_of("p/main.c template.c", "p/1 q/1"), "p/main.c -");
        assert_eq!(owners_of("p/main.c r/main.c", "q/1"), "-");
    }

    #[test]
    fn several_solutions_to_one_problem_stay_together() {
        for (sources, cases) in [
            ("sum.py brute.py", "sum_1 sum_2"),
            ("1.py 2.py", "1 2"),
            ("sol1.py sol2.py sol3.py", "1 2 3"),
            ("a.py b.py", "sample-1 a"),
        ] {
            let all = sources.replace(' ', "+");
            assert!(
                owners_of(sources, cases).split(' ').all(|own| own == all),
                "{sources}"
            );
        }
    }
}

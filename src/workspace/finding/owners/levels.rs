//! A case belongs to the sources that a word of its path names, or else to the nearest ones.
//!
//! Cases climb from their folders towards the root, until the sources below a level take them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::labels::{self, MAX_SOURCES_OF_A_PROBLEM};
use super::mentions::{Named, Spot};
use super::names::{Names, Way, folder_of};
use super::ties::{Case, Evidence, Group, Source, Tie, Ties};
use crate::support::files;
use crate::workspace::finding::jutge_id::is_jutge_id;
use crate::workspace::finding::words;

/// What paths alone cannot say.
pub struct Facts<'f> {
    /// Whether the settings keep a folder whole.
    pub is_one_problem: &'f dyn Fn(&Path) -> bool,
    /// Whether an editor keeps cases for a source, and so takes it for a problem of its own.
    pub has_saved_cases: &'f dyn Fn(&Path) -> bool,
    /// The stems of the inputs that a source opens by name.
    pub inputs_opened_by: &'f dyn Fn(&Path) -> Vec<String>,
}

struct Climb<'a> {
    cases: &'a [Case<'a>],
    sources: &'a [Source<'a>],
    facts: &'a Facts<'a>,
    /// For each folder, the sources at any depth below it.
    below: HashMap<&'a Path, Vec<usize>>,
    ties: Ties<'a>,
}

/// The cases that have come to a level.
#[derive(Default)]
struct Arrivals {
    /// No folder below this one had sources for them to meet.
    new: Vec<usize>,
    refused: Vec<usize>,
}

/// A case, and the sources that it names.
type Claim = (usize, Named);

pub fn owners(
    cases: &[Case<'_>],
    sources: &[Source<'_>],
    facts: &Facts<'_>,
) -> BTreeMap<Tie, Group> {
    let mut climb = Climb::new(cases, sources, facts);
    let (with_ids, others): (Vec<_>, Vec<_>) =
        (0..cases.len()).partition(|&index| cases[index].id.is_some());
    let mut levels = BTreeMap::<_, Arrivals>::new();
    let home = |case: usize| cases[case].home;
    for run in others.chunk_by(|&one, &next| home(one).as_os_str() == home(next).as_os_str()) {
        levels.entry(home(run[0])).or_default().new.extend(run);
    }
    // A folder sorts before all that it holds, so this goes from the leaves up.
    while let Some((level, mut arrivals)) = levels.pop_last() {
        if climb.below.contains_key(level) {
            climb.settle(level, &arrivals);
            arrivals.refused.append(&mut arrivals.new);
            arrivals.refused.retain(|&case| !climb.ties.is_owned(case));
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
    climb.ties.into_groups()
}

impl<'a> Climb<'a> {
    fn new(cases: &'a [Case<'a>], sources: &'a [Source<'a>], facts: &'a Facts<'a>) -> Self {
        let ties = Ties::new(cases, sources);
        let mut below = HashMap::<_, Vec<_>>::new();
        for index in (0..sources.len()).filter(|&index| ties.of_source(index).is_none()) {
            for folder in sources[index].folder().ancestors() {
                below.entry(folder).or_default().push(index);
            }
        }
        Self {
            cases,
            sources,
            facts,
            below,
            ties,
        }
    }

    /// Gives what it can of the cases to the sources below the level.
    fn settle(&mut self, level: &'a Path, Arrivals { new, refused }: &Arrivals) {
        let mut free = self.below[level].clone();
        free.retain(|&index| self.ties.of_source(index).is_none());
        let mut direct = free.clone();
        direct.retain(|&index| self.sources[index].folder() == level);
        let is_beside = !direct.is_empty() && new.iter().any(|&it| self.cases[it].home == level);
        // The files below a `main` are its helpers.
        let has_a_main = self
            .paths(&direct)
            .into_iter()
            .any(words::is_main_or_solution);
        if has_a_main && (is_beside || free.len() <= MAX_SOURCES_OF_A_PROBLEM) {
            free.clone_from(&direct);
        }
        let is_alone = free == direct && matches!(free[..], [it] if self.sources[it].id.is_none());
        if is_alone || (self.facts.is_one_problem)(level) {
            self.keep_together(level, new);
            return;
        }

        let mut names = Names::of(self.sources, &free, level);
        let mut claims = self.claims(&names, new);
        // Sources are read only where paths leave a case with no owner.
        if claims.len() < new.len() && self.add_opened_inputs(&mut names, level, &free) {
            claims = self.claims(&names, new);
        }
        let claims = self.without_chance_names(claims, new.len(), &direct);
        let are_all_named = claims.len() == new.len();
        let is_elsewhere = |(_, own): &Claim| !is_beside && !direct.contains(&own.sources[0]);
        if claims.iter().any(is_elsewhere) || self.tell_apart(&claims, are_all_named, &direct) {
            self.tie_by_names(claims);
            self.add_other_attempts(&direct);
            self.ties.group(Tie::Folder(level.to_owned())).is_leftover = true;
        } else if let Some(tie) = self.keep_together(level, new)
            && are_all_named
        {
            self.ties.group(tie).namesake = Some(claims[0].1.sources[0]);
        }

        // A stray source near some cases must not hide the far ones that they surely name.
        let mut sure = self.claims(&names, refused);
        sure.retain(|(_, own)| {
            let is_free = self.ties.of_source(own.sources[0]).is_none();
            // The number in `137 Grades.c` may be another site's.
            let is_its_whole_stem = own.has_the_stem && own.way == Way::Whole;
            is_free && is_its_whole_stem && labels::is_unique(&own.name)
        });
        self.tie_by_names(sure);
    }

    /// Says whether there were any.
    fn add_opened_inputs(&self, names: &mut Names<'_>, level: &Path, sources: &[usize]) -> bool {
        let mut has_added = false;
        for &index in sources {
            let source = self.sources[index];
            if source.id.is_none() && folder_of(source.path) == level {
                for input in (self.facts.inputs_opened_by)(source.path) {
                    names.add_opened(&input, index);
                    has_added = true;
                }
            }
        }
        has_added
    }

    fn claims(&self, names: &Names<'_>, cases: &[usize]) -> Vec<Claim> {
        let named = names.named_by(cases.iter().map(|&case| self.cases[case].stem));
        let all = cases.iter().zip(named);
        all.filter_map(|(&case, own)| Some((case, own?))).collect()
    }

    /// Leaves out the short names that several solutions to one problem might have by chance.
    fn without_chance_names(
        &self,
        mut claims: Vec<Claim>,
        cases: usize,
        direct: &[usize],
    ) -> Vec<Claim> {
        let are_few = (1..=MAX_SOURCES_OF_A_PROBLEM).contains(&direct.len());
        // `1.py` and `2.py` are as likely two attempts, and `1.in` is anybody's first case.
        let mut numbers = Vec::from_iter(claims.iter().map(|(_, own)| &own.name));
        numbers.retain(|name| labels::is_a_small_number(name));
        let enough = if are_few { cases } else { cases / 2 };
        let do_numbers_count =
            numbers.len() >= enough && HashSet::<_>::from_iter(numbers).len() > 2;
        claims.retain(|(_, own)| {
            let source = self.sources[own.sources[0]];
            let is_weak = are_few && own.way == Way::Part && own.name.len() < 3;
            let is_a_case_number = labels::is_a_small_number(&own.name) && !do_numbers_count;
            if source.id.is_some() || !(is_weak || is_a_case_number) {
                return true;
            }
            labels::place_in_series(&words::of_stem(source.path)).as_ref() == Some(&own.name)
        });
        claims
    }

    /// Whether the names show that the sources directly in a level are for several problems.
    fn tell_apart(&self, claims: &[Claim], are_all_named: bool, direct: &[usize]) -> bool {
        let Some((_, first)) = claims.first() else {
            return false;
        };
        if direct.len() > MAX_SOURCES_OF_A_PROBLEM || self.sources[first.sources[0]].id.is_some() {
            return true;
        }
        let is_a_series = labels::are_a_series(&self.paths(direct));
        let mut named = HashSet::new();
        for (_, own) in claims {
            // `kill_brute.in` beside `1.in` is one more case for every solution.
            if are_all_named || is_a_series || own.spot != Spot::InTheName {
                named.insert(own.sources[0]);
            }
        }
        let mut saved = self.paths(direct);
        saved.retain(|source| (self.facts.has_saved_cases)(source));
        let are_apart = is_a_series || labels::count_stems(&saved) > 1;
        // A contest may have cases for its first problem only.
        named.len() > 1 || (are_all_named && are_apart)
    }

    fn tie_by_names(&mut self, claims: Vec<Claim>) {
        let mut best = HashMap::new();
        for (_, own) in &claims {
            let most = best.entry(own.sources[0]).or_insert(0);
            *most = own.strength.max(*most);
        }
        for (case, own) in claims {
            // `data/round1/C.in` is not for `round1/A.cc`, which has cases that name it better.
            if own.strength == best[&own.sources[0]] {
                let evidence = match own.spot {
                    Spot::Folder => Evidence::FolderName,
                    _ => Evidence::FileName,
                };
                let tie = self.tie_named(&own);
                self.ties.give(&[case], tie, evidence);
            }
        }
    }

    fn tie_named(&mut self, named: &Named) -> Tie {
        let source = self.sources[named.sources[0]];
        let folder = source.folder().to_owned();
        let tie = match named.way {
            Way::Opened => Tie::Name(folder, named.name.clone()),
            _ if named.has_the_stem => Tie::Name(folder, files::stem_of(source.path)),
            _ => Tie::Folder(folder_of(source.path).to_owned()),
        };
        self.ties.tie(&named.sources, tie)
    }

    /// `sum_slow.py` goes with `sum.py`.
    fn add_other_attempts(&mut self, direct: &[usize]) {
        let stem_of = |index: usize| words::of_stem(self.sources[index].path);
        let mut originals = HashMap::new();
        for &index in direct {
            if let Some(tie) = self.ties.of_source(index) {
                originals.insert(stem_of(index), (index, tie.clone()));
            }
        }
        for &index in direct {
            let stem = stem_of(index);
            let mut starts = (1..stem.len()).rev().map(|end| &stem[..end]);
            if self.ties.of_source(index).is_none()
                && let Some((original, tie)) = starts.find_map(|start| originals.get(start))
            {
                let tie = self.ties.tie(&[index], tie.clone());
                self.ties.group(tie).namesake = Some(*original);
            }
        }
    }

    /// Makes one problem of the cases that lie with the level's sources. The other cases join it
    /// if nothing shows that they are another problem's.
    fn keep_together(&mut self, level: &Path, cases: &[usize]) -> Option<Tie> {
        let below = &self.below[level];
        let depth = |index: &usize| self.sources[*index].path.iter().count();
        let least = below.iter().map(depth).min()?;
        let nearest = Vec::from_iter(below.iter().copied().filter(|own| depth(own) == least));
        let paths = self.paths(&nearest);
        let has_other_problems = below.iter().any(|&own| self.ties.of_source(own).is_some());
        let is_one_problem = paths.iter().any(|source| is_named_for(level, source))
            || !(has_other_problems || labels::are_several_problems(&paths));

        let has_own_sources = self.sources[nearest[0]].folder() == level;
        let (own, mut far): (Vec<usize>, Vec<usize>) = cases
            .iter()
            .partition(|&&case| has_own_sources && self.cases[case].home == level);
        if !is_one_problem {
            far.clear();
        }
        let ids = nearest.iter().filter_map(|&index| self.sources[index].id);
        let ids: HashSet<_> = ids.map(words::key).collect();
        // Scratch inputs leave their sources free for far cases, and join their folder in the end.
        let mut binding = own
            .iter()
            .filter(|&&case| self.cases[case].is_complete || ids.len() == 1);
        if ids.len() > 1 || (binding.next().is_none() && far.is_empty()) {
            return None;
        }
        let tie = self.ties.tie(&nearest, Tie::Folder(level.to_owned()));
        self.ties.give(&own, tie.clone(), Evidence::Place);
        self.ties.give(&far, tie.clone(), Evidence::Nearness);
        Some(tie)
    }

    fn follow_ids(&mut self, cases: &[usize]) {
        let mut names = None;
        for &case in cases {
            let Case { id, home, .. } = self.cases[case];
            let id = id.unwrap_or_default();
            let mut tie = Tie::JutgeId(id.to_owned());
            if !is_jutge_id(id.as_bytes()) {
                let names = names.get_or_insert_with(|| Names::of_all(self.sources));
                tie = match names.with_id(id, home) {
                    Some(named) => self.tie_named(&named),
                    None => Tie::Name(home.to_owned(), id.to_owned()),
                };
            }
            self.ties.give(&[case], tie, Evidence::Id);
        }
    }

    fn paths(&self, sources: &[usize]) -> Vec<&'a Path> {
        sources.iter().map(|&own| self.sources[own].path).collect()
    }
}

/// As `milk/` is for `milk/milk_fast.py`.
fn is_named_for(folder: &Path, source: &Path) -> bool {
    let name = words::split(&files::name_of(folder));
    !name.is_empty() && words::of_stem(source).starts_with(&name)
}

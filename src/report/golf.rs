//! Golf standings: each problem's, and the total over several.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::model::{ProblemResult, Run};
use crate::support::files;

pub struct Standings {
    pub title: String,
    /// Name and bytes, the best first.
    pub entries: Vec<(String, u64)>,
}

impl Standings {
    /// Equal scores share a rank.
    pub fn ranked(&self) -> impl Iterator<Item = (usize, &str, u64)> {
        let rank = |bytes: u64| 1 + self.entries.partition_point(|(_, other)| *other < bytes);
        self.entries
            .iter()
            .map(move |(name, bytes)| (rank(*bytes), name.as_str(), *bytes))
    }
}

/// None for a shard, which sees only a part of the field. Nor for a class, whose table is its marks.
pub fn standings(run: &Run) -> Vec<Standings> {
    if run.shard.is_some() || !run.students.is_empty() {
        return Vec::new();
    }
    let accepted = |problem: &ProblemResult| {
        let ranked = problem
            .solutions
            .iter()
            .filter(|solution| solution.rank.is_some());
        sorted(
            &problem.id,
            ranked
                .filter_map(|solution| Some((solution.name.clone(), solution.bytes?)))
                .collect(),
        )
    };
    let mut all: Vec<_> = run
        .problems
        .iter()
        .map(accepted)
        .filter(|standings| !standings.entries.is_empty())
        .collect();
    if all.len() > 1 {
        all.push(total(&all));
    }
    all
}

/// A player is a file stem. A problem that they skip costs its worst score plus one.
fn total(problems: &[Standings]) -> Standings {
    let player = |name: &str| files::stem_of(Path::new(name));
    let players: BTreeSet<_> = problems
        .iter()
        .flat_map(|problem| &problem.entries)
        .map(|(name, _)| player(name))
        .collect();
    let mut totals = BTreeMap::new();
    for problem in problems {
        let penalty = problem.entries.last().map_or(0, |(_, worst)| worst + 1);
        for wanted in &players {
            let best = problem
                .entries
                .iter()
                .find(|(name, _)| player(name) == *wanted);
            *totals.entry(wanted.clone()).or_insert(0) += best.map_or(penalty, |(_, bytes)| *bytes);
        }
    }
    sorted("total", totals.into_iter().collect())
}

fn sorted(title: &str, mut entries: Vec<(String, u64)>) -> Standings {
    entries.sort_by_key(|(_, bytes)| *bytes);
    Standings {
        title: title.to_owned(),
        entries,
    }
}

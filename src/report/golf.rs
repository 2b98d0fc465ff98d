//! Golf standings: each problem's, and the total over several.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::{ProblemResult, Run};
use crate::support::files;

const PENALTY: &str = "a skipped problem costs its worst score plus one";

pub struct Standings {
    pub title: String,
    /// Name and bytes, the best first.
    pub entries: Vec<(String, u64)>,
    /// Explains a total that holds a penalty.
    pub note: Option<&'static str>,
}

/// A shard has none, as it sees only a part of the field. Nor has a class, which has its marks.
pub fn standings(run: &Run) -> Vec<Standings> {
    if run.shard.is_some() || !run.students.is_empty() {
        return Vec::new();
    }
    let mut all: Vec<_> = run.problems.iter().map(Standings::of_problem).collect();
    all.retain(|standings| !standings.entries.is_empty());
    if all.len() > 1 {
        all.push(Standings::total(&all));
    }
    all
}

impl Standings {
    /// Each entry's rank, name and bytes. Equal scores share a rank.
    pub fn ranked(&self) -> impl Iterator<Item = (usize, &str, u64)> {
        self.entries.iter().map(|(name, bytes)| {
            let better = self.entries.partition_point(|(_, other)| other < bytes);
            (better + 1, name.as_str(), *bytes)
        })
    }

    fn new(title: &str, mut entries: Vec<(String, u64)>) -> Self {
        entries.sort_by_key(|(_, bytes)| *bytes);
        Self {
            title: title.to_owned(),
            entries,
            note: None,
        }
    }

    fn of_problem(problem: &ProblemResult) -> Self {
        let mut entries = Vec::new();
        for solution in &problem.solutions {
            if solution.rank.is_some()
                && let Some(bytes) = solution.bytes
            {
                entries.push((solution.name.clone(), bytes));
            }
        }
        Self::new(&problem.id, entries)
    }

    fn total(problems: &[Self]) -> Self {
        let entries = problems.iter().flat_map(|problem| &problem.entries);
        let players: BTreeSet<_> = entries.map(|(name, _)| player_of(name)).collect();
        let mut totals = Vec::new();
        let mut note = None;
        for player in players {
            let mut total = 0;
            for problem in problems {
                let score = problem.score_of(&player);
                if score.is_none() {
                    note = Some(PENALTY);
                }
                total += score.unwrap_or(problem.penalty());
            }
            totals.push((player, total));
        }
        Self {
            note,
            ..Self::new("total", totals)
        }
    }

    fn score_of(&self, player: &str) -> Option<u64> {
        let mut entries = self.entries.iter();
        let (_, bytes) = entries.find(|(name, _)| player_of(name) == player)?;
        Some(*bytes)
    }

    fn penalty(&self) -> u64 {
        self.entries.last().map_or(0, |(_, worst)| worst + 1)
    }
}

fn player_of(solution: &str) -> String {
    files::stem_of(Path::new(solution))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_takes_each_players_best_and_punishes_a_skip() {
        let first = vec![
            ("ann.py".into(), 10),
            ("ann.c".into(), 30),
            ("bo.py".into(), 11),
        ];
        let second = vec![("bo.py".into(), 5)];
        let total = Standings::total(&[Standings::new("a", first), Standings::new("b", second)]);
        assert_eq!(
            Vec::from_iter(total.ranked()),
            [(1, "ann", 16), (1, "bo", 16)]
        );
        assert_eq!(total.note, Some(PENALTY));
    }
}

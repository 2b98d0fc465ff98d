//! A contest's problems may share one folder, as in `A.py`, `B.py`, `A_1.in` and `B_1.in`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use crate::support::files;
use crate::workspace::cases::FoundCase;

/// The names of the problems in such a folder, in lower case and as their sources spell them.
pub struct Stems(HashMap<String, String>);

impl Stems {
    /// `None` when the sources are more likely several solutions to one problem.
    pub fn of(sources: &[PathBuf], cases: &[FoundCase]) -> Option<Self> {
        // `1.py` and `2.py` are as likely two attempts, and `1.in` is anybody's first case.
        let stems = sources
            .iter()
            .map(|file| files::stem_of(file))
            .filter(|stem| stem.contains(char::is_alphabetic));
        let mut all = Self(stems.map(|stem| (stem.to_lowercase(), stem)).collect());
        let owners: BTreeSet<_> = cases
            .iter()
            .filter_map(|case| all.owner(&case.label()))
            .map(str::to_owned)
            .collect();
        let is_letter = |stem: &String| stem.chars().count() == 1;
        // A contest may have cases for its first problem only.
        let is_contest = all.0.values().filter(|stem| is_letter(stem)).count() > 1
            && owners.iter().any(is_letter)
            && cases.iter().all(|case| all.owner(&case.label()).is_some());
        all.0.retain(|_, stem| owners.contains(stem));
        (owners.len() > 1 || is_contest).then_some(all)
    }

    /// The problem whose name starts this case's or this source's, as `A` starts `A_1`, `A2` and `A-slow`.
    pub fn owner(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        let ends_a_word = |&(at, next): &(usize, char)| {
            let is_in_a_number =
                next.is_ascii_digit() && name[..at].ends_with(|last: char| last.is_ascii_digit());
            !next.is_alphabetic() && !is_in_a_number
        };
        let mut ends = [name.len()].into_iter().chain(
            name.char_indices()
                .rev()
                .filter(ends_a_word)
                .map(|(at, _)| at),
        );
        ends.find_map(|end| self.0.get(&name[..end]))
            .map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(sources: &str, cases: &str) -> Option<String> {
        let sources: Vec<_> = sources.split(' ').map(PathBuf::from).collect();
        let cases: Vec<_> = cases
            .split(' ')
            .map(|name| FoundCase {
                name: name.into(),
                ..Default::default()
            })
            .collect();
        let stems = Stems::of(&sources, &cases)?;
        Some(
            cases
                .iter()
                .map(|case| stems.owner(&case.name).unwrap_or("-"))
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    #[test]
    fn a_case_goes_to_the_longest_stem_that_starts_it() {
        assert_eq!(
            owners("A.py B.py", "A_1 a2 B-1 B/1 AB C_1").unwrap(),
            "A A B B - -"
        );
        assert_eq!(
            owners("E1.cc E2.cc p1.cc p10.cc", "E1_1 E2 p1.2 p10 p11").unwrap(),
            "E1 E2 p1 p10 -"
        );
        assert_eq!(owners("A.py B.py", "A_1").unwrap(), "A");
    }

    #[test]
    fn several_solutions_to_one_problem_stay_together() {
        assert_eq!(owners("sum.py brute.py", "sum_1 sum_2"), None);
        assert_eq!(owners("1.py 2.py", "1 2"), None);
        assert_eq!(owners("a.py b.py", "sample-1 a"), None);
    }
}

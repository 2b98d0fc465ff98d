//! A contest's problems may share one folder, as in `A.py`, `B.py`, `A_1.in` and `B_1.in`.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use crate::support::files;
use crate::workspace::finding::cases::FoundCase;

/// The names of the problems in such a folder, as their sources spell them.
pub struct Stems {
    by_lower_case: HashMap<String, String>,
}

impl Stems {
    /// `None` when the sources are more likely several solutions to one problem.
    pub fn of(sources: &[PathBuf], cases: &[FoundCase]) -> Option<Self> {
        let mut stems = Self::of_sources(sources);
        let owners: Vec<_> = cases.iter().map(|own| stems.owner(&own.label())).collect();
        let with_cases: BTreeSet<_> = owners.iter().flatten().map(|&own| own.to_owned()).collect();

        // A contest may have cases for its first problem only.
        let letters = stems.by_lower_case.values().filter(|own| is_a_letter(own));
        let is_a_contest = letters.count() > 1
            && with_cases.iter().any(|stem| is_a_letter(stem))
            && owners.iter().all(Option::is_some);
        if with_cases.len() < 2 && !is_a_contest {
            return None;
        }
        stems
            .by_lower_case
            .retain(|_, own| with_cases.contains(own));
        Some(stems)
    }

    /// The problem whose name starts a case's or a source's, as `A` starts `A_1` and `A2`.
    pub fn owner(&self, name: &str) -> Option<&str> {
        let name = name.to_lowercase();
        let ends = (0..=name.len()).rev();
        ends.filter(|&end| ends_a_word(&name, end))
            .find_map(|end| self.by_lower_case.get(&name[..end]))
            .map(String::as_str)
    }

    fn of_sources(sources: &[PathBuf]) -> Self {
        let mut by_lower_case = HashMap::new();
        for source in sources {
            let stem = files::stem_of(source);
            // `1.py` and `2.py` are as likely two attempts, and `1.in` is anybody's first case.
            if stem.contains(char::is_alphabetic) {
                by_lower_case.insert(stem.to_lowercase(), stem);
            }
        }
        Self { by_lower_case }
    }
}

fn is_a_letter(stem: &str) -> bool {
    stem.chars().count() == 1
}

fn ends_a_word(name: &str, end: usize) -> bool {
    let Some((before, after)) = name.split_at_checked(end) else {
        return false;
    };
    let is_in_a_number = before.ends_with(|last: char| last.is_ascii_digit())
        && after.starts_with(|next: char| next.is_ascii_digit());
    !is_in_a_number && !after.starts_with(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The owner of each case, or `-`.
    fn owners(sources: &str, names: &str) -> Option<String> {
        let sources: Vec<_> = sources.split(' ').map(PathBuf::from).collect();
        let mut cases = Vec::new();
        for name in names.split(' ') {
            cases.push(FoundCase {
                name: name.into(),
                ..FoundCase::default()
            });
        }
        let stems = Stems::of(&sources, &cases)?;
        let owners = names
            .split(' ')
            .map(|name| stems.owner(name).unwrap_or("-"));
        Some(Vec::from_iter(owners).join(" "))
    }

    #[test]
    fn a_case_goes_to_the_longest_stem_that_starts_it() {
        for (sources, cases, expected) in [
            ("A.py B.py", "A_1 a2 B-1 B/1 AB C_1", "A A B B - -"),
            ("E1.cc E2.cc", "E1_1 E2", "E1 E2"),
            ("p1.cc p10.cc", "p1.2 p10 p11", "p1 p10 -"),
            ("A.py B.py", "A_1", "A"),
        ] {
            assert_eq!(owners(sources, cases).unwrap(), expected);
        }
    }

    #[test]
    fn several_solutions_to_one_problem_stay_together() {
        assert_eq!(owners("sum.py brute.py", "sum_1 sum_2"), None);
        assert_eq!(owners("1.py 2.py", "1 2"), None);
        assert_eq!(owners("a.py b.py", "sample-1 a"), None);
    }
}

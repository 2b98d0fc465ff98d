//! Chooses which of a student's programs counts, once each has been judged.

use crate::engine::judging::rivals::Showing;
use crate::model::{SolutionResult, Verdict};
use crate::workspace::Rank;

/// The indices of the programs that might be meant. If there are several, their marks differ.
///
/// The visible cases decide, and then the names. A hidden case never picks a program.
pub fn contenders(tried: &[(Rank, &SolutionResult)]) -> Vec<usize> {
    let showings: Vec<_> = tried
        .iter()
        .map(|(_, result)| Showing::of(result))
        .collect();
    let mut left: Vec<_> = (0..tried.len()).collect();
    if showings.iter().any(|it| *it != Showing::PassesNone) {
        left.retain(|&index| showings[index] != Showing::PassesNone);
    }
    let best = left.iter().map(|&index| tried[index].0).min();
    left.retain(|&index| Some(tried[index].0) == best);

    // The judge's own fault must not become a mark.
    let mut results = left.iter().map(|&index| (index, tried[index].1));
    if let Some((index, _)) = results.find(|(_, it)| it.verdict == Some(Verdict::JudgeError)) {
        return vec![index];
    }
    let marks: Vec<_> = left.iter().map(|&index| tried[index].1.points).collect();
    if marks.iter().all(|mark| *mark == marks[0]) {
        left.truncate(1);
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::CaseResult;

    /// `v` and `h` pass the visible and the hidden case, each for a point. `t` is named as a test,
    /// and `e` is JE.
    fn tried(code: &str) -> (Rank, SolutionResult) {
        let mut result = SolutionResult {
            verdict: Some(Verdict::WrongAnswer),
            points: Some(code.matches(['v', 'h']).count() as f64),
            ..SolutionResult::default()
        };
        for letter in code.matches(['v', 'h']) {
            result.cases.push(CaseResult {
                hidden: letter == "h",
                verdict: Some(Verdict::Accepted),
                ..CaseResult::default()
            });
        }
        if code.contains('e') {
            result.verdict = Some(Verdict::JudgeError);
        }
        let mut rank = Rank::default();
        rank.is_a_test = code.contains('t');
        (rank, result)
    }

    #[test]
    fn the_visible_cases_choose_and_then_the_names() {
        for (programs, expected) in [
            ("- vh", &[1][..]),
            ("- tv", &[1]),
            ("h v", &[1]),
            ("v tvh", &[0]),
            ("- th", &[0]),
            ("vh vh -", &[0]),
            ("- -", &[0]),
            ("v vh -", &[0, 1]),
            ("- h", &[0, 1]),
            ("- te", &[1]),
            ("vh te", &[0]),
            ("vh e", &[1]),
        ] {
            let all: Vec<_> = programs.split(' ').map(tried).collect();
            let all: Vec<_> = all.iter().map(|(rank, result)| (*rank, result)).collect();
            assert_eq!(contenders(&all), expected, "{programs}");
        }
    }
}

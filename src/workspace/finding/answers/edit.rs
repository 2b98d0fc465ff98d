//! Puts answers into the text of a list, and keeps its looks.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::line::{AnswerLine, is_unknown};
use crate::support::visible;

/// Refuses an answer that would not be read back as it is.
pub fn check_answer(answer: &str) -> Result<()> {
    let is_read_back = holds(&plain_line(1, answer), 1, answer);
    if answer.contains(['\n', '\r']) || is_unknown(answer) || !is_read_back {
        let answer = visible::brief(answer, 80);
        let advice = "`extract` picks the answer out of an output";
        bail!("a list cannot hold \"{answer}\" as an answer; {advice}");
    }
    Ok(())
}

/// The list with these answers in it. A new line goes in order, and looks like its neighbour.
pub fn with_answers(list: &str, answers: &BTreeMap<u32, &str>) -> String {
    let old_lines: Vec<_> = list.split_inclusive('\n').collect();
    let pattern = ListPattern::of(&old_lines);

    // The new lines, by the index of the old line that they come before.
    let mut insertions = vec![String::new(); old_lines.len() + 1];
    for (&number, answer) in answers {
        if !pattern.places.contains_key(&number) {
            insertions[pattern.place_for(number)] += &pattern.line_for(number, answer);
        }
    }
    let mut result = insertions[0].clone();
    for (old_line, inserted) in old_lines.iter().zip(&insertions[1..]) {
        result += &updated(old_line, answers);
        if !inserted.is_empty() && !result.ends_with('\n') {
            result.push('\n');
        }
        result += inserted;
    }
    result
}

/// Where a list has its numbered lines, and how it writes them.
struct ListPattern<'a> {
    /// The index of each problem's line.
    places: BTreeMap<u32, usize>,
    /// The index of the first numbered line, or else the number of lines.
    start: usize,
    /// The lines that have an answer, by problem.
    models: BTreeMap<u32, AnswerLine<'a>>,
    has_leading_zeros: bool,
}

impl<'a> ListPattern<'a> {
    fn of(lines: &[&'a str]) -> Self {
        let mut pattern = Self {
            places: BTreeMap::new(),
            start: lines.len(),
            models: BTreeMap::new(),
            has_leading_zeros: false,
        };
        for (index, text) in lines.iter().enumerate() {
            let Some(line) = AnswerLine::parse(text) else {
                continue;
            };
            pattern.places.insert(line.number, index);
            pattern.start = pattern.start.min(index);
            pattern.has_leading_zeros |= line.digits().starts_with('0');
            if !line.answer().is_empty() {
                pattern.models.insert(line.number, line);
            }
        }
        pattern
    }

    fn place_for(&self, number: u32) -> usize {
        match self.places.range(..number).next_back() {
            Some((_, previous)) => previous + 1,
            None => self.start,
        }
    }

    fn line_for(&self, number: u32, answer: &str) -> String {
        let previous = self.models.range(..number).next_back();
        let Some((_, model)) = previous.or(self.models.first_key_value()) else {
            return plain_line(number, answer);
        };
        let mut width = 0;
        if self.has_leading_zeros {
            width = model.digits().len();
        }
        let line = model.imitation(&format!("{number:0width$}"), answer);
        or_plain(line, number, answer)
    }
}

fn updated(text: &str, answers: &BTreeMap<u32, &str>) -> String {
    if let Some(line) = AnswerLine::parse(text)
        && let Some(answer) = answers.get(&line.number)
    {
        return or_plain(line.with_answer(answer), line.number, answer);
    }
    text.to_owned()
}

/// A line in the list's own style is kept only if it is read back rightly.
fn or_plain(line: String, number: u32, answer: &str) -> String {
    if holds(&line, number, answer) {
        line
    } else {
        plain_line(number, answer)
    }
}

fn plain_line(number: u32, answer: &str) -> String {
    format!("{number}. {answer}\n")
}

fn holds(text: &str, number: u32, answer: &str) -> bool {
    AnswerLine::parse(text).is_some_and(|line| line.number == number && line.answer() == answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_answer_goes_in_order_and_looks_like_the_others() {
        for (list, number, expected) in [
            (
                "Mine\nProblem 001: 5 # a\nProblem 100: 7",
                57,
                "Mine\nProblem 001: 5 # a\nProblem 057: 42\nProblem 100: 7",
            ),
            ("```\n10,5\n```\n", 2, "```\n2,42\n10,5\n```\n"),
            ("| 1 | 5 |", 2, "| 1 | 5 |\n| 2 | 42 |\n"),
            ("1. ?\n2. # soon\n3\n", 1, "1. 42\n2. # soon\n3\n"),
            ("2. # soon\n", 2, "2. 42 # soon\n"),
            ("3\n", 3, "3. 42\n"),
            ("", 3, "3. 42\n"),
        ] {
            assert_eq!(with_answers(list, &[(number, "42")].into()), expected);
        }
    }

    #[test]
    fn several_answers_go_in_at_once() {
        let answers = [(9, "i"), (1, "a"), (7, "g")].into();
        assert_eq!(with_answers("5: e", &answers), "1: a\n5: e\n7: g\n9: i\n");
    }

    #[test]
    fn an_answer_that_would_be_misread_is_refused() {
        for answer in ["a\nb", "a # b", "?"] {
            assert!(check_answer(answer).is_err(), "{answer}");
        }
    }
}

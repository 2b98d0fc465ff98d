//! A list of answers, with a line such as `1. 233168` for each problem.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::numbers::Numbered;
use crate::model::ListedAnswer;
use crate::support::{clean, files, visible};

/// A collection's list is found by these names, and a new one gets the first.
pub const FILE_NAMES: [&str; 2] = ["answers.txt", "solutions.txt"];
const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

pub struct AnswerList {
    /// It need not exist yet.
    pub path: PathBuf,
    pub answers: BTreeMap<u32, ListedAnswer>,
}

/// A line that has a number. Its ranges are of the line's own bytes.
struct Line {
    number: u32,
    digits: Range<usize>,
    answer: Range<usize>,
}

impl AnswerList {
    pub fn read(path: PathBuf, root: &Path) -> Result<Self> {
        let name = files::shown(&path, root);
        let text = path
            .symlink_metadata()
            .is_ok()
            .then(|| clean::read_settings(&path))
            .transpose();
        let mut answers = BTreeMap::new();
        for (line, whole) in (1..).zip(text.context(name.clone())?.unwrap_or_default().lines()) {
            // The lines after it would pass for part of this one.
            ensure!(
                !whole.trim().contains('\r'),
                "{name}:{line} ends in a lone CR; save it with LF or CRLF line ends"
            );
            let Some(Line { number, answer, .. }) = Line::of(whole) else {
                continue;
            };
            let text = &whole[answer];
            if is_unknown(text) {
                continue;
            }
            let first = answers.entry(number).or_insert(ListedAnswer {
                list: path.clone(),
                line,
                text: text.into(),
            });
            if first.text != text {
                let [old, new] = [&*first.text, text].map(|answer| visible::brief(answer, 80));
                bail!(
                    "problem {number} has two answers; remove one\n  {name}:{}: {old}\n  {name}:{line}: {new}",
                    first.line
                );
            }
        }
        Ok(Self { path, answers })
    }
}

/// Refuses an answer that would not be read back as it is.
pub fn check_answer(answer: &str) -> Result<()> {
    if answer.contains(['\n', '\r'])
        || is_unknown(answer)
        || !holds(&plain_line(1, answer), 1, answer)
    {
        let answer = visible::brief(answer, 80);
        bail!(
            "a list cannot hold \"{answer}\" as an answer; `extract` picks the answer out of an output"
        );
    }
    Ok(())
}

/// The list with these answers in it. A new line goes in order, and looks like its neighbour.
pub fn with_answers(list: &str, answers: &BTreeMap<u32, &str>) -> String {
    let old: Vec<_> = list
        .split_inclusive('\n')
        .map(|text| (text, Line::of(text)))
        .collect();
    let numbered = || {
        old.iter()
            .enumerate()
            .filter_map(|(index, (text, line))| Some((index, *text, line.as_ref()?)))
    };
    let places: BTreeMap<_, _> = numbered()
        .map(|(index, _, line)| (line.number, index))
        .collect();
    let models = numbered().filter(|(.., line)| !line.answer.is_empty());
    let models: BTreeMap<_, _> = models
        .map(|(_, text, line)| (line.number, (text, line)))
        .collect();
    let is_padded = numbered().any(|(_, text, line)| text[line.digits.clone()].starts_with('0'));
    let checked = |line: Option<String>, number: u32| {
        line.filter(|line| holds(line, number, answers[&number]))
            .unwrap_or_else(|| plain_line(number, answers[&number]))
    };

    // By the index of the old line that they come before.
    let mut new = vec![String::new(); old.len() + 1];
    for (&number, answer) in answers
        .iter()
        .filter(|(number, _)| !places.contains_key(number))
    {
        let after = places
            .range(..number)
            .next_back()
            .map(|(_, index)| index + 1);
        let model = models
            .range(..number)
            .next_back()
            .or(models.first_key_value());
        let line = model.map(|(_, (text, line))| line.imitated(text, number, answer, is_padded));
        new[after
            .or(numbered().next().map(|(index, ..)| index))
            .unwrap_or(old.len())] += &checked(line, number);
    }
    let mut result = new[0].clone();
    for ((text, line), following) in old.iter().zip(&new[1..]) {
        result += &match line
            .as_ref()
            .filter(|line| answers.contains_key(&line.number))
        {
            Some(line) => checked(
                Some(line.answered(text, answers[&line.number])),
                line.number,
            ),
            None => text.to_string(),
        };
        result.extend((!following.is_empty() && !result.ends_with('\n')).then_some('\n'));
        result += following;
    }
    result
}

fn is_unknown(answer: &str) -> bool {
    answer.chars().all(|letter| letter == '?' || letter == '-')
}

fn plain_line(number: u32, answer: &str) -> String {
    format!("{number}. {answer}\n")
}

fn holds(text: &str, number: u32, answer: &str) -> bool {
    Line::of(text).is_some_and(|line| line.number == number && text[line.answer] == *answer)
}

impl Line {
    /// Its own text, with another answer.
    fn answered(&self, text: &str, answer: &str) -> String {
        let (start, end) = (&text[..self.answer.start], &text[self.answer.end..]);
        let gap = if self.answer.is_empty() && start.ends_with(['.', ':', '=', ')']) {
            " "
        } else {
            ""
        };
        format!("{start}{gap}{answer}{end}")
    }

    /// A line like its own text, for another problem.
    fn imitated(&self, text: &str, number: u32, answer: &str, is_padded: bool) -> String {
        let Self {
            digits,
            answer: old,
            ..
        } = self;
        let (width, ending) = (
            if is_padded { digits.len() } else { 0 },
            without_comment(&text[old.end..]).trim_end(),
        );
        format!(
            "{}{number:0width$}{}{answer}{ending}\n",
            &text[..digits.start],
            &text[digits.end..old.start]
        )
    }

    fn of(whole: &str) -> Option<Self> {
        // A list in Markdown may have bullets or be a table.
        let line = whole.trim_start_matches(|letter| is_padding(letter) || "-*|".contains(letter));
        let Numbered { number, digits } = Numbered::of(line).filter(|_| !line.starts_with('#'))?;
        let digits = digits.start + whole.len() - line.len()..digits.end + whole.len() - line.len();
        let rest = without_comment(&whole[digits.end..]).trim_end();
        let separators = [".", ":", ",", ";", "=>", "->", "=", ")", "|", "- "];
        let after_cell = rest.trim_start_matches(QUOTES);
        let marked = separators
            .iter()
            .find_map(|separator| after_cell.trim_start().strip_prefix(separator));
        // With only a space after its number, a line of words is a title.
        let is_one_figure = || {
            after_cell.split_whitespace().count() == 1
                && rest.contains(|it: char| it.is_ascii_digit())
        };
        let is_spaced = after_cell.is_empty()
            || after_cell.starts_with('\t')
            || (after_cell.starts_with(char::is_whitespace) && is_one_figure());
        let padded = marked.or(is_spaced.then_some(rest))?;
        let answer = padded.trim_start_matches(is_padding);
        let start = digits.end + rest.len() - answer.len();
        // A spreadsheet ends a row with a separator for each empty cell.
        let answer = answer.trim_end_matches(|letter| is_padding(letter) || ",;|".contains(letter));
        Some(Self {
            number,
            digits,
            answer: start..start + answer.len(),
        })
    }
}

/// What may stand around a number or an answer: spaces of any kind, and quotes.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || QUOTES.contains(&letter)
}

fn without_comment(text: &str) -> &str {
    let is_a_comment = |rest: &str| rest.starts_with('#') || rest.starts_with("//");
    let space = text
        .match_indices(char::is_whitespace)
        .find(|(at, space)| is_a_comment(&text[at + space.len()..]));
    &text[..space.map_or(text.len(), |(at, _)| at)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(u32, &str)> {
        Line::of(line).map(|found| (found.number, &line[found.answer]))
    }

    #[test]
    fn a_line_is_a_number_a_separator_and_the_answer() {
        for line in [
            "27. -5",
            "Problem 027: -5",
            "27,-5",
            "27 = -5 # easy",
            "27 -5",
            "| 27 | `-5` |",
            "- p27 - -5",
            "27\t-5",
        ] {
            assert_eq!(read(line), Some((27, "-5")), "{line}");
        }
        for line in [
            "27.\u{a0}-5\u{a0}# easy",
            "\u{a0}Problem\u{a0}27\u{202f}: -5",
            "27\u{a0}-5",
            "27,-5,",
            "27;-5;;",
            "\"27\",\"-5\",\"\"",
            "\"27\"\t\"-5\"",
            "  '27': '-5',",
        ] {
            assert_eq!(read(line), Some((27, "-5")), "{line}");
        }
        assert_eq!(read("175,\"1,13717420,8\""), Some((175, "1,13717420,8")));
        assert_eq!(read("9."), Some((9, "")));
        for line in [
            "# 1. 5",
            "// 1. 5",
            "100 problems solved",
            "2024-01-05",
            "Answers 1-50",
            "Problem 1 Multiples",
            "",
        ] {
            assert_eq!(read(line), None, "{line}");
        }
    }

    #[test]
    fn a_new_answer_goes_in_order_and_looks_like_the_others() {
        let with = |list, number| with_answers(list, &[(number, "42")].into());
        assert_eq!(
            with("Mine\nProblem 001: 5 # a\nProblem 100: 7", 57),
            "Mine\nProblem 001: 5 # a\nProblem 057: 42\nProblem 100: 7"
        );
        assert_eq!(with("```\n10,5\n```\n", 2), "```\n2,42\n10,5\n```\n");
        assert_eq!(with("| 1 | 5 |", 2), "| 1 | 5 |\n| 2 | 42 |\n");
        assert_eq!(with("1. ?\n2. # soon\n3\n", 1), "1. 42\n2. # soon\n3\n");
        assert_eq!(with("2. # soon\n", 2), "2. 42 # soon\n");
        assert_eq!(with("3\n", 3), "3. 42\n");
        assert_eq!(with("", 3), "3. 42\n");
        assert_eq!(
            with_answers("5: e", &[(9, "i"), (1, "a"), (7, "g")].into()),
            "1: a\n5: e\n7: g\n9: i\n"
        );
        assert!(
            check_answer("a\nb").is_err()
                && check_answer("a # b").is_err()
                && check_answer("?").is_err()
        );
    }
}

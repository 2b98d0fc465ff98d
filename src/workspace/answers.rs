//! A list of answers, with a line such as `1. 233168` for each problem.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::numbers::Numbered;
use crate::model::ListedAnswer;
use crate::support::{clean, files, visible};

/// A collection's list is found by these names, and a new one gets the first.
pub const FILE_NAMES: [&str; 2] = ["answers.txt", "solutions.txt"];

pub struct AnswerList {
    /// It need not exist yet.
    pub path: PathBuf,
    pub answers: BTreeMap<u32, ListedAnswer>,
}

/// A line that has a number. Its ranges are of the line's own bytes.
struct Line {
    number: u32,
    digits: Range<usize>,
    /// Empty, or only `?` or `-`, when it is unknown.
    answer: Range<usize>,
}

impl AnswerList {
    pub fn read(path: PathBuf, root: &Path) -> Result<Self> {
        let name = files::shown(&path, root);
        let text = path.symlink_metadata().is_ok().then(|| clean::read_settings(&path)).transpose();
        let mut answers = BTreeMap::new();
        for (line, whole) in (1..).zip(text.context(name.clone())?.unwrap_or_default().lines()) {
            let Some(Line { number, answer, .. }) = Line::of(whole) else { continue };
            let text = &whole[answer];
            if text.chars().all(|letter| letter == '?' || letter == '-') {
                continue;
            }
            let first = answers.entry(number).or_insert(ListedAnswer { list: path.clone(), line, text: text.into() });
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

/// The list with this answer in it. A new line goes in order, and looks like its neighbour.
pub fn with_answer(list: &str, number: u32, answer: &str) -> Result<String> {
    let mut lines: Vec<_> = list.split_inclusive('\n').map(str::to_owned).collect();
    let numbered: Vec<_> =
        lines.iter().enumerate().filter_map(|(index, line)| Some((index, Line::of(line)?))).collect();
    let holds_it = |line: &String| Line::of(line).is_some_and(|it| it.number == number && line[it.answer] == *answer);
    let plain = format!("{number}. {answer}\n");
    if answer.contains(['\n', '\r']) || !holds_it(&plain) {
        bail!(
            "a list cannot hold \"{}\" as an answer; `extract` picks the answer out of an output",
            visible::brief(answer, 80)
        );
    }
    let or_plain = |line: String| Some(line).filter(holds_it).unwrap_or_else(|| plain.clone());

    let own: Vec<_> = numbered.iter().filter(|(_, line)| line.number == number).collect();
    for (index, line) in &own {
        let (start, end) = (&lines[*index][..line.answer.start], &lines[*index][line.answer.end..]);
        let gap = if line.answer.is_empty() && start.ends_with(['.', ':', '=', ')']) { " " } else { "" };
        let comment_gap = if end.starts_with(['#', '/']) { " " } else { "" };
        lines[*index] = or_plain(format!("{start}{gap}{answer}{comment_gap}{end}"));
    }
    if own.is_empty() {
        let before = numbered.iter().filter(|(_, line)| line.number < number).max_by_key(|(_, line)| line.number);
        let place =
            before.map(|(index, _)| index + 1).or(numbered.first().map(|(index, _)| *index)).unwrap_or(lines.len());
        let model = before.into_iter().chain(&numbered).find(|(_, line)| !line.answer.is_empty());
        let is_padded = numbered.iter().any(|(index, line)| lines[*index][line.digits.clone()].starts_with('0'));
        let new = model.map(|(index, Line { digits, answer: old, .. })| {
            let (model, width) = (&lines[*index], if is_padded { digits.len() } else { 0 });
            let ending = without_comment(&model[old.end..]).trim_end();
            format!("{}{number:0width$}{}{answer}{ending}\n", &model[..digits.start], &model[digits.end..old.start])
        });
        if let Some(last) = lines[..place].last_mut().filter(|last| !last.ends_with('\n')) {
            last.push('\n');
        }
        lines.insert(place, or_plain(new.unwrap_or_default()));
    }
    Ok(lines.concat())
}

impl Line {
    fn of(whole: &str) -> Option<Self> {
        // A list in Markdown may have bullets or be a table.
        let line = whole.trim_start_matches([' ', '\t', '-', '*', '|']);
        let Numbered { number, digits } = Numbered::of(line).filter(|_| !line.starts_with('#'))?;
        let digits = digits.start + whole.len() - line.len()..digits.end + whole.len() - line.len();
        let rest = without_comment(&whole[digits.end..]).trim_end();
        let separators = [".", ":", ",", ";", "=>", "->", "=", ")", "|", "- "];
        let marked = separators.iter().find_map(|separator| rest.trim_start().strip_prefix(separator));
        // With only a space after its number, a line of words is a title.
        let is_one_figure = || rest.split_whitespace().count() == 1 && rest.contains(|it: char| it.is_ascii_digit());
        let is_spaced = rest.is_empty() || rest.starts_with('\t') || (rest.starts_with(' ') && is_one_figure());
        let padded = marked.or(is_spaced.then_some(rest))?;
        let answer = padded.trim_start_matches([' ', '\t', '"', '`']);
        let start = digits.end + rest.len() - answer.len();
        Some(Self { number, digits, answer: start..start + answer.trim_end_matches([' ', '\t', '"', '`', '|']).len() })
    }
}

fn without_comment(text: &str) -> &str {
    let starts = [" #", "\t#", " //", "\t//"].into_iter().filter_map(|mark| text.find(mark));
    &text[..starts.min().unwrap_or(text.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(u32, &str)> {
        Line::of(line).map(|found| (found.number, &line[found.answer]))
    }

    #[test]
    fn a_line_is_a_number_a_separator_and_the_answer() {
        for line in
            ["27. -5", "Problem 027: -5", "27,-5", "27 = -5 # easy", "27 -5", "| 27 | `-5` |", "- p27 - -5", "27\t-5"]
        {
            assert_eq!(read(line), Some((27, "-5")), "{line}");
        }
        assert_eq!(read("175,\"1,13717420,8\""), Some((175, "1,13717420,8")));
        assert_eq!(read("9."), Some((9, "")));
        for line in
            ["# 1. 5", "// 1. 5", "100 problems solved", "2024-01-05", "Answers 1-50", "Problem 1 Multiples", ""]
        {
            assert_eq!(read(line), None, "{line}");
        }
    }

    #[test]
    fn a_new_answer_goes_in_order_and_looks_like_the_others() {
        let with = |list, number| with_answer(list, number, "42").unwrap();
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
        assert!(with_answer("", 1, "a\nb").is_err() && with_answer("", 1, "a # b").is_err());
    }
}

//! One line of a list of answers.

use std::ops::Range;

use crate::workspace::settings::numbers::Numbered;

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];
const SEPARATORS: [&str; 10] = [".", ":", ",", ";", "=>", "->", "=", ")", "|", "- "];

/// A line that has a problem's number. The ranges are of the bytes of `text`.
pub struct AnswerLine<'a> {
    text: &'a str,
    pub number: u32,
    digits: Range<usize>,
    answer: Range<usize>,
}

/// An answer, and the line of its file that it stands on.
#[derive(PartialEq, Eq, Hash)]
pub struct Entry {
    pub number: u32,
    pub line: usize,
    pub answer: String,
}

pub fn entries(list: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (line, text) in (1..).zip(list.lines()) {
        if let Some(found) = AnswerLine::parse(text)
            && !is_unknown(found.answer())
        {
            entries.push(Entry {
                number: found.number,
                line,
                answer: found.answer().to_owned(),
            });
        }
    }
    entries
}

/// A number, a fraction or a hash.
pub fn is_a_figure(text: &str) -> bool {
    let is_a_digit_or_a_sign = |letter: char| letter.is_ascii_hexdigit() || "-./".contains(letter);
    has_a_digit(text) && text.chars().all(is_a_digit_or_a_sign)
}

pub fn has_a_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}

/// Whether the text only keeps the place of an answer.
pub fn is_unknown(answer: &str) -> bool {
    answer.chars().all(|letter| letter == '?' || letter == '-')
}

impl<'a> AnswerLine<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        // A list in Markdown may have bullets or be a table.
        let item = text.trim_start_matches(|letter| is_padding(letter) || "-*|".contains(letter));
        if item.starts_with('#') {
            return None;
        }
        let Numbered { number, digits } = Numbered::of(item)?;
        let indent = text.len() - item.len();
        let digits = indent + digits.start..indent + digits.end;

        let rest = without_comment(&text[digits.end..]).trim_end();
        let answer = after_separator(rest)?.trim_start_matches(is_padding);
        let start = digits.end + rest.len() - answer.len();
        // A spreadsheet ends a row with a separator for each empty cell.
        let answer = answer.trim_end_matches(|letter| is_padding(letter) || ",;|".contains(letter));
        Some(Self {
            text,
            number,
            digits,
            answer: start..start + answer.len(),
        })
    }

    pub fn answer(&self) -> &'a str {
        &self.text[self.answer.clone()]
    }

    pub fn digits(&self) -> &'a str {
        &self.text[self.digits.clone()]
    }

    /// This line, with another answer.
    pub fn with_answer(&self, answer: &str) -> String {
        let before = &self.text[..self.answer.start];
        let after = &self.text[self.answer.end..];
        if self.answer.is_empty() && before.ends_with(['.', ':', '=', ')']) {
            format!("{before} {answer}{after}")
        } else {
            format!("{before}{answer}{after}")
        }
    }

    /// A line that looks like this one, for another problem.
    pub fn imitation(&self, digits: &str, answer: &str) -> String {
        let before = &self.text[..self.digits.start];
        let between = &self.text[self.digits.end..self.answer.start];
        let after = without_comment(&self.text[self.answer.end..]).trim_end();
        format!("{before}{digits}{between}{answer}{after}\n")
    }
}

/// `rest` is what follows a number. `None` if nothing marks it as an answer.
fn after_separator(rest: &str) -> Option<&str> {
    let after_cell = rest.trim_start_matches(QUOTES);
    for separator in SEPARATORS {
        if let Some(answer) = after_cell.trim_start().strip_prefix(separator) {
            return Some(answer);
        }
    }
    // With only a space after its number, a line of words is a title.
    let is_one_figure = after_cell.starts_with(char::is_whitespace)
        && after_cell.split_whitespace().count() == 1
        && has_a_digit(rest);
    if after_cell.is_empty() || after_cell.starts_with('\t') || is_one_figure {
        return Some(rest);
    }
    None
}

/// Spaces of any kind, and quotes, may stand around a number or an answer.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || QUOTES.contains(&letter)
}

fn without_comment(text: &str) -> &str {
    for (start, space) in text.match_indices(char::is_whitespace) {
        let rest = &text[start + space.len()..];
        if rest.starts_with('#') || rest.starts_with("//") {
            return &text[..start];
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> Option<(u32, &str)> {
        AnswerLine::parse(line).map(|found| (found.number, found.answer()))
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
}

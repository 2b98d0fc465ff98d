//! Reads answers by their heading: a column of a table, or a key of the objects in a JSON array.

use std::collections::BTreeMap;

use csv::{ReaderBuilder, StringRecord};
use serde_json::value::RawValue;

use super::line::{Entry, is_a_figure};
use crate::workspace::finding::words;
use crate::workspace::settings::numbers::{Numbered, is_made_of_prefixes};

const SEPARATORS: [u8; 4] = *b"|\t,;";
/// What Markdown or JSON may put around a cell's text.
const MARKUP: [char; 7] = [' ', '\t', '"', '`', '*', '$', '['];

/// The places of two cells in a row.
#[derive(Clone, Copy)]
struct Columns {
    number: usize,
    answer: usize,
    /// How many headings there are.
    count: usize,
}

pub fn entries(text: &str) -> Vec<Entry> {
    if !text.to_lowercase().contains("answer") {
        return Vec::new();
    }
    in_json(text).unwrap_or_else(|| {
        let readings = SEPARATORS.map(|separator| in_tables(text, separator));
        readings.into_iter().flatten().collect()
    })
}

fn in_json(text: &str) -> Option<Vec<Entry>> {
    // The raw text keeps every digit of a number.
    let objects: Vec<BTreeMap<String, &RawValue>> = serde_json::from_str(text).ok()?;
    let line_ends = Vec::from_iter(text.match_indices('\n').map(|(offset, _)| offset));
    let mut entries = Vec::new();
    for object in objects {
        if let Some(columns) = Columns::among(object.keys().map(String::as_str)) {
            let cells = Vec::from_iter(object.values().map(|value| value.get()));
            let offset = cells[columns.answer].as_ptr().addr() - text.as_ptr().addr();
            let line = 1 + line_ends.partition_point(|&end| end < offset);
            entries.extend(columns.entry(&cells, line));
        }
    }
    Some(entries)
}

fn in_tables(text: &str, separator: u8) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut columns = None;
    for (line, row) in rows(text, separator) {
        let cells = Vec::from_iter(&row);
        let heading = Columns::among(&row);
        if heading.is_some() || columns.is_some_and(|own: Columns| own.end_at(&cells)) {
            columns = heading;
        } else if let Some(columns) = columns {
            entries.extend(columns.entry(&cells, line));
        }
    }
    entries
}

/// Each row, with the number of its line.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .quoting(separator != b'|')
        // With any other, a row's position is that of the line end or blank line before it.
        .terminator(csv::Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader.into_records().flatten().filter_map(|row| {
        let start = row.position()?;
        let blank_lines = text[start.byte() as usize..].find(|letter| letter != '\n')?;
        Some((start.line() as usize + blank_lines, row))
    })
}

impl Columns {
    fn among<'a>(headings: impl IntoIterator<Item = &'a str> + Clone) -> Option<Self> {
        let position = |fits: fn(&str) -> bool| headings.clone().into_iter().position(fits);
        Some(Self {
            answer: position(|heading| words::split(heading).ends_with(&["answer".into()]))?,
            number: position(heads_numbers)?,
            count: headings.into_iter().count(),
        })
    }

    /// A word in place of the number starts another table, which may be of running times.
    fn end_at(self, cells: &[&str]) -> bool {
        cells.get(self.number).is_some_and(|cell| {
            cell.contains(char::is_alphabetic) && !cell.contains(char::is_numeric)
        })
    }

    fn entry(self, cells: &[&str], line: usize) -> Option<Entry> {
        // With more cells than headings, a separator is part of a cell, as in `175,1,13717420,8`.
        if cells
            .iter()
            .skip(self.count)
            .any(|cell| !plain(cell).is_empty())
        {
            return None;
        }
        let number = Numbered::of(plain(cells.get(self.number)?))?.number;
        let answer = without_thousands(plain(cells.get(self.answer)?));
        is_a_figure(&answer).then_some(Entry {
            number,
            line,
            answer,
        })
    }
}

/// As `Problem`, `#` and `problem_number` do.
fn heads_numbers(heading: &str) -> bool {
    let name = plain(heading).to_lowercase();
    let rest = name.replace("number", "");
    !name.is_empty() && is_made_of_prefixes(&rest)
}

/// `233,168` is a number, and `1,13717420,8` is not.
fn without_thousands(text: &str) -> String {
    let mut groups = text.split(',');
    let starts_short = groups.next().is_some_and(|first| first.len() <= 3);
    if starts_short && groups.all(|group| group.len() == 3) {
        return text.replace(',', "");
    }
    text.to_owned()
}

fn plain(cell: &str) -> &str {
    cell.trim().trim_matches(MARKUP)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each entry is written as `line:number=answer`.
    fn read(text: &str) -> String {
        let all = entries(text).into_iter();
        let texts = all.map(|own| format!("{}:{}={}", own.line, own.number, own.answer));
        Vec::from_iter(texts).join(" ")
    }

    #[test]
    fn the_headings_say_which_cells_are_the_number_and_the_answer() {
        for (text, expected) in [
            ("answer,problem\n70,1\n\n90,3\n", "2:1=70 4:3=90"),
            ("Title,No.,Answer\r\n\"3, or 5\",1,70\r\n", "2:1=70"),
            ("id\tMy answer\ttime\np001\t-0.50\t3\n", "2:1=-0.50"),
            ("| Problem | Answer |\n| 1 | 4,613,732 |\n", "2:1=4613732"),
            ("Problem number;Answer;Time\n1;70;0,5\n", "2:1=70"),
            (
                "# 2 \"done\n\n| # | Name | **Answer** |\n|--|--|--|\n| [1](p1.c) | 5 | `70` |\n",
                "5:1=70",
            ),
            (
                "[{\"answer\": 123456789012345678901, \"problem\": 1},\n{\"id\": \"2\",\n\"answer\": \"0.10\"}]",
                "1:1=123456789012345678901 3:2=0.10",
            ),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn a_masked_answer_or_another_table_gives_none() {
        for text in [
            "| Problem | Answer |\n| 1 | 2***8 |\n| 2 | soon |\n| 3 |\n| 4 | 1,5 |\n",
            "| Problem | Answer |\n\nTimes:\n\n| Problem | ms |\n| 1 | 15 |\n",
            "Problem,Time to answer (ms)\n1,15\n",
            "Title,Answer\n10001st prime,15\n",
            "[{\"problem\": 1, \"answer\": null}]",
        ] {
            assert_eq!(read(text), "", "{text}");
        }
    }
}

//! Writes a guessed layout as a spec, with names and with what its columns hold.

use super::fitting::{Column, Count, Fitting, Guess, Section, Tail, Tests, WordLines};
use super::search::simplest_fit;
use crate::spec::number::MAX_DECIMALS;

const COUNT_NAMES: [&str; 4] = ["n", "m", "k", "q"];
const VALUE_NAMES: [&str; 8] = ["a", "b", "c", "d", "x", "y", "z", "w"];
const STRING_NAMES: [&str; 1] = ["s"];
/// Longer runs of digits are taken for strings.
const MOST_DIGITS: usize = 19;
const ADVICE: &str =
    "# The cases have these ranges. Write the statement's bounds, and remove each `#`.";

enum Holding {
    Numbers { decimals: usize },
    Strings,
    FreeText,
}

struct Drafter<'a> {
    guess: Guess,
    columns: Vec<Column<'a>>,
    holdings: Vec<Holding>,
    names: Vec<String>,
}

/// The text of a spec that accepts all the inputs. Their ranges are only comments.
pub fn draft(inputs: &[&str]) -> String {
    let inputs: Vec<_> = inputs.iter().map(|input| words_of(input)).collect();
    let guess = simplest_fit(&inputs);
    let none = Vec::new();
    let mut fitting = Fitting::new(&guess.sections, &none);
    for input in &inputs {
        fitting.rest = input;
        fitting.read_all(&guess);
    }
    let mut drafter = Drafter {
        holdings: holdings(&guess, &fitting.columns),
        guess,
        columns: fitting.columns,
        names: Vec::new(),
    };
    drafter.choose_names();
    let mut lines = drafter.layout();
    lines.push("---".to_owned());
    lines.extend(drafter.rules());
    lines.join("\n") + "\n"
}

fn words_of(input: &str) -> WordLines<'_> {
    let lines = input.lines().filter(|line| !line.trim().is_empty());
    lines
        .map(|line| line.split_ascii_whitespace().collect())
        .collect()
}

fn holdings(guess: &Guess, columns: &[Column<'_>]) -> Vec<Holding> {
    let mut holdings: Vec<_> = columns.iter().map(holding).collect();
    let mut end = 0;
    for section in &guess.sections {
        end += section.columns();
        if section.tail == Some(Tail::FreeText) {
            holdings[end - 1] = Holding::FreeText;
        }
    }
    holdings
}

fn holding(column: &Column<'_>) -> Holding {
    let mut decimals = 0;
    for word in &column.words {
        match decimals_of(word) {
            Some(own) => decimals = decimals.max(own),
            None => return Holding::Strings,
        }
    }
    Holding::Numbers { decimals }
}

/// `None` if it is no number. A row of a grid, such as `0110`, is none.
fn decimals_of(word: &str) -> Option<usize> {
    let digits = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_a_number = (1..=MOST_DIGITS).contains(&whole.len())
        && fraction.len() <= MAX_DECIMALS as usize
        && (whole == "0" || !whole.starts_with('0'))
        && !word.ends_with('.')
        && whole
            .bytes()
            .chain(fraction.bytes())
            .all(|byte| byte.is_ascii_digit());
    if is_a_number {
        Some(fraction.len())
    } else {
        None
    }
}

impl Drafter<'_> {
    fn choose_names(&mut self) {
        for column in 0..self.columns.len() {
            let usual: &[&str] = match self.holdings[column] {
                _ if column == 0 && self.guess.tests == Tests::Counted => &["t"],
                _ if self.is_a_count(column) => &COUNT_NAMES,
                Holding::Numbers { .. } => &VALUE_NAMES,
                Holding::Strings | Holding::FreeText => &STRING_NAMES,
            };
            let numbered = (2..).map(|number| format!("{}{number}", usual[0]));
            let mut names = usual.iter().map(|name| name.to_string()).chain(numbered);
            self.names
                .extend(names.find(|name| !self.names.contains(name)));
        }
    }

    fn is_a_count(&self, column: usize) -> bool {
        for section in &self.guess.sections {
            if section
                .counts()
                .iter()
                .flatten()
                .any(|count| count.column == column)
            {
                return true;
            }
        }
        (0..self.columns.len()).any(|other| self.length_of(other) == Some(column))
    }

    /// The column that gives the length of this one's strings.
    fn length_of(&self, column: usize) -> Option<usize> {
        let Holding::Strings = self.holdings[column] else {
            return None;
        };
        let mut lengths = self.columns[column].lengths.iter().flatten().copied();
        lengths.rfind(|&length| matches!(self.holdings[length], Holding::Numbers { decimals: 0 }))
    }

    fn layout(&self) -> Vec<String> {
        let sections = &self.guess.sections;
        let mut lines = Vec::new();
        let mut column = 0;
        for &section in sections {
            let line = self.line(section, column);
            match section.repeats {
                Some(count) => {
                    lines.extend([format!("repeat {}", self.count(count)), indented(&line)])
                }
                None => lines.push(line),
            }
            column += section.columns();
        }
        let mut heading = match self.guess.tests {
            Tests::One => return lines,
            Tests::Counted => vec![lines.remove(0), "repeat t".to_owned()],
            Tests::UntilEnd => vec!["repeat until end".to_owned()],
            Tests::UntilZeros => vec![format!("repeat until{}", " 0".repeat(sections[0].values))],
        };
        heading.extend(lines.iter().map(|line| indented(line)));
        heading
    }

    fn line(&self, section: Section, column: usize) -> String {
        let mut line = self.names[column..column + section.columns()].join(" ");
        if let Some(Tail::Array(count)) = section.tail {
            line += &format!("[{}]", self.count(count));
        }
        line
    }

    fn count(&self, count: Count) -> String {
        match count.less {
            0 => self.names[count.column].clone(),
            less => format!("{}-{less}", self.names[count.column]),
        }
    }

    fn rules(&self) -> Vec<String> {
        let mut rules = Vec::new();
        let mut ranges = Vec::new();
        for (column, name) in self.names.iter().enumerate() {
            match self.holdings[column] {
                Holding::FreeText => rules.push(format!("{name} = /.+/")),
                Holding::Strings => rules.push(format!("{name} = /{}/", self.pattern(column))),
                Holding::Numbers { decimals } => {
                    if decimals > 0 {
                        rules.push(format!("decimals {decimals} {name}"));
                    }
                    ranges.extend(range_seen(name, &self.columns[column].words));
                }
            }
        }
        if !ranges.is_empty() {
            rules.push(ADVICE.to_owned());
        }
        rules.append(&mut ranges);
        rules
    }

    fn pattern(&self, column: usize) -> String {
        let class = class_of(&self.columns[column].words.concat());
        match self.length_of(column) {
            Some(length) => format!("{class}{{{}}}", self.names[length]),
            None if self.columns[column]
                .words
                .iter()
                .all(|word| word.len() == 1) =>
            {
                class
            }
            None => format!("{class}+"),
        }
    }
}

/// A class that has every character of the text.
fn class_of(text: &str) -> String {
    if !text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return "\\S".to_owned();
    }
    let mut seen: Vec<char> = ('!'..='~').filter(|&it| text.contains(it)).collect();
    let mut class = String::new();
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        let in_range = seen.iter().filter(|&&it| first <= it && it <= last);
        // A few letters are more likely all that there are, as in `01` or `ACGT`.
        if in_range.count() > 4 {
            class += &format!("{first}-{last}");
            seen.retain(|&it| it < first || last < it);
        }
    }
    for character in seen {
        if "\\]^-".contains(character) {
            class.push('\\');
        }
        class.push(character);
    }
    format!("[{class}]")
}

fn range_seen(name: &str, words: &[&str]) -> Option<String> {
    let lowest = words
        .iter()
        .min_by(|one, other| value_of(one).total_cmp(&value_of(other)))?;
    let highest = words
        .iter()
        .max_by(|one, other| value_of(one).total_cmp(&value_of(other)))?;
    Some(format!("# {lowest} <= {name} <= {highest}"))
}

fn value_of(word: &str) -> f64 {
    word.parse().unwrap_or_default()
}

fn indented(line: &str) -> String {
    format!("  {line}")
}

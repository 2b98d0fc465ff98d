//! Follows the layout down the lines of an input.

use super::lines::{LineReader, Mismatched};
use super::outline::{CountedLists, Outliner};
use super::violation::Violation;
use crate::spec::bounds::Extremes;
use crate::spec::tree::{Block, ItemContent, LayoutLine, Length, ListId, Spec};
use crate::support::visible::brief;

/// The steps that a check may take, for each byte of the input and beyond those.
const FUEL_PER_BYTE: usize = 100;
const SPARE_FUEL: usize = 2_000_000;

struct InputChecker<'a> {
    reader: LineReader<'a>,
    spec: &'a Spec,
    input: &'a str,
    next_line: &'a str,
    /// Where that starts.
    offset: usize,
    /// How many lines are behind that.
    lines_read: usize,
}

/// The input's lines end in LF. Gives the extremes of its values.
pub fn check(spec: &Spec, input: &[u8]) -> Result<Extremes, Violation> {
    match str::from_utf8(input) {
        Ok(text) => Ok(read(spec, text, None)?.extremes),
        Err(error) => Err(Violation {
            line: input[..error.valid_up_to()]
                .split(|&byte| byte == b'\n')
                .count(),
            what: "this is not UTF-8".into(),
            rule: None,
        }),
    }
}

/// Whether an input is valid, with each line where the layout has it and no number like `07`.
/// A solution that reads line by line may rightly fail on any other.
pub fn is_tidy(spec: &Spec, input: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(input) else {
        return false;
    };
    read(spec, text, None).is_ok_and(|reader| reader.is_tidy)
}

/// The lists of a valid input, by their counts. One that is not valid has none.
pub fn counted_lists(spec: &Spec, input: &[u8]) -> Vec<CountedLists> {
    let text = str::from_utf8(input).unwrap_or_default();
    let reader = read(spec, text, Some(Outliner::new(spec)));
    let outliner = reader.ok().and_then(|reader| reader.outliner);
    outliner.map_or(Vec::new(), |outliner| outliner.found)
}

fn read<'a>(
    spec: &'a Spec,
    input: &'a str,
    outliner: Option<Outliner>,
) -> Result<LineReader<'a>, Violation> {
    let mut checker = InputChecker {
        reader: LineReader::new(spec, SPARE_FUEL + input.len() * FUEL_PER_BYTE),
        spec,
        input,
        next_line: first_line(input),
        offset: 0,
        lines_read: 0,
    };
    checker.reader.outliner = outliner;
    let outcome = checker.whole_input();
    if checker.reader.fuel == 0 {
        return Err(checker.violation("the spec has too many ways to read this".into()));
    }
    outcome.map(|()| checker.reader)
}

impl<'a> InputChecker<'a> {
    fn whole_input(&mut self) -> Result<(), Violation> {
        self.blocks(&self.spec.layout, 0)?;
        if self.skip_blank_lines() {
            let found = brief(self.next_line.trim(), 30);
            return Err(self.violation(format!("expected the end of the input, found `{found}`")));
        }
        Ok(())
    }

    /// `index` is the turn of the repeat that they are in.
    fn blocks(&mut self, blocks: &[Block], index: usize) -> Result<(), Violation> {
        for block in blocks {
            match block {
                Block::Line(line) => self.one_of(std::slice::from_ref(line), index)?,
                Block::OneOf(options) => self.one_of(options, index)?,
                Block::Repeat(list, body) => self.repeat(*list, body, index)?,
            }
        }
        Ok(())
    }

    fn repeat(&mut self, list: ListId, body: &[Block], index: usize) -> Result<(), Violation> {
        self.reader.start_list(list);
        let length = &self.spec.lists[list].length;
        let count = self.reader.count(list, index)?;
        let mut turn = 0;
        while turn < count && !self.ends_here(length)? {
            turn += 1;
            self.reader.fuel = self.reader.fuel.saturating_sub(1);
            if self.reader.fuel == 0 {
                break;
            }
            let start = self.offset;
            self.blocks(body, turn)?;
            self.reader.end_turn(list, start..self.offset);
        }
        self.reader.end_list(list)
    }

    fn ends_here(&mut self, length: &Length) -> Result<bool, Violation> {
        match length {
            Length::Counted(_) => Ok(false),
            Length::UntilEnd => Ok(self.input[self.offset..].trim_start().is_empty()),
            Length::UntilLine(words) => {
                if !self.skip_blank_lines() {
                    let last = words.join(" ");
                    return Err(self.violation(format!("expected `{last}`, but the input ends")));
                }
                let is_the_last = self.next_line.split_whitespace().eq(words);
                if is_the_last {
                    self.pass_line();
                }
                Ok(is_the_last)
            }
        }
    }

    /// A blank line is taken where one fits the layout, and passed over elsewhere.
    fn one_of(&mut self, options: &[LayoutLine], index: usize) -> Result<(), Violation> {
        if let [only] = options
            && self.is_an_empty_array(only, index)
        {
            self.read(options, "", index)?;
            if is_blank(self.next_line) {
                self.pass_line();
            } else {
                self.reader.is_tidy = false;
            }
            return Ok(());
        }
        if is_blank(self.next_line) {
            if self.read(options, self.next_line, index).is_ok() {
                self.pass_line();
                return Ok(());
            }
            if !self.skip_blank_lines() {
                let wanted = &options[0].text;
                return Err(self.violation(format!("expected `{wanted}`, but the input ends")));
            }
        }
        self.read(options, self.next_line, index)?;
        self.pass_line();
        Ok(())
    }

    /// Such a line may be left out.
    fn is_an_empty_array(&self, line: &LayoutLine, index: usize) -> bool {
        line.items.iter().all(|item| match item.kind {
            ItemContent::Array(_, list) => !matches!(self.reader.count(list, index), Ok(1..)),
            _ => false,
        })
    }

    /// If no option fits, the one that fitted furthest says why.
    fn read(
        &mut self,
        options: &[LayoutLine],
        text: &'a str,
        index: usize,
    ) -> Result<(), Violation> {
        self.reader
            .start_line(text, self.lines_read + 1, self.offset);
        let mut furthest: Option<Mismatched> = None;
        for option in options {
            match self.reader.read(option, index) {
                Ok(()) => return Ok(()),
                Err(mismatch) => furthest = Some(mismatch.or_further(furthest)),
            }
        }
        match furthest {
            Some(mismatch) if options.len() == 1 || mismatch.has_begun() => Err(mismatch.violation),
            _ => {
                let wanted: Vec<_> = options.iter().map(|line| line.text.as_str()).collect();
                let wanted = wanted.join("` or `");
                let found = brief(text.trim(), 30);
                Err(self.violation(format!("expected `{wanted}`, found `{found}`")))
            }
        }
    }

    fn pass_line(&mut self) {
        if self.offset < self.input.len() {
            self.offset = (self.offset + self.next_line.len() + 1).min(self.input.len());
            self.next_line = first_line(&self.input[self.offset..]);
            self.lines_read += 1;
        } else {
            self.reader.is_tidy = false;
        }
    }

    /// Returns whether a line is left.
    fn skip_blank_lines(&mut self) -> bool {
        while self.offset < self.input.len() && is_blank(self.next_line) {
            self.pass_line();
            self.reader.is_tidy = false;
        }
        self.offset < self.input.len()
    }

    fn violation(&self, what: String) -> Violation {
        Violation {
            line: self.lines_read + 1,
            what,
            rule: None,
        }
    }
}

fn first_line(text: &str) -> &str {
    &text[..text.find('\n').unwrap_or(text.len())]
}

fn is_blank(line: &str) -> bool {
    line.trim_start().is_empty()
}

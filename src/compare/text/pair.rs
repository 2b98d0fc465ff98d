//! Opens the expected text and the output, each cleaned as the rules say.
//!
//! Messages and diffs quote these texts, so a looser comparison belongs in `checkers.rs`.

use std::io::{self, Read};

use super::reading::Reading;
use super::scanner::{Scanner, skip_common};
use crate::compare::Content;
use crate::model::{Checker, Rules};
use crate::support::clean::{self, FinalNewline, LineFeeds};

pub struct TextPair<'a> {
    pub expected: &'a dyn Rereadable,
    pub actual: &'a dyn Rereadable,
    pub rules: &'a Rules,
}

/// Both texts, in memory.
pub struct WholeTexts {
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
}

/// Bytes that can be read from the start more than once. The tests give them in small pieces.
pub trait Rereadable {
    fn open(&self) -> io::Result<Box<dyn Read + '_>>;
    fn size(&self) -> io::Result<u64>;
}

impl<'a> TextPair<'a> {
    pub fn new(expected: &'a dyn Rereadable, actual: &'a dyn Rereadable, rules: &'a Rules) -> Self {
        Self {
            expected,
            actual,
            rules,
        }
    }

    pub fn expected_text(&self) -> io::Result<FinalNewline<'_>> {
        let file = self.expected.open()?;
        if self.rules.raw {
            return Ok(FinalNewline::unwanted(self.with_line_feeds(file)));
        }
        clean::cleaned(file)
    }

    pub fn actual_text(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(self.with_line_feeds(self.actual.open()?))
    }

    pub fn start_reading(&self) -> io::Result<Reading<'_>> {
        Ok(Reading {
            expected: Scanner::new(self.expected_text()?),
            actual: Scanner::new(self.actual_text()?),
        })
    }

    /// The output is read up to `limit` bytes. It gets a final newline if the expected text did.
    pub fn whole_texts(&self, limit: u64) -> io::Result<WholeTexts> {
        let mut expected = Vec::new();
        let mut expected_text = self.expected_text()?;
        expected_text.read_to_end(&mut expected)?;

        let mut actual = Vec::new();
        self.actual_text()?.take(limit).read_to_end(&mut actual)?;
        if expected_text.was_added() && !actual.ends_with(b"\n") {
            actual.push(b'\n');
        }
        Ok(WholeTexts { expected, actual })
    }

    pub fn larger_size(&self) -> io::Result<u64> {
        Ok(self.expected.size()?.max(self.actual.size()?))
    }

    /// For texts that a checker found to differ: whether their files hold the same bytes.
    pub fn differ_only_by_cleaning(&self) -> io::Result<bool> {
        if self.expected.size()? != self.actual.size()? || !self.cleaning_may_matter()? {
            return Ok(false);
        }
        let mut expected = Scanner::new(self.expected.open()?);
        let mut actual = Scanner::new(self.actual.open()?);
        skip_common(&mut expected, &mut actual)?;
        Ok(expected.peek(1)?.is_empty())
    }

    /// Under `std`, plain text is cleaned alike on both sides. So a long one is not read twice.
    fn cleaning_may_matter(&self) -> io::Result<bool> {
        let mut start = Vec::new();
        self.expected.open()?.take(64).read_to_end(&mut start)?;
        Ok(!clean::is_plain(&start) || !matches!(self.rules.checker, Checker::Std { .. }))
    }

    /// Every checker but `exact` takes CRLF as LF.
    fn with_line_feeds<'text>(&self, text: Box<dyn Read + 'text>) -> Box<dyn Read + 'text> {
        if matches!(self.rules.checker, Checker::Exact {}) {
            text
        } else {
            Box::new(LineFeeds::new(text))
        }
    }
}

impl Rereadable for Content {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Content::open(self)?)
    }

    fn size(&self) -> io::Result<u64> {
        Content::size(self)
    }
}

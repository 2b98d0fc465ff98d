//! One pass through both texts.

use std::io::{self, Read};

use super::scanner::{Scanner, Windows, is_space, skip_common};
use super::{characters, diff};
use crate::model::TextDiff;
use crate::support::clean::FinalNewline;

/// Both texts, each read up to some place.
pub struct Reading<'a> {
    pub expected: Scanner<FinalNewline<'a>>,
    pub actual: Scanner<Box<dyn Read + 'a>>,
}

/// Where the first bytes that differ are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstDifference {
    /// At the start of the texts, or after whitespace.
    BetweenWords,
    AfterLetter,
}

/// What reading both texts to their ends has shown.
pub struct Remainder {
    pub diff: TextDiff,
    /// The part of the output that was still unread is plain ASCII.
    pub is_plain: bool,
}

impl Reading<'_> {
    /// Moves to the first bytes that differ. `None` when the texts are equal.
    pub fn skip_common(&mut self) -> io::Result<Option<FirstDifference>> {
        let last_common = skip_common(&mut self.expected, &mut self.actual)?;
        if self.is_at_end()? {
            Ok(None)
        } else if last_common.is_none_or(is_space) {
            Ok(Some(FirstDifference::BetweenWords))
        } else {
            Ok(Some(FirstDifference::AfterLetter))
        }
    }

    /// A final newline that the expected file did not have is optional.
    pub fn is_at_end(&mut self) -> io::Result<bool> {
        let unread = self.expected.peek(2)?.len();
        let optional = usize::from(self.expected.reader.was_added());
        Ok(self.actual.peek(1)?.is_empty() && unread <= optional)
    }

    pub fn windows(&mut self) -> io::Result<Windows> {
        Ok(Windows {
            expected: self.expected.window()?,
            actual: self.actual.window()?,
        })
    }

    /// Reads on to the ends, because the diff of `windows` says how many lines it leaves out.
    pub fn finish(mut self, windows: &Windows) -> io::Result<Remainder> {
        let mut is_plain = true;
        let expected = diff::Side {
            window: &windows.expected,
            total_lines: self.expected.drain(|_| {})?,
        };
        let actual = diff::Side {
            window: &windows.actual,
            total_lines: self
                .actual
                .drain(|rest| is_plain &= characters::all_plain(rest))?,
        };
        Ok(Remainder {
            diff: diff::diff(expected, actual),
            is_plain,
        })
    }
}

//! The text checkers.

mod characters;
mod describe;
mod diff;
mod elastic;
mod hash;
mod hints;
mod loose;
mod scanner;
#[cfg(test)]
mod tests;
mod tokens;

use std::io::{self, Read};

use anyhow::Result;

pub use self::hash::{answer_hash, compare_hash, has_hash, may_be_a_hash, wrong_hash};
use self::loose::Loose;
use self::scanner::{Scanner, Window, is_space, skip_common};
use self::tokens::{Margin, Tokens};
use super::{Content, Finding};
use crate::model::{Checker, Rules, Tolerance, Verdict};
use crate::support::clean::{self, FinalNewline, LineFeeds};
use crate::support::visible;

pub use self::hints::kinder_checker;

/// Both of `epsilon`'s tolerances, when neither is given.
const DEFAULT_EPSILON: f64 = 1e-6;

/// Bytes that can be read from the start more than once.
trait Source {
    fn open(&self) -> io::Result<Box<dyn Read + '_>>;
    fn size(&self) -> io::Result<u64>;
}

impl Source for Content {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Content::open(self)?)
    }

    fn size(&self) -> io::Result<u64> {
        Content::size(self)
    }
}

struct Pair<'a> {
    expected: &'a dyn Source,
    actual: &'a dyn Source,
    rules: &'a Rules,
}

/// The expected text and the output, around a difference.
type Windows = (Window, Window);

/// Both texts, each read up to some place.
struct Reading<'a> {
    expected: Scanner<FinalNewline<'a>>,
    actual: Scanner<Box<dyn Read + 'a>>,
}

pub fn compare(expected: &Content, actual: &Content, rules: &Rules) -> Result<Finding> {
    if let (Content::Bytes(expected), Content::Bytes(actual)) = (expected, actual)
        && expected == actual
    {
        return Ok(Finding::ACCEPTED);
    }
    Pair {
        expected,
        actual,
        rules,
    }
    .judge()
}

impl Pair<'_> {
    fn judge(&self) -> Result<Finding> {
        let mut finding = match self.rules.checker {
            Checker::Std {
                presentation_error, ..
            } => allowing(presentation_error, self.standard()?),
            Checker::Exact {} => self.exactly()?,
            Checker::Loosy {
                case_sensitive,
                space_sensitive: false,
            } => self.loosely(case_sensitive)?,
            Checker::Loosy {
                case_sensitive,
                space_sensitive,
            } => self.by_tokens(&Tokens {
                margin: None,
                case_sensitive,
                space_sensitive,
            })?,
            Checker::Epsilon {
                absolute,
                relative,
                case_sensitive,
                space_sensitive,
            } => {
                let unset = if absolute.or(relative).is_none() {
                    DEFAULT_EPSILON
                } else {
                    0.0
                };
                let [absolute, relative] =
                    [absolute, relative].map(|given| given.map_or(unset, Tolerance::get));
                let margin = Margin { absolute, relative };
                self.by_tokens(&Tokens {
                    margin: Some(margin),
                    case_sensitive,
                    space_sensitive,
                })?
            }
            Checker::Elastic {
                ref separator,
                presentation_error,
            } => allowing(
                presentation_error,
                self.unordered(|texts| Ok(elastic::one_level(texts, separator)))?,
            ),
            Checker::Elastic2(ref nesting) => allowing(
                nesting.presentation_error,
                self.unordered(|texts| elastic::two_levels(texts, nesting))?,
            ),
            Checker::External(_) => {
                anyhow::bail!("an external checker needs its problem: use `judge run`")
            }
        };
        if finding.verdict.is_accepted() || self.are_the_same_bytes()? {
            return Ok(Finding::ACCEPTED);
        }
        if !self.rules.raw {
            finding.add_to_message(clean::nul_advice(
                "the expected file",
                self.expected.open()?,
            ));
        }
        finding.detail().hints = hints::hints(self, finding.verdict)?;
        Ok(finding)
    }

    fn expected_text(&self) -> io::Result<FinalNewline<'_>> {
        let file = self.expected.open()?;
        match self.rules.raw {
            false => clean::cleaned(file),
            true => Ok(FinalNewline::unwanted(self.with_line_feeds(file))),
        }
    }

    fn actual_text(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(self.with_line_feeds(self.actual.open()?))
    }

    fn with_line_feeds<'a>(&self, text: Box<dyn Read + 'a>) -> Box<dyn Read + 'a> {
        if matches!(self.rules.checker, Checker::Exact {}) {
            text
        } else {
            Box::new(LineFeeds::new(text))
        }
    }

    fn start(&self) -> io::Result<Reading<'_>> {
        Ok(Reading {
            expected: Scanner::new(self.expected_text()?),
            actual: Scanner::new(self.actual_text()?),
        })
    }

    /// Cleaning the expected file must never fail an output that is that very file.
    fn are_the_same_bytes(&self) -> io::Result<bool> {
        let size = self.expected.size()?;
        if size != self.actual.size()? || !self.cleaning_may_matter()? {
            return Ok(false);
        }
        let (mut expected, mut actual) = (
            Scanner::new(self.expected.open()?),
            Scanner::new(self.actual.open()?),
        );
        skip_common(&mut expected, &mut actual)?;
        Ok(expected.peek(1)?.is_empty())
    }

    /// Plain text gets the same treatment on both sides, which saves reading a long one twice.
    fn cleaning_may_matter(&self) -> io::Result<bool> {
        let mut start = Vec::new();
        self.expected.open()?.take(64).read_to_end(&mut start)?;
        Ok(!clean::is_plain(&start) || !matches!(self.rules.checker, Checker::Std { .. }))
    }

    fn exactly(&self) -> Result<Finding> {
        let mut reading = self.start()?;
        if reading.skip_common()?.is_none() {
            return Ok(Finding::ACCEPTED);
        }
        let windows = reading.windows()?;
        let finding = Finding::new(
            Verdict::WrongAnswer,
            describe::bytes(&windows.0, &windows.1),
        );
        Ok(reading.explain(finding, &windows)?.0)
    }

    fn standard(&self) -> Result<Finding> {
        let mut reading = self.start()?;
        let Some(between_words) = reading.skip_common()? else {
            return Ok(Finding::ACCEPTED);
        };
        let first_bytes = reading.windows()?;
        let mut loose = Loose {
            case_sensitive: false,
            between_words,
            skipped_odd_space: false,
        };
        if loose.matches(&mut reading.expected, &mut reading.actual)? {
            let finding = Finding::new(
                Verdict::PresentationError,
                describe::bytes(&first_bytes.0, &first_bytes.1),
            );
            return self.conclude(reading, finding, &first_bytes, loose.skipped_odd_space);
        }
        self.wrong_words(reading, &loose)
    }

    fn loosely(&self, case_sensitive: bool) -> Result<Finding> {
        let mut reading = self.start()?;
        let Some(between_words) = reading.skip_common()? else {
            return Ok(Finding::ACCEPTED);
        };
        let mut loose = Loose {
            case_sensitive,
            between_words,
            skipped_odd_space: false,
        };
        match loose.matches(&mut reading.expected, &mut reading.actual)? {
            true if loose.skipped_odd_space => self.unless_invalid(Finding::ACCEPTED),
            true => Ok(Finding::ACCEPTED),
            false => self.wrong_words(reading, &loose),
        }
    }

    fn wrong_words(&self, mut reading: Reading<'_>, loose: &Loose) -> Result<Finding> {
        let windows = reading.windows()?;
        let finding = Finding::new(
            Verdict::WrongAnswer,
            describe::words(&windows.0, &windows.1),
        );
        self.conclude(reading, finding, &windows, loose.skipped_odd_space)
    }

    /// What has matched so far holds no foreign character, so the texts are read again only on a suspicion.
    fn conclude(
        &self,
        reading: Reading<'_>,
        finding: Finding,
        windows: &Windows,
        suspect: bool,
    ) -> Result<Finding> {
        let may_split_a_character = windows.1.before.last().is_some_and(|byte| !byte.is_ascii());
        let (finding, rest_is_plain) = reading.explain(finding, windows)?;
        if suspect || may_split_a_character || !rest_is_plain {
            self.unless_invalid(finding)
        } else {
            Ok(finding)
        }
    }

    fn unless_invalid(&self, finding: Finding) -> Result<Finding> {
        if self.rules.wrong_is_always_wa {
            return Ok(finding);
        }
        Ok(
            match characters::first_foreign(self.expected_text()?, self.actual_text()?)? {
                Some(message) => Finding {
                    verdict: Verdict::InvalidOutput,
                    message: Some(message),
                    ..finding
                },
                None => finding,
            },
        )
    }

    fn by_tokens(&self, tokens: &Tokens) -> Result<Finding> {
        let mut reading = self.start()?;
        let difference = tokens.difference(&mut reading.expected, &mut reading.actual)?;
        let Some(difference) = difference.filter(|_| !reading.is_at_end().unwrap_or(false)) else {
            return Ok(Finding::ACCEPTED);
        };
        let windows = reading.windows()?;
        let finding = Finding::new(
            Verdict::WrongAnswer,
            format!("{}, {}", describe::place(&windows.1), difference.message),
        );
        self.conclude(reading, finding, &windows, difference.after_odd_space)
    }

    /// The output is read up to `limit` bytes. It gets a final newline where the expected text was given one.
    fn whole_texts(&self, limit: u64) -> io::Result<(Vec<u8>, Vec<u8>)> {
        let (mut expected, mut actual) = (Vec::new(), Vec::new());
        let mut expected_text = self.expected_text()?;
        expected_text.read_to_end(&mut expected)?;
        self.actual_text()?.take(limit).read_to_end(&mut actual)?;
        if expected_text.was_added() && !actual.ends_with(b"\n") {
            actual.push(b'\n');
        }
        Ok((expected, actual))
    }

    fn unordered(
        &self,
        checker: impl Fn(elastic::Texts<'_>) -> Result<Finding>,
    ) -> Result<Finding> {
        let limit = 4 * self.expected.size()? + (1 << 20);
        let (expected, actual) = self.whole_texts(limit + 1)?;
        let finding = match actual.len() as u64 > limit {
            true => Finding::new(
                Verdict::WrongAnswer,
                "the output is many times longer than expected",
            ),
            false if expected == actual => return Ok(Finding::ACCEPTED),
            false => checker(elastic::Texts {
                expected: &expected,
                actual: &actual,
            })?,
        };
        let finding = if characters::all_plain(&actual) {
            finding
        } else {
            self.unless_invalid(finding)?
        };
        let output = visible::head(&actual, self.actual.size()?, 8);
        Ok(finding.with(|detail| detail.output = Some(output)))
    }
}

impl Reading<'_> {
    /// `None` when the texts are equal; else whether their first difference is between words.
    fn skip_common(&mut self) -> io::Result<Option<bool>> {
        let last = skip_common(&mut self.expected, &mut self.actual)?;
        Ok((!self.is_at_end()?).then(|| last.is_none_or(is_space)))
    }

    /// A final newline that the expected file did not have is optional.
    fn is_at_end(&mut self) -> io::Result<bool> {
        let left = self.expected.peek(2)?.len();
        Ok(
            self.actual.peek(1)?.is_empty()
                && left <= usize::from(self.expected.reader.was_added()),
        )
    }

    fn windows(&mut self) -> io::Result<Windows> {
        Ok((self.expected.window()?, self.actual.window()?))
    }

    /// Adds the diff. Also says whether the unread rest of the output was plain ASCII.
    fn explain(mut self, finding: Finding, windows: &Windows) -> io::Result<(Finding, bool)> {
        let mut is_plain = true;
        let expected = diff::Side {
            window: &windows.0,
            total_lines: self.expected.drain(|_| {})?,
        };
        let total_lines = self
            .actual
            .drain(|rest| is_plain &= characters::all_plain(rest))?;
        let actual = diff::Side {
            window: &windows.1,
            total_lines,
        };
        Ok((
            finding.with(|detail| detail.diff = Some(diff::diff(expected, actual))),
            is_plain,
        ))
    }
}

fn allowing(presentation_error: bool, mut finding: Finding) -> Finding {
    if !presentation_error && finding.verdict == Verdict::PresentationError {
        finding.verdict = Verdict::WrongAnswer;
    }
    finding
}

//! The verdict that each built-in checker gives to a pair of texts.

use anyhow::{Result, bail};

use super::loose::LooseMatcher;
use super::pair::{TextPair, WholeTexts};
use super::reading::{FirstDifference, Reading};
use super::scanner::Windows;
use super::tokens::{Margin, TokenMatcher};
use super::{characters, describe, elastic};
use crate::compare::Finding;
use crate::model::{Checker, Separator, Verdict};
use crate::support::visible;

/// How many lines of the output are shown where its order is free, and a diff would mislead.
const OUTPUT_LINES_SHOWN: usize = 8;

/// The place where a checker stopped reading, and what it makes of it.
struct Mismatch {
    verdict: Verdict,
    message: String,
    windows: Windows,
    /// The output held a form feed or a vertical tab on the way there.
    skipped_odd_space: bool,
}

pub fn check(pair: &TextPair<'_>) -> Result<Finding> {
    let mut finding = match pair.rules.checker {
        Checker::Std { .. } => standard(pair)?,
        Checker::Exact {} => exact(pair)?,
        Checker::Loosy {
            case_sensitive,
            space_sensitive: false,
        } => loosy(pair, case_sensitive)?,
        Checker::Loosy {
            case_sensitive,
            space_sensitive,
        } => {
            let matcher = TokenMatcher {
                margin: None,
                case_sensitive,
                space_sensitive,
            };
            by_tokens(pair, &matcher)?
        }
        Checker::Epsilon {
            absolute,
            relative,
            case_sensitive,
            space_sensitive,
        } => {
            let matcher = TokenMatcher {
                margin: Some(Margin::from_settings(absolute, relative)),
                case_sensitive,
                space_sensitive,
            };
            by_tokens(pair, &matcher)?
        }
        Checker::Elastic { ref separator, .. } => elastic(pair, separator)?,
        Checker::Elastic2(ref nesting) => {
            in_any_order(pair, |texts| elastic::two_levels(texts, nesting))?
        }
        Checker::External(_) => bail!("an external checker needs its problem: use `judge run`"),
    };
    if finding.verdict == Verdict::PresentationError && !may_give_pe(&pair.rules.checker) {
        finding.verdict = Verdict::WrongAnswer;
    }
    Ok(finding)
}

fn may_give_pe(checker: &Checker) -> bool {
    match checker {
        Checker::Std {
            presentation_error, ..
        }
        | Checker::Elastic {
            presentation_error, ..
        } => *presentation_error,
        Checker::Elastic2(nesting) => nesting.presentation_error,
        _ => false,
    }
}

fn exact(pair: &TextPair<'_>) -> Result<Finding> {
    let mut reading = pair.start_reading()?;
    if reading.skip_common()?.is_none() {
        return Ok(Finding::ACCEPTED);
    }
    let windows = reading.windows()?;
    let mut finding = Finding::difference(Verdict::WrongAnswer, describe::bytes(&windows));
    finding.detail().diff = Some(reading.finish(&windows)?.diff);
    Ok(finding)
}

fn standard(pair: &TextPair<'_>) -> Result<Finding> {
    let mut reading = pair.start_reading()?;
    let Some(difference) = reading.skip_common()? else {
        return Ok(Finding::ACCEPTED);
    };
    let windows = reading.windows()?;
    let mut matcher = LooseMatcher {
        case_sensitive: false,
        between_words: difference == FirstDifference::BetweenWords,
        skipped_odd_space: false,
    };
    if !matcher.matches(&mut reading.expected, &mut reading.actual)? {
        return wrong_words(pair, reading, &matcher);
    }
    let mismatch = Mismatch {
        verdict: Verdict::PresentationError,
        message: describe::bytes(&windows),
        windows,
        skipped_odd_space: matcher.skipped_odd_space,
    };
    conclude(pair, reading, mismatch)
}

pub fn loosy(pair: &TextPair<'_>, case_sensitive: bool) -> Result<Finding> {
    let mut reading = pair.start_reading()?;
    let Some(difference) = reading.skip_common()? else {
        return Ok(Finding::ACCEPTED);
    };
    let mut matcher = LooseMatcher {
        case_sensitive,
        between_words: difference == FirstDifference::BetweenWords,
        skipped_odd_space: false,
    };
    if !matcher.matches(&mut reading.expected, &mut reading.actual)? {
        return wrong_words(pair, reading, &matcher);
    }
    if matcher.skipped_odd_space {
        return unless_invalid(pair, Finding::ACCEPTED);
    }
    Ok(Finding::ACCEPTED)
}

pub fn by_tokens(pair: &TextPair<'_>, matcher: &TokenMatcher) -> Result<Finding> {
    let mut reading = pair.start_reading()?;
    let Some(difference) = matcher.difference(&mut reading.expected, &mut reading.actual)? else {
        return Ok(Finding::ACCEPTED);
    };
    if reading.is_at_end()? {
        return Ok(Finding::ACCEPTED);
    }
    let windows = reading.windows()?;
    let place = describe::place(&windows.actual);
    let mismatch = Mismatch {
        verdict: Verdict::WrongAnswer,
        message: format!("{place}, {}", difference.message),
        windows,
        skipped_odd_space: difference.skipped_odd_space,
    };
    conclude(pair, reading, mismatch)
}

pub fn elastic(pair: &TextPair<'_>, separator: &Separator) -> Result<Finding> {
    in_any_order(pair, |texts| Ok(elastic::one_level(texts, separator)))
}

/// Sorting needs both texts in memory, so the output may not be much longer than expected.
fn in_any_order(
    pair: &TextPair<'_>,
    compare: impl Fn(&WholeTexts) -> Result<Finding>,
) -> Result<Finding> {
    let limit = 4 * pair.expected.size()? + (1 << 20);
    let texts = pair.whole_texts(limit + 1)?;
    let mut finding = if texts.actual.len() as u64 > limit {
        Finding::difference(
            Verdict::WrongAnswer,
            "the output is many times longer than expected",
        )
    } else if texts.expected == texts.actual {
        return Ok(Finding::ACCEPTED);
    } else {
        compare(&texts)?
    };
    if !characters::all_plain(&texts.actual) {
        finding = unless_invalid(pair, finding)?;
    }
    let output = visible::head(&texts.actual, pair.actual.size()?, OUTPUT_LINES_SHOWN);
    finding.detail().output = Some(output);
    Ok(finding)
}

fn wrong_words(
    pair: &TextPair<'_>,
    mut reading: Reading<'_>,
    matcher: &LooseMatcher,
) -> Result<Finding> {
    let windows = reading.windows()?;
    let mismatch = Mismatch {
        verdict: Verdict::WrongAnswer,
        message: describe::words(&windows),
        windows,
        skipped_odd_space: matcher.skipped_odd_space,
    };
    conclude(pair, reading, mismatch)
}

/// Adds the diff, and looks for invalid characters. The part of the output that matched has none,
/// so the texts are read again only if the rest may have one.
fn conclude(pair: &TextPair<'_>, reading: Reading<'_>, mismatch: Mismatch) -> Result<Finding> {
    let remainder = reading.finish(&mismatch.windows)?;
    let mut finding = Finding::difference(mismatch.verdict, mismatch.message);
    finding.detail().diff = Some(remainder.diff);

    let last_matched = mismatch.windows.actual.before.last();
    let may_split_a_character = last_matched.is_some_and(|byte| !byte.is_ascii());
    if mismatch.skipped_odd_space || may_split_a_character || !remainder.is_plain {
        return unless_invalid(pair, finding);
    }
    Ok(finding)
}

/// An invalid character makes the verdict IC, whatever else is right or wrong.
fn unless_invalid(pair: &TextPair<'_>, finding: Finding) -> Result<Finding> {
    if pair.rules.wrong_is_always_wa {
        return Ok(finding);
    }
    let Some(message) = characters::first_invalid(pair.expected_text()?, pair.actual_text()?)?
    else {
        return Ok(finding);
    };
    let mut invalid = Finding::difference(Verdict::InvalidOutput, message);
    invalid.detail = finding.detail;
    Ok(invalid)
}

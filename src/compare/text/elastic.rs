//! Outputs whose pieces may come in any order.

use std::cmp::Ordering;

use anyhow::{Result, anyhow};

use super::scanner::is_space;
use crate::compare::Finding;
use crate::model::{Nesting, Separator, Verdict};
use crate::support::visible::brief;
use crate::support::words::{counted, some_of};

/// Both texts whole.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub expected: &'a [u8],
    pub actual: &'a [u8],
}

pub fn one_level(texts: Texts<'_>, separator: &Separator) -> Finding {
    // One piece more than expected is enough to be wrong, and a few more to explain it.
    let mut expected: Vec<_> = split(texts.expected, separator.as_bytes()).collect();
    let mut actual: Vec<_> = split(texts.actual, separator.as_bytes())
        .take(2 * expected.len() + 1000)
        .collect();
    let Some(difference) = unmatched(&mut expected, &mut actual, |piece| quoted(piece)) else {
        return Finding::ACCEPTED;
    };

    let normal = |pieces: &[&[u8]]| {
        pieces
            .iter()
            .map(|piece| normalized(piece))
            .collect::<Vec<_>>()
    };
    match unmatched(&mut normal(&expected), &mut normal(&actual), |_| {
        String::new()
    }) {
        None => Finding::new(
            Verdict::PresentationError,
            format!("only whitespace or letter case differs: {difference}"),
        ),
        Some(_) => Finding::new(Verdict::WrongAnswer, difference),
    }
}

/// As on Jutge, whitespace and letter case inside a group are free, and stray whitespace around one is PE.
pub fn two_levels(texts: Texts<'_>, nesting: &Nesting) -> Result<Finding> {
    let (expected_body, actual_body) = (trimmed(texts.expected), trimmed(texts.actual));
    let tidy_actual = tidied(actual_body, &nesting.separator1);
    let tidy_expected = tidied(expected_body, &nesting.separator1);
    let misfit = |why: String| anyhow!("it does not fit the `elastic2` checker: {why}");
    let mut expected = groups(&tidy_expected, nesting, usize::MAX).map_err(misfit)?;
    let mut actual = match groups(&tidy_actual, nesting, 2 * expected.len() + 1000) {
        Ok(groups) => groups,
        Err(why) => return Ok(Finding::new(Verdict::WrongAnswer, why)),
    };
    let fault = match unmatched(&mut expected, &mut actual, |group| quoted(group.text)) {
        Some(difference) => return Ok(Finding::new(Verdict::WrongAnswer, difference)),
        None if margins(texts.expected) != margins(texts.actual) => {
            "the whitespace at the start or the end differs"
        }
        None if tidy_actual == actual_body || tidy_expected != expected_body => {
            return Ok(Finding::ACCEPTED);
        }
        None => "there are blank lines, or spaces around a line",
    };
    Ok(Finding::new(
        Verdict::PresentationError,
        format!("the groups are right, but {fault}"),
    ))
}

/// Compared by its items alone.
struct Group<'a> {
    items: Vec<u8>,
    text: &'a [u8],
}

impl AsRef<[u8]> for Group<'_> {
    fn as_ref(&self) -> &[u8] {
        &self.items
    }
}

fn groups<'a>(text: &'a [u8], nesting: &Nesting, limit: usize) -> Result<Vec<Group<'a>>, String> {
    let Nesting {
        starting, ending, ..
    } = nesting;
    let group = |text: &'a [u8]| {
        let inside = text
            .strip_prefix(starting.as_bytes())
            .and_then(|rest| rest.strip_suffix(ending.as_bytes()));
        let misfit = || {
            format!(
                "{} is not between {} and {}",
                quoted(text),
                quoted(starting),
                quoted(ending)
            )
        };
        let inside = inside.ok_or_else(misfit)?;
        let mut items: Vec<_> = split(inside, nesting.separator2.as_bytes())
            .map(normalized)
            .collect();
        items.sort_unstable();
        // No normalised item holds a newline.
        Ok(Group {
            items: items.join(&b'\n'),
            text,
        })
    };
    split(text, nesting.separator1.as_bytes())
        .take(if text.is_empty() { 0 } else { limit })
        .map(group)
        .collect()
}

/// Sorts both lists, and describes what only one of them holds.
fn unmatched<T: AsRef<[u8]>>(
    expected: &mut [T],
    actual: &mut [T],
    show: impl Fn(&T) -> String,
) -> Option<String> {
    let order = |left: &T, right: &T| left.as_ref().cmp(right.as_ref());
    expected.sort_unstable_by(order);
    actual.sort_unstable_by(order);
    let (mut missing, mut extra) = (Vec::new(), Vec::new());
    let (mut expected, mut actual) = (expected.iter().peekable(), actual.iter().peekable());
    while let (Some(ours), Some(theirs)) = (expected.peek(), actual.peek()) {
        match order(ours, theirs) {
            Ordering::Less => missing.extend(expected.next()),
            Ordering::Greater => extra.extend(actual.next()),
            Ordering::Equal => drop((expected.next(), actual.next())),
        }
    }
    missing.extend(expected);
    extra.extend(actual);
    let parts = [(missing, "missing piece"), (extra, "extra piece")]
        .into_iter()
        .filter(|(pieces, _)| !pieces.is_empty());
    let parts: Vec<_> = parts
        .map(|(pieces, noun)| {
            format!(
                "{}: {}",
                counted(pieces.len(), noun),
                some_of(pieces.into_iter().map(&show))
            )
        })
        .collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn split<'a>(text: &'a [u8], separator: &[u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut start = 0;
    memchr::memmem::find_iter(text, separator)
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end + separator.len())..end])
}

fn quoted(piece: impl AsRef<[u8]>) -> String {
    format!("\"{}\"", brief(piece, 40))
}

fn normalized(piece: &[u8]) -> Vec<u8> {
    let words: Vec<_> = piece
        .split(|&byte| is_space(byte))
        .filter(|word| !word.is_empty())
        .collect();
    words.join(&b' ').to_ascii_lowercase()
}

/// The whitespace before and after the rest.
fn margins(text: &[u8]) -> (&[u8], &[u8]) {
    let (before, rest) = text.split_at(text.iter().take_while(|&&byte| is_space(byte)).count());
    (
        before,
        &rest[rest.len()
            - rest
                .iter()
                .rev()
                .take_while(|&&byte| is_space(byte))
                .count()..],
    )
}

fn trimmed(text: &[u8]) -> &[u8] {
    let (before, after) = margins(text);
    &text[before.len()..text.len() - after.len()]
}

/// With each line trimmed, and no more blank lines in a row than the separator itself has.
fn tidied(text: &[u8], separator: &Separator) -> Vec<u8> {
    let most_newlines = if memchr::memmem::find(separator.as_bytes(), b"\n\n").is_some() {
        2
    } else {
        1
    };
    let mut tidy = Vec::with_capacity(text.len());
    let mut newlines = 0;
    for line in split(text, b"\n").map(trimmed) {
        if !line.is_empty() {
            tidy.extend(std::iter::repeat_n(
                b'\n',
                std::mem::take(&mut newlines).min(most_newlines),
            ));
            tidy.extend(line);
        }
        newlines += 1;
    }
    tidy
}

//! Outputs whose pieces may come in any order.

use std::cmp::Ordering;

use anyhow::{Result, bail};

use super::pair::WholeTexts;
use super::scanner::is_space;
use crate::compare::Finding;
use crate::model::{Nesting, Separator, Verdict};
use crate::support::visible::brief;
use crate::support::words::{counted, some_of};

pub fn one_level(texts: &WholeTexts, separator: &Separator) -> Finding {
    let mut expected: Vec<_> = split(&texts.expected, separator.as_bytes()).collect();
    let mut actual: Vec<_> = split(&texts.actual, separator.as_bytes())
        .take(most_pieces_read(expected.len()))
        .collect();
    let Some(difference) = unmatched(&mut expected, &mut actual, |piece| quoted(piece)) else {
        return Finding::ACCEPTED;
    };
    if normalized_and_sorted(expected) != normalized_and_sorted(actual) {
        return Finding::difference(Verdict::WrongAnswer, difference);
    }
    let message = format!("only whitespace or letter case differs: {difference}");
    Finding::difference(Verdict::PresentationError, message)
}

/// As on Jutge, whitespace and letter case inside a group are free, and stray whitespace around a
/// group is PE.
pub fn two_levels(texts: &WholeTexts, nesting: &Nesting) -> Result<Finding> {
    let expected_body = trimmed(&texts.expected);
    let actual_body = trimmed(&texts.actual);
    let tidy_expected = tidied(expected_body, &nesting.separator1);
    let tidy_actual = tidied(actual_body, &nesting.separator1);

    let mut expected = match groups(&tidy_expected, nesting, usize::MAX) {
        Ok(groups) => groups,
        Err(why) => bail!("it does not fit the `elastic2` checker: {why}"),
    };
    let mut actual = match groups(&tidy_actual, nesting, most_pieces_read(expected.len())) {
        Ok(groups) => groups,
        Err(why) => return Ok(Finding::difference(Verdict::WrongAnswer, why)),
    };
    if let Some(difference) = unmatched(&mut expected, &mut actual, |group| quoted(group.text)) {
        return Ok(Finding::difference(Verdict::WrongAnswer, difference));
    }

    let fault = if margins(&texts.expected) != margins(&texts.actual) {
        "the whitespace at the start or the end differs"
    } else if tidy_expected == expected_body && tidy_actual != actual_body {
        "there are blank lines, or spaces around a line"
    } else {
        return Ok(Finding::ACCEPTED);
    };
    let message = format!("the groups are right, but {fault}");
    Ok(Finding::difference(Verdict::PresentationError, message))
}

/// One piece more than expected is enough to be wrong, and a few more to explain it.
fn most_pieces_read(expected: usize) -> usize {
    2 * expected + 1000
}

/// A group of `elastic2`. It is compared by its items alone.
struct ItemGroup<'a> {
    /// The items, normalised and sorted, with a newline between them.
    items: Vec<u8>,
    text: &'a [u8],
}

impl AsRef<[u8]> for ItemGroup<'_> {
    fn as_ref(&self) -> &[u8] {
        &self.items
    }
}

fn groups<'a>(
    text: &'a [u8],
    nesting: &Nesting,
    limit: usize,
) -> Result<Vec<ItemGroup<'a>>, String> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    split(text, nesting.separator1.as_bytes())
        .take(limit)
        .map(|text| group(text, nesting))
        .collect()
}

fn group<'a>(text: &'a [u8], nesting: &Nesting) -> Result<ItemGroup<'a>, String> {
    let inside = text
        .strip_prefix(nesting.starting.as_bytes())
        .and_then(|rest| rest.strip_suffix(nesting.ending.as_bytes()));
    let Some(inside) = inside else {
        let starting = quoted(&nesting.starting);
        let ending = quoted(&nesting.ending);
        return Err(format!(
            "{} is not between {starting} and {ending}",
            quoted(text)
        ));
    };
    let items = normalized_and_sorted(split(inside, nesting.separator2.as_bytes()));
    // No normalised item holds a newline.
    let items = items.join(&b'\n');
    Ok(ItemGroup { items, text })
}

/// Sorts both lists, and describes what only one of them holds.
fn unmatched<T: AsRef<[u8]>>(
    expected: &mut [T],
    actual: &mut [T],
    show: impl Fn(&T) -> String,
) -> Option<String> {
    expected.sort_unstable_by(by_bytes);
    actual.sort_unstable_by(by_bytes);
    let mut expected = expected.iter().peekable();
    let mut actual = actual.iter().peekable();
    let mut missing = Vec::new();
    let mut extra = Vec::new();
    while let (Some(wanted), Some(got)) = (expected.peek(), actual.peek()) {
        match by_bytes(wanted, got) {
            Ordering::Less => missing.extend(expected.next()),
            Ordering::Greater => extra.extend(actual.next()),
            Ordering::Equal => {
                expected.next();
                actual.next();
            }
        }
    }
    missing.extend(expected);
    extra.extend(actual);

    let mut parts = Vec::new();
    for (pieces, noun) in [(missing, "missing piece"), (extra, "extra piece")] {
        if !pieces.is_empty() {
            let count = counted(pieces.len(), noun);
            let examples = some_of(pieces.into_iter().map(&show));
            parts.push(format!("{count}: {examples}"));
        }
    }
    if parts.is_empty() {
        return None;
    }
    Some(parts.join("; "))
}

fn by_bytes<T: AsRef<[u8]>>(left: &T, right: &T) -> Ordering {
    left.as_ref().cmp(right.as_ref())
}

fn split<'a>(text: &'a [u8], separator: &[u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut start = 0;
    let ends = memchr::memmem::find_iter(text, separator).chain([text.len()]);
    ends.map(move |end| {
        let piece = &text[start..end];
        start = end + separator.len();
        piece
    })
}

fn quoted(piece: impl AsRef<[u8]>) -> String {
    format!("\"{}\"", brief(piece, 40))
}

fn normalized_and_sorted<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Vec<u8>> {
    let mut pieces: Vec<_> = pieces.into_iter().map(normalized).collect();
    pieces.sort_unstable();
    pieces
}

/// The piece in lower case, with one space between its words.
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
    let trailing = rest
        .iter()
        .rev()
        .take_while(|&&byte| is_space(byte))
        .count();
    (before, &rest[rest.len() - trailing..])
}

fn trimmed(text: &[u8]) -> &[u8] {
    let (before, after) = margins(text);
    &text[before.len()..text.len() - after.len()]
}

/// The text with each line trimmed, and no more blank lines in a row than the separator has.
fn tidied(text: &[u8], separator: &Separator) -> Vec<u8> {
    let has_blank_line = memchr::memmem::find(separator.as_bytes(), b"\n\n").is_some();
    let most_newlines = if has_blank_line { 2 } else { 1 };
    let mut tidy = Vec::with_capacity(text.len());
    let mut newlines = 0;
    for line in split(text, b"\n").map(trimmed) {
        if !line.is_empty() {
            tidy.extend(std::iter::repeat_n(b'\n', newlines.min(most_newlines)));
            tidy.extend(line);
            newlines = 0;
        }
        newlines += 1;
    }
    tidy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_may_come_in_any_order_but_not_in_any_number() {
        for (actual, verdict, reason) in [
            ("b\na\n", Verdict::Accepted, ""),
            ("a\nb\na\n", Verdict::WrongAnswer, r#"1 extra piece: "a""#),
            ("b\n", Verdict::WrongAnswer, r#"1 missing piece: "a""#),
            ("b\nA \n", Verdict::PresentationError, "only whitespace"),
        ] {
            let texts = WholeTexts {
                expected: "a\nb\n".into(),
                actual: actual.into(),
            };
            let finding = one_level(&texts, &Separator::newline());
            assert_eq!(finding.verdict, verdict, "{actual:?}");
            assert!(finding.reason().starts_with(reason), "{finding}");
        }
    }
}

//! Finds the words and the numbers in a line of an input.

use crate::spec::number::is_endless;
use crate::spec::tree::{Item, ItemContent};
use crate::support::visible::brief;

/// So many digits always fit in 64 bits, where reading them is quicker.
const SHORT_DIGITS: usize = 18;

pub enum Unread {
    NotANumber,
    TooLarge,
}

/// The number at the start of the text, in units, and its length.
pub fn number(text: &[u8], decimals: u32) -> Result<(i128, usize), Unread> {
    let is_negative = text.first() == Some(&b'-');
    let whole = digits_at(text, is_negative.into());
    let mut length = usize::from(is_negative) + whole.len();
    let mut fraction: &[u8] = &[];
    if text.get(length) == Some(&b'.') && decimals > 0 {
        fraction = digits_at(text, length + 1);
    }
    if !fraction.is_empty() {
        length += 1 + fraction.len();
    }
    if whole.is_empty() || fraction.len() > decimals as usize {
        return Err(Unread::NotANumber);
    }
    let mut units = value_of(whole);
    if decimals > 0 {
        let rest = value_of(fraction) * 10_i128.pow(decimals - fraction.len() as u32);
        units = units.saturating_mul(10_i128.pow(decimals));
        units = units.saturating_add(rest);
    }
    if is_endless(units) {
        return Err(Unread::TooLarge);
    }
    Ok((if is_negative { -units } else { units }, length))
}

/// As in `07` and `-0`. The text starts with a number of so many units.
pub fn has_a_needless_zero(text: &[u8], units: i128) -> bool {
    match text {
        [b'0', b'0'..=b'9', ..] | [b'-', b'0', b'0'..=b'9', ..] => true,
        [b'-', ..] => units == 0,
        _ => false,
    }
}

fn digits_at(text: &[u8], start: usize) -> &[u8] {
    let rest = &text[start..];
    let length = rest.iter().position(|byte| !byte.is_ascii_digit());
    &rest[..length.unwrap_or(rest.len())]
}

fn value_of(digits: &[u8]) -> i128 {
    let (first, rest) = digits.split_at(digits.len().min(SHORT_DIGITS));
    let mut short = 0;
    for digit in first {
        short = short * 10 + u64::from(digit - b'0');
    }
    let mut value = i128::from(short);
    for digit in rest {
        value = value
            .saturating_mul(10)
            .saturating_add((digit - b'0').into());
    }
    value
}

/// The first place from this one on that has no space, or else the line's end.
pub fn next_start(line: &str, position: usize) -> usize {
    line.len() - line.as_bytes()[position..].trim_ascii_start().len()
}

pub fn word_at(line: &str, start: usize) -> &str {
    let mut words = line[start..].split_ascii_whitespace();
    words.next().unwrap_or_default()
}

pub fn is_between_words(line: &str, position: usize) -> bool {
    let bytes = line.as_bytes();
    position == 0
        || bytes.get(position).is_none_or(u8::is_ascii_whitespace)
        || bytes[position - 1].is_ascii_whitespace()
}

pub fn is_at_a_decimal_point(line: &str, position: usize) -> bool {
    matches!(line.as_bytes()[position..], [b'.', b'0'..=b'9', ..])
}

/// The spaces before a string may be extra ones, or its own.
pub fn starts_of_a_string(line: &str, position: usize) -> Vec<usize> {
    let after_all = next_start(line, position);
    let after_one = if position == 0 { 0 } else { position + 1 };
    let mut starts = vec![after_all, after_one.min(after_all), position];
    starts.dedup();
    starts
}

/// Whether this item, or else the end of the line, may start here.
pub fn may_come_next(item: Option<&Item>, line: &str, position: usize) -> bool {
    let Some(item) = item else {
        return next_start(line, position) == line.len();
    };
    if item.follows_a_space && !is_between_words(line, position) {
        return false;
    }
    match &item.kind {
        ItemContent::Literal(text) => line[next_start(line, position)..].starts_with(text.trim()),
        _ => true,
    }
}

pub fn quoted(text: &str) -> String {
    format!("`{}`", brief(text, 30))
}

//! Token by token, with numbers allowed to differ a little.

use std::io::{self, Read};

use super::loose::skip_spaces;
use super::scanner::{Scanner, is_space};
use crate::support::visible::brief;

/// A longer token is compared in pieces, and only as text.
const MAX_NUMBER_BYTES: usize = 4096;

pub struct Tokens {
    /// `None` compares numbers as text.
    pub margin: Option<Margin>,
    pub case_sensitive: bool,
    pub space_sensitive: bool,
}

pub struct Difference {
    pub message: String,
    /// The output held a form feed or a vertical tab before it.
    pub after_odd_space: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Margin {
    pub absolute: f64,
    pub relative: f64,
}

impl Tokens {
    /// Describes the first difference, and leaves the scanners at it.
    pub fn difference(
        &self,
        expected: &mut Scanner<impl Read>,
        actual: &mut Scanner<impl Read>,
    ) -> io::Result<Option<Difference>> {
        let mut ordinal = 0u64;
        let (mut inside_token, mut after_odd_space) = (false, false);
        loop {
            if !inside_token {
                ordinal += 1;
                if !self.space_sensitive {
                    skip_spaces(expected)?;
                    after_odd_space |= skip_spaces(actual)?;
                } else if !skip_equal_spaces(expected, actual)? {
                    let message = format!("the whitespace before token {ordinal} differs");
                    return Ok(Some(Difference {
                        message,
                        after_odd_space,
                    }));
                }
            }
            let (ours, theirs) = (piece(expected)?, piece(actual)?);
            if ours.is_empty() && theirs.is_empty() && !inside_token {
                return Ok(None);
            }
            let is_cut = ours.len().max(theirs.len()) == MAX_NUMBER_BYTES;
            if ours != theirs
                && let Some(why) = self.mismatch(ours, theirs, !inside_token && !is_cut)
            {
                return Ok(Some(Difference {
                    message: format!("token {ordinal}: {why}"),
                    after_odd_space,
                }));
            }
            let lengths = (ours.len(), theirs.len());
            expected.advance(lengths.0);
            actual.advance(lengths.1);
            inside_token = is_cut;
        }
    }

    fn mismatch(&self, ours: &[u8], theirs: &[u8], are_whole: bool) -> Option<String> {
        if !self.case_sensitive && ours.eq_ignore_ascii_case(theirs) {
            return None;
        }
        let shown = |token: &[u8]| {
            if token.is_empty() {
                "nothing more".to_owned()
            } else {
                brief(token, 40)
            }
        };
        let contrast = || format!("expected {}, got {}", shown(ours), shown(theirs));
        let (Some(margin), Some(wanted), Some(got)) = (
            self.margin.filter(|_| are_whole),
            number(ours),
            number(theirs),
        ) else {
            return Some(contrast());
        };
        // A double cannot tell large integers apart.
        let error = match (integer(ours), integer(theirs)) {
            (Some(wanted), Some(got)) => wanted.abs_diff(got) as f64,
            _ => (wanted - got).abs(),
        };
        let allowed = margin.absolute.max(margin.relative * wanted.abs());
        // Rounding to doubles must not push 25.132742 further than 1e-6 from 25.132741.
        let slack = (4.0 * f64::EPSILON * wanted.abs().max(got.abs())).min(allowed * 1e-3);
        (error > allowed + slack).then(|| {
            format!(
                "{}: off by {error:.2e}, and {allowed:.2e} is allowed",
                contrast()
            )
        })
    }
}

/// Says whether both runs of whitespace were the same.
fn skip_equal_spaces(
    expected: &mut Scanner<impl Read>,
    actual: &mut Scanner<impl Read>,
) -> io::Result<bool> {
    loop {
        let space = |rest: &[u8]| rest.first().copied().filter(|&byte| is_space(byte));
        let (ours, theirs) = (space(expected.peek(1)?), space(actual.peek(1)?));
        if ours != theirs || ours.is_none() {
            return Ok(ours == theirs);
        }
        expected.advance(1);
        actual.advance(1);
    }
}

fn piece<R: Read>(text: &mut Scanner<R>) -> io::Result<&[u8]> {
    let rest = text.peek(MAX_NUMBER_BYTES)?;
    Ok(&rest[..rest
        .iter()
        .take(MAX_NUMBER_BYTES)
        .take_while(|&&byte| !is_space(byte))
        .count()])
}

/// Decimal and finite only: `nan`, `inf` and `0x10` are words.
fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token)
        .ok()?
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
}

fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

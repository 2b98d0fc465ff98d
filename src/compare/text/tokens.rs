//! Compares token by token, with numbers allowed to differ a little.

use std::io::{self, Read};

use super::loose::skip_spaces;
use super::scanner::{Scanner, is_space};
use crate::model::Tolerance;
use crate::support::visible::brief;

/// A longer token is compared in pieces, and only as text.
const MAX_NUMBER_BYTES: usize = 4096;

pub struct TokenMatcher {
    /// `None` compares numbers as text.
    pub margin: Option<Margin>,
    pub case_sensitive: bool,
    pub space_sensitive: bool,
}

pub struct TokenDifference {
    pub message: String,
    /// The output held a form feed or a vertical tab before it.
    pub skipped_odd_space: bool,
}

/// How far a number may be from the expected one. The larger of the two allowances holds.
#[derive(Debug, Clone, Copy)]
pub struct Margin {
    pub absolute: f64,
    pub relative: f64,
}

impl TokenMatcher {
    /// Describes the first difference, and leaves the scanners at it.
    pub fn difference(
        &self,
        expected: &mut Scanner<impl Read>,
        actual: &mut Scanner<impl Read>,
    ) -> io::Result<Option<TokenDifference>> {
        let mut ordinal = 0u64;
        let mut inside_token = false;
        let mut skipped_odd_space = false;
        loop {
            if !inside_token {
                ordinal += 1;
                if !self.space_sensitive {
                    skip_spaces(expected)?;
                    skipped_odd_space |= skip_spaces(actual)?;
                } else if !skip_equal_spaces(expected, actual)? {
                    let message = format!("the whitespace before token {ordinal} differs");
                    return Ok(Some(TokenDifference {
                        message,
                        skipped_odd_space,
                    }));
                }
            }
            let wanted = next_piece(expected)?;
            let got = next_piece(actual)?;
            if wanted.is_empty() && got.is_empty() && !inside_token {
                return Ok(None);
            }
            let is_cut = wanted.len().max(got.len()) == MAX_NUMBER_BYTES;
            if wanted != got
                && let Some(why) = self.mismatch(wanted, got, !inside_token && !is_cut)
            {
                return Ok(Some(TokenDifference {
                    message: format!("token {ordinal}: {why}"),
                    skipped_odd_space,
                }));
            }
            let wanted_length = wanted.len();
            let got_length = got.len();
            expected.advance(wanted_length);
            actual.advance(got_length);
            inside_token = is_cut;
        }
    }

    /// Why two pieces that are not the same bytes do not match. Only whole tokens can be numbers.
    fn mismatch(&self, wanted: &[u8], got: &[u8], are_whole: bool) -> Option<String> {
        if !self.case_sensitive && wanted.eq_ignore_ascii_case(got) {
            return None;
        }
        if are_whole
            && let Some(margin) = self.margin
            && let Some(wanted_number) = number(wanted)
            && let Some(got_number) = number(got)
        {
            // A double cannot tell large integers apart.
            let error = match (integer(wanted), integer(got)) {
                (Some(wanted), Some(got)) => wanted.abs_diff(got) as f64,
                _ => (wanted_number - got_number).abs(),
            };
            let allowed = margin.around(wanted_number);
            if error > allowed + rounding_slack(wanted_number, got_number, allowed) {
                let contrast = contrast(wanted, got);
                return Some(format!(
                    "{contrast}: off by {error:.2e}, and {allowed:.2e} is allowed"
                ));
            }
            return None;
        }
        Some(contrast(wanted, got))
    }
}

impl Margin {
    pub const DEFAULT: Self = Self {
        absolute: 1e-6,
        relative: 1e-6,
    };

    /// If only one tolerance is given, the other is zero.
    pub fn from_settings(absolute: Option<Tolerance>, relative: Option<Tolerance>) -> Self {
        if absolute.is_none() && relative.is_none() {
            return Self::DEFAULT;
        }
        Self {
            absolute: absolute.map_or(0.0, Tolerance::get),
            relative: relative.map_or(0.0, Tolerance::get),
        }
    }

    fn around(self, wanted: f64) -> f64 {
        self.absolute.max(self.relative * wanted.abs())
    }
}

/// Rounding to doubles must not push 25.132742 further than 1e-6 from 25.132741.
fn rounding_slack(wanted: f64, got: f64, allowed: f64) -> f64 {
    let rounding = 4.0 * f64::EPSILON * wanted.abs().max(got.abs());
    rounding.min(allowed * 1e-3)
}

fn contrast(wanted: &[u8], got: &[u8]) -> String {
    format!("expected {}, got {}", shown(wanted), shown(got))
}

fn shown(token: &[u8]) -> String {
    if token.is_empty() {
        return "nothing more".to_owned();
    }
    brief(token, 40)
}

/// Says whether both runs of whitespace were the same.
fn skip_equal_spaces(
    expected: &mut Scanner<impl Read>,
    actual: &mut Scanner<impl Read>,
) -> io::Result<bool> {
    loop {
        let wanted = leading_space(expected.peek(1)?);
        let got = leading_space(actual.peek(1)?);
        if wanted != got || wanted.is_none() {
            return Ok(wanted == got);
        }
        expected.advance(1);
        actual.advance(1);
    }
}

#[inline]
fn leading_space(text: &[u8]) -> Option<u8> {
    text.first().copied().filter(|&byte| is_space(byte))
}

/// The next token, or as much of a long one as is compared at once.
fn next_piece<R: Read>(text: &mut Scanner<R>) -> io::Result<&[u8]> {
    let rest = text.peek(MAX_NUMBER_BYTES)?;
    let start = rest.iter().take(MAX_NUMBER_BYTES);
    let length = start.take_while(|&&byte| !is_space(byte)).count();
    Ok(&rest[..length])
}

/// Only what is decimal and finite is a number: `nan`, `inf` and `0x10` are words.
fn number(token: &[u8]) -> Option<f64> {
    let text = str::from_utf8(token).ok()?;
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

fn integer(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_match_within_either_tolerance() {
        for (absolute, relative, wanted, got, is_match) in [
            (1e-6, 0.0, "25.132741", "25.132742", true),
            (1e-6, 0.0, "25.132741", "25.132743", false),
            (0.0, 0.01, "200", "202", true),
            (0.0, 0.01, "200", "203", false),
            (0.0, 0.0, "100", "1e2", true),
            (0.5, 0.0, "9007199254740993", "9007199254740992", false),
            (0.5, 0.5, "inf", "infinity", false),
        ] {
            let matcher = TokenMatcher {
                margin: Some(Margin { absolute, relative }),
                case_sensitive: true,
                space_sensitive: false,
            };
            let mismatch = matcher.mismatch(wanted.as_bytes(), got.as_bytes(), true);
            assert_eq!(mismatch.is_none(), is_match, "{wanted} and {got}");
        }
    }
}

//! Equality but for runs of whitespace and, if wanted, letter case.

use std::io::{self, Read};

use super::scanner::{Scanner, is_space};

pub struct LooseMatcher {
    pub case_sensitive: bool,
    /// The last bytes passed on both sides were whitespace, or nothing has been passed.
    pub between_words: bool,
    /// The output held a form feed or a vertical tab where the two differed.
    pub skipped_odd_space: bool,
}

impl LooseMatcher {
    /// Whether the rest of the texts match. If not, the scanners are left at the difference.
    pub fn matches(
        &mut self,
        expected: &mut Scanner<impl Read>,
        actual: &mut Scanner<impl Read>,
    ) -> io::Result<bool> {
        loop {
            let (passed_expected, passed_actual) =
                self.skip_quickly(expected.peek(1)?, actual.peek(1)?);
            expected.advance(passed_expected);
            actual.advance(passed_actual);

            // One careful step, which may cross the end of a buffer or of a text.
            let wanted = expected.peek(1)?.first().copied();
            let got = actual.peek(1)?.first().copied();
            let both_words_end = wanted.is_none_or(is_space) && got.is_none_or(is_space);
            let either_is_space = wanted.is_some_and(is_space) || got.is_some_and(is_space);
            match (wanted, got) {
                (None, None) => return Ok(true),
                _ if both_words_end || (self.between_words && either_is_space) => {
                    skip_spaces(expected)?;
                    self.skipped_odd_space |= skip_spaces(actual)?;
                    self.between_words = true;
                }
                (Some(wanted), Some(got)) if self.same_letter(wanted, got) => {
                    expected.advance(1);
                    actual.advance(1);
                    self.between_words = false;
                }
                _ => return Ok(false),
            }
        }
    }

    #[inline]
    fn same_letter(&self, wanted: u8, got: u8) -> bool {
        wanted == got || (!self.case_sensitive && wanted.eq_ignore_ascii_case(&got))
    }

    /// Applies the rules of `matches` eight bytes at a time, for as long as they are sure to hold.
    /// Returns how many bytes of each side it has passed.
    fn skip_quickly(&mut self, expected: &[u8], actual: &[u8]) -> (usize, usize) {
        let mut in_expected = 0;
        let mut in_actual = 0;
        while let Some(wanted) = expected[in_expected..].first_chunk::<8>()
            && let Some(got) = actual[in_actual..].first_chunk::<8>()
        {
            let difference = u64::from_le_bytes(*wanted) ^ u64::from_le_bytes(*got);
            if difference == 0 {
                in_expected += 8;
                in_actual += 8;
                continue;
            }
            let common = difference.trailing_zeros() as usize / 8;
            in_expected += common;
            in_actual += common;

            let wanted = wanted[common];
            let got = got[common];
            let wanted_space = is_space(wanted);
            // Odd whitespace is left to the careful step, which notes it.
            let got_space = matches!(got, b' ' | b'\t' | b'\n' | b'\r');
            if (wanted_space && got_space)
                || ((wanted_space || got_space) && self.follows_space(expected, in_expected))
            {
                in_expected += usize::from(wanted_space);
                in_actual += usize::from(got_space);
            } else if self.same_letter(wanted, got) {
                in_expected += 1;
                in_actual += 1;
            } else {
                break;
            }
        }
        self.between_words = self.follows_space(expected, in_expected);
        (in_expected, in_actual)
    }

    #[inline]
    fn follows_space(&self, expected: &[u8], index: usize) -> bool {
        if index == 0 {
            self.between_words
        } else {
            is_space(expected[index - 1])
        }
    }
}

/// Moves past whitespace. Says whether any of it was odd: a form feed or a vertical tab.
pub fn skip_spaces(text: &mut Scanner<impl Read>) -> io::Result<bool> {
    let mut odd = false;
    loop {
        let rest = text.peek(1)?;
        let count = rest.iter().take_while(|&&byte| is_space(byte)).count();
        odd |= rest[..count].iter().any(|byte| matches!(byte, 0x0b | 0x0c));
        let finished = count < rest.len() || rest.is_empty();
        text.advance(count);
        if finished {
            return Ok(odd);
        }
    }
}

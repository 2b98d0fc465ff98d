//! Equality but for runs of whitespace and, if wanted, letter case.

use std::io::{self, Read};

use super::scanner::{Scanner, is_space};

pub struct Loose {
    pub case_sensitive: bool,
    /// The last bytes passed on both sides were whitespace, or nothing has been passed.
    pub between_words: bool,
    /// The output held a form feed or a vertical tab where the two differed.
    pub skipped_odd_space: bool,
}

impl Loose {
    /// Goes on from where the scanners are. On a difference it leaves them there.
    pub fn matches(
        &mut self,
        expected: &mut Scanner<impl Read>,
        actual: &mut Scanner<impl Read>,
    ) -> io::Result<bool> {
        loop {
            let (passed_expected, passed_actual) = self.sprint(expected.peek(1)?, actual.peek(1)?);
            expected.advance(passed_expected);
            actual.advance(passed_actual);

            // One careful step, which may cross the end of a buffer or of a text.
            let (ours, theirs) = (
                expected.peek(1)?.first().copied(),
                actual.peek(1)?.first().copied(),
            );
            let (we_pause, they_pause) = (ours.is_none_or(is_space), theirs.is_none_or(is_space));
            match (ours, theirs) {
                (None, None) => return Ok(true),
                _ if (we_pause && they_pause)
                    || (self.between_words
                        && (ours.is_some_and(is_space) || theirs.is_some_and(is_space))) =>
                {
                    skip_spaces(expected)?;
                    self.skipped_odd_space |= skip_spaces(actual)?;
                    self.between_words = true;
                }
                (Some(ours), Some(theirs)) if self.same_letter(ours, theirs) => {
                    expected.advance(1);
                    actual.advance(1);
                    self.between_words = false;
                }
                _ => return Ok(false),
            }
        }
    }

    #[inline]
    fn same_letter(&self, ours: u8, theirs: u8) -> bool {
        ours == theirs || (!self.case_sensitive && ours.eq_ignore_ascii_case(&theirs))
    }

    /// The same rules, eight bytes at a time, for as long as they are sure to hold. Returns how far each side got.
    fn sprint(&mut self, expected: &[u8], actual: &[u8]) -> (usize, usize) {
        let (mut here, mut there) = (0, 0);
        let after_space = |here: usize| {
            if here == 0 {
                self.between_words
            } else {
                is_space(expected[here - 1])
            }
        };
        while let (Some(ours), Some(theirs)) = (
            expected[here..].first_chunk::<8>(),
            actual[there..].first_chunk::<8>(),
        ) {
            let difference = u64::from_le_bytes(*ours) ^ u64::from_le_bytes(*theirs);
            if difference == 0 {
                (here, there) = (here + 8, there + 8);
                continue;
            }
            let common = difference.trailing_zeros() as usize / 8;
            let (ours, theirs) = (ours[common], theirs[common]);
            (here, there) = (here + common, there + common);
            // Odd whitespace is left to the careful step, which notes it.
            let (we_pause, they_pause) = (
                is_space(ours),
                matches!(theirs, b' ' | b'\t' | b'\n' | b'\r'),
            );
            if (we_pause && they_pause) || ((we_pause || they_pause) && after_space(here)) {
                (here, there) = (
                    here + usize::from(we_pause),
                    there + usize::from(they_pause),
                );
            } else if self.same_letter(ours, theirs) {
                (here, there) = (here + 1, there + 1);
            } else {
                break;
            }
        }
        self.between_words = after_space(here);
        (here, there)
    }
}

/// Says whether there was a form feed or a vertical tab among them.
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

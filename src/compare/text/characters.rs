//! Finds the characters that make an output IC.

use std::io::{self, Read};

use super::scanner::Scanner;
use crate::support::visible::visible;

/// Code points, then the 256 bytes that may stand outside any UTF-8 sequence.
const STRAY_BYTES: usize = char::MAX as usize + 1;

fn is_plain(byte: u8) -> bool {
    (0x20..0x7f).contains(&byte) | (byte == b'\t') | (byte == b'\n') | (byte == b'\r')
}

/// Printable ASCII, tab, CR and LF only.
pub fn all_plain(bytes: &[u8]) -> bool {
    // No early exit, so that it vectorises.
    bytes
        .iter()
        .fold(true, |plain, &byte| plain & is_plain(byte))
}

/// Describes the first unusual character of `actual` that `expected` does not hold.
pub fn first_foreign(expected: impl Read, actual: impl Read) -> io::Result<Option<String>> {
    let mut known = vec![false; STRAY_BYTES + 256];
    find_unusual(expected, |unit| {
        known[unit] = true;
        false
    })?;
    Ok(
        find_unusual(actual, |unit| !known[unit])?.map(|(line, unit)| {
            let what = match char::from_u32(unit as u32) {
                Some(character) => format!(
                    "character {} (U+{unit:04X})",
                    visible(character.to_string())
                ),
                None => format!("byte \\x{:02x}", unit - STRAY_BYTES),
            };
            format!("line {line}: invalid {what}")
        }),
    )
}

/// The line and the value of the first unusual character that `wanted` picks.
fn find_unusual(
    text: impl Read,
    mut wanted: impl FnMut(usize) -> bool,
) -> io::Result<Option<(u64, usize)>> {
    let mut text = Scanner::new(text);
    loop {
        let rest = text.peek(4)?;
        let plain = rest.iter().take_while(|&&byte| is_plain(byte)).count();
        if plain > 0 {
            text.advance(plain);
            continue;
        }
        let Some(chunk) = rest[..rest.len().min(4)].utf8_chunks().next() else {
            return Ok(None);
        };
        let (unit, length) = match chunk.valid().chars().next() {
            Some(character) => (character as usize, character.len_utf8()),
            None => (STRAY_BYTES + usize::from(rest[0]), 1),
        };
        if wanted(unit) {
            return Ok(Some((text.window()?.place.line + 1, unit)));
        }
        text.advance(length);
    }
}

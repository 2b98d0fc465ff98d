//! Finds the characters that make an output IC.

use std::io::{self, Read};

use super::scanner::Scanner;
use crate::support::visible::visible;

/// A unit is a character's code point, or this number plus a byte that is part of no character.
const FIRST_STRAY_BYTE: usize = char::MAX as usize + 1;

/// A character or a stray byte that is not plain.
struct Unusual {
    unit: usize,
    line: u64,
}

/// Whether it has only printable ASCII, tab, CR and LF.
pub fn all_plain(bytes: &[u8]) -> bool {
    // No early exit, so that it vectorises.
    bytes
        .iter()
        .fold(true, |plain, &byte| plain & is_plain(byte))
}

/// Describes the first character of `actual` that is neither plain nor in `expected`.
pub fn first_invalid(expected: impl Read, actual: impl Read) -> io::Result<Option<String>> {
    let mut is_expected = vec![false; FIRST_STRAY_BYTE + 256];
    find_unusual(expected, |unit| {
        is_expected[unit] = true;
        false
    })?;
    let Some(Unusual { unit, line }) = find_unusual(actual, |unit| !is_expected[unit])? else {
        return Ok(None);
    };
    Ok(Some(format!("line {line}: invalid {}", name_of(unit))))
}

fn is_plain(byte: u8) -> bool {
    (0x20..0x7f).contains(&byte) | (byte == b'\t') | (byte == b'\n') | (byte == b'\r')
}

fn name_of(unit: usize) -> String {
    match char::from_u32(unit as u32) {
        Some(character) => format!(
            "character {} (U+{unit:04X})",
            visible(character.to_string())
        ),
        None => format!("byte \\x{:02x}", unit - FIRST_STRAY_BYTE),
    }
}

/// Shows `is_wanted` each unit that is not plain, and stops at the first that it picks.
fn find_unusual(
    text: impl Read,
    mut is_wanted: impl FnMut(usize) -> bool,
) -> io::Result<Option<Unusual>> {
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
            None => (FIRST_STRAY_BYTE + usize::from(rest[0]), 1),
        };
        if is_wanted(unit) {
            let line = text.window()?.position.line + 1;
            return Ok(Some(Unusual { unit, line }));
        }
        text.advance(length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_valid_if_it_is_plain_or_expected() {
        let expected = "café\n".as_bytes();
        for (actual, message) in [
            ("éé ~\t\r\n".as_bytes(), None),
            (
                "é\nè".as_bytes(),
                Some("line 2: invalid character è (U+00E8)"),
            ),
            (b"a\0", Some(r"line 1: invalid character \x00 (U+0000)")),
            (b"caf\xe9", Some(r"line 1: invalid byte \xe9")),
        ] {
            assert_eq!(first_invalid(expected, actual).unwrap().as_deref(), message);
        }
    }
}

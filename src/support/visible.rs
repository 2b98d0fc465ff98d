//! Turns any bytes into text that shows what they are and cannot act on a terminal.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

const EXCERPT_COLUMNS: usize = 200;

/// Some lines of a longer text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    pub lines: Vec<String>,
    pub bytes_before: u64,
    pub bytes_after: u64,
}

/// Escapes controls, invisible characters and bytes that are not UTF-8. Escaping twice changes
/// nothing.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            let _ = match character {
                '\t' => text.write_str("\\t"),
                '\r' => text.write_str("\\r"),
                '\n' => text.write_str("\\n"),
                _ if character.is_ascii_control() => write!(text, "\\x{:02x}", character as u32),
                _ if is_invisible(character) => write!(text, "\\u{{{:x}}}", character as u32),
                _ => text.write_char(character),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(
            character,
            '\u{ad}'
                | '\u{61c}'
                | '\u{180e}'
                | '\u{200b}'..='\u{200f}'
                | '\u{202a}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}'
                | '\u{feff}'
                | '\u{fff9}'..='\u{fffb}'
                | '\u{fffe}'
                | '\u{ffff}'
                | '\u{e0000}'..='\u{e007f}'
        )
}

/// The text made [`visible`], and cut to `columns` characters.
pub fn brief(bytes: impl AsRef<[u8]>, columns: usize) -> String {
    let bytes = bytes.as_ref();
    let kept = first_characters(bytes, columns);
    visible(kept) + if kept.len() < bytes.len() { "…" } else { "" }
}

/// Whether a byte of UTF-8 is inside a character, and not its first.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The first `count` characters at most, never part of one.
pub fn first_characters(bytes: &[u8], count: usize) -> &[u8] {
    let bytes = &bytes[..bytes.len().min(4 * count + 1)];
    let mut starts = (0..bytes.len()).filter(|&index| !is_continuation(bytes[index]));
    &bytes[..starts.nth(count).unwrap_or(bytes.len())]
}

/// The last `count` characters at most, never part of one.
pub fn last_characters(bytes: &[u8], count: usize) -> &[u8] {
    let bytes = &bytes[bytes.len().saturating_sub(4 * count)..];
    let mut starts = (0..bytes.len())
        .rev()
        .filter(|&index| !is_continuation(bytes[index]));
    &bytes[starts.nth(count - 1).unwrap_or(0)..]
}

/// The first `count` lines of a text of `total` bytes that begins with `start`.
pub fn head(start: &[u8], total: u64, count: usize) -> Excerpt {
    let lines: Vec<_> = lines_of(start).take(count).collect();
    Excerpt {
        bytes_before: 0,
        bytes_after: total.saturating_sub(total_length(&lines)),
        lines: lines.into_iter().map(start_of_line).collect(),
    }
}

/// The last `count` lines of a text of `total` bytes that finishes with `end`.
pub fn tail(end: &[u8], total: u64, count: usize) -> Excerpt {
    let lines: Vec<_> = lines_of(end).rev().take(count).collect();
    Excerpt {
        bytes_before: total.saturating_sub(total_length(&lines)),
        bytes_after: 0,
        lines: lines.into_iter().rev().map(end_of_line).collect(),
    }
}

/// All the lines of `end`, uncut, which finish a text of `total` bytes.
pub fn whole(end: &[u8], total: u64) -> Excerpt {
    Excerpt {
        bytes_before: total - end.len() as u64,
        bytes_after: 0,
        lines: lines_of(end).map(without_newline).map(visible).collect(),
    }
}

/// All the lines of `start`, uncut, which begin a text of `total` bytes.
pub fn whole_start(start: &[u8], total: u64) -> Excerpt {
    Excerpt {
        bytes_after: total.saturating_sub(start.len() as u64),
        ..whole(start, start.len() as u64)
    }
}

fn lines_of(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

fn total_length(lines: &[&[u8]]) -> u64 {
    lines.iter().map(|line| line.len() as u64).sum()
}

fn without_newline(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

fn start_of_line(line: &[u8]) -> String {
    brief(without_newline(line), EXCERPT_COLUMNS)
}

fn end_of_line(line: &[u8]) -> String {
    let kept = last_characters(line, EXCERPT_COLUMNS);
    let ellipsis = if kept.len() < line.len() { "…" } else { "" };
    format!("{ellipsis}{}", start_of_line(kept))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_stray_bytes_are_escaped_once() {
        let text = visible(b"\x1b[1m\0\x80 \xc3\xa9\xe2\x80\xae\xc2\x9b");
        assert_eq!(text, r"\x1b[1m\x00\x80 é\u{202e}\u{9b}");
        assert_eq!(visible(&text), text);
    }

    #[test]
    fn text_is_cut_between_characters() {
        assert_eq!(brief("ééé", 2), "éé…");
        assert_eq!(brief("😀😀😀", 2), "😀😀…");
        assert_eq!(last_characters("aéé".as_bytes(), 2), "éé".as_bytes());
    }

    #[test]
    fn excerpts_count_what_they_hide() {
        assert_eq!(
            head(b"a\nb\nc", 9, 2),
            Excerpt {
                lines: vec!["a".into(), "b".into()],
                bytes_before: 0,
                bytes_after: 5
            }
        );
        assert_eq!(
            tail(b"a\nb\nc\n", 6, 1),
            Excerpt {
                lines: vec!["c".into()],
                bytes_before: 4,
                bytes_after: 0
            }
        );
    }
}

//! A buffered reader that can say where it is and what lies around that position.

use std::io::{self, Read};

use crate::support::visible::is_continuation;

const CHUNK: usize = 128 << 10;
/// How much of the text before and after a difference is kept to explain it.
const CONTEXT: usize = 4 << 10;

pub struct Scanner<R> {
    pub reader: R,
    buffer: Vec<u8>,
    /// The index in `buffer` of the next unread byte.
    cursor: usize,
    filled: usize,
    ended: bool,
    /// The position of the buffer's first byte.
    start: Position,
}

/// Lines and columns count from 0. A column is a character.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

/// A position in a text, with its surroundings.
#[derive(Debug, Clone, Default)]
pub struct Window {
    pub position: Position,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// `before` reaches the start of the text.
    pub from_start: bool,
    /// `after` reaches the end of the text.
    pub to_end: bool,
}

/// Both texts around a difference.
pub struct Windows {
    pub expected: Window,
    pub actual: Window,
}

impl Position {
    /// The position after `bytes`, which start at this one.
    fn past(self, bytes: &[u8]) -> Self {
        match memchr::memrchr(b'\n', bytes) {
            None => Self {
                column: self.column + count_characters(bytes),
                ..self
            },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
                column: count_characters(&bytes[last + 1..]),
            },
        }
    }
}

fn count_characters(bytes: &[u8]) -> u64 {
    bytes.iter().filter(|&&byte| !is_continuation(byte)).count() as u64
}

impl<R: Read> Scanner<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: Vec::new(),
            cursor: 0,
            filled: 0,
            ended: false,
            start: Position::default(),
        }
    }

    /// The unread bytes in the buffer: at least `wanted` of them, unless the text ends first.
    #[inline]
    pub fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.filled - self.cursor < wanted && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.cursor..self.filled])
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.cursor += count;
    }

    fn refill(&mut self) -> io::Result<()> {
        if self.filled == self.buffer.len() {
            let dropped = self.cursor.saturating_sub(CONTEXT);
            self.start = self.start.past(&self.buffer[..dropped]);
            self.buffer.copy_within(dropped..self.filled, 0);
            self.cursor -= dropped;
            self.filled -= dropped;
            // The buffer grows only as the text proves long: most outputs are a few bytes.
            let capacity = (self.buffer.len() * 8).clamp(256, CHUNK);
            self.buffer.resize(capacity, 0);
        }
        let length = self.reader.read(&mut self.buffer[self.filled..])?;
        self.filled += length;
        self.ended = length == 0;
        Ok(())
    }

    pub fn window(&mut self) -> io::Result<Window> {
        let ahead = self.peek(CONTEXT + 1)?.len();
        let first = self.cursor.saturating_sub(CONTEXT);
        Ok(Window {
            position: self.start.past(&self.buffer[..self.cursor]),
            before: self.buffer[first..self.cursor].to_vec(),
            after: self.buffer[self.cursor..self.cursor + ahead.min(CONTEXT)].to_vec(),
            from_start: first == 0 && self.start == Position::default(),
            to_end: ahead <= CONTEXT,
        })
    }

    /// Reads to the end, showing `inspect` all that was unread. Returns the number of lines in the
    /// whole text.
    pub fn drain(&mut self, mut inspect: impl FnMut(&[u8])) -> io::Result<u64> {
        loop {
            let rest = self.peek(1)?;
            let length = rest.len();
            if length == 0 {
                break;
            }
            inspect(rest);
            self.advance(length);
        }
        let end = &self.buffer[..self.filled];
        let lacks_last_newline = end.last().is_some_and(|&last| last != b'\n');
        Ok(self.start.past(end).line + u64::from(lacks_last_newline))
    }
}

/// Moves both scanners past what they have in common. Returns the last byte passed.
pub fn skip_common(
    left: &mut Scanner<impl Read>,
    right: &mut Scanner<impl Read>,
) -> io::Result<Option<u8>> {
    let mut last = None;
    loop {
        let left_bytes = left.peek(1)?;
        let right_bytes = right.peek(1)?;
        let shorter = left_bytes.len().min(right_bytes.len());
        let common = common_length(&left_bytes[..shorter], &right_bytes[..shorter]);
        last = left_bytes[..common].last().copied().or(last);
        left.advance(common);
        right.advance(common);
        if common < shorter || shorter == 0 {
            return Ok(last);
        }
    }
}

fn common_length(left: &[u8], right: &[u8]) -> usize {
    // Most buffers are equal, and comparing them whole is far quicker.
    if left == right {
        return left.len();
    }
    let pairs = left.iter().zip(right);
    pairs.take_while(|(left, right)| left == right).count()
}

/// As C's `isspace`.
#[inline]
pub fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

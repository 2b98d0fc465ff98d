//! A buffered reader that can say where it is and what lies around that place.

use std::io::{self, Read};

use crate::support::visible::is_continuation;

const CHUNK: usize = 128 << 10;
/// How much of the text before and after a difference is kept to explain it.
pub const CONTEXT: usize = 4 << 10;

pub struct Scanner<R> {
    pub reader: R,
    buffer: Vec<u8>,
    position: usize,
    filled: usize,
    ended: bool,
    /// The place of the buffer's first byte.
    start: Place,
}

/// Both count from 0; the column is in characters.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub line: u64,
    pub column: u64,
}

/// A place in a text, with its surroundings.
#[derive(Debug, Clone, Default)]
pub struct Window {
    pub place: Place,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    /// `before` reaches the start of the text.
    pub from_start: bool,
    /// `after` reaches the end of the text.
    pub to_end: bool,
}

impl Place {
    fn past(self, bytes: &[u8]) -> Self {
        let characters =
            |bytes: &[u8]| bytes.iter().filter(|&&byte| !is_continuation(byte)).count() as u64;
        match memchr::memrchr(b'\n', bytes) {
            None => Self {
                column: self.column + characters(bytes),
                ..self
            },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count() as u64,
                column: characters(&bytes[last + 1..]),
            },
        }
    }
}

impl<R: Read> Scanner<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            buffer: Vec::new(),
            position: 0,
            filled: 0,
            ended: false,
            start: Place::default(),
        }
    }

    /// The unread bytes in the buffer: at least `wanted` of them, unless the text ends first.
    #[inline]
    pub fn peek(&mut self, wanted: usize) -> io::Result<&[u8]> {
        while self.filled - self.position < wanted && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.position..self.filled])
    }

    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.position += count;
    }

    fn refill(&mut self) -> io::Result<()> {
        if self.filled == self.buffer.len() {
            let dropped = self.position.saturating_sub(CONTEXT);
            self.start = self.start.past(&self.buffer[..dropped]);
            self.buffer.copy_within(dropped..self.filled, 0);
            (self.position, self.filled) = (self.position - dropped, self.filled - dropped);
            // It grows only as the text proves long: most outputs are a few bytes.
            self.buffer
                .resize((self.buffer.len() * 8).clamp(256, CHUNK), 0);
        }
        let length = self.reader.read(&mut self.buffer[self.filled..])?;
        self.filled += length;
        self.ended = length == 0;
        Ok(())
    }

    pub fn window(&mut self) -> io::Result<Window> {
        let ahead = self.peek(CONTEXT + 1)?.len();
        let first = self.position.saturating_sub(CONTEXT);
        Ok(Window {
            place: self.start.past(&self.buffer[..self.position]),
            before: self.buffer[first..self.position].to_vec(),
            after: self.buffer[self.position..self.position + ahead.min(CONTEXT)].to_vec(),
            from_start: first == 0 && self.start == Place::default(),
            to_end: ahead <= CONTEXT,
        })
    }

    /// Reads to the end, showing `inspect` all that was unread. Returns the number of lines in the whole text.
    pub fn drain(&mut self, mut inspect: impl FnMut(&[u8])) -> io::Result<u64> {
        loop {
            let rest = self.peek(1)?;
            let length = rest.len();
            if length == 0 {
                let end = self.start.past(&self.buffer[..self.filled]);
                return Ok(end.line
                    + u64::from(
                        self.buffer[..self.filled]
                            .last()
                            .is_some_and(|&last| last != b'\n'),
                    ));
            }
            inspect(rest);
            self.advance(length);
        }
    }
}

/// Moves both past what they have in common. Returns the last byte passed.
pub fn skip_common(
    left: &mut Scanner<impl Read>,
    right: &mut Scanner<impl Read>,
) -> io::Result<Option<u8>> {
    let mut last = None;
    loop {
        let (ours, theirs) = (left.peek(1)?, right.peek(1)?);
        let shorter = ours.len().min(theirs.len());
        let (ours, theirs) = (&ours[..shorter], &theirs[..shorter]);
        let count_common = || {
            ours.iter()
                .zip(theirs)
                .take_while(|(ours, theirs)| ours == theirs)
                .count()
        };
        let common = if ours == theirs {
            shorter
        } else {
            count_common()
        };
        last = ours[..common].last().copied().or(last);
        left.advance(common);
        right.advance(common);
        if common < shorter || shorter == 0 {
            return Ok(last);
        }
    }
}

/// As C's `isspace`.
#[inline]
pub fn is_space(byte: u8) -> bool {
    byte == b' ' || (b'\t'..=b'\r').contains(&byte)
}

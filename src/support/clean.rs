//! Reads text files as people save them, yielding what the clean file would hold.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::Size;

const SETTINGS_LIMIT: Size = Size::mib(4);
pub const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Utf8WithBom,
    Utf16 {
        big_endian: bool,
    },
    /// Text that cannot be decoded without a guess.
    Doubtful(&'static str),
    Binary,
}

impl Encoding {
    /// How many bytes [`Encoding::of`] looks at.
    pub const SAMPLE: usize = 64;

    pub fn of(start: &[u8]) -> Self {
        let start = &start[..start.len().min(Self::SAMPLE)];
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let is_wide = |high: usize| {
            start.len() >= 4 && start.chunks_exact(2).all(|pair| pair[high] == 0 && is_text(pair[1 - high]))
        };
        match start {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Self::Doubtful("is UTF-32"),
            [0xef, 0xbb, 0xbf, ..] => Self::Utf8WithBom,
            [0xff, 0xfe, ..] => Self::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] => Self::Utf16 { big_endian: true },
            _ if is_wide(0) || is_wide(1) => Self::Doubtful("looks like UTF-16 with no byte-order mark"),
            _ if start.starts_with(PNG_SIGNATURE) || start.contains(&0) => Self::Binary,
            _ => Self::Plain,
        }
    }
}

/// Drops a BOM, turns UTF-16 into UTF-8 and CRLF into LF. Binary data passes unchanged.
pub fn decoded<'a>(mut reader: impl Read + 'a) -> io::Result<(Box<dyn Read + 'a>, Encoding)> {
    let mut start = Vec::with_capacity(Encoding::SAMPLE);
    reader.by_ref().take(Encoding::SAMPLE as u64).read_to_end(&mut start)?;
    let encoding = Encoding::of(&start);
    let after = |mark: usize| Cursor::new(start[mark..].to_vec()).chain(reader);
    let text: Box<dyn Read> = match encoding {
        Encoding::Binary => Box::new(after(0)),
        Encoding::Plain => Box::new(LineFeeds::new(after(0))),
        Encoding::Utf8WithBom => Box::new(LineFeeds::new(after(3))),
        Encoding::Utf16 { big_endian } => {
            Box::new(LineFeeds::new(Utf16 { reader: after(2), big_endian, ready: Cursor::default() }))
        }
        Encoding::Doubtful(why) => {
            return Err(io::Error::new(io::ErrorKind::InvalidData, format!("it {why}; save it as UTF-8")));
        }
    };
    Ok((text, encoding))
}

/// [`decoded`], and text that is not empty ends in a newline.
pub fn cleaned<'a>(reader: impl Read + 'a) -> io::Result<FinalNewline<'a>> {
    let (reader, encoding) = decoded(reader)?;
    Ok(FinalNewline { reader, wanted: encoding != Encoding::Binary, last: b'\n', added: false })
}

/// Reads a settings file of any format.
pub fn read_settings(path: &Path) -> Result<String> {
    ensure!(path.is_file(), "it is not a file");
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= SETTINGS_LIMIT.0, "it is over the limit of {SETTINGS_LIMIT} for settings");
    let mut bytes = Vec::new();
    decoded(file)?.0.read_to_end(&mut bytes)?;
    String::from_utf8(bytes).or_else(|error| {
        let line = 1 + memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
        None.context(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}

/// Turns CRLF into LF.
pub struct LineFeeds<R> {
    reader: R,
    /// Read to see what followed a CR, and not yet handed on.
    ahead: Option<u8>,
}

impl<R: Read> LineFeeds<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, ahead: None }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        if let Some(first) = buffer.first_mut()
            && let Some(byte) = self.ahead.take()
        {
            (*first, length) = (byte, 1);
        }
        length += self.reader.read(&mut buffer[length..])?;
        let Some(first_return) = memchr::memchr(b'\r', &buffer[..length]) else { return Ok(length) };

        let mut kept = first_return;
        for index in first_return..length - 1 {
            let (byte, next) = (buffer[index], buffer[index + 1]);
            buffer[kept] = byte;
            kept += usize::from(byte != b'\r' || next != b'\n');
        }
        buffer[kept] = buffer[length - 1];
        let mut next = [0];
        if buffer[kept] == b'\r' && self.reader.read(&mut next)? == 1 {
            if next == *b"\n" { buffer[kept] = b'\n' } else { self.ahead = Some(next[0]) }
        }
        Ok(kept + 1)
    }
}

pub struct FinalNewline<'a> {
    reader: Box<dyn Read + 'a>,
    wanted: bool,
    last: u8,
    added: bool,
}

impl<'a> FinalNewline<'a> {
    /// Passes `reader` through as it is.
    pub fn unwanted(reader: Box<dyn Read + 'a>) -> Self {
        Self { reader, wanted: false, last: b'\n', added: false }
    }

    pub fn was_added(&self) -> bool {
        self.added
    }
}

impl Read for FinalNewline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = self.reader.read(buffer)?;
        if length == 0 && self.wanted && self.last != b'\n' && !buffer.is_empty() {
            (buffer[0], length, self.added) = (b'\n', 1, true);
        }
        self.last = buffer[..length].last().copied().unwrap_or(self.last);
        Ok(length)
    }
}

struct Utf16<R> {
    reader: R,
    big_endian: bool,
    ready: Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    fn units(&mut self, count: u64) -> io::Result<Vec<u16>> {
        let mut bytes = Vec::new();
        self.reader.by_ref().take(2 * count).read_to_end(&mut bytes)?;
        let (pairs, []) = bytes.as_chunks() else { return Err(broken_utf16()) };
        let unit = if self.big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        Ok(pairs.iter().map(|&pair| unit(pair)).collect())
    }
}

fn broken_utf16() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it starts as UTF-16 but does not go on as such; save it as UTF-8")
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let mut units = self.units(1 << 14)?;
            if let Some(0xd800..0xdc00) = units.last() {
                units.extend(self.units(1)?);
            }
            self.ready = Cursor::new(String::from_utf16(&units).map_err(|_| broken_utf16())?.into_bytes());
        }
        self.ready.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(bytes: &[u8]) -> io::Result<String> {
        io::read_to_string(cleaned(bytes)?)
    }

    #[test]
    fn every_way_of_saving_gives_the_clean_text() {
        let text = "é😀 1\n2\n".repeat(5000);
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        for saved in
            [windows.clone().into_bytes(), wide(u16::to_le_bytes), wide(u16::to_be_bytes), text.trim_end().into()]
        {
            assert_eq!(clean(&saved).unwrap(), text);
        }
    }

    #[test]
    fn empty_and_binary_files_stay_as_they_are() {
        assert_eq!(clean(b"").unwrap(), "");
        assert_eq!(clean(b"\xef\xbb\xbf").unwrap(), "");
        assert_eq!(clean(b"\0\x01\r\nx").unwrap(), "\0\x01\r\nx");
    }

    #[test]
    fn a_doubtful_encoding_is_named() {
        assert!(clean(b"1\0\n\0").unwrap_err().to_string().contains("UTF-16 with no byte-order mark"));
        assert!(clean(b"\xff\xfe1\0\n").unwrap_err().to_string().contains("starts as UTF-16"));
    }
}

//! Reads text files as people save them, yielding what the clean file would hold.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::units::Size;

const SETTINGS_LIMIT: Size = Size::mib(4);
pub const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// How much of a file's start says whether it is text.
const SAMPLE_BYTES: usize = 64;

/// Whether a file that starts so is data, which is passed on untouched.
pub fn is_binary(start: &[u8]) -> bool {
    let sample = &start[..start.len().min(SAMPLE_BYTES)];
    Encoding::for_bom(sample).is_none()
        && (sample.starts_with(PNG_SIGNATURE) || sample.contains(&0))
}

/// Whether a file that starts so is text with no byte-order mark.
pub fn is_plain(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_none() && !is_binary(start)
}

/// Decodes text by its byte-order mark, if it has one, and turns CRLF into LF.
pub fn decoded<'a>(reader: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    cleaned(reader).map(|text| text.reader)
}

/// [`decoded`], and text that is not empty ends in a newline.
pub fn cleaned<'a>(mut reader: impl Read + 'a) -> io::Result<FinalNewline<'a>> {
    let mut start = Vec::with_capacity(SAMPLE_BYTES);
    reader
        .by_ref()
        .take(SAMPLE_BYTES as u64)
        .read_to_end(&mut start)?;
    let is_data = is_binary(&start);
    let whole = Cursor::new(start).chain(reader);
    if is_data {
        return Ok(FinalNewline::unwanted(Box::new(whole)));
    }
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(whole);
    Ok(FinalNewline::wanted(Box::new(LineFeeds::new(text))))
}

/// Advice on a text file that holds NUL bytes, as UTF-16 with no byte-order mark does.
pub fn nul_advice(name: &str, text: impl Read) -> Option<String> {
    let mut start = Vec::new();
    decoded(text)
        .ok()?
        .take(4096)
        .read_to_end(&mut start)
        .ok()?;
    if !start.contains(&0) || start.starts_with(PNG_SIGNATURE) {
        return None;
    }
    Some(format!(
        "{name} holds NUL bytes; if it is text, save it as UTF-8"
    ))
}

/// Up to `limit` bytes from the start of a [`decoded`] file, and about how long the whole is.
pub fn read_start(path: &Path, limit: u64) -> io::Result<(Vec<u8>, u64)> {
    let file = File::open(path)?;
    let file_size = file.metadata()?.len();
    let mut start = Vec::new();
    let length = decoded(file)?.take(limit).read_to_end(&mut start)? as u64;
    let total = if length < limit { length } else { file_size };
    Ok((start, total))
}

/// Reads a settings file of any format.
pub fn read_settings(path: &Path) -> Result<String> {
    ensure!(path.is_file(), "it is not a file");
    let file = File::open(path)?;
    ensure!(
        file.metadata()?.len() <= SETTINGS_LIMIT.0,
        "it is over the limit of {SETTINGS_LIMIT} for settings"
    );
    let mut bytes = Vec::new();
    decoded(file)?.read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + memchr::memchr_iter(b'\n', valid).count();
        anyhow!("line {line} is not UTF-8; save the file as UTF-8")
    })
}

/// Turns CRLF into LF.
pub struct LineFeeds<R> {
    reader: R,
    /// A byte that was read to see what followed a CR, and is not yet handed on.
    ahead: Option<u8>,
}

impl<R: Read> LineFeeds<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            ahead: None,
        }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        if let Some(first) = buffer.first_mut()
            && let Some(byte) = self.ahead.take()
        {
            *first = byte;
            length = 1;
        }
        length += self.reader.read(&mut buffer[length..])?;
        let Some(first_return) = memchr::memchr(b'\r', &buffer[..length]) else {
            return Ok(length);
        };

        // Each byte is copied down, and the next one overwrites it if it is the CR of a CRLF.
        let mut kept = first_return;
        for index in first_return..length - 1 {
            let byte = buffer[index];
            let next = buffer[index + 1];
            buffer[kept] = byte;
            kept += usize::from(byte != b'\r' || next != b'\n');
        }
        buffer[kept] = buffer[length - 1];

        // A CR at the end may be half of a CRLF.
        let mut next = [0];
        if buffer[kept] == b'\r' && self.reader.read(&mut next)? == 1 {
            if next == *b"\n" {
                buffer[kept] = b'\n'
            } else {
                self.ahead = Some(next[0])
            }
        }
        Ok(kept + 1)
    }
}

/// Adds a newline to a text that is not empty and lacks one at its end.
pub struct FinalNewline<'a> {
    reader: Box<dyn Read + 'a>,
    is_wanted: bool,
    last_byte: u8,
    was_added: bool,
}

impl<'a> FinalNewline<'a> {
    /// Passes `reader` through as it is.
    pub fn unwanted(reader: Box<dyn Read + 'a>) -> Self {
        Self {
            reader,
            is_wanted: false,
            last_byte: b'\n',
            was_added: false,
        }
    }

    fn wanted(reader: Box<dyn Read + 'a>) -> Self {
        Self {
            is_wanted: true,
            ..Self::unwanted(reader)
        }
    }

    pub fn was_added(&self) -> bool {
        self.was_added
    }
}

impl Read for FinalNewline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = self.reader.read(buffer)?;
        let has_ended = length == 0 && !buffer.is_empty();
        if has_ended && self.is_wanted && self.last_byte != b'\n' {
            buffer[0] = b'\n';
            length = 1;
            self.was_added = true;
        }
        if let Some(&last) = buffer[..length].last() {
            self.last_byte = last;
        }
        Ok(length)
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
        let wide =
            |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        for saved in [
            windows.clone().into_bytes(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
            text.trim_end().into(),
        ] {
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
    fn no_encoding_is_guessed() {
        assert_eq!(clean(b"1\0\n\0").unwrap(), "1\0\n\0");
        let mut latin = Vec::new();
        decoded(&b"\xef\xbb\xbfcaf\xe9"[..])
            .unwrap()
            .read_to_end(&mut latin)
            .unwrap();
        assert_eq!(latin, b"caf\xe9");
    }
}

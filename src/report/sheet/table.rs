//! A CSV file whose cells can be replaced, while every other byte stays as it was.

use std::borrow::Cow;
use std::ops::Range;

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16LE, WINDOWS_1252};

/// Those that Moodle and Canvas read. Where the first line holds as many of two, the later wins.
const SEPARATORS: [u8; 4] = [b':', b'\t', b';', b','];

pub struct Table {
    /// The first is the row of titles. Blank rows are left out.
    pub rows: Vec<Row>,
    /// The file without its byte-order mark. UTF-16 is held as UTF-8.
    text: Vec<u8>,
    /// What the byte-order mark says.
    encoding: Option<&'static Encoding>,
    separator: u8,
}

pub struct Row {
    /// The line of the file on which it starts.
    pub line: usize,
    cells: Vec<Cell>,
}

struct Cell {
    /// Its bytes in the text, with any quotes.
    span: Range<usize>,
    value: String,
}

impl Table {
    pub fn parse(file: &[u8]) -> Result<Self> {
        ensure!(
            !file.starts_with(b"PK\x03\x04"),
            "it is a zip or a workbook; name the CSV file that the site gives"
        );
        let (encoding, text) = match Encoding::for_bom(file) {
            None => (None, file.to_vec()),
            Some((encoding, length)) if encoding == UTF_8 => {
                (Some(encoding), file[length..].to_vec())
            }
            Some((encoding, _)) => {
                let (text, is_damaged) = encoding.decode_with_bom_removal(file);
                ensure!(!is_damaged, "it is not valid {}", encoding.name());
                (Some(encoding), text.as_bytes().to_vec())
            }
        };
        ensure!(
            !text.contains(&0),
            "it is not text; save it as CSV in UTF-8"
        );
        let separator = separator_of(&text);
        let rows = rows_of(&text, separator)?;
        ensure!(!rows.is_empty(), "it is empty");
        Ok(Self {
            rows,
            text,
            encoding,
            separator,
        })
    }

    pub fn titles(&self) -> &Row {
        &self.rows[0]
    }

    /// The file, with new values in one column. They come by their rows' indices, in order.
    pub fn with_values(&self, column: usize, values: &[(usize, String)]) -> Vec<u8> {
        let mut text = Vec::new();
        let mut copied = 0;
        for (row, value) in values {
            let span = &self.rows[*row].cells[column].span;
            text.extend(&self.text[copied..span.start]);
            if value.as_bytes().contains(&self.separator) {
                text.extend(format!("\"{value}\"").bytes());
            } else {
                text.extend(value.bytes());
            }
            copied = span.end;
        }
        text.extend(&self.text[copied..]);
        self.encoded(text)
    }

    fn encoded(&self, text: Vec<u8>) -> Vec<u8> {
        let Some(encoding) = self.encoding else {
            return text;
        };
        let marked = ["\u{feff}".as_bytes(), &text].concat();
        if encoding == UTF_8 {
            return marked;
        }
        let bytes_of = if encoding == UTF_16LE {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        };
        let marked = String::from_utf8_lossy(&marked);
        marked.encode_utf16().flat_map(bytes_of).collect()
    }
}

impl Row {
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// A cell's value without the spaces around it. It is empty past the row's end.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.value.trim())
    }
}

/// The one that stands most often between the titles.
fn separator_of(text: &[u8]) -> u8 {
    let mut lines = text.trim_ascii_start().split(is_line_end);
    let pieces = lines.next().unwrap_or_default().split(|&it| it == b'"');
    let unquoted: Vec<_> = pieces.step_by(2).flatten().collect();
    let count = |separator: &u8| unquoted.iter().filter(|it| **it == separator).count();
    SEPARATORS.into_iter().max_by_key(count).unwrap_or(b',')
}

fn rows_of(text: &[u8], separator: u8) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut cells = Vec::new();
    let mut line = 1;
    let mut start = 0;
    while start <= text.len() {
        let Some(length) = length_of_cell(&text[start..], separator) else {
            bail!("line {line} has a quote that is never closed");
        };
        let end = start + length;
        cells.push(Cell {
            value: value_of(&text[start..end]),
            span: start..end,
        });
        start = end + 1;
        if text.get(end) == Some(&separator) {
            continue;
        }
        if text[end..].starts_with(b"\r\n") {
            start += 1;
        }
        let cells = std::mem::take(&mut cells);
        let breaks = text[cells[0].span.start..end].iter();
        let height = 1 + breaks.filter(|&&byte| byte == b'\n').count();
        if cells.iter().any(|cell| !cell.value.trim().is_empty()) {
            rows.push(Row { line, cells });
        }
        line += height;
    }
    Ok(rows)
}

/// The length of the cell that `text` starts with. `None` if its quote is never closed.
fn length_of_cell(text: &[u8], separator: u8) -> Option<usize> {
    let mut length = 0;
    // A doubled quote reads as the end of one quoted part and the start of the next.
    while text.get(length) == Some(&b'"') {
        length += 2 + memchr::memchr(b'"', &text[length + 1..])?;
    }
    let rest = text[length..].iter();
    let unquoted = rest.take_while(|byte| **byte != separator && !is_line_end(byte));
    Some(length + unquoted.count())
}

/// A file that is not UTF-8 was most likely saved by Excel, in a Western language.
fn value_of(cell: &[u8]) -> String {
    let text = match str::from_utf8(cell) {
        Ok(text) => Cow::Borrowed(text),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(cell).0,
    };
    match text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(quoted) => quoted.replace("\"\"", "\""),
        None => text.into_owned(),
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

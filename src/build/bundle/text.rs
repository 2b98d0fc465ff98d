//! The text of a bundle, and of the files that go into it.

use std::ops::Range;
use std::path::PathBuf;

use super::line_map::LineMap;

#[derive(Default)]
pub struct Bundle {
    pub text: String,
    pub lines: LineMap,
    /// What may keep it from compiling alone. Each counts if the compiler says its first text.
    pub(super) hints: Vec<(String, String)>,
    finished_lines: usize,
}

pub struct SourceFile {
    pub path: PathBuf,
    /// The path from the root.
    pub name: String,
    pub text: String,
    line_ends: Vec<usize>,
}

impl Bundle {
    /// Adds some of the user's text.
    pub(super) fn copy(&mut self, file: &SourceFile, range: Range<usize>) {
        let first_line = file.line_at(range.start);
        for (line, text) in (first_line..).zip(file.text[range].split_inclusive('\n')) {
            self.write_as(text, &file.name, line);
        }
    }

    /// Adds the judge's own text, whose errors are laid at this line of the user's.
    pub(super) fn write_as(&mut self, text: &str, file: &str, line: u32) {
        for text in text.split_inclusive('\n') {
            self.lines.set(self.finished_lines, file, line);
            self.write(text);
        }
    }

    /// Adds the judge's own text.
    pub(super) fn write(&mut self, text: &str) {
        self.text += text;
        self.finished_lines += text.matches('\n').count();
    }

    /// Adds a line of the judge's own, which never joins the user's last line.
    pub(super) fn write_line(&mut self, line: &str) {
        self.end_line();
        self.write(line);
        self.end_line();
    }

    pub(super) fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.write("\n");
        }
    }

    /// Ends the text with a blank line, unless that would be the first in a block.
    pub(super) fn end_paragraph(&mut self) {
        self.end_line();
        let is_apart = self.text.ends_with("\n\n") || self.text.ends_with("{\n");
        if !self.text.is_empty() && !is_apart {
            self.write("\n");
        }
    }

    pub fn hints_on(&self, output: &str) -> Vec<String> {
        let hints = self.hints.iter().filter(|(sign, _)| output.contains(sign));
        hints.map(|(_, hint)| hint.clone()).collect()
    }
}

impl SourceFile {
    pub fn new(path: PathBuf, name: String, text: String) -> Self {
        Self {
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
            path,
            name,
            text,
        }
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_ends.partition_point(|&end| end < offset) as u32 + 1
    }

    /// As a message names it.
    pub fn place_of(&self, offset: usize) -> String {
        format!("{}:{}", self.name, self.line_at(offset))
    }

    /// Where the next line starts.
    pub fn after_line_at(&self, offset: usize) -> usize {
        let end = self.line_ends.get(self.line_at(offset) as usize - 1);
        end.map_or(self.text.len(), |end| end + 1)
    }
}

//! Finds the words in a path that say whether its file is an input or an expected output.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::support::files;
use crate::workspace::finding::words;

/// The usual extensions. In each list here, what comes first wins over a file that comes later.
pub const INPUT_EXTENSIONS: [&str; 2] = ["inp", "in"];
pub const EXPECTED_EXTENSIONS: [&str; 5] = ["cor", "ans", "png", "sha256", "out"];
const INPUT_WORDS: [&str; 5] = ["input", "inputs", "inp", "in", "stdin"];
const EXPECTED_WORDS: [&str; 18] = [
    "cor", "ans", "answer", "answers", "expected", "correct", "exp", "result", "results", "output",
    "outputs", "out", "stdout", "sol", "res", "ref", "ok", "a",
];
/// The words from this one on have other meanings elsewhere, so they count only as extensions.
const FIRST_VAGUE_WORD: usize = 13;
/// A case's files may have these extensions, or none. They say nothing of the role.
const PLAIN_EXTENSIONS: [&str; 4] = ["txt", "text", "dat", "data"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Input,
    Expected,
}

/// A word of role.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub role: Role,
    /// The word's place in its role's list.
    pub rank: usize,
}

/// A file's path, read as words.
pub struct Reading<'a> {
    pub file: &'a PathBuf,
    /// From the folder that is searched.
    pub path: &'a str,
    /// An extension that says nothing is left out.
    pub words: Vec<(Range<usize>, Option<Mark>)>,
    /// Where the file's own name starts.
    pub name_start: usize,
    /// The file has no extension, or one that says nothing.
    pub is_plain: bool,
}

pub fn is_case_file(path: &Path) -> bool {
    Mark::of_usual_extension(path).is_some()
}

pub fn may_be_a_case(file: &PathBuf, top: &Path) -> bool {
    Reading::of(file, top).is_some()
}

pub fn is_a_readme(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("readme")
}

/// The role that the last word of role in a path gives its file.
pub fn role_in(path: &str) -> Option<Role> {
    let mut spans = words::spans(path).into_iter().rev();
    Some(spans.find_map(|span| Mark::at(path, span))?.role)
}

impl<'a> Reading<'a> {
    /// `None` for a file whose extension is no case's, such as a page or a picture.
    pub fn of(file: &'a PathBuf, top: &Path) -> Option<Self> {
        let path = files::relative(file, top).to_str()?;
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let extension = file.extension().unwrap_or_default().to_str()?;
        let stem_end = path.len() - extension.len();
        let is_plain = extension.is_empty() || position(&PLAIN_EXTENSIONS, extension).is_some();
        let mut folders = path[..name_start].split('/');
        let is_in_a_role_folder = folders.any(|name| Mark::at(name, 0..name.len()).is_some());
        let is_telling =
            !is_plain && (words::is_number(extension) || role_in(&path[stem_end - 1..]).is_some());
        if is_a_readme(file) || !(is_plain || is_telling || is_in_a_role_folder) {
            return None;
        }

        let mut spans = words::spans(if is_telling { path } else { &path[..stem_end] });
        if extension.eq_ignore_ascii_case("txt") && role_in(&path[name_start..]).is_none() {
            // `inputbig.txt` is the input of `big`. But `in/index.txt` is not the input of `dex`.
            let roles = ["input", "output", "in", "out"];
            let count = if is_in_a_role_folder { 2 } else { 4 };
            split_after(&mut spans, path, name_start, &roles[..count]);
        }
        let marked = spans
            .into_iter()
            .map(|span| (span.clone(), Mark::at(path, span)));
        Some(Self {
            file,
            path,
            words: marked.collect(),
            name_start,
            is_plain,
        })
    }

    /// What is left of the path without its words of role. A case's files have the same key.
    pub fn key(&self) -> String {
        let mut key = String::new();
        let mut end = 0;
        for (span, _) in self.words.iter().filter(|(_, mark)| mark.is_none()) {
            let is_in_a_new_part = end > 0 && self.path[end..span.start].contains('/');
            key.push(if is_in_a_new_part { '/' } else { ' ' });
            key += &self.path[span.clone()].to_lowercase();
            end = span.end;
        }
        key
    }

    pub fn marks(&self) -> impl DoubleEndedIterator<Item = Mark> {
        self.words.iter().filter_map(|(_, mark)| *mark)
    }

    /// A word that both paths have, as in `two-in-a-row/`, marks neither of them.
    pub fn is_set_apart_by(&self, mark: Mark, other: &Self) -> bool {
        self.count(mark) > other.count(mark)
    }

    /// It ends in a slash, or is empty.
    pub fn folder(&self) -> &'a str {
        &self.path[..self.name_start]
    }

    /// Whether the file's name has nothing but words of role.
    pub fn is_bare(&self) -> bool {
        let mut words = self.words.iter();
        words.all(|(span, mark)| mark.is_some() || span.start < self.name_start)
    }

    fn count(&self, mark: Mark) -> usize {
        self.marks().filter(|own| *own == mark).count()
    }
}

impl Mark {
    pub fn of_usual_extension(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?;
        Self::among(extension, &INPUT_EXTENSIONS, &EXPECTED_EXTENSIONS)
    }

    fn at(path: &str, word: Range<usize>) -> Option<Self> {
        let is_the_extension = word.end == path.len() && path[..word.start].ends_with('.');
        let mark = Self::among(&path[word], &INPUT_WORDS, &EXPECTED_WORDS)?;
        if mark.rank >= FIRST_VAGUE_WORD && !is_the_extension {
            return None;
        }
        Some(mark)
    }

    fn among(word: &str, inputs: &[&str], expected: &[&str]) -> Option<Self> {
        let (role, rank) = match position(inputs, word) {
            Some(rank) => (Role::Input, rank),
            None => (Role::Expected, position(expected, word)?),
        };
        Some(Self { role, rank })
    }
}

/// Splits the word at `start` after the first of these beginnings that it has.
fn split_after(spans: &mut Vec<Range<usize>>, path: &str, start: usize, beginnings: &[&str]) {
    let name = path[start..].to_ascii_lowercase();
    if let Some(beginning) = beginnings.iter().find(|own| name.starts_with(**own))
        && let Some(index) = spans.iter().position(|span| span.start == start)
        && start + beginning.len() < spans[index].end
    {
        spans[index].start += beginning.len();
        spans.insert(index, start..start + beginning.len());
    }
}

fn position(list: &[&str], word: &str) -> Option<usize> {
    list.iter().position(|own| own.eq_ignore_ascii_case(word))
}

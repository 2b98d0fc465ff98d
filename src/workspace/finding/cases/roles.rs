//! Finds the words in a path that say whether its file is an input or an expected output.

use std::ops::Range;

use crate::workspace::finding::words;

/// Of two files in one role, the one whose word comes first is taken.
const INPUT_WORDS: [&str; 5] = ["input", "inputs", "inp", "in", "stdin"];
const EXPECTED_WORDS: [&str; 13] = [
    "cor", "ans", "answer", "answers", "expected", "correct", "exp", "result", "results", "output",
    "outputs", "out", "stdout",
];
/// These have other meanings elsewhere, so they mark an expected output only as extensions.
const EXPECTED_EXTENSIONS: [&str; 4] = ["sol", "res", "ok", "a"];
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

pub struct Word {
    pub span: Range<usize>,
    pub mark: Option<Mark>,
}

/// A path, read as words.
pub struct Reading<'a> {
    pub path: &'a str,
    /// An extension that says nothing is left out.
    pub words: Vec<Word>,
    /// Where the file's own name starts.
    pub name_start: usize,
    /// The file has no extension, or one that says nothing.
    pub is_plain: bool,
}

impl<'a> Reading<'a> {
    /// `None` for a file whose extension is no case's, such as a page or a picture.
    pub fn of(path: &'a str) -> Option<Self> {
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let (stem, extension) = match path[name_start..].rsplit_once('.') {
            Some((_, extension)) => (&path[..path.len() - extension.len() - 1], extension),
            None => (path, ""),
        };
        let is_in_a_role_folder = path[..name_start]
            .split('/')
            .any(|name| mark_of(name).is_some());
        let mut words = marked_words(stem, 0);
        split_glued_role(&mut words, path, name_start, is_in_a_role_folder);

        let is_plain = extension.is_empty() || position(&PLAIN_EXTENSIONS, extension).is_some();
        let mut of_extension = marked_words(extension, path.len() - extension.len());
        if let Some(rank) = position(&EXPECTED_EXTENSIONS, extension) {
            let rank = EXPECTED_WORDS.len() + rank;
            of_extension[0].mark = Some(Mark {
                role: Role::Expected,
                rank,
            });
        }
        if words::is_number(extension) || of_extension.iter().any(|word| word.mark.is_some()) {
            words.extend(of_extension);
        } else if !is_plain && !is_in_a_role_folder {
            return None;
        }
        Some(Self {
            path,
            words,
            name_start,
            is_plain,
        })
    }

    /// What is left of the path without its words of role. A case's files have the same key.
    pub fn key(&self) -> String {
        let mut key = String::new();
        let mut end = 0;
        for word in self.words.iter().filter(|word| word.mark.is_none()) {
            let is_in_a_new_part = self.path[end..word.span.start].contains('/');
            key.push(if is_in_a_new_part && end > 0 {
                '/'
            } else {
                ' '
            });
            key += &self.path[word.span.clone()].to_lowercase();
            end = word.span.end;
        }
        key
    }

    pub fn count(&self, mark: Mark) -> usize {
        self.marks().filter(|own| *own == mark).count()
    }

    pub fn marks(&self) -> impl DoubleEndedIterator<Item = Mark> {
        self.words.iter().filter_map(|word| word.mark)
    }
}

/// The role that the last word of role in a path gives its file.
pub fn role_in(path: &str) -> Option<Role> {
    let words = marked_words(path, 0);
    Some(words.iter().rev().find_map(|word| word.mark)?.role)
}

fn marked_words(text: &str, offset: usize) -> Vec<Word> {
    let mut words = Vec::new();
    for span in words::spans(text) {
        let mark = mark_of(&text[span.clone()]);
        words.push(Word {
            span: offset + span.start..offset + span.end,
            mark,
        });
    }
    words
}

/// `inputbig.txt` is the input of `big`. But `in/index.txt` is not the input of `dex`.
fn split_glued_role(
    words: &mut Vec<Word>,
    path: &str,
    name_start: usize,
    is_in_a_role_folder: bool,
) {
    let Some(index) = words.iter().position(|word| word.span.start >= name_start) else {
        return;
    };
    let span = words[index].span.clone();
    if words[index..].iter().any(|word| word.mark.is_some()) {
        return;
    }
    let mut starts = vec!["input", "output"];
    if !is_in_a_role_folder {
        starts.extend(["in", "out"]);
    }
    let is_text = path
        .get(path.len().saturating_sub(4)..)
        .is_some_and(|end| end.eq_ignore_ascii_case(".txt"));
    for start in starts {
        let middle = span.start + start.len();
        let fits = path
            .get(span.start..middle)
            .is_some_and(|own| own.eq_ignore_ascii_case(start));
        if fits && is_text {
            let role = Word {
                span: span.start..middle,
                mark: mark_of(start),
            };
            words.splice(
                index..=index,
                [
                    role,
                    Word {
                        span: middle..span.end,
                        mark: None,
                    },
                ],
            );
            return;
        }
    }
}

fn mark_of(word: &str) -> Option<Mark> {
    if let Some(rank) = position(&INPUT_WORDS, word) {
        return Some(Mark {
            role: Role::Input,
            rank,
        });
    }
    let rank = position(&EXPECTED_WORDS, word)?;
    Some(Mark {
        role: Role::Expected,
        rank,
    })
}

fn position(list: &[&str], word: &str) -> Option<usize> {
    list.iter().position(|own| own.eq_ignore_ascii_case(word))
}

//! Says which lines, and which words of them, two short texts have in common.

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::{DiffOp, DiffTag, DiffableStr};

/// Lines with a smaller share of their words in common are unrelated, so no word is marked.
const MIN_SHARE_IN_COMMON: f32 = 0.5;

/// A line in pieces, each of which says whether it has changed.
pub type MarkedLine = Vec<(bool, Vec<u8>)>;

/// The steps that turn `old` into `new`.
///
/// The crate's shorter calls choose an algorithm at run time. That compiles all of its algorithms,
/// which would be a seventh of the judge's code.
pub fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline_raw(&mut steps, old, 0..old.len(), new, 0..new.len(), None);
    steps.into_inner().into_inner().into_ops()
}

/// Marks the words that differ between some lines and the lines that replace them.
pub fn mark_changed_words(old: &[&[u8]], new: &[&[u8]]) -> [Vec<MarkedLine>; 2] {
    let old_words = words_of(old);
    let new_words = words_of(new);
    let operations = operations(&old_words, &new_words);
    if similar::diff_ratio(&operations, old_words.len(), new_words.len()) < MIN_SHARE_IN_COMMON {
        return [unmarked(old), unmarked(new)];
    }

    let mut old_lines = Vec::new();
    let mut new_lines = Vec::new();
    for operation in operations {
        let has_changed = operation.tag() != DiffTag::Equal;
        add_words(
            &mut old_lines,
            &old_words[operation.old_range()],
            has_changed,
        );
        add_words(
            &mut new_lines,
            &new_words[operation.new_range()],
            has_changed,
        );
    }
    [old_lines, new_lines]
}

fn unmarked(lines: &[&[u8]]) -> Vec<MarkedLine> {
    let pieces = lines.iter().map(|line| (false, line.to_vec()));
    pieces.map(|piece| vec![piece]).collect()
}

/// A run of spaces counts as a word.
fn words_of<'a>(lines: &[&'a [u8]]) -> Vec<&'a [u8]> {
    lines
        .iter()
        .flat_map(|line| line.tokenize_words())
        .collect()
}

fn add_words(lines: &mut Vec<MarkedLine>, words: &[&[u8]], has_changed: bool) {
    for word in words {
        match lines.last_mut() {
            Some(line) if !is_complete(line) => add_word(line, word, has_changed),
            _ => lines.push(vec![(has_changed, word.to_vec())]),
        }
    }
}

fn add_word(line: &mut MarkedLine, word: &[u8], has_changed: bool) {
    match line.last_mut() {
        Some((mark, piece)) if *mark == has_changed => piece.extend(word),
        _ => line.push((has_changed, word.to_vec())),
    }
}

fn is_complete(line: &MarkedLine) -> bool {
    line.last().is_some_and(|(_, piece)| piece.ends_with(b"\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<&[u8]> {
        text.split_inclusive('\n').map(str::as_bytes).collect()
    }

    /// The lines, with what has changed in brackets and a bar after each.
    fn drawn(lines: Vec<MarkedLine>) -> String {
        let mut text = String::new();
        for line in lines {
            for (has_changed, piece) in line {
                let piece = String::from_utf8_lossy(&piece).replace('\n', "");
                if has_changed {
                    text += &format!("[{piece}]");
                } else {
                    text += &piece;
                }
            }
            text += "|";
        }
        text
    }

    #[test]
    fn words_are_marked_only_in_lines_that_are_alike() {
        for (old, new, wanted) in [
            ("a b c\n", "a x c\n", ["a [b] c|", "a [x] c|"]),
            ("a b\nc d\n", "a x\ny d\n", ["a [b]|[c] d|", "a [x]|[y] d|"]),
            ("a b\n", "a\n", ["a[ b]|", "a|"]),
            ("a b c\n", "x\n", ["a b c|", "x|"]),
            ("a\n\n", "", ["a||", ""]),
        ] {
            let marked = mark_changed_words(&lines(old), &lines(new));
            assert_eq!(marked.map(drawn), wanted);
        }
    }
}

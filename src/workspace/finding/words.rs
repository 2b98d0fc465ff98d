//! Reads a name as words, so that `Day01`, `day_1` and `day-01` are one name.

use std::ops::Range;
use std::path::Path;

/// Where the words stand. One ends at a sign, between a letter and a digit, and before a capital.
pub fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (start, character) in text.char_indices() {
        let end = start + character.len_utf8();
        match spans.last_mut() {
            _ if !character.is_alphanumeric() => {}
            Some(word) if goes_on(previous, character) => word.end = end,
            _ => spans.push(start..end),
        }
        previous = character;
    }
    spans
}

/// The words, in lower case. A number loses the zeros that it starts with.
pub fn split(text: &str) -> Vec<String> {
    let words = spans(text).into_iter();
    words.map(|span| plain(&text[span])).collect()
}

pub fn of_stem(file: &Path) -> Vec<String> {
    split(&file.file_stem().unwrap_or_default().to_string_lossy())
}

/// What all spellings of a name have in common.
pub fn key(text: &str) -> String {
    join(&split(text))
}

pub fn join(words: &[String]) -> String {
    let mut key = String::new();
    for word in words {
        // `1.1` is not `11`.
        if key.ends_with(|last: char| last.is_ascii_digit())
            && word.starts_with(|first: char| first.is_ascii_digit())
        {
            key.push('.');
        }
        key += word;
    }
    key
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Such a source says nothing of its problem, so its folder must.
pub fn is_main_or_solution(source: &Path) -> bool {
    let stem = source.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("main") || stem.eq_ignore_ascii_case("solution")
}

fn goes_on(previous: char, next: char) -> bool {
    let starts_a_word = previous.is_lowercase() && next.is_uppercase();
    previous.is_alphanumeric()
        && previous.is_ascii_digit() == next.is_ascii_digit()
        && !starts_a_word
}

fn plain(word: &str) -> String {
    if !is_number(word) {
        return word.to_lowercase();
    }
    let zeros = word.len() - word.trim_start_matches('0').len();
    word[zeros.min(word.len() - 1)..].to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_at_signs_digits_and_capitals() {
        for (text, words) in [
            ("A_input0.txt", "a input 0 txt"),
            ("sampleInput007", "sample input 7"),
            ("X.INP", "x inp"),
            ("1000A", "1000 a"),
            ("Año (00)", "año 0"),
            ("--", ""),
        ] {
            assert_eq!(split(text).join(" "), words);
        }
    }

    #[test]
    fn spellings_of_one_name_share_a_key() {
        assert_eq!(key("Two Sets II"), key("two_sets_ii"));
        assert_eq!(key("Day01"), key("day-1"));
        assert_ne!(key("1.1"), key("11"));
    }
}

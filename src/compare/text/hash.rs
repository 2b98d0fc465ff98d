//! Answers that are stored as hashes.

use std::io::{self, Read};

use anyhow::{Result, bail};
use md5::Md5;
use sha2::{Digest, Sha256};

use super::loose::skip_spaces;
use super::scanner::{Scanner, is_space};
use crate::compare::{Content, Finding};
use crate::model::Verdict;
use crate::support::clean::{self, LineFeeds};
use crate::support::visible;

const MD5_DIGITS: usize = 32;
const SHA256_DIGITS: usize = 64;

/// The hex SHA-256 of a text, with surrounding whitespace trimmed and CRLF as LF.
pub fn answer_hash(text: impl Read) -> io::Result<String> {
    hash_with::<Sha256>(text)
}

/// Whether it has the length and the digits of an MD5 or a SHA-256.
pub fn may_be_a_hash(text: &[u8]) -> bool {
    matches!(text.len(), MD5_DIGITS | SHA256_DIGITS) && text.iter().all(u8::is_ascii_hexdigit)
}

/// `hash` is an MD5 or a SHA-256.
pub fn has_hash(actual: &Content, hash: &[u8]) -> io::Result<bool> {
    let own = if hash.len() == MD5_DIGITS {
        hash_with::<Md5>(actual.open()?)
    } else {
        answer_hash(actual.open()?)
    };
    Ok(hash.eq_ignore_ascii_case(own?.as_bytes()))
}

fn hash_with<Hash: Digest + Clone>(text: impl Read) -> io::Result<String> {
    let mut text = Scanner::new(LineFeeds::new(text));
    skip_spaces(&mut text)?;
    // Whitespace counts only if a word follows it, which may be in a later chunk.
    let mut all = Hash::new();
    let mut up_to_last_word = Hash::new();
    text.drain(|chunk| {
        let last_letter = chunk.iter().rposition(|&byte| !is_space(byte));
        let (words, spaces) = chunk.split_at(last_letter.map_or(0, |last| last + 1));
        if !words.is_empty() {
            all.update(words);
            up_to_last_word = all.clone();
        }
        all.update(spaces);
    })?;
    let hash = up_to_last_word.finalize();
    Ok(hash.iter().map(|byte| format!("{byte:02x}")).collect())
}

pub fn compare_hash(expected: &Content, actual: &Content) -> Result<Finding> {
    let mut stored = Vec::new();
    clean::decoded(expected.open()?)?
        .take(4096)
        .read_to_end(&mut stored)?;
    // `sha256sum` puts a file name after the hash.
    let stored = stored
        .split(|&byte| is_space(byte))
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    if stored.len() != SHA256_DIGITS || !may_be_a_hash(stored) {
        bail!("it does not hold a SHA-256 hash of 64 hex digits");
    }
    if has_hash(actual, stored)? {
        Ok(Finding::ACCEPTED)
    } else {
        wrong_hash(actual)
    }
}

pub fn wrong_hash(actual: &Content) -> Result<Finding> {
    let output = actual.first_lines(5)?;
    let message = match &output.lines[..] {
        [] => "printed nothing".to_owned(),
        [only] => format!(
            "got {}, which does not have the stored hash",
            visible::brief(only, 60)
        ),
        _ => "the output does not have the stored hash".to_owned(),
    };
    Ok(Finding::difference(Verdict::WrongAnswer, message)
        .with(|detail| detail.output = Some(output)))
}

//! Answers that are stored as hashes.

use std::io::{self, Read};

use anyhow::{Result, bail};
use md5::Md5;
use sha2::{Digest, Sha256};

use super::scanner::{Scanner, is_space};
use crate::compare::{Content, Finding};
use crate::model::Verdict;
use crate::support::clean::{self, LineFeeds};
use crate::support::visible;

/// The hex SHA-256 of a text, with surrounding whitespace trimmed and CRLF as LF.
pub fn answer_hash(text: impl Read) -> io::Result<String> {
    hash_with::<Sha256>(text)
}

/// Whether it has the length and the digits of an MD5 or a SHA-256.
pub fn may_be_a_hash(text: &[u8]) -> bool {
    matches!(text.len(), 32 | 64) && text.iter().all(u8::is_ascii_hexdigit)
}

/// `hash` is an MD5 or a SHA-256.
pub fn has_hash(actual: &Content, hash: &[u8]) -> io::Result<bool> {
    let own = if hash.len() == 32 {
        hash_with::<Md5>(actual.open()?)
    } else {
        answer_hash(actual.open()?)
    };
    Ok(hash.eq_ignore_ascii_case(own?.as_bytes()))
}

fn hash_with<Hash: Digest + Clone>(text: impl Read) -> io::Result<String> {
    let mut text = Scanner::new(LineFeeds::new(text));
    super::loose::skip_spaces(&mut text)?;
    let (mut all, mut up_to_last_word) = (Hash::new(), Hash::new());
    text.drain(|chunk| {
        let (words, spaces) = chunk.split_at(
            chunk
                .iter()
                .rposition(|&byte| !is_space(byte))
                .map_or(0, |last| last + 1),
        );
        if !words.is_empty() {
            all.update(words);
            up_to_last_word = all.clone();
        }
        all.update(spaces);
    })?;
    Ok(up_to_last_word
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect())
}

pub fn compare_hash(expected: &Content, actual: &Content) -> Result<Finding> {
    let mut stored = Vec::new();
    clean::decoded(expected.open()?)?
        .take(4096)
        .read_to_end(&mut stored)?;
    // `sha256sum` puts a file name after it.
    let stored = stored
        .split(|&byte| is_space(byte))
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    if stored.len() != 64 || !stored.iter().all(u8::is_ascii_hexdigit) {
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
    Ok(Finding::new(Verdict::WrongAnswer, message).with(|detail| detail.output = Some(output)))
}

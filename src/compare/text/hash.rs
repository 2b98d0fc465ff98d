//! `.sha256` answers.

use std::io::{self, Read};

use anyhow::{Result, bail};
use sha2::{Digest, Sha256};

use super::scanner::{Scanner, is_space};
use crate::compare::{Content, Finding};
use crate::model::Verdict;
use crate::support::clean::{self, LineFeeds};
use crate::support::visible;

/// The hex SHA-256 of a text, with surrounding whitespace trimmed and CRLF as LF.
pub fn answer_hash(text: impl Read) -> io::Result<String> {
    let mut text = Scanner::new(LineFeeds::new(text));
    super::loose::skip_spaces(&mut text)?;
    let (mut all, mut up_to_last_word) = (Sha256::new(), Sha256::new());
    text.drain(|chunk| {
        let (words, spaces) =
            chunk.split_at(chunk.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1));
        if !words.is_empty() {
            all.update(words);
            up_to_last_word = all.clone();
        }
        all.update(spaces);
    })?;
    Ok(up_to_last_word.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

pub fn compare_hash(expected: &Content, actual: &Content) -> Result<Finding> {
    let mut stored = Vec::new();
    clean::decoded(expected.open()?)?.take(4096).read_to_end(&mut stored)?;
    // `sha256sum` puts a file name after it.
    let stored = stored.split(|&byte| is_space(byte)).find(|word| !word.is_empty()).unwrap_or_default();
    if stored.len() != 64 || !stored.iter().all(u8::is_ascii_hexdigit) {
        bail!("it does not hold a SHA-256 hash of 64 hex digits");
    }
    if stored.eq_ignore_ascii_case(answer_hash(actual.open()?)?.as_bytes()) {
        return Ok(Finding::ACCEPTED);
    }
    let output = actual.first_lines(5)?;
    let message = match &output.lines[..] {
        [] => "printed nothing".to_owned(),
        [only] => format!("got {}, which does not have the stored hash", visible::brief(only, 60)),
        _ => "the output does not have the stored hash".to_owned(),
    };
    Ok(Finding::new(Verdict::WrongAnswer, message).with(|detail| detail.output = Some(output)))
}

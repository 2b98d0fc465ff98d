//! Takes an answer out of the words around it.

use std::io;

use regex::Regex;

use super::content::Content;
use super::expected::Expected;
use crate::model::{Extract, LabelledAnswer, Rules};

/// How much of an output is searched for the right answer.
const MAX_BYTES: usize = 16 << 10;
const MAX_WORDS: usize = 200;
/// A colour code comes first, so that its last letter does not join the answer.
const WORD: &str = r"\x1b\[[0-9;]*m|(-?[0-9A-Za-z]+(?:[.,/-][0-9A-Za-z]+)*)";

/// The answer as a line of its own. `None` when nothing matches.
pub fn answer(extract: &Extract, output: &Content) -> io::Result<Option<Content>> {
    let output = output.start(usize::MAX)?;
    let Some(found) = extract.find(&output) else {
        return Ok(None);
    };
    let mut line = found.to_vec();
    if !line.ends_with(b"\n") {
        line.push(b'\n');
    }
    Ok(Some(Content::Bytes(line)))
}

/// `None` unless the right answer is one of the output's words.
pub fn labelled(expected: &Expected, output: &Content, rules: &Rules) -> Option<LabelledAnswer> {
    let text = String::from_utf8(output.start(MAX_BYTES).ok()?).ok()?;
    if text.len() >= MAX_BYTES {
        return None;
    }
    let words: Vec<_> = Regex::new(WORD)
        .ok()?
        .captures_iter(&text)
        .filter_map(|found| found.get(1))
        .collect();
    let mut last_words = words.iter().rev().take(MAX_WORDS);
    let word = last_words.find(|word| is_right(word.as_str(), expected, rules))?;
    Some(LabelledAnswer {
        before: text[..word.start()].to_owned(),
        answer: word.as_str().to_owned(),
        after: text[word.end()..].to_owned(),
    })
}

fn is_right(word: &str, expected: &Expected, rules: &Rules) -> bool {
    let finding = expected.compare(&Content::Bytes(format!("{word}\n").into()), rules);
    finding.is_ok_and(|finding| finding.verdict.is_accepted())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::Kind;

    #[test]
    fn the_answer_must_be_a_whole_word() {
        let expected = Expected {
            kind: Kind::Text,
            content: Content::Bytes("233168".into()),
            hash: None,
            is_exact: true,
        };
        for (output, before) in [
            ("The sum is 233168.\n", Some("The sum is ")),
            ("\x1b[1m233168\x1b[0m\n", Some("\x1b[1m")),
            ("Answer: 1233168 or 233168.5\n", None),
        ] {
            let found = labelled(&expected, &Content::Bytes(output.into()), &Rules::default());
            assert_eq!(found.map(|it| it.before).as_deref(), before, "{output}");
        }
    }
}

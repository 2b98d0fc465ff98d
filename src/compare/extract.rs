//! Takes an answer out of the words around it, and finds the pattern that would.

use std::io;

use regex::Regex;

use super::content::Content;
use super::expected::Expected;
use crate::model::{Extract, Rules};

/// How much of an output is searched for a pattern to suggest.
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

/// If the right answer is in the output: advice with a pattern that has been tried on it.
pub fn hint(expected: &Expected, output: &Content, rules: &Rules) -> Option<String> {
    let pattern = working_pattern(expected, output, rules)?;
    Some(format!(
        "the answer is there, among other text; \
         in judge.toml, under [defaults], write: extract = '{pattern}'"
    ))
}

fn working_pattern(expected: &Expected, output: &Content, rules: &Rules) -> Option<String> {
    let text = String::from_utf8(output.start(MAX_BYTES).ok()?).ok()?;
    if text.len() >= MAX_BYTES {
        return None;
    }
    let word = Regex::new(WORD).ok()?;
    let words: Vec<_> = word
        .captures_iter(&text)
        .filter_map(|found| found.get(1))
        .collect();
    for word in words.iter().rev().take(MAX_WORDS) {
        let line = Content::Bytes(format!("{}\n", word.as_str()).into());
        if !is_right(&line, expected, rules) {
            continue;
        }
        for pattern in patterns(&text[..word.start()], &text[word.end()..]) {
            if let Ok(extract) = Extract::try_from(pattern.clone())
                && let Ok(Some(answer)) = answer(&extract, output)
                && is_right(&answer, expected, rules)
            {
                return Some(pattern);
            }
        }
    }
    None
}

fn is_right(answer: &Content, expected: &Expected, rules: &Rules) -> bool {
    let finding = expected.compare(answer, rules);
    finding.is_ok_and(|finding| finding.verdict.is_accepted())
}

/// Patterns for an answer between these texts. The shortest label comes first, as it is the
/// likeliest to suit other problems.
fn patterns(before: &str, after: &str) -> [String; 4] {
    let label = before.rsplit('\n').next().unwrap_or_default();
    let last_word = match label.trim_end().rfind(' ') {
        Some(space) => &label[space + 1..],
        None => label,
    };
    let group = match after.chars().next().filter(|next| !next.is_whitespace()) {
        None => r"(\S+)".to_owned(),
        Some('.') => r"(\S+)\.".to_owned(),
        Some(next) => format!(r"(\S+?){}", literal(&next.to_string())),
    };
    let has_letters = last_word.contains(char::is_alphabetic) || last_word.contains('=');
    let first = if has_letters {
        literal(last_word)
    } else {
        format!("^{}", literal(label))
    };
    let rest_of_line = literal(after.lines().next().unwrap_or_default().trim_end());
    [
        format!("{first}{group}"),
        format!("^{}{group}", literal(label)),
        format!(r"^{}(\S+?){rest_of_line} *$", literal(label)),
        format!(r"\A{}{group}", literal(before)),
    ]
}

/// Matches this text, with any numbers in it. It can stand between TOML's single quotes.
fn literal(text: &str) -> String {
    let mut pattern = String::new();
    for letter in text.chars() {
        match letter {
            '0'..='9' if pattern.ends_with(r"\d+") => {}
            '0'..='9' => pattern += r"\d+",
            '-' => pattern.push(letter),
            _ if letter == '\'' || letter.is_control() => {
                pattern += &format!(r"\x{{{:x}}}", u32::from(letter))
            }
            _ => pattern += &regex::escape(&letter.to_string()),
        }
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::Kind;

    fn pattern(output: &str) -> Option<String> {
        let expected = Expected {
            kind: Kind::Text,
            content: Content::Bytes("233168".into()),
            hash: None,
            is_exact: true,
        };
        let hint = hint(&expected, &Content::Bytes(output.into()), &Rules::default())?;
        Some(hint.split('\'').nth(1).unwrap().to_owned())
    }

    #[test]
    fn the_suggested_pattern_follows_the_label() {
        assert_eq!(
            pattern("Answer: 233168 (3 ms)\n").unwrap(),
            r"Answer: (\S+)"
        );
        assert_eq!(
            pattern("Problem 001: 233168\n").unwrap(),
            r"^Problem \d+: (\S+)"
        );
        assert_eq!(pattern("The sum is 233168.\n").unwrap(), r"is (\S+)\.");
        assert_eq!(pattern("233168\ntook 3 ms\n").unwrap(), r"^(\S+?) *$");
        assert_eq!(
            pattern("\x1b[1m233168\x1b[0m\n").unwrap(),
            r"\x{1b}\[\d+m(\S+?)\x{1b}"
        );
        assert_eq!(pattern("Answer: 1233168 or 233168.5\n"), None);
    }
}

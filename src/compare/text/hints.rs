//! Suggestions for an output that is nearly right, or whose failure may not be the solution's.

use std::collections::HashSet;

use anyhow::Result;

use super::tokens::{Margin, Tokens};
use super::{DEFAULT_EPSILON, Pair};
use crate::compare::{Content, checker_advice};
use crate::model::{Rules, Separator, Verdict};
use crate::support::visible;

/// Trying other checkers reads both texts again, so it is done for sample-sized ones only.
const MAX_BYTES: u64 = 1 << 20;

pub fn hints(pair: &Pair<'_>, verdict: Verdict) -> Result<Vec<String>> {
    if pair.expected.size()?.max(pair.actual.size()?) > MAX_BYTES {
        return Ok(Vec::new());
    }
    let mut hints = Vec::new();
    let (expected, actual) = pair.whole_texts(u64::MAX)?;
    if str::from_utf8(&expected).is_err() && str::from_utf8(&actual).is_ok() {
        hints.push("the expected file is not UTF-8; if it was saved in a legacy encoding, save it as UTF-8".into());
    }
    if expected.contains(&b'\r') && !actual.contains(&b'\r') && !pair.rules.raw {
        hints.push(
            "the expected file has a CR with no LF after it; save it with LF or CRLF line ends"
                .into(),
        );
    }
    if hints.is_empty() && verdict != Verdict::PresentationError {
        hints.extend(first_aside(&expected, &actual).map(|aside| {
            format!(
                "the right answer is there, after other text such as \"{}\"; \
                 remove any prompt or debug line, or print it to standard error",
                visible::brief(aside, 40)
            )
        }));
    }
    Ok(hints)
}

/// If the output is the expected text with prompts and lines of words before its lines: the first of those.
fn first_aside<'a>(expected: &[u8], actual: &'a [u8]) -> Option<&'a [u8]> {
    let (mut wanted, mut asides) = (lines(expected).peekable(), Vec::new());
    for line in lines(actual) {
        // A line after the whole answer is more likely a missing `return`.
        let before = line
            .strip_suffix(*wanted.peek()?)
            .map(<[u8]>::trim_ascii_end);
        // Any other word before an answer may change its meaning, as `not` does.
        let prompt =
            before.filter(|before| before.last().is_none_or(|last| b":=>?".contains(last)));
        wanted.next_if(|_| prompt.is_some());
        asides.extend(Some(prompt.unwrap_or(line)).filter(|aside| !aside.is_empty()));
    }
    // `YES` beside `NO` is one answer too many, and so is `1 is prime` beside `2 is prime`.
    let answers: HashSet<_> = lines(expected).map(shape).collect();
    let is_no_answer = |aside: &&[u8]| {
        aside.iter().any(u8::is_ascii_alphabetic) && !answers.contains(&shape(aside))
    };
    let is_whole = wanted.next().is_none() && !expected.trim_ascii().is_empty();
    asides
        .first()
        .copied()
        .filter(|_| is_whole && asides.iter().all(is_no_answer))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

/// The line with each run of letters as `a`, and each number as `0`.
fn shape(line: &[u8]) -> Vec<u8> {
    let class = |&byte: &u8| match byte {
        b'0'..=b'9' | b'-' => b'0',
        _ if byte.is_ascii_alphabetic() => b'a',
        other => other,
    };
    let mut shape: Vec<_> = line.iter().map(class).collect();
    shape.dedup();
    shape
}

/// Advice on a checker that has been tried, and accepts an output that `std` calls wrong.
pub fn kinder_checker(
    expected: &Content,
    actual: &Content,
    rules: &Rules,
) -> Result<Option<String>> {
    if expected.size()?.max(actual.size()?) > MAX_BYTES {
        return Ok(None);
    }
    let pair = &Pair {
        expected,
        actual,
        rules,
    };
    let (expected, _) = pair.whole_texts(u64::MAX)?;
    if pair
        .unordered(|texts| Ok(super::elastic::one_level(texts, &Separator::newline())))?
        .verdict
        .is_accepted()
    {
        return Ok(Some(checker_advice(
            "`elastic` would accept this: the lines are right, in another order",
            "elastic",
        )));
    }
    // Whole numbers that are merely close are wrong.
    if !expected
        .windows(2)
        .any(|pair| pair[0] == b'.' && pair[1].is_ascii_digit())
    {
        return Ok(None);
    }
    for (absolute, relative) in [
        (DEFAULT_EPSILON, DEFAULT_EPSILON),
        (1e-4, 0.0),
        (1e-3, 0.0),
        (1e-2, 0.0),
    ] {
        let tokens = Tokens {
            margin: Some(Margin { absolute, relative }),
            case_sensitive: true,
            space_sensitive: false,
        };
        if pair.by_tokens(&tokens)?.verdict.is_accepted()
            && pair.loosely(true)?.verdict == Verdict::WrongAnswer
        {
            let option = if relative > 0.0 {
                "epsilon".to_owned()
            } else {
                format!("epsilon,absolute={absolute:e}")
            };
            let what = format!("`epsilon` would accept this: the numbers are within {absolute:e}");
            return Ok(Some(checker_advice(&what, &option)));
        }
    }
    Ok(None)
}

//! Suggestions for an output that is nearly right, or whose failure may not be the solution's.

use std::collections::HashSet;

use anyhow::Result;

use super::checkers;
use super::pair::{TextPair, WholeTexts};
use super::tokens::{Margin, TokenMatcher};
use crate::compare::{Content, checker_advice};
use crate::model::{Hint, Rules, Separator, Verdict};
use crate::support::visible;

/// Trying other checkers reads both texts again, so it is done for sample-sized ones only.
const MAX_BYTES: u64 = 1 << 20;
const NOT_UTF8: &str =
    "the expected file is not UTF-8; if it was saved in a legacy encoding, save it as UTF-8";
const LONE_CR: &str =
    "the expected file has a CR with no LF after it; save it with LF or CRLF line ends";

pub fn hints(pair: &TextPair<'_>, verdict: Verdict) -> Result<Vec<Hint>> {
    if pair.larger_size()? > MAX_BYTES {
        return Ok(Vec::new());
    }
    let mut hints = Vec::new();
    let WholeTexts { expected, actual } = pair.whole_texts(u64::MAX)?;
    if str::from_utf8(&expected).is_err() && str::from_utf8(&actual).is_ok() {
        hints.push(Hint::for_owner(NOT_UTF8));
    }
    if expected.contains(&b'\r') && !actual.contains(&b'\r') && !pair.rules.raw {
        hints.push(Hint::for_owner(LONE_CR));
    }
    if hints.is_empty()
        && verdict != Verdict::PresentationError
        && let Some(extra) = first_extra_text(&expected, &actual)
    {
        hints.push(Hint::Text(format!(
            "the right answer is there, after other text such as \"{}\"; \
             remove any prompt or debug line, or print it to standard error",
            visible::brief(extra, 40)
        )));
    }
    Ok(hints)
}

/// Advice on a checker that has been tried, and accepts an output that `std` calls wrong.
pub fn kinder_checker(expected: &Content, actual: &Content, rules: &Rules) -> Result<Option<Hint>> {
    let pair = TextPair::new(expected, actual, rules);
    if pair.larger_size()? > MAX_BYTES {
        return Ok(None);
    }
    let in_any_order = checkers::elastic(&pair, &Separator::newline())?;
    if in_any_order.verdict.is_accepted() {
        let slip = "the lines are right, in another order";
        return Ok(Some(checker_advice("elastic", slip)));
    }
    // Whole numbers that are merely close are wrong.
    if !has_decimals(&pair.whole_texts(u64::MAX)?.expected) {
        return Ok(None);
    }
    let Some(Margin { absolute, relative }) = narrowest_margin_that_accepts(&pair)? else {
        return Ok(None);
    };
    // An output that differs only in its spacing needs no tolerance.
    let case_sensitive = true;
    if checkers::loosy(&pair, case_sensitive)?.verdict != Verdict::WrongAnswer {
        return Ok(None);
    }
    let checker = if relative > 0.0 {
        "epsilon".to_owned()
    } else {
        format!("epsilon,absolute={absolute:e}")
    };
    let slip = format!("the numbers are within {absolute:e}");
    Ok(Some(checker_advice(&checker, &slip)))
}

fn has_decimals(text: &[u8]) -> bool {
    text.windows(2)
        .any(|pair| pair[0] == b'.' && pair[1].is_ascii_digit())
}

fn narrowest_margin_that_accepts(pair: &TextPair<'_>) -> Result<Option<Margin>> {
    let wider = [1e-4, 1e-3, 1e-2].map(|absolute| Margin {
        absolute,
        relative: 0.0,
    });
    for margin in [Margin::DEFAULT].into_iter().chain(wider) {
        let matcher = TokenMatcher {
            margin: Some(margin),
            case_sensitive: true,
            space_sensitive: false,
        };
        if checkers::by_tokens(pair, &matcher)?.verdict.is_accepted() {
            return Ok(Some(margin));
        }
    }
    Ok(None)
}

/// The first prompt or debug line, if the output is the expected text with those before its lines.
fn first_extra_text<'a>(expected: &[u8], actual: &'a [u8]) -> Option<&'a [u8]> {
    let mut wanted = lines(expected).peekable();
    let mut extras = Vec::new();
    for line in lines(actual) {
        // A line after the whole answer is more likely a missing `return`.
        let answer = wanted.peek()?;
        match prompt_before(answer, line) {
            Some(prompt) => {
                wanted.next();
                extras.push(prompt);
            }
            None => extras.push(line),
        }
    }
    if wanted.next().is_some() || expected.trim_ascii().is_empty() {
        return None;
    }
    extras.retain(|extra| !extra.is_empty());

    // `YES` beside `NO` is one answer too many, and so is `1 is prime` beside `2 is prime`.
    let answer_shapes: HashSet<_> = lines(expected).map(shape).collect();
    for extra in &extras {
        let has_letters = extra.iter().any(u8::is_ascii_alphabetic);
        if !has_letters || answer_shapes.contains(&shape(extra)) {
            return None;
        }
    }
    extras.first().copied()
}

/// The prompt, which may be empty, if the line is a prompt and then `answer`.
fn prompt_before<'a>(answer: &[u8], line: &'a [u8]) -> Option<&'a [u8]> {
    let before = line.strip_suffix(answer)?.trim_ascii_end();
    // Any other word before an answer may change its meaning, as `not` does.
    match before.last() {
        None | Some(b':' | b'=' | b'>' | b'?') => Some(before),
        Some(_) => None,
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.trim_ascii_end()
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii_end)
}

/// The line with each run of letters as `a`, and each number as `0`.
fn shape(line: &[u8]) -> Vec<u8> {
    let mut shape = Vec::new();
    for &byte in line {
        shape.push(match byte {
            b'0'..=b'9' | b'-' => b'0',
            b'a'..=b'z' | b'A'..=b'Z' => b'a',
            other => other,
        });
    }
    shape.dedup();
    shape
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_prompts_and_debug_lines_count_as_extra_text() {
        for (expected, actual, extra) in [
            ("5\n", "Enter a number: 5\n", Some("Enter a number:")),
            ("5\n6\n", "5\n\ndebug x\n6\n", Some("debug x")),
            ("5\n", "5\ndone\n", None),
            ("5\n", "4\n5\n", None),
            ("5\n6\n", "sum: 5\n", None),
            ("prime\n", "not prime\n", None),
            ("NO\n", "YES\nNO\n", None),
        ] {
            let found = first_extra_text(expected.as_bytes(), actual.as_bytes());
            assert_eq!(found, extra.map(str::as_bytes), "{actual:?}");
        }
    }
}

//! Suggestions for a failure that may not be the solution's.

use anyhow::Result;

use super::tokens::{Margin, Tokens};
use super::{DEFAULT_EPSILON, Pair};
use crate::model::{Checker, Separator, Verdict};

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
        hints.push("the expected file has a CR with no LF after it; save it with LF or CRLF line ends".into());
    }
    if verdict == Verdict::WrongAnswer && matches!(pair.rules.checker, Checker::Std { .. }) {
        hints.extend(kinder_checker(pair, &expected)?);
    }
    Ok(hints)
}

/// A downloaded problem may not say which checker it has.
fn kinder_checker(pair: &Pair<'_>, expected: &[u8]) -> Result<Option<String>> {
    let advice = |what: &str, option: &str| {
        format!("{what}; if the problem allows that, pass `--checker {option}` or set `checker` in judge.toml")
    };
    if pair.unordered(|texts| Ok(super::elastic::one_level(texts, &Separator::newline())))?.verdict.is_accepted() {
        return Ok(Some(advice("`elastic` would accept this: the lines are right, in another order", "elastic")));
    }
    // Whole numbers that are merely close are wrong.
    if !expected.windows(2).any(|pair| pair[0] == b'.' && pair[1].is_ascii_digit()) {
        return Ok(None);
    }
    for (absolute, relative) in [(DEFAULT_EPSILON, DEFAULT_EPSILON), (1e-4, 0.0), (1e-3, 0.0), (1e-2, 0.0)] {
        let tokens =
            Tokens { margin: Some(Margin { absolute, relative }), case_sensitive: true, space_sensitive: false };
        if pair.by_tokens(&tokens)?.verdict.is_accepted() && pair.loosely(true)?.verdict == Verdict::WrongAnswer {
            let option = if relative > 0.0 { "epsilon".to_owned() } else { format!("epsilon,absolute={absolute:e}") };
            let what = format!("`epsilon` would accept this: the numbers are within {absolute:e}");
            return Ok(Some(advice(&what, &option)));
        }
    }
    Ok(None)
}

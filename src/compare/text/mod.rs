//! Compares two texts, by any of the built-in checkers.

mod alignment;
mod characters;
mod checkers;
mod describe;
mod diff;
mod elastic;
mod hash;
mod hints;
mod loose;
mod pair;
mod reading;
mod scanner;
#[cfg(test)]
mod tests;
mod tokens;

use anyhow::Result;

pub use self::hash::{answer_hash, compare_hash, has_hash, may_be_a_hash, wrong_hash};
pub use self::hints::kinder_checker;
use self::pair::TextPair;
use super::{Content, Finding};
use crate::model::Rules;
use crate::support::clean;

pub fn compare(expected: &Content, actual: &Content, rules: &Rules) -> Result<Finding> {
    if let (Content::Bytes(expected), Content::Bytes(actual)) = (expected, actual)
        && expected == actual
    {
        return Ok(Finding::ACCEPTED);
    }
    judge(&TextPair::new(expected, actual, rules))
}

fn judge(pair: &TextPair<'_>) -> Result<Finding> {
    let mut finding = checkers::check(pair)?;
    // Cleaning the expected file must never fail an output that is that very file.
    if finding.verdict.is_accepted() || pair.differ_only_by_cleaning()? {
        return Ok(Finding::ACCEPTED);
    }
    if !pair.rules.raw {
        let advice = clean::nul_advice("the expected file", pair.expected.open()?);
        finding.add_advice(advice);
    }
    finding.detail().hints = hints::hints(pair, finding.verdict)?;
    Ok(finding)
}

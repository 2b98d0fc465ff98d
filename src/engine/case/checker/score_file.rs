//! Reads the score that a Kattis validator leaves in its feedback folder.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::model::{ScoreRule, Verdict};
use crate::support::{files, visible};

const SCORE: &str = "score.txt";
const MULTIPLIER: &str = "score_multiplier.txt";

/// An error ends the sentence that starts "the checker".
pub fn read(feedback: &Path, rule: ScoreRule, verdict: Verdict) -> Result<Option<f64>> {
    if rule == ScoreRule::Ignored {
        return Ok(None);
    }
    let has_score = feedback.join(SCORE).is_file();
    let has_multiplier = feedback.join(MULTIPLIER).is_file();
    let name = match (has_score, has_multiplier) {
        (true, true) => bail!("wrote both {SCORE} and {MULTIPLIER}"),
        (true, false) => SCORE,
        (false, true) => MULTIPLIER,
        (false, false) if rule == ScoreRule::Required && verdict.is_accepted() => {
            bail!("accepts the output, but wrote no {SCORE}")
        }
        (false, false) => return Ok(None),
    };
    ensure!(
        verdict.is_accepted(),
        "rejects the output, but wrote {name}"
    );
    let (bytes, _) = files::read_start(&feedback.join(name), 4096)?;
    score_in(name, String::from_utf8_lossy(&bytes).trim(), rule).map(Some)
}

fn score_in(name: &str, text: &str, rule: ScoreRule) -> Result<f64> {
    let number = match text.parse::<f64>() {
        Ok(number) if number.is_finite() => number,
        _ => bail!(
            "wrote \"{}\" in {name}, not a number",
            visible::brief(text, 40)
        ),
    };
    let (highest, unit) = match (rule, name) {
        (ScoreRule::UpTo(points), MULTIPLIER) => (1.0, points),
        (ScoreRule::UpTo(points), _) => (points, 1.0),
        (ScoreRule::Optional | ScoreRule::Required, SCORE) => return Ok(number),
        _ => bail!("wrote {name}, which this problem's scoring does not allow here"),
    };
    // A share such as 100/3 cannot be written in full.
    ensure!(
        (0.0..=highest + 1e-9).contains(&number),
        "wrote {text} in {name}, not a number from 0 to {highest}"
    );
    Ok(number.min(highest) * unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_a_number_that_the_rule_allows() {
        let up_to_20 = ScoreRule::UpTo(20.0);
        for (name, text, rule, score) in [
            (SCORE, "-7.5", ScoreRule::Required, Some(-7.5)),
            (SCORE, "inf", ScoreRule::Optional, None),
            (SCORE, "1", ScoreRule::Forbidden, None),
            (SCORE, "20.0000000001", up_to_20, Some(20.0)),
            (SCORE, "21", up_to_20, None),
            (MULTIPLIER, "0.25", up_to_20, Some(5.0)),
            (MULTIPLIER, "2", up_to_20, None),
            (MULTIPLIER, "1", ScoreRule::Optional, None),
        ] {
            assert_eq!(score_in(name, text, rule).ok(), score, "{text} in {name}");
        }
    }
}

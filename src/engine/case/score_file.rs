//! Reads the score that a Kattis validator leaves in its feedback folder.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::model::ScoreRule;
use crate::support::{files, visible};

const SCORE: &str = "score.txt";
const MULTIPLIER: &str = "score_multiplier.txt";

/// An error ends the sentence that starts "the checker".
pub fn read(feedback: &Path, rule: ScoreRule, is_accepted: bool) -> Result<Option<f64>> {
    if rule == ScoreRule::Ignored {
        return Ok(None);
    }
    let written: Vec<_> = [SCORE, MULTIPLIER]
        .into_iter()
        .filter(|name| feedback.join(name).is_file())
        .collect();
    let name = match written[..] {
        [] if rule == ScoreRule::Required && is_accepted => {
            bail!("accepts the output, but wrote no {SCORE}")
        }
        [] => return Ok(None),
        [name] => name,
        _ => bail!("wrote both {SCORE} and {MULTIPLIER}"),
    };
    ensure!(is_accepted, "rejects the output, but wrote {name}");
    let text = String::from_utf8_lossy(&files::read_start(&feedback.join(name), 4096)?.0)
        .trim()
        .to_owned();
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
    let number = number.with_context(|| {
        format!(
            "wrote \"{}\" in {name}, not a number",
            visible::brief(&text, 40)
        )
    })?;
    match (rule, name) {
        (ScoreRule::UpTo(most), _) => {
            let (limit, unit) = if name == MULTIPLIER {
                (1.0, most)
            } else {
                (most, 1.0)
            };
            // A share such as 100/3 cannot be written in full.
            ensure!(
                (0.0..=limit + 1e-9).contains(&number),
                "wrote {text} in {name}, not a number from 0 to {limit}"
            );
            Ok(Some(number.min(limit) * unit))
        }
        (ScoreRule::Optional | ScoreRule::Required, SCORE) => Ok(Some(number)),
        _ => bail!("wrote {name}, which this problem's scoring does not allow here"),
    }
}

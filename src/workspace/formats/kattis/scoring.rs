//! Translates the scoring keys of a package's files into the `scoring` setting.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::model::{Objective, ScoringForm};
use crate::workspace::formats::yaml::{text, words};
use crate::workspace::scoring::{
    FolderScoring, GraderFlag, OnReject, Scoring, TOP, ValidatorScores,
};

/// What `problem.yaml` says.
pub struct Kind<'a> {
    pub is_scored: bool,
    /// The form to follow if the groups have no key of either.
    pub usual_form: ScoringForm,
    pub has_legacy_verdicts: bool,
    pub validator_scores: ValidatorScores,
    /// Its `grading` or `scoring` table.
    pub grading: &'a Value,
}

/// From a group's file.
pub fn of_folder(file: &Value) -> Result<FolderScoring> {
    let grading = text(&file["grading"]);
    ensure!(
        matches!(&*grading, "" | "default"),
        "grading by `{grading}` is not supported"
    );
    for key in ["scoring", "static_validation", "static_validation_score"] {
        ensure!(
            file[key].is_null() || file[key] == false,
            "`{key}` is not supported"
        );
    }
    let given = |key: &str| Some(&file[key]).filter(|value| !value.is_null());
    let flags = |flags| {
        words(flags)
            .into_iter()
            .map(|flag| word("grader_flags", &flag.into()))
            .collect()
    };
    Ok(FolderScoring {
        on_reject: given("on_reject")
            .map(|value| word("on_reject", value))
            .transpose()?,
        grader_flags: given("grader_flags").map(flags).transpose()?,
        max_score: given("max_score")
            .map(|value| number("max_score", &text(value)))
            .transpose()?,
        score_aggregation: given("score_aggregation")
            .map(|value| word("score_aggregation", value))
            .transpose()?,
        require_pass: given("require_pass").map(words),
        ..scores(file)?
    })
}

/// `None` for a package whose verdict the cases decide by themselves.
pub fn of_package(
    kind: &Kind<'_>,
    mut folders: BTreeMap<String, FolderScoring>,
) -> Result<Option<Scoring>> {
    let on_reject = match &*text(&kind.grading["on_reject"]) {
        "first_error" => Some(OnReject::Break),
        "grade" => Some(OnReject::Continue),
        _ => None,
    };
    // These old keys of the whole problem win over every group's.
    let overall = FolderScoring {
        on_reject,
        ..scores(kind.grading)?
    };
    folders.entry(TOP.into()).or_default();
    folders
        .values_mut()
        .filter(|keys| !keys.is_of_2025())
        .for_each(|keys| *keys = overall.clone().over(keys));
    folders.retain(|_, keys| *keys != FolderScoring::default());

    let form = if folders.values().any(FolderScoring::is_of_2025) {
        ScoringForm::Of2025
    } else if folders.values().any(FolderScoring::is_legacy) {
        ScoringForm::Legacy
    } else {
        kind.usual_form
    };
    let objective = match &kind.grading["objective"] {
        _ if !kind.is_scored => Objective::PassFail,
        Value::Null => Objective::Max,
        other => word("objective", other)?,
    };
    if !kind.is_scored {
        ensure!(
            folders.values().all(|keys| !keys.is_of_2025()),
            "its groups have scores, but its `type` is not `scoring`"
        );
        let has_flags = |keys: &FolderScoring| {
            keys.grader_flags
                .iter()
                .flatten()
                .any(|it| *it != GraderFlag::FirstError)
        };
        let goes_on = |keys: &FolderScoring| {
            kind.has_legacy_verdicts && keys.on_reject == Some(OnReject::Continue)
        };
        if !folders
            .values()
            .any(|keys| has_flags(keys) || goes_on(keys))
        {
            return Ok(None);
        }
    }
    Ok(Some(Scoring {
        form,
        objective,
        validator_scores: kind.validator_scores,
        folders,
    }))
}

fn scores(table: &Value) -> Result<FolderScoring> {
    let score = |key: &str| {
        (!table[key].is_null())
            .then(|| number(key, &text(&table[key])))
            .transpose()
    };
    let range = match &words(&table["range"])[..] {
        [] => None,
        [low, high] => Some([number("range", low)?, number("range", high)?]),
        _ => bail!("`range` is two numbers"),
    };
    let (accept_score, reject_score) = (score("accept_score")?, score("reject_score")?);
    Ok(FolderScoring {
        accept_score,
        reject_score,
        range,
        ..FolderScoring::default()
    })
}

fn number(key: &str, text: &str) -> Result<f64> {
    let number = text
        .replace("unbounded", "inf")
        .parse::<f64>()
        .ok()
        .filter(|number| !number.is_nan());
    number.with_context(|| format!("`{key}` needs a number, not `{text}`"))
}

fn word<T: DeserializeOwned>(key: &str, value: &Value) -> Result<T> {
    T::deserialize(value).with_context(|| format!("`{key}`"))
}

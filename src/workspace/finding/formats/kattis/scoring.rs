//! Translates the scoring keys of a package's files into the `scoring` setting.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::package::KattisPackage;
use crate::model::{Objective, ScoringForm};
use crate::workspace::finding::formats::yaml;
use crate::workspace::settings::scoring::{
    FolderScoring, GraderFlag, OnReject, ScoringOptions, TOP, ValidatorScores,
};

/// Reads the table in a group's file.
pub fn of_folder(table: &Value) -> Result<FolderScoring> {
    let grading = yaml::text(&table["grading"]);
    ensure!(
        matches!(&*grading, "" | "default"),
        "grading by `{grading}` is not supported"
    );
    for key in ["scoring", "static_validation", "static_validation_score"] {
        ensure!(
            table[key].is_null() || table[key] == false,
            "`{key}` is not supported"
        );
    }
    Ok(FolderScoring {
        on_reject: choice(table, "on_reject")?,
        grader_flags: grader_flags(table)?,
        max_score: score(table, "max_score")?,
        score_aggregation: choice(table, "score_aggregation")?,
        require_pass: yaml::get(table, "require_pass").map(yaml::words),
        ..legacy_scores(table)?
    })
}

/// `None` for a package whose verdict the cases decide by themselves.
pub fn of_package(
    package: &KattisPackage<'_>,
    mut folders: BTreeMap<String, FolderScoring>,
    usual_form: ScoringForm,
) -> Result<Option<ScoringOptions>> {
    let grading = &package.metadata.grading;
    apply_overall_keys(grading, &mut folders)?;
    let form = if folders.values().any(FolderScoring::is_of_2025) {
        ScoringForm::Of2025
    } else if folders.values().any(FolderScoring::is_legacy) {
        ScoringForm::Legacy
    } else {
        usual_form
    };
    let mut objective = Objective::PassFail;
    if package.has("scoring") {
        objective = choice(grading, "objective")?.unwrap_or(Objective::Max);
    } else if folders.values().any(FolderScoring::is_of_2025) {
        bail!("its groups have scores, but its `type` is not `scoring`");
    } else if !folders.values().any(|keys| changes_verdicts(keys, package)) {
        return Ok(None);
    }
    Ok(Some(ScoringOptions {
        form,
        objective,
        validator_scores: validator_scores(package),
        folders,
    }))
}

/// The old keys of the whole problem, in `problem.yaml`, win over every group's.
fn apply_overall_keys(
    grading: &Value,
    folders: &mut BTreeMap<String, FolderScoring>,
) -> Result<()> {
    let mut overall = legacy_scores(grading)?;
    overall.on_reject = match &*yaml::text(&grading["on_reject"]) {
        "first_error" => Some(OnReject::Break),
        "grade" => Some(OnReject::Continue),
        _ => None,
    };
    folders.entry(TOP.into()).or_default();
    for keys in folders.values_mut().filter(|keys| !keys.is_of_2025()) {
        *keys = overall.clone().over(keys);
    }
    folders.retain(|_, keys| *keys != FolderScoring::default());
    Ok(())
}

fn changes_verdicts(keys: &FolderScoring, package: &KattisPackage<'_>) -> bool {
    let mut flags = keys.grader_flags.iter().flatten();
    flags.any(|flag| *flag != GraderFlag::FirstError)
        || (package.is_legacy() && keys.on_reject == Some(OnReject::Continue))
}

fn validator_scores(package: &KattisPackage<'_>) -> ValidatorScores {
    match package.validator {
        Some(_) if package.has("score") => ValidatorScores::Always,
        Some(_) if !package.is_legacy() => ValidatorScores::Sometimes,
        _ => ValidatorScores::Never,
    }
}

fn legacy_scores(table: &Value) -> Result<FolderScoring> {
    let range = match &yaml::words(&table["range"])[..] {
        [] => None,
        [low, high] => Some([number("range", low)?, number("range", high)?]),
        _ => bail!("`range` is two numbers"),
    };
    Ok(FolderScoring {
        accept_score: score(table, "accept_score")?,
        reject_score: score(table, "reject_score")?,
        range,
        ..FolderScoring::default()
    })
}

fn grader_flags(table: &Value) -> Result<Option<Vec<GraderFlag>>> {
    let Some(flags) = yaml::get(table, "grader_flags") else {
        return Ok(None);
    };
    serde_json::from_value(yaml::words(flags).into()).context("`grader_flags`")
}

fn score(table: &Value, key: &str) -> Result<Option<f64>> {
    let text = yaml::get(table, key).map(yaml::text);
    text.map(|text| number(key, &text)).transpose()
}

fn number(key: &str, text: &str) -> Result<f64> {
    match text.replace("unbounded", "inf").parse::<f64>() {
        Ok(number) if !number.is_nan() => Ok(number),
        _ => bail!("`{key}` needs a number, not `{text}`"),
    }
}

/// Reads a key whose value is one of a few words.
fn choice<T: DeserializeOwned>(table: &Value, key: &str) -> Result<Option<T>> {
    let choice = yaml::get(table, key).map(T::deserialize).transpose();
    choice.with_context(|| format!("`{key}`"))
}

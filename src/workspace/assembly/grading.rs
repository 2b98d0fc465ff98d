//! Turns both forms of Kattis's scoring into one tree of groups, so that one grader serves them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use crate::model::{
    Aggregation, Case, GradedGroup, GradedItem, Grading, GroupVerdict, Objective, ScoreRule,
    ScoringForm,
};
use crate::support::digest::Hasher;
use crate::support::words;
use crate::workspace::settings::scoring::{
    FolderScoring, GraderFlag, OnReject, ScoreAggregation, ScoringOptions, TOP, ValidatorScores,
};

const SECRET: &str = "secret";
const SAMPLE: &str = "sample";
const ANY_SCORE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Also tells each case what its checker may say of its score.
pub fn of(scoring: &ScoringOptions, cases: &mut [Case]) -> Result<Grading> {
    let names: Vec<_> = cases.iter().map(|case| case.name.as_str()).collect();
    let mut top = tree_of("", &names);
    check_folders(scoring, &top)?;
    match scoring.form {
        ScoringForm::Legacy => fill_legacy(scoring, &mut top, &FolderScoring::default())?,
        ScoringForm::Of2025 => fill_2025(scoring, &mut top, &mut Vec::new(), f64::INFINITY)?,
    }
    set_score_rules(&top, cases);
    Ok(Grading {
        form: scoring.form,
        objective: scoring.objective,
        digest: Hasher::default().value(scoring).finish(),
        top,
    })
}

/// `cases` all start with `prefix`. Items go by the bytes of the folders' and the answers' names.
fn tree_of(prefix: &str, cases: &[&str]) -> GradedGroup {
    let mut items = BTreeMap::new();
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for &case in cases {
        if let Some((folder, _)) = case[prefix.len()..].split_once('/') {
            let folder = format!("{prefix}{folder}");
            folders.entry(folder).or_default().push(case);
        } else {
            items.insert(format!("{case}.ans"), GradedItem::Case(case.to_owned()));
        }
    }
    for (folder, below) in folders {
        let group = tree_of(&format!("{folder}/"), &below);
        items.insert(folder, GradedItem::Group(group));
    }
    GradedGroup {
        name: prefix.trim_end_matches('/').into(),
        items: items.into_values().collect(),
        ..Default::default()
    }
}

fn check_folders(scoring: &ScoringOptions, top: &GradedGroup) -> Result<()> {
    let names: Vec<_> = top.walk().into_iter().map(folder_name).collect();
    for (name, keys) in &scoring.folders {
        ensure!(
            names.contains(&name.as_str()),
            "there is no folder of cases `{name}`{}",
            words::nearest(name, names.iter().copied())
        );
        let is_of_the_other_form = match scoring.form {
            ScoringForm::Legacy => keys.is_of_2025(),
            ScoringForm::Of2025 => keys.is_legacy(),
        };
        ensure!(
            !is_of_the_other_form,
            "`{name}`: the keys of the legacy form and of 2025-09 do not go together"
        );
    }
    ensure!(
        scoring.form == ScoringForm::Legacy || names.contains(&SECRET),
        "there is no folder of cases `{SECRET}`"
    );
    Ok(())
}

fn fill_legacy(
    scoring: &ScoringOptions,
    group: &mut GradedGroup,
    above: &FolderScoring,
) -> Result<()> {
    let keys = keys_of(scoring, group).over(above);
    group.stops_at_failure = keys.on_reject != Some(OnReject::Continue);
    group.accept_score = keys.accept_score.unwrap_or(1.0);
    group.reject_score = keys.reject_score.unwrap_or(0.0);
    group.range = keys.range.unwrap_or(ANY_SCORE);
    group.score_rule = match scoring.validator_scores {
        _ if scoring.objective == Objective::PassFail => ScoreRule::Ignored,
        ValidatorScores::Never => ScoreRule::Forbidden,
        ValidatorScores::Sometimes => ScoreRule::Optional,
        ValidatorScores::Always => ScoreRule::Required,
    };
    for flag in keys.grader_flags.iter().flatten() {
        apply_flag(*flag, group);
    }
    check_legacy(group)?;
    for below in subgroups(group) {
        fill_legacy(scoring, below, &keys)?;
    }
    Ok(())
}

fn apply_flag(flag: GraderFlag, group: &mut GradedGroup) {
    match flag {
        GraderFlag::WorstError | GraderFlag::NoErrors => group.verdict = GroupVerdict::WorstError,
        GraderFlag::FirstError => group.verdict = GroupVerdict::FirstError,
        GraderFlag::AlwaysAccept => group.verdict = GroupVerdict::AlwaysAccept,
        GraderFlag::Sum => group.aggregation = Aggregation::Sum,
        GraderFlag::Avg => group.aggregation = Aggregation::Average,
        GraderFlag::Min => group.aggregation = Aggregation::Min,
        GraderFlag::Max => group.aggregation = Aggregation::Max,
        GraderFlag::IgnoreSample => group.ignores_sample = true,
        GraderFlag::AcceptIfAnyAccepted => group.accepts_if_any = true,
    }
}

fn check_legacy(group: &GradedGroup) -> Result<()> {
    let name = folder_name(group);
    ensure!(
        group.accept_score.is_finite() && group.reject_score.is_finite(),
        "`{name}`: a case's score is a finite number"
    );
    ensure!(
        group.range[0] <= group.range[1],
        "`{name}`: `range` is the lowest score, then the highest"
    );
    // The flag is inherited like any other, and Kattis's grader then fails on a longer list.
    ensure!(
        !group.ignores_sample || group.items.len() <= 2,
        "`{name}` has `ignore_sample`; it is for the top alone, so give that folder \
         `grader_flags` of its own"
    );
    Ok(())
}

/// `passable` gathers the groups that a later one may require.
/// `max_above` is the highest score of the group above.
fn fill_2025(
    scoring: &ScoringOptions,
    group: &mut GradedGroup,
    passable: &mut Vec<String>,
    max_above: f64,
) -> Result<()> {
    let keys = keys_of(scoring, group);
    let name = folder_name(group).to_owned();
    let is_scored = name == SECRET || name.starts_with("secret/");
    ensure!(
        is_scored || !keys.is_of_2025(),
        "`{name}` has no score; only `{SECRET}` and its groups have one"
    );
    let (usual_max, usual_aggregation) = match name.as_str() {
        SECRET => (100.0, ScoreAggregation::Sum),
        _ => (f64::INFINITY, ScoreAggregation::PassFail),
    };
    let max = keys.max_score.unwrap_or(usual_max);
    let aggregation = keys.score_aggregation.unwrap_or(usual_aggregation);
    let is_pass_fail = aggregation == ScoreAggregation::PassFail;
    group.range = [0.0, max];
    group.requires = keys.require_pass.unwrap_or_default();
    for required in &group.requires {
        if !passable.contains(required) {
            bail!(
                "`{name}` requires `{required}`, which is neither `{SAMPLE}` nor an earlier \
                 pass-fail group"
            );
        }
    }
    if is_scored {
        let cases = group.cases().count();
        ensure!(max >= 0.0, "`{name}`: `max_score` is 0 or more");
        ensure!(
            cases == 0 || cases == group.items.len(),
            "`{name}` has both cases and groups"
        );
        if max.is_infinite() {
            ensure!(
                !is_pass_fail && max_above.is_infinite(),
                "`{name}` needs a `max_score`"
            );
            ensure!(
                cases == 0 || scoring.validator_scores != ValidatorScores::Never,
                "`{name}` is unbounded, so it needs a validator that gives scores"
            );
        }
        share_out(max, aggregation, group);
    }
    for below in subgroups(group) {
        fill_2025(scoring, below, passable, max)?;
    }
    if name == SAMPLE || (is_scored && is_pass_fail) {
        passable.push(name);
    }
    Ok(())
}

/// Says what each of the group's own cases is worth.
fn share_out(max: f64, aggregation: ScoreAggregation, group: &mut GradedGroup) {
    let worth = match aggregation {
        ScoreAggregation::PassFail => {
            group.aggregation = Aggregation::AllOrNothing(max);
            group.score_rule = ScoreRule::Forbidden;
            return;
        }
        ScoreAggregation::Sum => {
            group.aggregation = Aggregation::Sum;
            max / group.cases().count().max(1) as f64
        }
        ScoreAggregation::Min => {
            group.aggregation = Aggregation::Min;
            max
        }
    };
    if worth.is_finite() {
        group.accept_score = worth;
        group.score_rule = ScoreRule::UpTo(worth);
    } else {
        group.score_rule = ScoreRule::Required;
    }
}

fn set_score_rules(top: &GradedGroup, cases: &mut [Case]) {
    let groups = top.walk().into_iter();
    let by_folder: HashMap<_, _> = groups.map(|own| (&*own.name, own.score_rule)).collect();
    for case in cases {
        let folder = case.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let rule = by_folder[folder];
        Arc::make_mut(&mut case.rules).score = rule;
        for (_, rules) in &mut case.compiler_rules {
            rules.score = rule;
        }
    }
}

fn keys_of(scoring: &ScoringOptions, group: &GradedGroup) -> FolderScoring {
    let keys = scoring.folders.get(folder_name(group));
    keys.cloned().unwrap_or_default()
}

/// The group's name in the setting.
fn folder_name(group: &GradedGroup) -> &str {
    if group.name.is_empty() {
        TOP
    } else {
        &group.name
    }
}

fn subgroups(group: &mut GradedGroup) -> impl Iterator<Item = &mut GradedGroup> {
    group.items.iter_mut().filter_map(|item| match item {
        GradedItem::Group(group) => Some(group),
        GradedItem::Case(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CASES: [&str; 4] = ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1"];

    fn graded(setting: &str) -> Result<(Grading, [Case; 4])> {
        let mut cases = CASES.map(|name| Case::new(name, Arc::default()));
        let grading = of(&toml::from_str(setting)?, &mut cases)?;
        Ok((grading, cases))
    }

    #[test]
    fn a_legacy_folder_inherits_what_it_leaves_unset() {
        let setting = "folders.secret.accept-score = 5\nfolders.'secret/b'.accept-score = 7";
        let (grading, _) = graded(setting).unwrap();
        let groups = grading.top.walk();
        let scores: Vec<_> = groups.iter().map(|group| group.accept_score).collect();
        // The top, sample, secret, secret/a and secret/b.
        assert_eq!(scores, [1.0, 1.0, 5.0, 5.0, 7.0]);
    }

    #[test]
    fn a_sum_shares_its_points_among_its_cases() {
        let setting = "form = '2025-09'
            folders.'secret/a' = { max-score = 60, score-aggregation = 'sum' }
            folders.'secret/b' = { max-score = 40 }";
        let (_, cases) = graded(setting).unwrap();
        let half = ScoreRule::UpTo(30.0);
        assert_eq!(
            cases.map(|case| case.rules.score),
            [ScoreRule::Ignored, half, half, ScoreRule::Forbidden]
        );
    }

    #[test]
    fn keys_that_cannot_work_are_refused() {
        for (form, keys, complaint) in [
            ("legacy", "secrets = {}", "no folder of cases `secrets`"),
            ("legacy", "secret.max-score = 1", "do not go together"),
            ("legacy", "secret.range = [2, 1]", "the lowest score"),
            ("2025-09", "sample.max-score = 1", "`sample` has no score"),
            ("2025-09", "secret = {}", "`secret/a` needs a `max_score`"),
            ("2025-09", "secret.require-pass = ['x']", "requires `x`"),
        ] {
            let error = graded(&format!("form = '{form}'\nfolders.{keys}")).unwrap_err();
            assert!(error.to_string().contains(complaint), "{error}");
        }
    }
}

//! The `scoring` setting, which has Kattis's keys for each folder of cases, and the [`Grading`] that follows from it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::model::{
    Aggregation, Case, GradedGroup, GradedItem, Grading, GroupVerdict, Objective, ScoreRule,
    ScoringForm,
};
use crate::support::digest::Hasher;
use crate::support::words;

/// Names the folder that holds all the cases.
pub const TOP: &str = ".";
pub const SECRET: &str = "secret";
const SAMPLE: &str = "sample";
const ANY_SCORE: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Scoring {
    pub form: ScoringForm,
    pub objective: Objective,
    pub validator_scores: ValidatorScores,
    pub folders: BTreeMap<String, FolderScoring>,
}

/// When the checker gives a case its score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ValidatorScores {
    #[default]
    Never,
    Sometimes,
    Always,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct FolderScoring {
    // The legacy form. A folder inherits these.
    pub on_reject: Option<OnReject>,
    pub grader_flags: Option<Vec<GraderFlag>>,
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<[f64; 2]>,
    // The form of 2025-09.
    pub max_score: Option<f64>,
    pub score_aggregation: Option<ScoreAggregation>,
    pub require_pass: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum OnReject {
    Break,
    Continue,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GraderFlag {
    WorstError,
    NoErrors,
    FirstError,
    AlwaysAccept,
    Sum,
    Avg,
    Min,
    Max,
    IgnoreSample,
    AcceptIfAnyAccepted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ScoreAggregation {
    PassFail,
    Sum,
    Min,
}

impl Scoring {
    /// Also tells each case what its checker may say of its score.
    pub fn grade(&self, cases: &mut [Case]) -> Result<Grading> {
        let mut top = tree_of(
            "",
            &Vec::from_iter(cases.iter().map(|case| case.name.as_str())),
        );
        let names: Vec<_> = top
            .walk()
            .iter()
            .map(|group| key_of(group).to_owned())
            .collect();
        for (name, keys) in &self.folders {
            let nearest = || words::nearest(name, names.iter().map(String::as_str));
            ensure!(
                names.contains(name),
                "there is no folder of cases `{name}`{}",
                nearest()
            );
            let is_foreign = if self.form == ScoringForm::Legacy {
                keys.is_of_2025()
            } else {
                keys.is_legacy()
            };
            ensure!(
                !is_foreign,
                "`{name}`: the keys of the legacy form and of 2025-09 do not go together"
            );
        }
        match self.form {
            ScoringForm::Legacy => self.fill_legacy(&mut top, &FolderScoring::default())?,
            ScoringForm::Of2025 => {
                ensure!(
                    names.iter().any(|name| name == SECRET),
                    "there is no folder of cases `{SECRET}`"
                );
                self.fill_2025(&mut top, &mut Vec::new(), None)?;
            }
        }
        let rules: HashMap<_, _> = top
            .walk()
            .into_iter()
            .map(|group| (&*group.name, group.score_rule))
            .collect();
        for case in cases {
            let rule = rules[case.name.rsplit_once('/').map_or("", |(folder, _)| folder)];
            let others = case.compiler_rules.iter_mut().map(|(_, rules)| rules);
            others
                .chain([Arc::make_mut(&mut case.rules)])
                .for_each(|rules| rules.score = rule);
        }
        Ok(Grading {
            form: self.form,
            objective: self.objective,
            digest: Hasher::default().value(self).finish(),
            top,
        })
    }

    fn keys_of(&self, group: &GradedGroup) -> FolderScoring {
        self.folders.get(key_of(group)).cloned().unwrap_or_default()
    }

    fn fill_legacy(&self, group: &mut GradedGroup, above: &FolderScoring) -> Result<()> {
        let keys = self.keys_of(group).over(above);
        group.stops_at_failure = keys.on_reject != Some(OnReject::Continue);
        (group.accept_score, group.reject_score) = (
            keys.accept_score.unwrap_or(1.0),
            keys.reject_score.unwrap_or(0.0),
        );
        group.range = keys.range.unwrap_or(ANY_SCORE);
        let is_usable = group.accept_score.is_finite() && group.reject_score.is_finite();
        ensure!(
            is_usable,
            "`{}`: a case's score is a finite number",
            key_of(group)
        );
        ensure!(
            group.range[0] <= group.range[1],
            "`{}`: `range` is the lowest score, then the highest",
            key_of(group)
        );
        group.score_rule = match self.validator_scores {
            _ if self.objective == Objective::PassFail => ScoreRule::Ignored,
            ValidatorScores::Never => ScoreRule::Forbidden,
            ValidatorScores::Sometimes => ScoreRule::Optional,
            ValidatorScores::Always => ScoreRule::Required,
        };
        for flag in keys.grader_flags.iter().flatten() {
            match flag {
                GraderFlag::WorstError | GraderFlag::NoErrors => {
                    group.verdict = GroupVerdict::WorstError
                }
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
        // The flag is inherited like any other, and Kattis's grader then fails on a longer list.
        let advice = "it is for the top alone, so give that folder `grader_flags` of its own";
        ensure!(
            !group.ignores_sample || group.items.len() <= 2,
            "`{}` has `ignore_sample`; {advice}",
            key_of(group)
        );
        subgroups(group).try_for_each(|below| self.fill_legacy(below, &keys))
    }

    /// `passable` gathers the groups that a later one may require.
    fn fill_2025(
        &self,
        group: &mut GradedGroup,
        passable: &mut Vec<String>,
        above: Option<f64>,
    ) -> Result<()> {
        let (keys, name) = (self.keys_of(group), key_of(group).to_owned());
        let is_scored = name == SECRET || name.starts_with("secret/");
        ensure!(
            is_scored || !keys.is_of_2025(),
            "`{name}` has no score; only `{SECRET}` and its groups have one"
        );
        let most = keys
            .max_score
            .unwrap_or(if name == SECRET { 100.0 } else { f64::INFINITY });
        let usual = if name == SECRET {
            ScoreAggregation::Sum
        } else {
            ScoreAggregation::PassFail
        };
        let aggregation = keys.score_aggregation.unwrap_or(usual);
        (group.range, group.requires) = ([0.0, most], keys.require_pass.unwrap_or_default());
        if let Some(unknown) = group
            .requires
            .iter()
            .find(|required| !passable.contains(required))
        {
            bail!(
                "`{name}` requires `{unknown}`, which is neither `{SAMPLE}` nor an earlier pass-fail group"
            );
        }
        if is_scored {
            let count = group.cases().count();
            ensure!(most >= 0.0, "`{name}`: `max_score` is 0 or more");
            ensure!(
                count == 0 || count == group.items.len(),
                "`{name}` has both cases and groups"
            );
            let may_be_unbounded =
                aggregation != ScoreAggregation::PassFail && above.is_none_or(f64::is_infinite);
            ensure!(
                most.is_finite() || may_be_unbounded,
                "`{name}` needs a `max_score`"
            );
            let (worth, rule) = match aggregation {
                ScoreAggregation::PassFail => (None, Aggregation::AllOrNothing(most)),
                ScoreAggregation::Sum => (Some(most / count.max(1) as f64), Aggregation::Sum),
                ScoreAggregation::Min => (Some(most), Aggregation::Min),
            };
            (group.aggregation, group.accept_score) =
                (rule, worth.filter(|it| it.is_finite()).unwrap_or_default());
            let bounded = |worth: f64| {
                if worth.is_finite() {
                    ScoreRule::UpTo(worth)
                } else {
                    ScoreRule::Required
                }
            };
            group.score_rule = worth.map_or(ScoreRule::Forbidden, bounded);
            let has_scores = self.validator_scores != ValidatorScores::Never || count == 0;
            ensure!(
                most.is_finite() || has_scores,
                "`{name}` is unbounded, so it needs a validator that gives scores"
            );
        }
        let above = is_scored.then_some(most);
        subgroups(group).try_for_each(|below| self.fill_2025(below, passable, above))?;
        passable.extend(
            (name == SAMPLE || (is_scored && aggregation == ScoreAggregation::PassFail))
                .then_some(name),
        );
        Ok(())
    }
}

impl FolderScoring {
    pub fn is_legacy(&self) -> bool {
        Self::default().over(self) != Self::default()
    }

    pub fn is_of_2025(&self) -> bool {
        self.max_score.is_some() || self.score_aggregation.is_some() || self.require_pass.is_some()
    }

    /// These, with the inherited keys of `base` for whatever they leave unset.
    pub fn over(self, base: &Self) -> Self {
        Self {
            on_reject: self.on_reject.or(base.on_reject),
            grader_flags: self.grader_flags.or_else(|| base.grader_flags.clone()),
            accept_score: self.accept_score.or(base.accept_score),
            reject_score: self.reject_score.or(base.reject_score),
            range: self.range.or(base.range),
            ..self
        }
    }
}

fn key_of(group: &GradedGroup) -> &str {
    if group.name.is_empty() {
        TOP
    } else {
        &group.name
    }
}

fn subgroups(group: &mut GradedGroup) -> impl Iterator<Item = &mut GradedGroup> {
    group.items.iter_mut().filter_map(|item| {
        if let GradedItem::Group(group) = item {
            Some(group)
        } else {
            None
        }
    })
}

/// `cases` all start with `prefix`. The order is that of the bytes of the folders' and the answers' names.
fn tree_of(prefix: &str, cases: &[&str]) -> GradedGroup {
    let (mut items, mut folders) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    for &case in cases {
        match case[prefix.len()..].split_once('/') {
            Some((folder, _)) => folders
                .entry(format!("{prefix}{folder}"))
                .or_default()
                .push(case),
            None => drop(items.insert(format!("{case}.ans"), GradedItem::Case(case.to_owned()))),
        }
    }
    for (folder, below) in folders {
        items.insert(
            folder.clone(),
            GradedItem::Group(tree_of(&format!("{folder}/"), &below)),
        );
    }
    GradedGroup {
        name: prefix.trim_end_matches('/').into(),
        items: items.into_values().collect(),
        ..Default::default()
    }
}

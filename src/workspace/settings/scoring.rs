//! The `scoring` setting, which has Kattis's keys for each folder of cases.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::{Objective, ScoringForm};

/// Names the folder that holds all the cases.
pub const TOP: &str = ".";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ScoringOptions {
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

impl FolderScoring {
    pub fn is_legacy(&self) -> bool {
        Self::default().over(self) != Self::default()
    }

    pub fn is_of_2025(&self) -> bool {
        self.max_score.is_some() || self.score_aggregation.is_some() || self.require_pass.is_some()
    }

    /// These keys, with the inherited keys of `base` for whatever they leave unset.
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

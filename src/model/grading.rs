//! How a problem's cases add up to points.

use serde::{Deserialize, Serialize};

use crate::support::digest::Digest;

#[derive(Debug, Serialize)]
pub enum Scoring {
    /// With no groups, a solution gets only a verdict.
    Groups(Vec<Group>),
    Kattis(Grading),
}

/// Cases that earn their points only when all of them pass.
#[derive(Debug, Clone, Serialize)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub cases: Vec<String>,
}

/// Kattis's scoring, in which cases add up to a verdict and a score, folder by folder.
#[derive(Debug, Clone, Serialize)]
pub struct Grading {
    pub form: ScoringForm,
    pub objective: Objective,
    /// The digest of the settings that it follows from.
    pub digest: Digest,
    /// The group of all the cases.
    pub top: GradedGroup,
}

/// Which version of Kattis's format to follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScoringForm {
    /// The groups give the verdict too, and only an accepted solution has a score.
    #[default]
    #[serde(rename = "legacy")]
    Legacy,
    #[serde(rename = "2025-09")]
    Of2025,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    #[default]
    Max,
    Min,
    /// There is only a verdict.
    PassFail,
}

/// What a checker may say of the score of one case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum ScoreRule {
    #[default]
    Ignored,
    Forbidden,
    Optional,
    Required,
    /// It may also give a share of this.
    UpTo(f64),
}

/// A folder of cases.
#[derive(Debug, Clone, Default, Serialize)]
pub struct GradedGroup {
    /// Its path among the cases, which is empty for the top.
    pub name: String,
    /// In the order in which they count.
    pub items: Vec<GradedItem>,
    /// What follows a failed item does not count.
    pub stops_at_failure: bool,
    pub verdict: GroupVerdict,
    pub accepts_if_any: bool,
    /// Only its last item counts.
    pub ignores_sample: bool,
    pub aggregation: Aggregation,
    /// The scores of its own cases, where the checker gives none.
    pub accept_score: f64,
    pub reject_score: f64,
    pub score_rule: ScoreRule,
    /// The lowest and the highest score that it may get.
    pub range: [f64; 2],
    /// Earlier groups that must pass for this one to count.
    pub requires: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub enum GradedItem {
    Case(String),
    Group(GradedGroup),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum GroupVerdict {
    #[default]
    WorstError,
    FirstError,
    AlwaysAccept,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub enum Aggregation {
    #[default]
    Sum,
    Average,
    Min,
    Max,
    AllOrNothing(f64),
}

impl Scoring {
    /// Kattis's scoring has no groups of this kind.
    pub fn groups(&self) -> &[Group] {
        match self {
            Self::Groups(groups) => groups,
            Self::Kattis(_) => &[],
        }
    }

    pub fn kattis(&self) -> Option<&Grading> {
        match self {
            Self::Groups(_) => None,
            Self::Kattis(grading) => Some(grading),
        }
    }
}

impl GradedGroup {
    /// The groups directly in this one.
    pub fn groups(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            GradedItem::Group(group) => Some(group),
            GradedItem::Case(_) => None,
        })
    }

    /// The cases directly in this group.
    pub fn cases(&self) -> impl Iterator<Item = &String> {
        self.items.iter().filter_map(|item| match item {
            GradedItem::Case(name) => Some(name),
            GradedItem::Group(_) => None,
        })
    }

    /// This group and all below it.
    pub fn walk(&self) -> Vec<&Self> {
        let mut all = vec![self];
        all.extend(self.groups().flat_map(Self::walk));
        all
    }
}

//! Holds an output against the expected one: two files in, a [`Finding`] out.
//!
//! Deciding streams through both in linear time. Explaining looks only at a window around the first difference.

mod content;
pub mod extract;
pub mod image;
mod text;

use std::path::Path;

use anyhow::{Context, Result};

pub use self::content::Content;
pub use self::text::{answer_hash, may_be_a_hash};
use crate::model::{Checker, Detail, ExpectedOutput, Rules, Verdict};
use crate::support::clean::PNG_SIGNATURE;
use crate::support::files;

/// A verdict, and unless it is AC, why.
#[derive(Debug, Clone)]
pub struct Finding {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub detail: Option<Box<Detail>>,
    /// From a checker that gives scores.
    pub score: Option<f64>,
    /// It comes from the problem's own checker or interactor.
    pub is_a_ruling: bool,
}

impl Finding {
    pub const ACCEPTED: Self = Self {
        verdict: Verdict::Accepted,
        message: None,
        detail: None,
        score: None,
        is_a_ruling: false,
    };

    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: Some(message.into()),
            ..Self::ACCEPTED
        }
    }

    pub fn reason(&self) -> &str {
        self.message.as_deref().unwrap_or_default()
    }

    pub fn detail(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }

    pub fn with(mut self, add: impl FnOnce(&mut Detail)) -> Self {
        add(self.detail());
        self
    }

    pub fn add_to_message(&mut self, remark: Option<String>) {
        if let (Some(message), Some(remark)) = (&mut self.message, remark) {
            *message = format!("{message}; {remark}");
        }
    }

    /// Turns PE and IC into WA, where the rules have neither.
    pub fn under(mut self, rules: &Rules) -> Self {
        if rules.wrong_is_always_wa
            && matches!(
                self.verdict,
                Verdict::PresentationError | Verdict::InvalidOutput
            )
        {
            self.verdict = Verdict::WrongAnswer;
        }
        self
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}, {}", self.verdict, self.reason())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Image,
    Hash,
}

/// An expected output, opened.
pub struct Expected {
    pub kind: Kind,
    pub content: Content,
    /// A listed answer that may be the hash of the real one.
    pub hash: Option<String>,
    /// It is a puzzle's one answer, for which nothing that is merely close will do.
    pub is_exact: bool,
}

impl Expected {
    pub fn of(expected: &ExpectedOutput) -> Result<Self> {
        match expected {
            ExpectedOutput::File(path) => Self::open(path),
            // With no final newline, an output may have one or not.
            ExpectedOutput::Listed(answer) => Ok(Self {
                kind: Kind::Text,
                content: Content::Bytes(answer.text.clone().into()),
                hash: may_be_a_hash(answer.text.as_bytes()).then(|| answer.text.clone()),
                is_exact: true,
            }),
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let content = Content::load(path)?;
        let start = content.start(128)?;
        if start.starts_with(b"version https://git-lfs.github.com/spec/") {
            anyhow::bail!("it is a Git LFS pointer, not the file; run `git lfs pull`");
        }
        let kind = match files::extension_of(path).as_str() {
            // Only the start of the signature, so that a PNG whose line ends were converted is named as damaged.
            _ if start.starts_with(&PNG_SIGNATURE[..4]) => Kind::Image,
            "png" => Kind::Image,
            "sha256" => Kind::Hash,
            _ => Kind::Text,
        };
        Ok(Self {
            kind,
            content,
            hash: None,
            is_exact: false,
        })
    }

    /// Reads it through, as a comparison would.
    pub fn verify(&self, rules: &Rules) -> Result<()> {
        match self.kind {
            Kind::Image => image::verify(&self.content),
            Kind::Text | Kind::Hash => self.compare(&Content::default(), rules).map(drop),
        }
    }

    /// An error means that the expected file is at fault.
    pub fn compare(&self, actual: &Content, rules: &Rules) -> Result<Finding> {
        let finding = match self.kind {
            Kind::Text => text::compare(&self.content, actual, rules),
            Kind::Hash => text::compare_hash(&self.content, actual),
            Kind::Image => image::compare(&self.content, actual, &rules.checker)
                .context("it is not a usable PNG"),
        };
        let mut finding = finding?.under(rules);
        if let Some(advice) = self.kinder_checker(actual, rules, finding.verdict)? {
            finding.detail().hints.push(advice);
        }
        match self
            .hash
            .as_ref()
            .filter(|_| !finding.verdict.is_accepted())
        {
            Some(hash) if text::has_hash(actual, hash.as_bytes())? => Ok(Finding::ACCEPTED),
            // A long number is far more likely to be the answer itself.
            Some(hash) if hash.contains(char::is_alphabetic) => text::wrong_hash(actual),
            _ => Ok(finding),
        }
    }

    /// Advice on a checker that would accept the output. A downloaded problem may not say which one it has.
    fn kinder_checker(
        &self,
        actual: &Content,
        rules: &Rules,
        verdict: Verdict,
    ) -> Result<Option<String>> {
        if self.is_exact || !matches!(rules.checker, Checker::Std { .. }) {
            return Ok(None);
        }
        let loosy = |slip: &str| {
            Some(checker_advice(
                &format!("`loosy` would accept this: {slip}"),
                "loosy",
            ))
        };
        Ok(match (verdict, self.kind) {
            (Verdict::PresentationError, Kind::Image) => loosy("the images are close"),
            (Verdict::PresentationError, _) => loosy("only spacing or letter case differs"),
            (Verdict::WrongAnswer, Kind::Text) => {
                text::kinder_checker(&self.content, actual, rules)?
            }
            _ => None,
        })
    }
}

fn checker_advice(what: &str, checker: &str) -> String {
    format!(
        "{what}; if the problem allows that, pass `--checker {checker}` or set `checker` in judge.toml"
    )
}

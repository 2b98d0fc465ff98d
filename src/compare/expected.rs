//! Opens an expected output, and chooses the comparer for its kind.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::advice::checker_advice;
use super::content::Content;
use super::finding::Finding;
use super::{image, text};
use crate::model::{Checker, ExpectedOutput, Hint, Rules, Verdict};
use crate::support::clean::PNG_SIGNATURE;
use crate::support::files;

const LFS_POINTER_START: &[u8] = b"version https://git-lfs.github.com/spec/";

/// An expected output, opened.
pub struct Expected {
    pub kind: Kind,
    pub content: Content,
    /// A listed answer that may be the hash of the real one.
    pub hash: Option<String>,
    /// The answer is a puzzle's only one, for which nothing that is merely close will do.
    pub is_exact: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Image,
    Hash,
}

impl Expected {
    pub fn of(expected: &ExpectedOutput) -> Result<Self> {
        match expected {
            ExpectedOutput::File(path) => Self::open(path),
            ExpectedOutput::Listed(answer) => Ok(Self::listed(&answer.text)),
        }
    }

    pub fn open(path: &Path) -> Result<Self> {
        let content = Content::load(path)?;
        let start = content.start(128)?;
        if start.starts_with(LFS_POINTER_START) {
            bail!("it is a Git LFS pointer, not the file; run `git lfs pull`");
        }
        Ok(Self {
            kind: Kind::of(path, &start),
            content,
            hash: None,
            is_exact: false,
        })
    }

    /// Reads the expected output through, as a comparison would.
    pub fn verify(&self, rules: &Rules) -> Result<()> {
        match self.kind {
            Kind::Image => image::verify(&self.content),
            Kind::Text | Kind::Hash => self.compare(&Content::default(), rules).map(drop),
        }
    }

    /// An error means that the expected file is at fault.
    pub fn compare(&self, actual: &Content, rules: &Rules) -> Result<Finding> {
        let finding = match self.kind {
            Kind::Text => text::compare(&self.content, actual, rules)?,
            Kind::Hash => text::compare_hash(&self.content, actual)?,
            Kind::Image => image::compare(&self.content, actual, &rules.checker)
                .context("it is not a usable PNG")?,
        };
        if finding.verdict.is_accepted() {
            return Ok(finding);
        }
        let mut finding = finding.under(rules);
        if let Some(advice) = self.kinder_checker(actual, rules, finding.verdict)? {
            finding.detail().hints.push(advice);
        }
        match &self.hash {
            Some(hash) if text::has_hash(actual, hash.as_bytes())? => Ok(Finding::ACCEPTED),
            // A long number is far more likely to be the answer itself.
            Some(hash) if hash.contains(char::is_alphabetic) => text::wrong_hash(actual),
            _ => Ok(finding),
        }
    }

    /// A listed answer has no final newline, so an output may have one or not.
    fn listed(answer: &str) -> Self {
        let hash = if text::may_be_a_hash(answer.as_bytes()) {
            Some(answer.to_owned())
        } else {
            None
        };
        Self {
            kind: Kind::Text,
            content: Content::Bytes(answer.into()),
            hash,
            is_exact: true,
        }
    }

    /// Advice on a checker that would accept the output. A downloaded problem may not say which
    /// checker it has.
    fn kinder_checker(
        &self,
        actual: &Content,
        rules: &Rules,
        verdict: Verdict,
    ) -> Result<Option<Hint>> {
        if self.is_exact || !matches!(rules.checker, Checker::Std { .. }) {
            return Ok(None);
        }
        let slip = match (verdict, self.kind) {
            (Verdict::PresentationError, Kind::Image) => "the images are close",
            (Verdict::PresentationError, _) => "only spacing or letter case differs",
            (Verdict::WrongAnswer, Kind::Text) => {
                return text::kinder_checker(&self.content, actual, rules);
            }
            _ => return Ok(None),
        };
        Ok(Some(checker_advice("loosy", slip)))
    }
}

impl Kind {
    fn of(path: &Path, start: &[u8]) -> Self {
        // A part of the signature is enough, so that a PNG whose line ends were converted is named
        // as damaged.
        if start.starts_with(&PNG_SIGNATURE[..4]) {
            return Self::Image;
        }
        match files::extension_of(path).as_str() {
            "png" => Self::Image,
            "sha256" => Self::Hash,
            _ => Self::Text,
        }
    }
}

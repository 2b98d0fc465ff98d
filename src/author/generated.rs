//! Compares a generated case with the files that are there, and writes what is missing.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_writer::CaseWriter;
use super::cases::{Answer, CasePlace, input_digest};
use super::changes::Changes;
use crate::compare::{Content, Expected, Kind};
use crate::engine::generate::Made;
use crate::model::{Checker, Rules};

pub struct Writer {
    pub writing: Writing,
    pub cases: CaseWriter,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    Nothing,
    WhatIsMissing,
    WhatDiffersToo,
}

pub enum FileState {
    Unchanged,
    Written(Vec<PathBuf>),
    /// This file is not there, and was not written.
    Missing(PathBuf),
    /// This file was left as it is.
    Differs(PathBuf),
}

impl Writer {
    /// With `raw`, line ends count.
    pub fn settle(&self, place: &CasePlace<'_>, made: Made, raw: bool) -> Result<FileState> {
        let old = place.files_by_role(&self.cases.listings);
        let old_input = old.inputs.first();
        let old_answer = old.expected.first();
        let expected = old_answer.and_then(|file| Expected::open(file).ok());

        let input = Content::File(made.input);
        let has_input = match old_input {
            Some(file) => holds_input(file, &input, raw)?,
            None => false,
        };
        let mut answer = made
            .expected
            .map(|output| Answer::new(output.content, output.is_image));
        let mut has_answer = false;
        if let Some(expected) = &expected
            && let Some(new) = answer.take()
        {
            has_answer = holds_answer(expected, &new, raw);
            answer = Some(stored_like(expected, new)?);
        }

        if has_input {
            return match answer {
                Some(answer) if !has_answer => self.write_answer(place, &answer, old_answer),
                _ => Ok(FileState::Unchanged),
            };
        }
        // An interactive case gets no answer, so an old one would be lost with its input.
        let lost_answer = if has_answer { None } else { old_answer };
        self.write_case(place, &input, answer.as_ref(), old_input.or(lost_answer))
    }

    /// `differing` is an old file whose content would be lost.
    fn write_answer(
        &self,
        place: &CasePlace<'_>,
        answer: &Answer,
        differing: Option<&PathBuf>,
    ) -> Result<FileState> {
        if let Some(file) = differing
            && self.writing != Writing::WhatDiffersToo
        {
            return Ok(FileState::Differs(file.clone()));
        }
        if self.writing == Writing::Nothing {
            return Ok(FileState::Missing(place.answer_path(answer.kind, &[])?));
        }
        let mut changes = Changes::default();
        self.cases.set_answer(&mut changes, place, answer)?;
        Ok(FileState::Written(self.cases.save(changes)?.written))
    }

    /// `differing` is an old file whose content would be lost.
    fn write_case(
        &self,
        place: &CasePlace<'_>,
        input: &Content,
        answer: Option<&Answer>,
        differing: Option<&PathBuf>,
    ) -> Result<FileState> {
        if let Some(file) = differing
            && self.writing != Writing::WhatDiffersToo
        {
            return Ok(FileState::Differs(file.clone()));
        }
        if self.writing == Writing::Nothing {
            return Ok(FileState::Missing(place.input_path()));
        }
        let mut changes = Changes::default();
        self.cases
            .set_case(&mut changes, place, Some(input), answer)?;
        Ok(FileState::Written(self.cases.save(changes)?.written))
    }
}

fn holds_input(old: &Path, input: &Content, raw: bool) -> Result<bool> {
    let old_digest = input_digest(&Content::File(old.to_owned()), raw).ok();
    Ok(old_digest == Some(input_digest(input, raw)?))
}

/// Whether the old file is that answer: the same text, the same pixels, or its hash.
fn holds_answer(old: &Expected, answer: &Answer, raw: bool) -> bool {
    if (old.kind == Kind::Image) != (answer.kind == Kind::Image) {
        return false;
    }
    let rules = Rules {
        checker: Checker::Exact {},
        raw,
        ..Rules::default()
    };
    old.compare(&answer.content, &rules)
        .is_ok_and(|finding| finding.verdict.is_accepted())
}

/// An answer that was stored as a hash stays one.
fn stored_like(old: &Expected, answer: Answer) -> Result<Answer> {
    if old.kind == Kind::Hash && answer.kind == Kind::Text {
        answer.hashed()
    } else {
        Ok(answer)
    }
}

//! Holds a generated case against the files that are there, and writes what is missing.

use std::path::PathBuf;

use anyhow::Result;

use super::case_writer::CaseWriter;
use super::cases::{Answer, CasePlace, input_digest};
use super::changes::Changes;
use crate::compare::{Content, Expected, Kind};
use crate::engine::generate::Made;
use crate::model::{Checker, Rules};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    Nothing,
    WhatIsMissing,
    WhatDiffersToo,
}

pub enum Outcome {
    Unchanged,
    Written(Vec<PathBuf>),
    /// This file is not there, and was not written.
    Missing(PathBuf),
    /// This file was left as it is.
    Differs(PathBuf),
}

pub struct Writer {
    pub writing: Writing,
    pub cases: CaseWriter,
}

impl Writer {
    /// With `raw`, line ends count.
    pub fn settle(&self, place: &CasePlace<'_>, made: Made, raw: bool) -> Result<Outcome> {
        let input = Content::File(made.input);
        let [old_input, old_answer] = place.pair_in(&self.cases.listings);
        let answer = made
            .expected
            .map(|output| Answer::new(output.content, output.is_image));
        let expected = old_answer
            .as_deref()
            .and_then(|file| Expected::open(file).ok());
        let was_hashed = expected.as_ref().is_some_and(|old| old.kind == Kind::Hash);
        let has_input = match &old_input {
            Some(old) => {
                input_digest(&Content::File(old.clone()), raw).ok()
                    == Some(input_digest(&input, raw)?)
            }
            None => false,
        };
        let needs_answer = answer
            .as_ref()
            .is_some_and(|new| !expected.is_some_and(|old| holds(&old, new, raw)));
        // An interactive case gets no answer, so an old one would go with its input.
        let loses_its_answer = needs_answer || (answer.is_none() && !has_input);
        let differing = old_input
            .filter(|_| !has_input)
            .or(old_answer.filter(|_| loses_its_answer));

        let answer = answer
            .map(|it| {
                if was_hashed && it.kind == Kind::Text {
                    it.hashed()
                } else {
                    Ok(it)
                }
            })
            .transpose()?;
        let mut changes = Changes::default();
        match (
            differing,
            answer.as_ref().filter(|_| needs_answer),
            self.writing,
        ) {
            (_, None, _) if has_input => return Ok(Outcome::Unchanged),
            (Some(file), _, Writing::Nothing | Writing::WhatIsMissing) => {
                return Ok(Outcome::Differs(file));
            }
            (_, Some(answer), Writing::Nothing) if has_input => {
                return Ok(Outcome::Missing(place.answer_path(answer.kind, &[])?));
            }
            (.., Writing::Nothing) => return Ok(Outcome::Missing(place.input_path())),
            (_, Some(answer), _) if has_input => {
                self.cases.set_answer(&mut changes, place, answer)?
            }
            _ => self
                .cases
                .set_case(&mut changes, place, Some(&input), answer.as_ref())?,
        }
        Ok(Outcome::Written(self.cases.save(changes)?.written))
    }
}

/// Whether the old file is that answer: the same text, the same pixels, or its hash.
fn holds(old: &Expected, answer: &Answer, raw: bool) -> bool {
    let rules = Rules {
        checker: Checker::Exact {},
        raw,
        ..Rules::default()
    };
    (old.kind == Kind::Image) == (answer.kind == Kind::Image)
        && old
            .compare(&answer.content, &rules)
            .is_ok_and(|finding| finding.verdict.is_accepted())
}

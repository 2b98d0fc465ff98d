//! Runs a solution on its cases, and finds the expected outputs that would change.

use std::path::Path;

use anyhow::{Result, bail};

use crate::author::answers::{self, ListEntry};
use crate::author::cases::Answer;
use crate::cli::choose;
use crate::compare::{Content, Expected, Finding, Kind, image};
use crate::engine::{Output, Produced};
use crate::model::{ANSWER, Case, Checker, IMAGE_FILE, ImageDiff, Problem, Rules, Verdict};
use crate::support::words::counted;

/// How an output stands to the expected one.
pub enum Review<'a> {
    Agrees,
    Differs(Change<'a>),
    Unusable(Finding),
}

pub struct Change<'a> {
    pub problem: &'a Problem,
    pub case: &'a Case,
    pub output: Output,
    pub finding: Finding,
    is_hashed: bool,
}

impl Change<'_> {
    pub fn answer(&self, is_hashed: bool) -> Result<Answer> {
        let answer = Answer::new(self.output.content.clone(), self.output.is_image);
        if is_hashed || (self.is_hashed && answer.kind == Kind::Text) {
            answer.hashed()
        } else {
            Ok(answer)
        }
    }

    /// Its problem's number, if it goes in the list of answers.
    pub fn number(&self) -> Option<u32> {
        answers::number_in_list(self.problem).filter(|_| self.case.name == ANSWER)
    }

    /// Why it is no answer, if it is none.
    fn objection(&self) -> Result<()> {
        if self.case.is_trial()
            && !self.output.is_image
            && self.output.content.start(4096)?.trim_ascii().is_empty()
        {
            bail!("it printed nothing");
        }
        let answer = Answer::new(self.output.content.clone(), self.output.is_image);
        self.number().map_or(Ok(()), |number| {
            ListEntry::new(self.problem, number, &answer).map(drop)
        })
    }
}

/// `stash` is a free path in which the output outlasts the worker's next run.
pub fn review<'a>(
    problem: &'a Problem,
    case: &'a Case,
    produced: Produced,
    stash: &Path,
) -> Result<Review<'a>> {
    let mut output = match produced {
        Produced::Output(output) => output,
        Produced::Failure(failure) => return Ok(Review::Unusable(failure)),
    };
    let rules = Rules {
        checker: if case.rules.checker.external().is_some() {
            Checker::default()
        } else {
            case.rules.checker.clone()
        },
        ..(*case.rules).clone()
    };
    let old = case
        .expected
        .as_ref()
        .map(Expected::of)
        .and_then(Result::ok);
    let had_image = old.as_ref().is_some_and(|old| old.kind == Kind::Image);
    if had_image && !output.is_image {
        return Ok(Review::Unusable(no_image()));
    }
    let alike = old.as_ref().filter(|_| had_image == output.is_image);
    let finding = match alike.and_then(|old| old.compare(&output.content, &rules).ok()) {
        Some(finding) if finding.verdict.is_accepted() => return Ok(Review::Agrees),
        Some(finding) => finding,
        None if output.is_image => {
            let (width, height) = image::dimensions(&output.content)?;
            Finding::new(
                Verdict::WrongAnswer,
                format!("an image of {width}×{height} pixels"),
            )
            .with(|detail| detail.image = Some(ImageDiff::default()))
        }
        None => {
            let excerpt = output.content.first_lines(8)?;
            Finding::new(
                Verdict::WrongAnswer,
                format!("a text of {}", counted(output.content.size()?, "byte")),
            )
            .with(|detail| detail.output = Some(excerpt))
        }
    };
    output.content.save(stash)?;
    output.content = Content::File(stash.to_owned());
    let is_hashed = old.is_some_and(|old| {
        old.kind == Kind::Hash || old.hash.is_some_and(|it| it.contains(char::is_alphabetic))
    });
    let change = Change {
        problem,
        case,
        output,
        finding,
        is_hashed,
    };
    Ok(match change.objection() {
        Ok(()) => Review::Differs(change),
        Err(why) => Review::Unusable(Finding::new(Verdict::InvalidOutput, why.to_string())),
    })
}

/// With no expected file to go by, a problem's other cases say whether an image is due. `reviews` are of one problem.
pub fn refuse_the_undrawn(problem: &Problem, reviews: &mut [Review<'_>]) {
    let has_drawn = reviews
        .iter()
        .any(|review| matches!(review, Review::Differs(change) if change.output.is_image));
    let is_graphic = choose::is_graphic(problem);
    let is_undrawn = |Change { case, output, .. }: &Change<'_>| {
        case.expected.is_none()
            && !output.is_image
            && (is_graphic || (has_drawn && output.content.size().is_ok_and(|size| size == 0)))
    };
    for review in reviews
        .iter_mut()
        .filter(|review| matches!(review, Review::Differs(change) if is_undrawn(change)))
    {
        *review = Review::Unusable(no_image());
    }
}

fn no_image() -> Finding {
    Finding::new(Verdict::InvalidOutput, format!("it wrote no {IMAGE_FILE}"))
}

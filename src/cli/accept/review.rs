//! Says whether an output would change a case's expected output.

use std::path::Path;

use anyhow::{Result, bail};

use super::sources::Source;
use crate::author::answers::{self, ListEntry};
use crate::author::cases::Answer;
use crate::cli::choose;
use crate::compare::{Content, Expected, Finding, Kind, image};
use crate::engine::{Output, Produced};
use crate::model::{ANSWER, Case, Checker, IMAGE_FILE, ImageDiff, Problem, Rules, Verdict};
use crate::support::words::counted;

const SHOWN_LINES: usize = 8;
/// An output that starts with this many bytes of white space counts as empty.
const BLANK_BYTES: usize = 4096;

/// How an output stands to the expected one.
pub enum Review<'a> {
    Agrees,
    Differs(NewAnswer<'a>),
    Unusable(Finding),
}

pub struct NewAnswer<'a> {
    pub source: &'a Source<'a>,
    pub case: &'a Case,
    pub output: Output,
    pub finding: Finding,
    was_hashed: bool,
}

/// `stash` is a free path in which the output outlasts the worker's next run.
pub fn review<'a>(
    source: &'a Source<'a>,
    case: &'a Case,
    produced: Produced,
    stash: &Path,
) -> Result<Review<'a>> {
    let mut output = match produced {
        Produced::Output(output) => output,
        Produced::Failure(failure) => return Ok(Review::Unusable(failure)),
    };
    let old = case
        .expected
        .as_ref()
        .and_then(|expected| Expected::of(expected).ok());
    if old.as_ref().is_some_and(is_image) && !output.is_image {
        return Ok(Review::Unusable(no_image()));
    }
    let finding = match compare(old.as_ref(), &output, case) {
        Some(finding) if finding.verdict.is_accepted() => return Ok(Review::Agrees),
        Some(finding) => finding,
        None => describe(&output)?,
    };
    output.content.save(stash)?;
    output.content = Content::File(stash.to_owned());
    let was_hashed = old.as_ref().is_some_and(is_hash);
    let change = NewAnswer {
        source,
        case,
        output,
        finding,
        was_hashed,
    };
    Ok(match change.check() {
        Ok(()) => Review::Differs(change),
        Err(why) => Review::Unusable(Finding::difference(Verdict::InvalidOutput, why.to_string())),
    })
}

/// With no expected file to go by, the problem's other cases say whether an image is due.
pub fn refuse_the_undrawn(problem: &Problem, reviews: &mut [Review<'_>]) {
    let is_graphic = choose::is_graphic(problem);
    let another_is_drawn = reviews.iter().any(Review::is_a_new_image);
    for review in reviews {
        let Review::Differs(NewAnswer { case, output, .. }) = review else {
            continue;
        };
        if case.expected.is_some() || output.is_image {
            continue;
        }
        let is_empty = output.content.size().is_ok_and(|size| size == 0);
        if is_graphic || (another_is_drawn && is_empty) {
            *review = Review::Unusable(no_image());
        }
    }
}

impl Review<'_> {
    fn is_a_new_image(&self) -> bool {
        matches!(self, Self::Differs(change) if change.output.is_image)
    }
}

impl NewAnswer<'_> {
    pub fn answer(&self) -> Answer {
        Answer::new(self.output.content.clone(), self.output.is_image)
    }

    pub fn stays_hashed(&self) -> bool {
        self.was_hashed && !self.output.is_image
    }

    /// The problem's number, if this goes in the list of answers.
    pub fn number_in_list(&self) -> Option<u32> {
        if self.case.name != ANSWER {
            return None;
        }
        answers::number_in_list(self.source.problem)
    }

    /// Fails if the output cannot be an answer.
    fn check(&self) -> Result<()> {
        if self.case.is_trial()
            && !self.output.is_image
            && self
                .output
                .content
                .start(BLANK_BYTES)?
                .trim_ascii()
                .is_empty()
        {
            bail!("it printed nothing");
        }
        if let Some(number) = self.number_in_list() {
            ListEntry::new(self.source.problem, number, &self.answer())?;
        }
        Ok(())
    }
}

/// `None` if there is nothing of the output's kind to compare it with.
fn compare(old: Option<&Expected>, output: &Output, case: &Case) -> Option<Finding> {
    let old = old?;
    if is_image(old) != output.is_image {
        return None;
    }
    // An external checker would accept any right output, and the user has asked for this one.
    let mut rules = Rules::clone(&case.rules);
    if rules.checker.external().is_some() {
        rules.checker = Checker::default();
    }
    old.compare(&output.content, &rules).ok()
}

fn describe(output: &Output) -> Result<Finding> {
    if output.is_image {
        let (width, height) = image::dimensions(&output.content)?;
        let finding = Finding::difference(
            Verdict::WrongAnswer,
            format!("an image of {width}×{height} pixels"),
        );
        return Ok(finding.with(|detail| detail.image = Some(ImageDiff::default())));
    }
    let size = counted(output.content.size()?, "byte");
    let excerpt = output.content.first_lines(SHOWN_LINES)?;
    let finding = Finding::difference(Verdict::WrongAnswer, format!("a text of {size}"));
    Ok(finding.with(|detail| detail.output = Some(excerpt)))
}

fn is_image(expected: &Expected) -> bool {
    expected.kind == Kind::Image
}

/// In a list of answers, a long number may only look like a hash.
fn is_hash(expected: &Expected) -> bool {
    let has_letters = expected
        .hash
        .as_ref()
        .is_some_and(|hash| hash.contains(char::is_alphabetic));
    expected.kind == Kind::Hash || has_letters
}

fn no_image() -> Finding {
    Finding::difference(Verdict::InvalidOutput, format!("it wrote no {IMAGE_FILE}"))
}

//! Adds a page's samples to a problem's cases, and replaces none.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::message::Sample;
use crate::author::case_writer::CaseWriter;
use crate::author::cases::{Answer, CasePlace, input_digest, input_of};
use crate::author::changes::Changes;
use crate::compare::{Content, Expected, Kind};
use crate::model::{Case, ExpectedOutput, Problem, Rules};
use crate::support::digest::Digest;
use crate::workspace::Workspace;

#[derive(Default)]
pub struct Added {
    pub count: usize,
    pub notes: Vec<String>,
}

/// A sample with a new input becomes a case. A case that has its input may gain its answer.
pub fn add(
    writer: &CaseWriter,
    changes: &mut Changes,
    workspace: &Workspace,
    problem: &Problem,
    samples: &[Sample],
) -> Result<Added> {
    let cases = cases_by_input(problem);
    let mut free_places = CasePlace::free(workspace, problem, "sample-");
    let mut seen_inputs = HashSet::new();
    let mut added = Added::default();
    for sample in samples {
        let input = Content::Bytes(sample.input.clone().into());
        let digest = input_digest(&input, problem.rules.raw)?;
        if !seen_inputs.insert(digest) {
            continue;
        }
        let answer = Answer {
            kind: Kind::Text,
            content: Content::Bytes(sample.output.clone().into()),
        };
        let Some(case) = cases.get(&digest) else {
            let place = free_places.next().context("no name is free")??;
            writer.set_case(changes, &place, Some(&input), Some(&answer))?;
            added.count += 1;
            continue;
        };
        match &case.expected {
            None => {
                writer.set_answer(changes, &CasePlace::of(workspace, problem, case), &answer)?;
                added.count += 1;
            }
            Some(expected) if accepts(expected, &answer.content, &case.rules) => {}
            Some(expected) => added.notes.push(format!(
                "{} is kept, but the page has another output",
                expected.place(&workspace.root)
            )),
        }
    }
    Ok(added)
}

fn cases_by_input(problem: &Problem) -> HashMap<Digest, &Case> {
    let mut cases = HashMap::new();
    for case in &problem.cases {
        if case.input.is_some()
            && let Ok(digest) = input_digest(&input_of(case), problem.rules.raw)
        {
            cases.insert(digest, case);
        }
    }
    cases
}

fn accepts(expected: &ExpectedOutput, output: &Content, rules: &Rules) -> bool {
    // An external checker would have to be built and run, so it gets the benefit of the doubt.
    if rules.checker.external().is_some() {
        return true;
    }
    Expected::of(expected)
        .and_then(|expected| expected.compare(output, rules))
        .is_ok_and(|finding| finding.verdict.is_accepted())
}

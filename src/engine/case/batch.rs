//! Judges a case that has no interactor: the solution runs, and then its output is checked.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::case_run::{CaseOutcome, CaseRun, Output};
use super::feeding::Feed;
use super::product::{self, Finished, Produced};
use super::{checker, trial, verdict};
use crate::compare::{self, Expected, Finding, Kind};
use crate::model::{Hint, ImageDiff, Verdict};
use crate::process::{Outcome, Reads, Supervisor};
use crate::support::{files, words};

pub fn judge(
    supervisor: &mut Supervisor,
    checker_supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
) -> Result<CaseOutcome> {
    let rules = run.rules;
    let expected = open_expected(run)?;
    let feed = Feed {
        root: run.root,
        problem: run.problem,
        rules,
        input: run.case.input.as_deref(),
    };
    let (mut outcome, replaced) = feed.run(supervisor, || run.solution_job())?;

    let produced = take_output(supervisor, run, &mut outcome, expected.as_ref())?;
    let (mut finding, output) = match (produced, &expected) {
        (Produced::Failure(finding), expected) => {
            // A broken case outranks whatever the solution did on it.
            if let Some(expected) = expected
                && rules.checker.external().is_none()
            {
                expected
                    .verify(rules)
                    .with_context(|| run.expected_name())?;
            }
            (finding, None)
        }
        (Produced::Output(output), None) => (trial::finding(&output)?, None),
        (Produced::Output(output), Some(expected)) => {
            let finding = check(
                checker_supervisor,
                run,
                expected,
                &output,
                &mut outcome.reads,
            )?;
            (finding, Some(output))
        }
    };
    name_the_guesses(run, replaced, &mut finding);
    Ok(CaseOutcome {
        finding: finding.under(rules),
        outcome,
        output,
    })
}

/// `replaced` is the path at which the program found the input.
fn name_the_guesses(run: &CaseRun<'_>, replaced: Option<&Path>, finding: &mut Finding) {
    if let Some(opened) = replaced
        && !finding.verdict.is_accepted()
    {
        let opened = files::shown(opened, run.root);
        let guess = format!("it opens {opened}, so it was given this case's input by that name");
        finding.detail().hints.push(Hint::Text(guess));
    }
    // Another hint shows that the output has the answer in it.
    if run.case.listed().is_some_and(|answer| answer.is_a_guess)
        && finding.verdict == Verdict::WrongAnswer
        && finding.detail().hints.is_empty()
    {
        let place = run.expected_name();
        let guess = format!(
            "{place} was taken for its answer; the setting `answers` can name another list"
        );
        finding.detail().hints.push(Hint::for_owner(guess));
    }
}

/// `None` for a trial, which has no answer yet.
fn open_expected(run: &CaseRun<'_>) -> Result<Option<Expected>> {
    let Some(expected) = &run.case.expected else {
        if run.case.is_trial() || run.may_lack_an_answer {
            return Ok(None);
        }
        bail!(
            "{} has no expected output; add the file, or let `judge accept {}` make it",
            run.input_name(),
            words::shell_word(&run.problem.id)
        );
    };
    let mut expected = Expected::of(expected).with_context(|| run.expected_name())?;
    // `--checker` would hold for the list's answers too.
    expected.is_exact |= run.problem.number.is_some() || run.case.input.is_none();
    Ok(Some(expected))
}

/// The output of the kind that is expected, or why there is none.
fn take_output(
    supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    outcome: &mut Outcome,
    expected: Option<&Expected>,
) -> Result<Produced> {
    if let Some(failure) = verdict::run_failure(outcome, &run.rules.limits, &run.program.language) {
        return Ok(Produced::Failure(failure));
    }
    let mut finished = Finished {
        supervisor,
        outcome,
        interface: &run.rules.interface,
        policy: run.problem.policy,
    };
    let Some(expected) = expected else {
        return finished.answer();
    };
    if expected.kind != Kind::Image {
        return finished.text();
    }
    let mut produced = finished.image()?;
    if let Produced::Failure(finding) = &mut produced {
        compare::image::verify(&expected.content)
            .with_context(|| format!("{}: it is not a usable PNG", run.expected_name()))?;
        finding.detail().image = Some(ImageDiff::default());
    }
    Ok(produced)
}

/// Adds what a checker reads to `reads`.
fn check(
    checker_supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    expected: &Expected,
    whole: &Output,
    reads: &mut Reads,
) -> Result<Finding> {
    let rules = run.rules;
    let mut finding = match product::extracted(whole, &rules.interface)? {
        Produced::Output(output) => {
            if let Some(external) = rules.checker.external() {
                return checker::check(checker_supervisor, run, external, &output, reads);
            }
            let compared = expected.compare(&output.content, rules);
            compared.with_context(|| run.expected_name())?
        }
        Produced::Failure(finding) => finding,
    };
    // Where there is input, a label is simply wrong: the statement says what to print.
    if finding.verdict != Verdict::Accepted
        && run.case.input.is_none()
        && !whole.is_image
        && let Some(answer) = compare::extract::labelled(expected, &whole.content, rules)
    {
        finding.detail().hints = vec![Hint::AnswerAmongText(answer)];
    }
    Ok(finding)
}

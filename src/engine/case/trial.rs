//! A run of a problem that has no answer yet. It shows the output and the time, and never passes.

use anyhow::Result;

use super::case_run::Output;
use crate::compare::{Finding, image};
use crate::model::{CaseResult, Cause, Excerpt, Hint, Problem, SolutionResult, Verdict};
use crate::support::words::counted;

const LINES_SHOWN: usize = 20;

/// The finding for a run that ended well. [`conclude`] takes its AC away again.
pub(super) fn finding(output: &Output) -> Result<Finding> {
    let shown = if output.is_image {
        let (width, height) = image::dimensions(&output.content)?;
        Excerpt {
            lines: vec![format!("an image of {width}×{height} pixels")],
            ..Excerpt::default()
        }
    } else {
        output.content.first_lines(LINES_SHOWN)?
    };
    Ok(Finding::ACCEPTED.with(|detail| detail.output = Some(shown)))
}

pub fn conclude(result: &mut SolutionResult, problem: &Problem) {
    let Some(case) = result.cases.first() else {
        return;
    };
    if case.passed() {
        withdraw_the_pass(result, problem);
    }
    if !problem.policy.may_lack_cases() {
        blame_the_lack_of_cases(result, problem);
    }
}

fn withdraw_the_pass(result: &mut SolutionResult, problem: &Problem) {
    let case = &mut result.cases[0];
    let mut detail = case.detail.take().unwrap_or_default();
    let trial = Cause::Trial {
        printed: in_brief(detail.output.as_ref()),
        cpu: case.cpu,
        memory_bytes: case.memory.0,
    };
    let problem = problem.id.clone();
    detail.hints.push(Hint::AcceptTheAnswer { problem });
    case.verdict = None;
    case.cause = Some(trial.clone());
    result.verdict = None;
    result.cause = Some(Cause::NoAnswerYet {
        trial: Box::new(trial),
    });
    result.detail = Some(detail);
}

fn in_brief(output: Option<&Excerpt>) -> String {
    match output.map(|output| output.lines.as_slice()) {
        None | Some([]) => "nothing".to_owned(),
        Some([only]) => only.clone(),
        Some(lines) => counted(lines.len(), "line"),
    }
}

/// A workspace's problem with no cases is JE, whatever its solution does on an input that it may
/// not expect.
fn blame_the_lack_of_cases(result: &mut SolutionResult, problem: &Problem) {
    let case = result.cases.remove(0);
    let hint = what_happened(result.verdict, &case);
    result.verdict = Some(Verdict::JudgeError);
    result.cause = problem.why_no_cases.as_ref().map(Cause::judge_failed);
    result.detail = result.detail.take().or(case.detail);
    if let Some(hint) = hint {
        result.detail.get_or_insert_default().hints.insert(0, hint);
    }
}

fn what_happened(verdict: Option<Verdict>, case: &CaseResult) -> Option<Hint> {
    if verdict == Some(Verdict::CompileError) {
        return Some(Hint::DoesNotCompile);
    }
    if case.wall.is_zero() {
        return None;
    }
    Some(Hint::OnEmptyInput {
        verdict: case.verdict,
        cause: case.cause.clone()?,
    })
}

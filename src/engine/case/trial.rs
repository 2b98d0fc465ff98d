//! A run of a problem that has no answer yet. It shows the output and the time, and never passes.

use anyhow::Result;

use crate::compare::{Finding, image};
use crate::engine::case::case_run::Output;
use crate::model::{Detail, Problem, SolutionResult, Time, Verdict};
use crate::support::words::{counted, shell_word};

const LINES_SHOWN: usize = 20;

/// For a run that ended well. [`conclude`] takes its AC away again.
pub fn finding(output: &Output) -> Result<Finding> {
    let shown = match output.is_image {
        true => image::dimensions(&output.content)
            .map(|(x, y)| format!("an image of {x}×{y} pixels"))
            .map(|line| crate::model::Excerpt {
                lines: vec![line],
                ..Default::default()
            })?,
        false => output.content.first_lines(LINES_SHOWN)?,
    };
    Ok(Finding::ACCEPTED.with(|detail| detail.output = Some(shown)))
}

pub fn conclude(result: &mut SolutionResult, problem: &Problem) {
    let Some(case) = result.cases.first_mut() else {
        return;
    };
    if case.verdict == Some(Verdict::Accepted) {
        let mut detail = case.detail.take().unwrap_or_default();
        let printed = match detail
            .output
            .iter()
            .flat_map(|output| &output.lines)
            .collect::<Vec<_>>()[..]
        {
            [] => "nothing".to_owned(),
            [only] => only.clone(),
            ref lines => counted(lines.len(), "line"),
        };
        let story = format!(
            "printed {printed} in {}, with {} of memory",
            Time(case.cpu),
            case.memory
        );
        detail.hints.push(format!(
            "once you know that it is right, `judge accept {}` stores it",
            shell_word(&problem.id)
        ));
        (case.verdict, case.message) = (None, Some(story.clone()));
        (result.verdict, result.message, result.detail) =
            (None, Some(format!("no answer yet; {story}")), Some(detail));
    }
    if problem.policy.may_lack_cases() {
        return;
    }
    // A workspace's problem with no cases is JE, whatever its solution does on an input that it may not expect.
    let case = result.cases.remove(0);
    let verdict = case
        .verdict
        .map(|verdict| format!("gets {verdict}: "))
        .unwrap_or_default();
    let story = match result.verdict {
        Some(Verdict::CompileError) => Some("it does not compile".to_owned()),
        _ => case
            .message
            .filter(|_| !case.wall.is_zero())
            .map(|story| format!("on empty input it {verdict}{story}")),
    };
    let mut detail: Option<Box<Detail>> = result.detail.take().or(case.detail);
    story
        .into_iter()
        .for_each(|story| detail.get_or_insert_default().hints.insert(0, story));
    (result.verdict, result.message, result.detail) =
        (Some(Verdict::JudgeError), problem.gap.clone(), detail);
}

//! From a solution's cases to its verdict, its points and its size.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::build::Failure;
use crate::engine::case::failed_outputs::KEPT_PER_VERDICT;
use crate::engine::case::trial;
use crate::engine::judging::kattis_score;
use crate::engine::prepare::Prepared;
use crate::model::{
    Case, CaseResult, DecidingCase, Detail, Group, GroupResult, Obstacle, Program, Solution,
    SolutionResult, Verdict,
};
use crate::support::words::shell_word;
use crate::workspace::{Task, Workspace};

const STOPPED: &str = "not run: the run was stopped first";
/// What a problem with no groups is worth to a student.
const FULL_MARKS: f64 = 100.0;

/// How a solution's judging ended.
#[derive(Debug, Clone)]
pub enum Ending {
    /// Its cases decide.
    Cases,
    /// Before any case. With no verdict, it was skipped.
    Early {
        verdict: Option<Verdict>,
        message: String,
        detail: Option<Box<Detail>>,
    },
}

impl Ending {
    fn early(verdict: Option<Verdict>, message: &str, detail: Option<&Detail>) -> Self {
        Self::Early {
            verdict,
            message: message.to_owned(),
            detail: detail.cloned().map(Box::new),
        }
    }

    fn skipped(why: &str) -> Self {
        Self::early(None, &format!("skipped: {why}"), None)
    }

    pub fn of_build(solution: &Solution, failure: &Failure) -> Self {
        match failure {
            Failure::Compile { message, detail } => {
                Self::early(Some(Verdict::CompileError), message, Some(detail))
            }
            Failure::Dialect(why) if solution.student.is_some() => {
                Self::early(Some(Verdict::CompileError), why, None)
            }
            Failure::MissingTool(why) | Failure::Dialect(why) if solution.may_lack_tools => {
                Self::skipped(why)
            }
            Failure::MissingTool(why) | Failure::Dialect(why) | Failure::Judge(why) => {
                Self::early(Some(Verdict::JudgeError), why, None)
            }
        }
    }

    /// For a build that is never the solution's fault, such as a checker's.
    pub fn of_other_build(subject: &str, failure: &Failure) -> Self {
        let detail = if let Failure::Compile { detail, .. } = failure {
            Some(&**detail)
        } else {
            None
        };
        Self::early(
            Some(Verdict::JudgeError),
            &format!("{subject} does not build: {}", failure.message()),
            detail,
        )
    }
}

pub fn program_of<'a>(task: &Task<'a>) -> Result<&'a Program, Ending> {
    if let Some(why) = task.reason_to_skip() {
        return Err(Ending::skipped(why));
    }
    match (
        &task.solution.program,
        task.problem.gap.as_ref().filter(|_| !task.is_trial()),
    ) {
        (Err(Obstacle::Broken(why) | Obstacle::Skipped(why)), _) | (_, Some(why)) => {
            Err(Ending::early(Some(Verdict::JudgeError), why, None))
        }
        (Ok(program), None) => Ok(program),
    }
}

/// Whether one case with this verdict fails the solution, whatever the others get.
pub fn decides_failure(task: &Task<'_>, verdict: Verdict) -> bool {
    verdict == Verdict::JudgeError || (!verdict.is_accepted() && task.needs_every_case())
}

fn deciding_verdict(
    cases: &[CaseResult],
    expected: &[Verdict],
    rule: DecidingCase,
) -> Option<Verdict> {
    let worst = Verdict::worst(cases.iter().filter_map(|case| case.verdict))?;
    let failed = cases.iter().filter(|case| case.failed());
    let deciding = match rule {
        _ if worst == Verdict::JudgeError => None,
        DecidingCase::Worst => None,
        DecidingCase::WorstUnexpected => Verdict::worst(
            failed
                .filter_map(|case| case.verdict)
                .filter(|verdict| !expected.contains(verdict)),
        ),
        // In the order of the files' bytes, with 10 before 2.
        DecidingCase::FirstFailed => failed
            .min_by_key(|case| PathBuf::from(format!("{}.in", case.name)))
            .and_then(|case| case.verdict),
    };
    deciding.or(Some(worst))
}

/// Leaves `path` and `rerun` for the caller.
pub fn conclude(
    task: &Task<'_>,
    prepared: &Prepared<'_>,
    cases: Vec<Option<CaseResult>>,
    ending: Ending,
) -> SolutionResult {
    let (
        Task {
            problem, solution, ..
        },
        expected,
    ) = (task, task.expected());
    let why_not_run = match &ending {
        Ending::Cases => STOPPED.to_owned(),
        Ending::Early { verdict, .. } => {
            format!(
                "not run: the solution is {}",
                verdict.map_or("skipped", Verdict::code)
            )
        }
    };
    let not_run = |case: &Case| CaseResult {
        message: Some(why_not_run.clone()),
        ..CaseResult::blank(case, &prepared.rules_for(solution, case))
    };
    let mut cases: Vec<_> = cases
        .into_iter()
        .zip(&task.cases)
        .map(|(result, case)| result.unwrap_or_else(|| not_run(case)))
        .collect();
    // Workers finish in any order, so which failures keep their explanation is settled here.
    let mut seen: HashMap<_, usize> = HashMap::new();
    // Hidden cases are counted apart, or a student might see no explanation at all.
    for case in cases.iter_mut().filter(|case| case.failed()) {
        let count = seen.entry((case.verdict, case.hidden)).or_default();
        *count += 1;
        case.detail.take_if(|_| *count > KEPT_PER_VERDICT);
    }

    let (verdict, message, detail) = match ending {
        Ending::Early {
            verdict,
            message,
            detail,
        } => (verdict, Some(message), detail),
        Ending::Cases => {
            let is_complete = cases.iter().all(|case| case.verdict.is_some());
            let deciding = deciding_verdict(&cases, &expected, problem.deciding_case);
            let verdict = deciding.filter(|&verdict| is_complete || decides_failure(task, verdict));
            (verdict, verdict.is_none().then(|| STOPPED.to_owned()), None)
        }
    };
    let groups = group_results(&problem.groups, &cases);
    let points = groups.iter().try_fold(0.0, |sum, group| {
        Some(if group.passed? {
            sum + group.points
        } else {
            sum
        })
    });
    let size = |program: &Program| {
        program
            .sources()
            .map(|source| Some(source.metadata().ok()?.len()))
            .sum()
    };
    let mut result = SolutionResult {
        name: solution.name.clone(),
        student: solution.student.clone(),
        compiler: solution
            .program
            .as_ref()
            .ok()
            .map(|program| program.language.compiler_name().to_owned()),
        verdict,
        expected,
        partial: solution.is_partial,
        message,
        points: points.filter(|_| !groups.is_empty()),
        groups,
        bytes: solution
            .program
            .as_ref()
            .ok()
            .filter(|_| problem.golf)
            .and_then(size),
        detail,
        cases,
        ..SolutionResult::default()
    };
    if let Some(grading) = &problem.grading {
        kattis_score::conclude(&mut result, grading, task.is_whole());
    }
    if task.is_trial() {
        trial::conclude(&mut result, problem);
    }
    if solution.student.is_some() {
        give_points(&mut result);
    }
    result
}

/// A submission with a true verdict always has points.
fn give_points(result: &mut SolutionResult) {
    let is_all_or_nothing =
        result.groups.is_empty() && result.points.is_none() && result.best_points.is_none();
    result.best_points = result
        .best_points
        .or(is_all_or_nothing.then_some(FULL_MARKS));
    result.points = match result.verdict {
        None | Some(Verdict::JudgeError) => None,
        Some(Verdict::Accepted) if is_all_or_nothing => Some(FULL_MARKS),
        Some(_) => result.points.or(Some(0.0)),
    };
}

/// A group is undecided if one of its cases did not run, or is JE.
fn group_results(groups: &[Group], cases: &[CaseResult]) -> Vec<GroupResult> {
    let decided = cases
        .iter()
        .filter(|case| !groups.is_empty() && case.verdict != Some(Verdict::JudgeError));
    let verdicts: HashMap<_, _> = decided
        .filter_map(|case| Some((&case.name, case.verdict?)))
        .collect();
    let result = |group: &Group| {
        let passed = group.cases.iter().try_fold(true, |all, name| {
            Some(all & verdicts.get(name)?.is_accepted())
        });
        GroupResult {
            name: group.name.clone(),
            points: group.points,
            passed: passed.filter(|_| !group.cases.is_empty()),
            earned: None,
        }
    };
    groups.iter().map(result).collect()
}

/// Names the solution in a way that works from any folder of the root.
pub fn rerun_command(
    workspace: &Workspace,
    Task {
        problem, solution, ..
    }: &Task<'_>,
    start: &str,
) -> String {
    if workspace.guest.is_some() || solution.student.is_some() {
        let file = solution.path.to_string_lossy();
        return format!(
            "{start} {} --solution {}",
            shell_word(&problem.id),
            shell_word(&file)
        );
    }
    let is_alone = matches!(&problem.solutions[..], [only] if !only.on_request);
    let target = match is_alone {
        _ if problem.id.starts_with('-') => format!("./{}", workspace.shown(&solution.path)),
        true => problem.id.clone(),
        false => format!("{}/{}", problem.id, solution.name),
    };
    format!("{start} {}", shell_word(&target))
}

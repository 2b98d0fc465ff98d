//! From a solution's cases to its verdict, its points and its size.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::build::Failure;
use crate::engine::case::failed_outputs::{KEPT_PER_VERDICT, explained_per_verdict};
use crate::engine::case::trial;
use crate::engine::judging::kattis_score;
use crate::engine::prepare::Prepared;
use crate::model::{
    CaseResult, Cause, DecidingCase, Detail, Group, GroupResult, Objective, Obstacle, Problem,
    Program, Scoring, Solution, SolutionResult, Verdict, points,
};
use crate::support::words::shell_word;
use crate::workspace::{Task, Workspace};

/// What a problem with no groups is worth to a student.
const FULL_MARKS: f64 = 100.0;

/// How a solution's judging ended.
#[derive(Debug, Clone)]
pub enum Ending {
    /// The solution's cases decide.
    Cases,
    /// Judging ended before any case. With no verdict, the solution was skipped.
    Early {
        verdict: Option<Verdict>,
        cause: Box<Cause>,
        detail: Option<Box<Detail>>,
    },
}

impl Ending {
    pub fn of_build(solution: &Solution, failure: &Failure) -> Self {
        match failure {
            Failure::Compile { message, detail } => {
                Self::compile_error(message, Some(detail.clone()))
            }
            Failure::Dialect(why) if solution.student.is_some() => Self::compile_error(why, None),
            Failure::MissingTool(why) | Failure::Dialect(why) if solution.may_lack_tools => {
                Self::skipped(why)
            }
            Failure::MissingTool(why) | Failure::Dialect(why) | Failure::Judge(why) => {
                Self::judge_error(Cause::judge_failed(why), None)
            }
        }
    }

    /// For a build that is never the solution's fault, such as a checker's.
    pub fn of_other_build(subject: &str, failure: &Failure) -> Self {
        let cause = Cause::OtherBuildFailed {
            subject: subject.to_owned(),
            error: failure.message().to_owned(),
        };
        match failure {
            Failure::Compile { detail, .. } => Self::judge_error(cause, Some(detail.clone())),
            _ => Self::judge_error(cause, None),
        }
    }

    fn compile_error(error: &str, detail: Option<Box<Detail>>) -> Self {
        let error = error.to_owned();
        Self::Early {
            verdict: Some(Verdict::CompileError),
            cause: Box::new(Cause::DoesNotCompile { error }),
            detail,
        }
    }

    fn judge_error(cause: Cause, detail: Option<Box<Detail>>) -> Self {
        Self::Early {
            verdict: Some(Verdict::JudgeError),
            cause: Box::new(cause),
            detail,
        }
    }

    pub fn skipped(reason: &str) -> Self {
        let reason = reason.to_owned();
        Self::Early {
            verdict: None,
            cause: Box::new(Cause::Skipped { reason }),
            detail: None,
        }
    }

    /// Why a case has no result.
    fn cause_of_not_running(&self) -> Cause {
        match *self {
            Self::Cases => Cause::RunStopped,
            Self::Early { verdict, .. } => Cause::NotRun {
                solution_verdict: verdict,
            },
        }
    }
}

/// The program to judge, or why there is none.
pub fn program_of<'a>(task: &Task<'a>) -> Result<&'a Program, Ending> {
    if let Some(why) = task.reason_to_skip() {
        return Err(Ending::skipped(why));
    }
    let why = match (&task.solution.program, &task.problem.why_no_cases) {
        (Err(Obstacle::Broken(why) | Obstacle::Skipped(why)), _) => why,
        (Ok(_), Some(why)) if !task.is_trial() => why,
        (Ok(program), _) => return Ok(program),
    };
    Err(Ending::judge_error(Cause::judge_failed(why), None))
}

/// Whether one case with this verdict fails the solution, whatever the others get.
pub fn decides_failure(task: &Task<'_>, verdict: Verdict) -> bool {
    verdict == Verdict::JudgeError || (!verdict.is_accepted() && task.needs_every_case())
}

/// Leaves `path`, `parts` and `rerun` for the caller.
pub fn conclude(
    task: &Task<'_>,
    prepared: &Prepared<'_>,
    cases: Vec<Option<CaseResult>>,
    ending: Ending,
) -> SolutionResult {
    let problem = task.problem;
    let solution = task.solution;
    let mut cases = with_those_not_run(task, prepared, cases, &ending);
    keep_the_first_details(&mut cases, explained_per_verdict(solution));
    let groups = group_results(problem.scoring.groups(), &cases);
    let mut result = SolutionResult {
        name: solution.name.clone(),
        student: solution.student.clone(),
        expected: task.expected(),
        partial: solution.is_partial,
        points: points_of(&groups),
        groups,
        cases,
        ..SolutionResult::default()
    };
    if let Ok(program) = &solution.program {
        result.compiler = Some(program.language.compiler_name().to_owned());
        if problem.golf {
            result.bytes = size_of_sources(program);
        }
    }
    give_verdict(&mut result, task, ending);
    if let Some(grading) = problem.scoring.kattis() {
        kattis_score::conclude(&mut result, grading, task.is_whole());
    }
    if task.is_trial() {
        trial::conclude(&mut result, problem);
    }
    if solution.student.is_some() {
        give_marks(&mut result);
    }
    result
}

/// What a problem is worth to a student. `None` where fewer points are better, or nothing bounds
/// them.
pub fn full_marks(problem: &Problem) -> Option<f64> {
    let best = match &problem.scoring {
        Scoring::Groups(groups) if groups.is_empty() => FULL_MARKS,
        Scoring::Groups(groups) => groups.iter().map(|group| group.points).sum(),
        Scoring::Kattis(grading) => match grading.objective {
            Objective::PassFail => FULL_MARKS,
            Objective::Max => kattis_score::best_score(grading)?,
            Objective::Min => return None,
        },
    };
    Some(points::rounded(best))
}

/// Names the solution in a way that works from any folder of the root.
pub fn rerun_command(workspace: &Workspace, task: &Task<'_>, start: &str) -> String {
    let id = &task.problem.id;
    let solution = task.solution;
    if workspace.given_solution.is_some() || solution.student.is_some() {
        let file = shell_word(&solution.path.to_string_lossy());
        return format!("{start} {} --solution {file}", shell_word(id));
    }
    let is_alone = matches!(&task.problem.solutions[..], [only] if !only.on_request);
    let target = if id.starts_with('-') {
        format!("./{}", workspace.shown(&solution.path))
    } else if is_alone {
        id.clone()
    } else {
        format!("{id}/{}", solution.name)
    };
    format!("{start} {}", shell_word(&target))
}

fn with_those_not_run(
    task: &Task<'_>,
    prepared: &Prepared<'_>,
    results: Vec<Option<CaseResult>>,
    ending: &Ending,
) -> Vec<CaseResult> {
    let mut all = Vec::with_capacity(results.len());
    for (result, case) in results.into_iter().zip(&task.cases) {
        all.push(result.unwrap_or_else(|| CaseResult {
            cause: Some(ending.cause_of_not_running()),
            ..CaseResult::blank(case, &prepared.rules_for(task.solution, case))
        }));
    }
    all
}

/// Workers finish in any order, so which failures keep their explanation is settled here.
fn keep_the_first_details(cases: &mut [CaseResult], explained: usize) {
    let mut counts: HashMap<_, usize> = HashMap::new();
    for case in cases.iter_mut().filter(|case| case.failed()) {
        // Hidden cases are counted apart, or a student might see no explanation at all.
        let count = counts.entry((case.verdict, case.hidden)).or_default();
        *count += 1;
        if *count > explained {
            case.detail = None;
        } else if *count > KEPT_PER_VERDICT
            && let Some(detail) = &mut case.detail
        {
            detail.output_path = None;
            detail.stderr_path = None;
        }
    }
}

fn give_verdict(result: &mut SolutionResult, task: &Task<'_>, ending: Ending) {
    if let Ending::Early {
        verdict,
        cause,
        detail,
    } = ending
    {
        result.verdict = verdict;
        result.cause = Some(*cause);
        result.detail = detail;
        return;
    }
    let is_complete = result.cases.iter().all(|case| case.verdict.is_some());
    match deciding_verdict(&result.cases, &result.expected, task.problem.deciding_case) {
        Some(verdict) if is_complete || decides_failure(task, verdict) => {
            result.verdict = Some(verdict);
        }
        _ => result.cause = Some(Cause::RunStopped),
    }
}

fn deciding_verdict(
    cases: &[CaseResult],
    expected: &[Verdict],
    rule: DecidingCase,
) -> Option<Verdict> {
    let worst = Verdict::worst(cases.iter().filter_map(|case| case.verdict))?;
    if worst == Verdict::JudgeError {
        return Some(worst);
    }
    let failed = cases.iter().filter(|case| case.failed());
    let deciding = match rule {
        DecidingCase::Worst => None,
        DecidingCase::WorstUnexpected => {
            let verdicts = failed.filter_map(|case| case.verdict);
            Verdict::worst(verdicts.filter(|verdict| !expected.contains(verdict)))
        }
        // The order is that of the files' names as bytes, with 10 before 2.
        DecidingCase::FirstFailed => failed
            .min_by_key(|case| PathBuf::from(format!("{}.in", case.name)))
            .and_then(|case| case.verdict),
    };
    deciding.or(Some(worst))
}

fn size_of_sources(program: &Program) -> Option<u64> {
    let mut bytes = 0;
    for source in program.sources() {
        bytes += source.metadata().ok()?.len();
    }
    Some(bytes)
}

/// A submission with a true verdict always has points.
fn give_marks(result: &mut SolutionResult) {
    let is_all_or_nothing =
        result.groups.is_empty() && result.points.is_none() && result.best_points.is_none();
    if is_all_or_nothing {
        result.best_points = Some(FULL_MARKS);
    }
    result.points = match result.verdict {
        None | Some(Verdict::JudgeError) => None,
        Some(Verdict::Accepted) if is_all_or_nothing => Some(FULL_MARKS),
        Some(_) => result.points.or(Some(0.0)),
    };
}

fn group_results(groups: &[Group], cases: &[CaseResult]) -> Vec<GroupResult> {
    if groups.is_empty() {
        return Vec::new();
    }
    let verdicts: HashMap<_, _> = cases
        .iter()
        .filter_map(|case| Some((case.name.as_str(), case.true_verdict()?)))
        .collect();
    let results = groups.iter().map(|group| GroupResult {
        name: group.name.clone(),
        points: group.points,
        passed: has_passed(group, &verdicts),
        earned: None,
    });
    results.collect()
}

/// `None` if the group is empty, or one of its cases has no true verdict.
fn has_passed(group: &Group, verdicts: &HashMap<&str, Verdict>) -> Option<bool> {
    if group.cases.is_empty() {
        return None;
    }
    let mut has_passed = true;
    for name in &group.cases {
        has_passed &= verdicts.get(name.as_str())?.is_accepted();
    }
    Some(has_passed)
}

/// `None` if there are no groups, or one of them is undecided.
fn points_of(groups: &[GroupResult]) -> Option<f64> {
    if groups.is_empty() {
        return None;
    }
    let mut points = 0.0;
    for group in groups {
        if group.passed? {
            points += group.points;
        }
    }
    Some(points)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::DecidingCase::{FirstFailed, Worst, WorstUnexpected};
    use crate::model::Verdict::*;

    fn case(name: &str, verdict: Verdict) -> CaseResult {
        CaseResult {
            name: name.into(),
            verdict: Some(verdict),
            ..CaseResult::default()
        }
    }

    #[test]
    fn the_rule_chooses_the_deciding_case() {
        for (rule, second, tenth, verdict) in [
            (Worst, Accepted, Accepted, Accepted),
            (Worst, WrongAnswer, TimeLimit, TimeLimit),
            (WorstUnexpected, WrongAnswer, TimeLimit, WrongAnswer),
            (WorstUnexpected, Accepted, TimeLimit, TimeLimit),
            (FirstFailed, RuntimeError, WrongAnswer, WrongAnswer),
            (FirstFailed, JudgeError, WrongAnswer, JudgeError),
        ] {
            let cases = [case("2", second), case("10", tenth)];
            let found = deciding_verdict(&cases, &[TimeLimit], rule);
            assert_eq!(found, Some(verdict), "{rule:?}: {second}, {tenth}");
        }
    }

    #[test]
    fn a_student_has_points_unless_the_judge_failed() {
        for (verdict, points) in [
            (Some(Accepted), Some(100.0)),
            (Some(CompileError), Some(0.0)),
            (Some(JudgeError), None),
            (None, None),
        ] {
            let mut result = SolutionResult {
                verdict,
                ..SolutionResult::default()
            };
            give_marks(&mut result);
            assert_eq!(result.points, points, "{verdict:?}");
        }
    }
}

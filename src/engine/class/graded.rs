//! Makes a student's marks and remarks from the results of all their programs.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::choice;
use crate::engine::judging::rivals::Showing;
use crate::engine::judging::score::{self, Ending};
use crate::engine::prepare::Prepared;
use crate::model::{Cause, Mark, Program, Run, Solution, SolutionResult, StudentResult};
use crate::support::{files, words};
use crate::workspace::class::{Student, Submission};
use crate::workspace::{Task, Workspace};

/// One student's results.
pub struct Graded<'a> {
    pub student: &'a Student,
    pub summary: StudentResult,
    /// One for each of the class's problems.
    pub results: Vec<Option<SolutionResult>>,
    /// The remarks on files, without what only the teacher can act on.
    pub remarks_for_student: Vec<String>,
}

/// Follows which of a student's files count.
struct FileRoles<'a> {
    student: &'a Student,
    workspace: &'a Workspace,
    used: HashSet<&'a Path>,
    /// Why a file does not count, unless another problem's program uses it.
    reasons: BTreeMap<&'a Path, String>,
    /// The files that could not be run. Their reasons speak of the machine or the settings.
    skipped: Vec<&'a Path>,
}

impl<'a> Graded<'a> {
    /// `row` has, for each problem, the result of each program that was tried.
    pub(super) fn new(
        student: &'a Student,
        row: Vec<Vec<SolutionResult>>,
        problems: &[Prepared<'_>],
        workspace: &Workspace,
    ) -> Self {
        let mut roles = FileRoles {
            student,
            workspace,
            used: HashSet::new(),
            reasons: BTreeMap::new(),
            skipped: Vec::new(),
        };
        let mut results = Vec::new();
        let mut marks = Vec::new();
        let mut remarks = Vec::new();
        for (column, tried) in row.into_iter().enumerate() {
            let id = &problems[column].problem.id;
            let result = roles.choose(&student.submissions[column], tried, &problems[column]);
            let is_reused = result.as_ref().is_some_and(was_reused);
            let best = score::full_marks(problems[column].problem);
            marks.push(Mark::new(id, best, result.as_ref(), is_reused));
            if let Some(result) = &result
                && result.verdict.is_none()
                && let Some(why) = &result.cause
            {
                remarks.push(format!("{id} was {why}"));
            }
            results.push(result);
        }
        remarks.extend(roles.remarks());
        let id = student.owner.id.clone();
        Self {
            student,
            summary: StudentResult::new(student.name.clone(), id, marks, remarks),
            results,
            remarks_for_student: roles.remarks_for_the_student(),
        }
    }

    pub(super) fn add_to(self, run: &mut Run) {
        for (problem, result) in run.problems.iter_mut().zip(self.results) {
            problem.solutions.extend(result);
        }
        run.students.push(self.summary);
    }
}

pub(super) fn was_reused(result: &SolutionResult) -> bool {
    result.cases.iter().all(|case| case.cached)
}

impl<'a> FileRoles<'a> {
    /// The result that counts. `None` if nothing was handed in.
    fn choose(
        &mut self,
        submission: &'a Submission,
        mut results: Vec<SolutionResult>,
        prepared: &Prepared<'_>,
    ) -> Option<SolutionResult> {
        let solutions: Vec<_> = submission.solutions().collect();
        let ranks = submission.programs.iter().map(|(_, rank)| *rank);
        let contenders = choice::contenders(&Vec::from_iter(ranks.zip(&results)));
        let first = *contenders.first()?;
        for &index in &contenders {
            self.note_as_used(solutions[index], &results[index]);
        }
        let chosen = self.name_of(solutions[first]);
        let has_passed = Showing::of(&results[first]) == Showing::PassesOne;
        for (solution, result) in solutions.iter().zip(&results) {
            for part in solution.program.iter().flat_map(Program::parts) {
                let why = format!("{chosen} does not use it");
                self.reasons.entry(part).or_insert(why);
            }
            let why = match &result.cause {
                Some(cause) if result.verdict.is_none() => format!("it was {cause}"),
                _ if has_passed && Showing::of(result) == Showing::PassesNone => {
                    format!("it passes no visible case, and {chosen} does")
                }
                _ => format!("{chosen} was taken for the program"),
            };
            self.reasons.insert(&solution.path, why);
            if result.verdict.is_none() {
                self.skipped.push(&solution.path);
            }
        }
        let result = results.swap_remove(first);
        if contenders.len() == 1 {
            return Some(result);
        }
        let names = contenders.iter().map(|&it| self.name_of(solutions[it]));
        let ending = Ending::Early {
            verdict: None,
            cause: Box::new(Cause::SeveralPrograms {
                problem: prepared.problem.id.clone(),
                files: words::some_of(names),
            }),
            detail: None,
        };
        let task = Task::whole(prepared.problem, solutions[first]);
        let no_cases = vec![None; task.cases.len()];
        Some(SolutionResult {
            path: result.path,
            rerun: result.rerun,
            ..score::conclude(&task, prepared, no_cases, ending)
        })
    }

    fn note_as_used(&mut self, solution: &'a Solution, result: &SolutionResult) {
        self.used.insert(&solution.path);
        for part in solution.program.iter().flat_map(Program::parts) {
            if result.parts.contains(&self.workspace.shown(part)) {
                self.used.insert(part);
            }
        }
    }

    fn name_of(&self, solution: &Solution) -> String {
        files::shown(&solution.path, &self.student.folder)
    }

    fn remarks_for_the_student(mut self) -> Vec<String> {
        for file in &self.skipped {
            let why = "the judge cannot run a program of this kind";
            self.reasons.insert(file, why.into());
        }
        self.remarks()
    }

    fn remarks(&self) -> Vec<String> {
        let folder = &self.student.folder;
        let mut unjudged = self.student.unjudged.clone();
        for (file, why) in &self.reasons {
            // A program's parts include the problem's driver.
            if file.starts_with(folder) && !self.used.contains(file) {
                unjudged.add(&files::shown(file, folder), why);
            }
        }
        unjudged.remarks()
    }
}

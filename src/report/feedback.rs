//! A page for one student. It is built only from what that student may see.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::destination::{Destination, Format};
use super::{html, pictures, sources};
use crate::engine::Graded;
use crate::model::{
    CaseResult, Cause, Detail, Hint, Problem, Run, SolutionResult, StudentResult, Verdict,
};
use crate::support::visible::{self, visible};
use crate::support::{clean, files};
use crate::workspace::class::file_name;

const HIDDEN: &str = "this case is hidden, so you are told only its verdict";
const NOT_YOUR_FAULT: &str = "the judge could not do its job here; tell your teacher";
const CANNOT_RUN: &str =
    "the judge cannot run a program of this kind; ask your teacher which languages you may use";
const INPUT_BYTES: u64 = 4096;

pub fn page(graded: &Graded<'_>, problems: &[&Problem], root: &Path) -> Result<String> {
    let mut run = Run::default();
    for (problem, result) in problems.iter().zip(&graded.results) {
        if let Some(result) = result {
            let mut shown = solution_for_a_student(result);
            show_more_of_the_inputs(&mut shown, problem);
            run.push(&problem.id, shown);
        }
    }
    pictures::embed(&mut run, root);
    let mut student = StudentResult {
        remarks: graded.remarks_for_student.clone(),
        sources: sources::of(graded, root),
        ..graded.summary.clone()
    };
    let folders = TeachersFolders::new(&graded.student.folder, root);
    folders.remove_from(student.sources.iter_mut().map(|file| &mut file.path));
    for solution in run.solutions_mut() {
        folders.remove_from_solution(solution);
    }
    html::feedback(&student, &run)
}

pub fn destination(folder: &Path, student: &str) -> Destination {
    page_at(folder.join(file_name(student) + ".html"))
}

/// The names of the pages in `folder` that an earlier run wrote for somebody else.
pub fn strays<'a>(folder: &Path, students: impl Iterator<Item = &'a str>) -> Vec<String> {
    let current: HashSet<_> = students
        .map(|name| destination(folder, name).path)
        .collect();
    let mut names = Vec::new();
    for path in files::entries(folder) {
        if path.is_file() && !current.contains(&path) && page_at(path.clone()).may_replace() {
            names.push(files::name_of(&path));
        }
    }
    names.sort();
    names
}

fn page_at(path: PathBuf) -> Destination {
    Destination {
        format: Format::Feedback,
        path,
    }
}

/// Each field is chosen, so that one that is added later stays out.
fn solution_for_a_student(result: &SolutionResult) -> SolutionResult {
    let mut shown = SolutionResult {
        path: result.path.clone(),
        student: result.student.clone(),
        parts: result.parts.clone(),
        verdict: result.verdict,
        expected: result.expected.clone(),
        points: result.points,
        best_points: result.best_points,
        groups: result.groups.clone(),
        cases: result.cases.iter().map(case_for_a_student).collect(),
        ..SolutionResult::default()
    };
    if result.verdict == Some(Verdict::JudgeError) {
        shown.cause = Some(Cause::text(NOT_YOUR_FAULT));
    } else {
        shown.cause = result.cause.as_ref().map(cause_for_a_student);
        shown.detail = result.detail.as_deref().map(detail_for_a_student);
    }
    shown
}

fn case_for_a_student(case: &CaseResult) -> CaseResult {
    match case.verdict {
        Some(Verdict::JudgeError) => only_the_verdict(case, Some(NOT_YOUR_FAULT)),
        Some(Verdict::Accepted) if case.hidden => only_the_verdict(case, None),
        _ if case.hidden => only_the_verdict(case, Some(HIDDEN)),
        _ => CaseResult {
            cached: false,
            cause: case.cause.as_ref().map(cause_for_a_student),
            detail: case.detail.as_deref().map(detail_for_a_student),
            ..case.clone()
        },
    }
}

/// A program could spell out a hidden input in its time or its memory, so those go too.
fn only_the_verdict(case: &CaseResult, message: Option<&str>) -> CaseResult {
    CaseResult {
        name: case.name.clone(),
        verdict: case.verdict,
        hidden: true,
        cause: message.map(Cause::text),
        ..CaseResult::default()
    }
}

/// Leaves out what speaks of the settings, the machine or the problem's own files.
fn cause_for_a_student(cause: &Cause) -> Cause {
    match cause {
        Cause::Advised { cause, .. } => cause_for_a_student(cause),
        Cause::Skipped { .. } => Cause::text(CANNOT_RUN),
        Cause::SeveralPrograms { problem, files } => Cause::text(format!(
            "there are several files for {problem} ({files}); hand in only one"
        )),
        Cause::NothingExtracted { .. } => {
            Cause::text("the output has no answer in the form that the problem asks for")
        }
        _ => cause.clone(),
    }
}

fn detail_for_a_student(detail: &Detail) -> Box<Detail> {
    let hints = detail.hints.iter().filter_map(Hint::for_a_student);
    Box::new(Detail {
        warning: None,
        hints: hints.map(Hint::Text).collect(),
        ..detail.clone()
    })
}

/// A student does not have the cases' files, and a few lines are too little to try a case with.
fn show_more_of_the_inputs(solution: &mut SolutionResult, problem: &Problem) {
    for result in &mut solution.cases {
        if let Some(detail) = &mut result.detail
            && let Some(excerpt) = &mut detail.input
            && let Some(case) = problem.cases.iter().find(|it| it.name == result.name)
            && let Some(path) = &case.input
            && let Ok((start, total)) = clean::read_start(path, INPUT_BYTES)
        {
            *excerpt = visible::whole_start(&start, total);
        }
    }
}

/// Without the teacher's folders, files go by the names that the student gave them.
struct TeachersFolders([String; 3]);

impl TeachersFolders {
    fn new(submission: &Path, root: &Path) -> Self {
        let from_the_root = files::shown(submission, root);
        let folders = [submission, Path::new(&from_the_root), root];
        Self(folders.map(|folder| visible(format!("{}/", folder.display()))))
    }

    /// Inputs and outputs stay as they are, whatever they hold.
    fn remove_from_solution(&self, solution: &mut SolutionResult) {
        self.remove_from([&mut solution.path]);
        self.remove_from(&mut solution.parts);
        self.remove_from_words(&mut solution.cause, &mut solution.detail);
        self.remove_from_files(&mut solution.detail);
        for case in &mut solution.cases {
            let quotes_the_output = matches!(
                case.verdict,
                Some(Verdict::WrongAnswer | Verdict::PresentationError | Verdict::InvalidOutput)
            );
            if !quotes_the_output {
                self.remove_from_words(&mut case.cause, &mut case.detail);
            }
            self.remove_from_files(&mut case.detail);
        }
    }

    fn remove_from_words(&self, cause: &mut Option<Cause>, detail: &mut Option<Box<Detail>>) {
        if let Some(cause) = cause {
            let mut words = cause.to_string();
            self.remove_from([&mut words]);
            *cause = Cause::text(words);
        }
        for hint in detail.iter_mut().flat_map(|detail| &mut detail.hints) {
            let mut words = hint.to_string();
            self.remove_from([&mut words]);
            *hint = Hint::Text(words);
        }
    }

    /// Traces and saved files name their paths.
    fn remove_from_files(&self, detail: &mut Option<Box<Detail>>) {
        let Some(detail) = detail.as_deref_mut() else {
            return;
        };
        for trace in detail.compiler.iter_mut().chain(&mut detail.stderr) {
            self.remove_from(&mut trace.lines);
        }
        if let Some(location) = &mut detail.location {
            self.remove_from([&mut location.path]);
        }
        self.remove_from(&mut detail.output_path);
        self.remove_from(&mut detail.stderr_path);
        if let Some(image) = &mut detail.image {
            self.remove_from(image.pictures_mut().map(|picture| &mut picture.path));
        }
    }

    fn remove_from<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        for text in texts {
            for folder in &self.0 {
                *text = text.replace(folder, "");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::*;

    #[test]
    fn a_student_is_told_the_cause_unless_the_case_is_hidden_or_the_judge_failed() {
        for (verdict, hidden, words) in [
            (WrongAnswer, false, Some("a secret")),
            (WrongAnswer, true, Some(HIDDEN)),
            (Accepted, true, None),
            (JudgeError, false, Some(NOT_YOUR_FAULT)),
            (JudgeError, true, Some(NOT_YOUR_FAULT)),
        ] {
            let case = CaseResult {
                verdict: Some(verdict),
                hidden,
                cause: Some(Cause::text("a secret")),
                ..CaseResult::default()
            };
            assert_eq!(case_for_a_student(&case).cause, words.map(Cause::text));
        }
    }

    #[test]
    fn a_cause_loses_the_teachers_folders() {
        let error = "class/ann/a.c:3: see /course/class/ann/b.h and /course/c.h".to_owned();
        let mut solution = SolutionResult {
            cause: Some(Cause::DoesNotCompile { error }),
            ..SolutionResult::default()
        };
        let folders = TeachersFolders::new(Path::new("/course/class/ann"), Path::new("/course"));
        folders.remove_from_solution(&mut solution);
        assert_eq!(solution.cause, Some(Cause::text("a.c:3: see b.h and c.h")));
    }
}

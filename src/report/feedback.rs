//! A page for one student. It is built only from what that student may see.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Destination, Format, html, pictures};
use crate::engine::Graded;
use crate::model::{CaseResult, Detail, ImageDiff, Run, SolutionResult, Verdict};
use crate::support::files;
use crate::support::visible::visible;
use crate::workspace::class::file_name;

const HIDDEN: &str = "this case is hidden, so you are told only its verdict";
const NOT_YOUR_FAULT: &str = "the judge could not do its job here; tell your teacher";

pub fn destination(folder: &Path, student: &str) -> Destination {
    Destination {
        format: Format::Feedback,
        path: folder.join(file_name(student) + ".html"),
    }
}

/// The names of the pages in `folder` that an earlier run wrote for somebody else.
pub fn strays<'a>(folder: &Path, students: impl Iterator<Item = &'a str>) -> Vec<String> {
    let current: HashSet<_> = students
        .map(|name| destination(folder, name).path)
        .collect();
    let others = files::entries(folder).filter(|path| path.is_file() && !current.contains(path));
    let pages = others.filter(|path| {
        Destination {
            format: Format::Feedback,
            path: path.clone(),
        }
        .may_replace()
    });
    Vec::from_iter(BTreeSet::from_iter(pages.map(|path| files::name_of(&path))))
}

pub fn page(graded: &Graded<'_>, root: &Path) -> Result<String> {
    let mut run = Run {
        students: vec![graded.summary.clone()],
        ..Run::default()
    };
    for (mark, result) in graded.summary.marks.iter().zip(&graded.results) {
        result
            .iter()
            .for_each(|result| run.push(&mark.problem, for_its_author(result)));
    }
    pictures::embed(&mut run, root);
    let own = &graded.student.folder;
    let folders = [
        own.clone(),
        PathBuf::from(files::shown(own, root)),
        root.to_owned(),
    ];
    let folders = Folders(folders.map(|folder| visible(format!("{}/", folder.display()))));
    for solution in run
        .problems
        .iter_mut()
        .flat_map(|problem| &mut problem.solutions)
    {
        folders.remove_from_solution(solution);
    }
    html::feedback(&run)
}

/// Each field is chosen, so that one that is added later stays out.
fn for_its_author(result: &SolutionResult) -> SolutionResult {
    let is_error = result.verdict == Some(Verdict::JudgeError);
    SolutionResult {
        path: result.path.clone(),
        parts: result.parts.clone(),
        verdict: result.verdict,
        expected: result.expected.clone(),
        message: if is_error {
            Some(NOT_YOUR_FAULT.into())
        } else {
            result.message.clone()
        },
        detail: result
            .detail
            .as_deref()
            .filter(|_| !is_error)
            .map(detail_for_its_author),
        points: result.points,
        best_points: result.best_points,
        groups: result.groups.clone(),
        cases: result.cases.iter().map(case_for_its_author).collect(),
        ..SolutionResult::default()
    }
}

/// A program could spell out a hidden input in its time or its memory, so those go too.
fn case_for_its_author(case: &CaseResult) -> CaseResult {
    let bare = |message: &str| CaseResult {
        name: case.name.clone(),
        verdict: case.verdict,
        hidden: true,
        message: Some(message.into()),
        ..CaseResult::default()
    };
    match case.verdict {
        Some(Verdict::JudgeError) => bare(NOT_YOUR_FAULT),
        Some(Verdict::Accepted) if case.hidden => CaseResult {
            message: None,
            ..bare(HIDDEN)
        },
        _ if case.hidden => bare(HIDDEN),
        _ => CaseResult {
            cached: false,
            detail: case.detail.as_deref().map(detail_for_its_author),
            ..case.clone()
        },
    }
}

fn detail_for_its_author(detail: &Detail) -> Box<Detail> {
    Box::new(Detail {
        warning: None,
        ..detail.clone()
    })
}

/// The teacher's folders. Without them, files go by the names that the student gave them.
struct Folders([String; 3]);

impl Folders {
    /// Inputs and outputs stay as they are, whatever they hold.
    fn remove_from_solution(&self, solution: &mut SolutionResult) {
        self.remove_from([&mut solution.path]);
        self.remove_from(solution.parts.iter_mut().chain(&mut solution.message));
        if let Some(detail) = &mut solution.detail {
            self.remove_from(&mut detail.hints);
            self.remove_from_detail(detail);
        }
        for case in &mut solution.cases {
            let quotes_the_output = matches!(
                case.verdict,
                Some(Verdict::WrongAnswer | Verdict::PresentationError | Verdict::InvalidOutput)
            );
            if !quotes_the_output {
                self.remove_from(&mut case.message);
                self.remove_from(case.detail.iter_mut().flat_map(|detail| &mut detail.hints));
            }
            if let Some(detail) = &mut case.detail {
                self.remove_from_detail(detail);
            }
        }
    }

    fn remove_from_detail(&self, detail: &mut Detail) {
        let traces = detail.compiler.iter_mut().chain(&mut detail.stderr);
        self.remove_from(traces.flat_map(|excerpt| &mut excerpt.lines));
        self.remove_from(
            detail
                .location
                .iter_mut()
                .map(|location| &mut location.path),
        );
        self.remove_from(detail.output_path.iter_mut().chain(&mut detail.stderr_path));
        if let Some(ImageDiff {
            expected,
            actual,
            difference,
            ..
        }) = &mut detail.image
        {
            self.remove_from(
                [expected, actual, difference]
                    .into_iter()
                    .flatten()
                    .map(|picture| &mut picture.path),
            );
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

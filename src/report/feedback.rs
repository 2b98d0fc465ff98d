//! A page for one student. It is built only from what that student may see.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Destination, Format, html, pictures};
use crate::engine::Graded;
use crate::model::{CaseResult, Run, SolutionResult, Verdict};
use crate::support::files;
use crate::support::visible::visible;
use crate::workspace::class::file_name;

const HIDDEN: &str = "this case is hidden, so you are told only its verdict";
const NOT_YOUR_FAULT: &str = "the judge could not do its job here; tell your teacher";

pub fn destination(folder: &Path, student: &str) -> Destination {
    Destination { format: Format::Feedback, path: folder.join(file_name(student) + ".html") }
}

/// The names of the pages in `folder` that an earlier run wrote for somebody else.
pub fn strays<'a>(folder: &Path, students: impl Iterator<Item = &'a str>) -> Vec<String> {
    let current: HashSet<_> = students.map(|name| destination(folder, name).path).collect();
    let others = files::entries(folder).filter(|path| path.is_file() && !current.contains(path));
    let pages = others.filter(|path| Destination { format: Format::Feedback, path: path.clone() }.may_replace());
    Vec::from_iter(BTreeSet::from_iter(pages.map(|path| files::name_of(&path))))
}

pub fn write(folder: &Path, graded: &Graded<'_>, root: &Path) -> Result<()> {
    let mut run = Run { students: vec![graded.summary.clone()], ..Run::default() };
    for (mark, result) in graded.summary.marks.iter().zip(&graded.results) {
        result.iter().for_each(|result| run.push(&mark.problem, for_its_author(result)));
    }
    pictures::embed(&mut run, root);
    // Files go by the names that the student gave them, and the teacher's folders stay out of it.
    let own = &graded.student.folder;
    let prefixes = [own.clone(), PathBuf::from(files::shown(own, root)), root.to_owned()];
    let mut tree = serde_json::to_value(&run)?;
    remove_everywhere(&mut tree, &prefixes.map(|folder| visible(format!("{}/", folder.display()))));
    let page = html::feedback(&serde_json::from_value(tree).context("cannot make a feedback page")?)?;
    destination(folder, &graded.summary.name).write_text(page)
}

/// Each field is chosen, so that one that is added later stays out.
fn for_its_author(result: &SolutionResult) -> SolutionResult {
    let is_error = result.verdict == Some(Verdict::JudgeError);
    SolutionResult {
        path: result.path.clone(),
        parts: result.parts.clone(),
        verdict: result.verdict,
        expected: result.expected.clone(),
        message: if is_error { Some(NOT_YOUR_FAULT.into()) } else { result.message.clone() },
        detail: result.detail.clone().filter(|_| !is_error),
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
        Some(Verdict::Accepted) if case.hidden => CaseResult { message: None, ..bare(HIDDEN) },
        _ if case.hidden => bare(HIDDEN),
        _ => CaseResult { cached: false, ..case.clone() },
    }
}

fn remove_everywhere(value: &mut Value, unwanted: &[String]) {
    match value {
        Value::String(text) => unwanted.iter().for_each(|it| *text = text.replace(it, "")),
        Value::Array(items) => items.iter_mut().for_each(|item| remove_everywhere(item, unwanted)),
        Value::Object(fields) => {
            // A short path may well turn up in base 64.
            fields.iter_mut().filter(|(name, _)| *name != "png").for_each(|(_, it)| remove_everywhere(it, unwanted));
        }
        _ => {}
    }
}

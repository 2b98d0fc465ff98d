//! A student's page of feedback.

use anyhow::Result;
use askama::Template;

use super::submission::{Room, Submission};
use super::work::StudentWork;
use crate::model::{Run, StudentResult};
use crate::support::visible::visible;

const STYLE: &str = concat!(include_str!("page.css"), include_str!("class.css"));
const SCRIPT: &str = concat!(include_str!("base.js"), include_str!("viewer.js"));
const ALL: Room = Room {
    cases: usize::MAX,
    cards: usize::MAX,
};

#[derive(Template)]
#[template(path = "student.html", config = "src/report/html/askama.toml")]
struct StudentPage<'a> {
    work: StudentWork<'a>,
}

/// The run holds only what the student may see.
pub fn render(student: &StudentResult, run: &Run) -> Result<String> {
    let work = StudentWork::new(0, student, run, ALL);
    Ok(StudentPage { work }.render()?)
}

impl StudentPage<'_> {
    /// One for each problem that has points left to gain. Those with a failure to read come first.
    fn first_steps(&self) -> Vec<(&Submission<'_>, String)> {
        let submissions = self.work.submissions.iter();
        let steps = submissions.filter_map(|it| Some((it, it.first_step()?)));
        let mut steps = Vec::from_iter(steps);
        steps.sort_by_key(|(submission, _)| !submission.is_explained());
        steps
    }
}

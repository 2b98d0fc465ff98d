//! Self-contained pages: a run's, a class's and a student's. The templates escape every value.

mod card;
mod class_page;
mod explanation;
mod failure;
mod figures;
mod grid;
mod listing;
mod problem_summary;
mod run_page;
mod student_page;
mod submission;
mod work;

use anyhow::Result;

pub use self::student_page::render as feedback;
use crate::model::Run;

pub fn render(run: &Run) -> Result<String> {
    if run.students.is_empty() {
        run_page::render(run)
    } else {
        class_page::render(run)
    }
}

/// Whether a file that starts so is one of the judge's pages.
pub fn starts_own_page(start: &str) -> bool {
    start.starts_with("<!doctype html>")
        && start.contains("\"default-src 'none'; ")
        && start.contains("<title>judge: ")
}

pub fn starts_own_feedback(start: &str) -> bool {
    starts_own_page(start) && start.contains("<title>judge: feedback for ")
}

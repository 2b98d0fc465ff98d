//! A class's marks, on the terminal.

use std::path::Path;

use anstyle::Style;

use super::console::{
    BOLD, Console, DIM, GREEN, Line, MAX_NAME_COLUMNS, PLAIN, RED, Verbosity, YELLOW, padded, width,
};
use super::failures;
use crate::model::{Mark, Run, Standing, StudentResult, Verdict};
use crate::support::words::{counted, grouped};

pub(super) const FIRST_COLUMN: &str = "student";
pub(super) const LAST_COLUMN: &str = "total";

type Cell = (Style, String);

/// `12 students graded`.
pub fn headline(run: &Run) -> String {
    let errors = run.count(Standing::Error);
    let graded = format!("{} graded", counted(run.students.len(), "student"));
    if errors == 0 {
        graded
    } else {
        format!("{graded}, but for {}", counted(errors, "judge error"))
    }
}

/// `30 of 34 submissions accepted`, and what became of the rest.
pub fn counts(run: &Run) -> Vec<String> {
    let accepted = count(run, |mark| mark.verdict == Some(Verdict::Accepted));
    let submissions = counted(count(run, |mark| mark.submitted), "submission");
    let mut parts = vec![format!("{} of {submissions} accepted", grouped(accepted))];
    let not_judged = count(run, Mark::is_not_judged);
    if not_judged > 0 {
        parts.push(format!("{} not judged", grouped(not_judged)));
    }
    let missing = count(run, |mark| !mark.submitted);
    if missing > 0 {
        let students = run.students.iter().filter(|it| lacks_a_submission(it));
        let students = counted(students.count(), "student");
        let missing = counted(missing, "submission");
        parts.push(format!("{missing} missing, from {students}"));
    }
    let unchanged = count(run, |mark| mark.cached);
    if unchanged > 0 {
        parts.push(format!("{} unchanged", grouped(unchanged)));
    }
    parts
}

fn lacks_a_submission(student: &StudentResult) -> bool {
    student.marks.iter().any(|mark| !mark.submitted)
}

/// What is said of a student's files. An empty folder must not look like a misnamed file.
pub fn remarks(student: &StudentResult) -> Vec<&str> {
    if student.has_handed_in_nothing() {
        return vec!["no file was handed in"];
    }
    student.remarks.iter().map(String::as_str).collect()
}

fn count(run: &Run, is_wanted: fn(&Mark) -> bool) -> u64 {
    let marks = run.students.iter().flat_map(|student| &student.marks);
    marks.filter(|mark| is_wanted(mark)).count() as u64
}

/// Empty for none.
pub fn points_text(points: Option<f64>) -> String {
    points.map(|points| points.to_string()).unwrap_or_default()
}

/// The table, the remarks, and the failures that are the teacher's to mend.
pub fn lines(console: Console, run: &Run, root: Option<&Path>) -> Vec<Line> {
    let mut lines = Vec::new();
    if console.verbosity > Verbosity::Quiet {
        lines.extend(table(run));
    }
    if run
        .students
        .iter()
        .any(|student| !remarks(student).is_empty())
    {
        lines.push(Line::default());
    }
    for student in &run.students {
        for remark in remarks(student) {
            lines.push(Line::new(YELLOW, format!("{}: ", student.name)).add(PLAIN, remark));
        }
    }
    let mut shown = Run::default();
    for (problem, solution) in run.solutions() {
        if console.verbosity == Verbosity::Verbose || solution.standing() == Standing::Error {
            shown.push(&problem.id, solution.clone());
        }
    }
    lines.extend(failures::lines(console, &shown, root));
    lines
}

fn table(run: &Run) -> Vec<Line> {
    let mut rows = vec![heading(run)];
    rows.extend(run.students.iter().map(row));
    let mut widths = vec![0; rows[0].len()];
    for row in &rows {
        for (widest, (_, text)) in widths.iter_mut().zip(row) {
            *widest = width(text).clamp(*widest, MAX_NAME_COLUMNS);
        }
    }
    rows.iter().map(|row| aligned(row, &widths)).collect()
}

fn heading(run: &Run) -> Vec<Cell> {
    let mut cells = vec![(BOLD, FIRST_COLUMN.to_owned())];
    cells.extend(
        run.problems
            .iter()
            .map(|problem| (BOLD, problem.id.clone())),
    );
    cells.push((BOLD, LAST_COLUMN.to_owned()));
    cells
}

fn row(student: &StudentResult) -> Vec<Cell> {
    let mut cells = vec![(PLAIN, student.name.clone())];
    cells.extend(student.marks.iter().map(cell));
    cells.push((BOLD, format!("{:>5}", points_text(student.total))));
    cells
}

fn cell(mark: &Mark) -> Cell {
    let Some(verdict) = mark.verdict else {
        let style = if mark.submitted { YELLOW } else { DIM };
        return (style, mark.outcome().to_owned());
    };
    let color = if verdict.is_accepted() { GREEN } else { RED };
    (
        color,
        format!("{verdict:<3} {:>3}", points_text(mark.points)),
    )
}

fn aligned(row: &[Cell], widths: &[usize]) -> Line {
    let mut line = Line::default();
    for ((style, text), &width) in row.iter().zip(widths) {
        line = line.add(PLAIN, "  ").add(*style, padded(text, width));
    }
    line
}

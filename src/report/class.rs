//! A class's marks, on the terminal and for a spreadsheet.

use std::path::Path;

use anstyle::Style;
use anyhow::Result;

use super::console::{
    BOLD, Console, DIM, GREEN, Line, MAX_NAME_COLUMNS, PLAIN, RED, Verbosity, YELLOW, padded, width,
};
use super::failures;
use crate::model::{Mark, Run, Standing, StudentResult, Verdict};
use crate::support::visible::visible;
use crate::support::words::{counted, grouped};

/// Without this mark, Excel takes the file for one in the system's old encoding, and garbles accents.
const BOM: &str = "\u{feff}";
const FIRST_COLUMN: &str = "student";
const LAST_COLUMN: &str = "total";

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
    let not_judged = count(run, |mark| mark.submitted && mark.verdict.is_none());
    for (number, state) in [
        (not_judged, "not judged"),
        (count(run, |mark| !mark.submitted), "missing"),
        (count(run, |mark| mark.cached), "unchanged"),
    ] {
        if number > 0 {
            parts.push(format!("{} {state}", grouped(number)));
        }
    }
    parts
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
    let mut lines = if console.verbosity > Verbosity::Quiet {
        table(run)
    } else {
        Vec::new()
    };
    let remarks = run
        .students
        .iter()
        .flat_map(|student| student.remarks.iter().map(move |remark| (student, remark)));
    let remarks = remarks.map(|(student, remark)| {
        Line::new(YELLOW, format!("{}: ", student.name)).add(PLAIN, remark)
    });
    lines.extend(
        remarks
            .enumerate()
            .flat_map(|(at, line)| (at == 0).then(Line::default).into_iter().chain([line])),
    );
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
    let cell = |mark: &Mark| match mark.verdict {
        None => (
            if mark.submitted { YELLOW } else { DIM },
            mark.outcome().to_owned(),
        ),
        Some(verdict) => (
            if verdict.is_accepted() { GREEN } else { RED },
            format!("{verdict:<3} {:>3}", points_text(mark.points)),
        ),
    };
    let row = |student: &StudentResult| {
        let total = (BOLD, format!("{:>5}", points_text(student.total)));
        Vec::from_iter(
            [(PLAIN, student.name.clone())]
                .into_iter()
                .chain(student.marks.iter().map(cell))
                .chain([total]),
        )
    };
    let titles = [FIRST_COLUMN]
        .into_iter()
        .chain(run.problems.iter().map(|problem| &*problem.id))
        .chain([LAST_COLUMN]);
    let heading: Vec<_> = titles.map(|title| (BOLD, title.to_owned())).collect();
    let rows: Vec<Vec<(Style, String)>> = [heading]
        .into_iter()
        .chain(run.students.iter().map(row))
        .collect();
    let widest = |column: usize| {
        rows.iter()
            .flat_map(|row| row.get(column))
            .map(|(_, text)| width(text))
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows[0].len())
        .map(|column| widest(column).min(MAX_NAME_COLUMNS))
        .collect();
    let line = |row: &Vec<(Style, String)>| {
        let cells = row.iter().zip(&widths);
        cells.fold(Line::default(), |line, ((style, text), width)| {
            line.add(PLAIN, "  ").add(*style, padded(text, *width))
        })
    };
    rows.iter().map(line).collect()
}

pub fn csv(run: &Run) -> Result<String> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BOM));
    let titles = run
        .problems
        .iter()
        .flat_map(|problem| [inert(&problem.id), inert(&problem.id) + " verdict"]);
    writer.write_record(
        [FIRST_COLUMN.into()]
            .into_iter()
            .chain(titles)
            .chain([LAST_COLUMN.into()]),
    )?;
    for StudentResult {
        name, marks, total, ..
    } in &run.students
    {
        let marks = marks
            .iter()
            .flat_map(|mark| [points_text(mark.points), mark.outcome().into()]);
        writer.write_record(
            [inert(name)]
                .into_iter()
                .chain(marks)
                .chain([points_text(*total)]),
        )?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Whether it is a table that [`csv`] wrote. One to which the teacher has added a column is not.
pub fn is_own_csv(text: &str) -> bool {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let titles = reader
        .headers()
        .map(|titles| Vec::from_iter(titles.iter().map(str::to_owned)))
        .unwrap_or_default();
    let is_a_pair =
        |pair: &[String]| matches!(pair, [id, verdict] if *verdict == format!("{id} verdict"));
    let is_own = matches!(&titles[..], [first, problems @ .., last]
        if first == FIRST_COLUMN && last == LAST_COLUMN && problems.chunks(2).all(is_a_pair));
    is_own && text.starts_with(BOM) && reader.records().all(|row| row.is_ok())
}

/// A spreadsheet takes what follows a `'` for text. In much of Europe it also starts a new cell at each `;`.
fn inert(text: &str) -> String {
    let is_a_formula = |cell: &str| {
        cell.trim_start_matches([' ', '"'])
            .starts_with(['=', '+', '-', '@'])
    };
    let guarded = |cell: &str| {
        if is_a_formula(cell) {
            format!("'{cell}")
        } else {
            cell.to_owned()
        }
    };
    Vec::from_iter(visible(text).split(';').map(guarded)).join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_a_formula() {
        let names = [
            "=cmd()",
            " +1",
            "@a",
            "\t=1",
            "x;=cmd()",
            "x;\"-1",
            "Anne-Marie",
        ];
        assert_eq!(
            names.map(inert),
            [
                "'=cmd()",
                "' +1",
                "'@a",
                "\\t=1",
                "x;'=cmd()",
                "x;'\"-1",
                "Anne-Marie"
            ]
        );
    }
}

//! A class's marks, for a spreadsheet.

use anyhow::Result;
use csv::{Reader, Terminator, WriterBuilder};

use super::class::{FIRST_COLUMN, LAST_COLUMN, points_text};
use crate::model::{Run, StudentResult};
use crate::support::visible::visible;

/// Without this mark, Excel reads the file in the system's old encoding, and garbles accents.
const BOM: &str = "\u{feff}";

pub fn csv(run: &Run) -> Result<String> {
    let mut writer = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BOM));
    writer.write_record(titles(run))?;
    for student in &run.students {
        writer.write_record(row(student))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// Whether [`csv`] wrote this table. It did not, if the teacher has added a column.
pub fn is_own_csv(text: &str) -> bool {
    let mut reader = Reader::from_reader(text.as_bytes());
    let Ok(titles) = reader.headers() else {
        return false;
    };
    let titles: Vec<_> = titles.iter().collect();
    let [FIRST_COLUMN, problems @ .., LAST_COLUMN] = &titles[..] else {
        return false;
    };
    text.starts_with(BOM)
        && problems.chunks(2).all(are_titles_of_a_problem)
        && reader.records().all(|row| row.is_ok())
}

fn titles(run: &Run) -> Vec<String> {
    let mut titles = vec![FIRST_COLUMN.to_owned()];
    for problem in &run.problems {
        titles.push(inert(&problem.id));
        titles.push(inert(&problem.id) + " verdict");
    }
    titles.push(LAST_COLUMN.to_owned());
    titles
}

fn are_titles_of_a_problem(titles: &[&str]) -> bool {
    matches!(titles, [id, verdict] if *verdict == format!("{id} verdict"))
}

fn row(student: &StudentResult) -> Vec<String> {
    let mut cells = vec![inert(&student.name)];
    for mark in &student.marks {
        cells.push(points_text(mark.points));
        cells.push(mark.outcome().to_owned());
    }
    cells.push(points_text(student.total));
    cells
}

/// A spreadsheet takes what follows a `'` for text. In much of Europe it also starts a new cell at
/// each `;`.
fn inert(text: &str) -> String {
    let mut cells = Vec::new();
    for cell in visible(text).split(';') {
        let guard = if is_a_formula(cell) { "'" } else { "" };
        cells.push(format!("{guard}{cell}"));
    }
    cells.join(";")
}

fn is_a_formula(cell: &str) -> bool {
    let start = cell.trim_start_matches([' ', '"']);
    start.starts_with(['=', '+', '-', '@'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_is_a_formula() {
        for (name, cell) in [
            ("=cmd()", "'=cmd()"),
            (" +1", "' +1"),
            ("@a", "'@a"),
            ("\t=1", "\\t=1"),
            ("x;=cmd()", "x;'=cmd()"),
            ("x;\"-1", "x;'\"-1"),
            ("Anne-Marie", "Anne-Marie"),
        ] {
            assert_eq!(inert(name), cell);
        }
    }

    #[test]
    fn a_table_with_a_column_of_the_teachers_is_not_the_judges() {
        for (text, is_own) in [
            ("\u{feff}student,a,a verdict,total\r\nann,0,WA,0\r\n", true),
            ("\u{feff}student,a,a verdict,bonus,total\r\n", false),
            (
                "\u{feff}student,a,a verdict,total\r\nann,0,WA,0,late\r\n",
                false,
            ),
            ("student,a,a verdict,total\r\n", false),
        ] {
            assert_eq!(is_own_csv(text), is_own, "{text}");
        }
    }
}

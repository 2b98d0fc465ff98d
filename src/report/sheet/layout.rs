//! Finds the students, the column of marks and the maximum in a sheet from Moodle or Canvas.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::scale::Scale;
use super::table::{Row, Table};
use crate::support::words;
use crate::workspace::class::Site;

pub struct Layout {
    pub site: Site,
    /// The column that the marks go in.
    pub column: usize,
    pub scale: Scale,
    pub people: Vec<Person>,
}

/// A student's row.
pub struct Person {
    /// An index among the table's rows.
    pub row: usize,
    pub id: String,
    /// Namesakes have their ids added.
    pub name: String,
}

impl Layout {
    /// `wanted` is the title that the teacher has given.
    pub fn of(table: &Table, wanted: Option<&str>) -> Result<Self> {
        let titles = table.titles();
        let mut layout = match [0, 1, 2].map(|column| titles.get(column)) {
            ["Student", "ID", _] => of_canvas(table, 1, wanted),
            ["LastName", "FirstName", "ID"] => of_canvas(table, 2, wanted),
            _ => of_moodle(table, wanted),
        }?;
        let shared = words::repeated(layout.people.iter().map(|person| &person.name));
        for person in &mut layout.people {
            if shared.contains(&person.name) {
                person.name += &format!(" ({})", person.id);
            }
        }
        Ok(layout)
    }
}

/// Moodle's titles follow the teacher's language, so its columns are known by what they hold.
fn of_moodle(table: &Table, wanted: Option<&str>) -> Result<Layout> {
    let name_column = usize::from(has_names(table));
    let mut people = Vec::new();
    for (index, row) in table.rows.iter().enumerate().skip(1) {
        let Some(id) = participant(row.get(0)) else {
            ensure!(
                people.is_empty(),
                "line {} does not start as the others do, with a participant's number",
                row.line
            );
            break;
        };
        people.push(Person {
            row: index,
            id: id.to_owned(),
            name: row.get(name_column).to_owned(),
        });
    }
    ensure!(
        !people.is_empty(),
        "it is neither a grading worksheet from Moodle, whose rows start as `Participant 123` \
         does, nor a gradebook from Canvas, which starts with `Student,ID`"
    );

    let mut columns = 1..table.titles().width();
    if let Some(wanted) = wanted {
        let titles = columns.map(|column| (column, table.titles().get(column)));
        let column = titled(wanted, &Vec::from_iter(titles))?;
        columns = column..column + 1;
    }
    // Where everyone has one grade, that column looks like a maximum too. The true one is later.
    let mut columns = columns.rev();
    let found = columns.find_map(|column| Some((column, maximum_after(table, column)?)));
    let (column, scale) = found.context(
        "it has no column of grades with a maximum after it; \
         the assignment must be graded in points, not on a scale",
    )?;
    Ok(Layout {
        site: Site::Moodle,
        column,
        scale,
        people,
    })
}

/// The number of `Participant 123`, or of `Teilnehmer/in123`.
fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    if word.is_empty() || word == cell {
        return None;
    }
    Some(&cell[word.len()..])
}

/// Under blind marking the second column has no names, but one of a few states.
fn has_names(table: &Table) -> bool {
    let cells: HashSet<_> = table.rows[1..].iter().map(|it| it.get(1)).collect();
    2 * cells.len() >= table.rows.len()
}

/// `None` unless the column holds only grades, and the next has one number for everybody.
fn maximum_after(table: &Table, column: usize) -> Option<Scale> {
    let maximum = table.rows[1].get(column + 1);
    for row in &table.rows[1..] {
        let grade = row.get(column);
        let is_a_grade = grade.is_empty() || Scale::parse(grade).is_some();
        if !is_a_grade || row.get(column + 1) != maximum {
            return None;
        }
    }
    Scale::parse(maximum).filter(|scale| scale.maximum > 0.0)
}

/// The student's name is in the columns before `id_column`.
fn of_canvas(table: &Table, id_column: usize, wanted: Option<&str>) -> Result<Layout> {
    let mut rows = table.rows.iter();
    let maxima = rows.find(|row| row.get(0) == "Points Possible").context(
        "it has no `Points Possible` row, which gives the maximum; export the gradebook again",
    )?;
    let column = assignment(table.titles(), maxima, wanted)?;
    let title = table.titles().get(column);
    let scale = Scale::parse(maxima.get(column))
        .filter(|scale| scale.maximum > 0.0)
        .with_context(|| format!("`{title}` is worth no points; give it some in Canvas"))?;

    let mut people = Vec::new();
    for (index, row) in table.rows.iter().enumerate().skip(1) {
        if row.get(id_column).is_empty() {
            continue;
        }
        ensure!(
            column < row.width(),
            "line {} ends before the column `{title}`",
            row.line
        );
        let names: Vec<_> = (0..id_column).map(|column| row.get(column)).collect();
        people.push(Person {
            row: index,
            id: row.get(id_column).to_owned(),
            name: names.join(", "),
        });
    }
    Ok(Layout {
        site: Site::Canvas,
        column,
        scale,
        people,
    })
}

fn assignment(titles: &Row, maxima: &Row, wanted: Option<&str>) -> Result<usize> {
    let mut assignments = Vec::new();
    for column in 0..titles.width() {
        let title = titles.get(column);
        // A total's title may end in a term, as in `Final Score (2026)`. It has no maximum.
        if without_id(title).is_some() && Scale::parse(maxima.get(column)).is_some() {
            assignments.push((column, title));
        }
    }
    match (wanted, &assignments[..]) {
        (_, []) => bail!("it has no assignment with points; publish one, and export it again"),
        (Some(wanted), _) => titled(wanted, &assignments),
        (None, [(only, _)]) => Ok(*only),
        (None, _) => bail!(
            "it has several assignments; choose one with `--column TITLE`: {}",
            listed(&assignments)
        ),
    }
}

/// `Lab 1` for `Lab 1 (305)`.
fn without_id(title: &str) -> Option<&str> {
    let (name, id) = title.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().ok()?;
    Some(name)
}

/// A title may be typed in any letter case, and without Canvas's number.
fn titled(wanted: &str, columns: &[(usize, &str)]) -> Result<usize> {
    let typed = wanted.trim().to_lowercase();
    let mut found = columns.to_vec();
    found.retain(|(_, title)| {
        let title = title.to_lowercase();
        title == typed || without_id(&title) == Some(&typed)
    });
    match found[..] {
        [(only, _)] => Ok(only),
        [] => bail!("it has no column `{wanted}`, but has {}", listed(columns)),
        _ => bail!("`{wanted}` may be any of {}", listed(&found)),
    }
}

fn listed(columns: &[(usize, &str)]) -> String {
    let titles = columns.iter().map(|(_, title)| format!("`{title}`"));
    Vec::from_iter(titles).join(", ")
}

//! Fills in the sheet of marks that a teacher has downloaded from Moodle or Canvas.

mod layout;
mod roll;
mod scale;
mod table;

use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::layout::Layout;
use self::scale::Scale;
use self::table::Table;
use crate::model::{Mark, Size, StudentResult};
use crate::support::files;
use crate::support::words::counted;
use crate::workspace::class::Owner;

const MAX_SIZE: Size = Size::mib(64);
/// What Canvas writes for a student who is excused, or whom the assignment is not for.
const EXEMPTIONS: [&str; 2] = ["EX", "N/A"];

pub struct Sheet {
    table: Table,
    layout: Layout,
}

/// A sheet in which every student of a class has been found.
pub struct ClassSheet {
    sheet: Sheet,
    /// For each of the sheet's people, the index of their student.
    roll: Vec<Option<usize>>,
}

pub struct FilledSheet {
    pub content: Vec<u8>,
    /// What to know before it is uploaded.
    pub notes: Vec<String>,
}

/// The names of the people whose cells the teacher should look at.
#[derive(Default)]
struct Exceptions<'a> {
    absent: Vec<&'a str>,
    exempt: Vec<&'a str>,
    with_a_judge_error: Vec<&'a str>,
    partly_judged: Vec<&'a str>,
    replaced: Vec<&'a str>,
}

impl Sheet {
    /// `column` is the title of the column to fill, if the teacher has named one.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let (content, length) = files::read_start(path, MAX_SIZE.0)?;
        ensure!(length <= MAX_SIZE.0, "it is over the limit of {MAX_SIZE}");
        Self::parse(&content, column)
    }

    /// The owners are those of a class's students, in their order.
    pub fn for_class(self, owners: &[&Owner]) -> Result<ClassSheet> {
        let site = self.layout.site;
        let source = owners
            .iter()
            .find_map(|owner| owner.site)
            .context("its students are known by their ids, which only a site's own download has")?;
        ensure!(
            source == site,
            "it is from {site}, and the submissions are from {source}"
        );
        ensure!(
            !owners.iter().any(|owner| owner.is_anonymous()),
            "the submissions are anonymous, and so have none of its ids"
        );
        let roll = roll::call(&self.table, &self.layout, owners)?;
        Ok(ClassSheet { sheet: self, roll })
    }

    fn parse(content: &[u8], column: Option<&str>) -> Result<Self> {
        let table = Table::parse(content)?;
        let layout = Layout::of(&table, column)?;
        Ok(Self { table, layout })
    }
}

impl ClassSheet {
    /// `full_marks` is the total that earns the sheet's maximum.
    pub fn fill(&self, students: &[StudentResult], full_marks: f64) -> FilledSheet {
        let Sheet { table, layout } = &self.sheet;
        let mut values = Vec::new();
        let mut exceptions = Exceptions::default();
        for (person, index) in layout.people.iter().zip(&self.roll) {
            let old = table.rows[person.row].get(layout.column);
            let student = index.map(|index| &students[index]);
            let Some(total) = exceptions.total_of(&person.name, student, old) else {
                continue;
            };
            let new = layout.scale.mark(total / full_marks);
            if !old.is_empty() && number_in(old) != number_in(&new) {
                exceptions.replaced.push(&person.name);
            }
            values.push((person.row, new));
        }
        let mut notes = vec![format!(
            "filled in {} under `{}`, where {full_marks} points give {}",
            counted(values.len(), "mark"),
            table.titles().get(layout.column),
            layout.scale.maximum
        )];
        notes.extend(exceptions.notes());
        FilledSheet {
            content: table.with_values(layout.column, &values),
            notes,
        }
    }
}

impl<'a> Exceptions<'a> {
    /// `None` if the person's cell is to stay as it is.
    fn total_of(
        &mut self,
        name: &'a str,
        student: Option<&StudentResult>,
        cell: &str,
    ) -> Option<f64> {
        let Some(student) = student.filter(|student| !student.has_handed_in_nothing()) else {
            self.absent.push(name);
            return None;
        };
        if EXEMPTIONS.contains(&cell.to_uppercase().as_str()) {
            self.exempt.push(name);
            return None;
        }
        if student.total.is_none() {
            self.with_a_judge_error.push(name);
            return None;
        }
        // The fault may be the machine's, such as a language that is not installed.
        if student.marks.iter().any(Mark::is_not_judged) {
            self.partly_judged.push(name);
            return None;
        }
        student.total
    }

    /// Everyone is named, since the teacher must see to each by hand.
    fn notes(self) -> Vec<String> {
        let mut notes = Vec::new();
        for (names, words) in [
            (self.absent, "left as they were, for handing in nothing"),
            (self.exempt, "left as they were, being excused"),
            (self.with_a_judge_error, "left as they were, after a JE"),
            (
                self.partly_judged,
                "left as they were, with work not judged",
            ),
            (self.replaced, "given another mark than the sheet had"),
        ] {
            if !names.is_empty() {
                // Canvas's names have commas.
                notes.push(format!("{words}: {}", names.join("; ")));
            }
        }
        notes
    }
}

fn number_in(cell: &str) -> Option<f64> {
    Scale::parse(cell).map(|number| number.maximum)
}

#[cfg(test)]
mod tests;

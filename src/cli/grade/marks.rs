//! What `--csv` writes: the judge's own table, or the teacher's sheet filled in.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::engine::full_marks;
use crate::model::{Run, points};
use crate::report::handouts::Handouts;
use crate::report::sheet::{ClassSheet, Sheet};
use crate::report::{Destination, spreadsheet};
use crate::workspace::class::Class;

pub struct Marks<'a> {
    destination: Destination,
    handouts: &'a Handouts<'a>,
    /// The sheet comes with the total that earns its maximum.
    sheet: Option<(ClassSheet, f64)>,
}

impl<'a> Marks<'a> {
    /// Fails before any judging if the marks could not be written.
    pub fn prepare(destination: Destination, handouts: &'a Handouts<'a>) -> Result<Self> {
        handouts.check(&destination)?;
        Ok(Self {
            destination,
            handouts,
            sheet: None,
        })
    }

    /// Fails before any judging unless every student's mark has a place in the sheet.
    pub fn use_sheet(
        &mut self,
        path: &Path,
        column: Option<&str>,
        class: &Class<'_>,
    ) -> Result<()> {
        let sheet = sheet_for(class, path, column);
        self.sheet = Some(sheet.with_context(|| format!("cannot fill in {}", path.display()))?);
        Ok(())
    }

    /// Adds to the run's notes what to know before the upload.
    pub fn write(self, run: &mut Run) -> Result<()> {
        let Some((sheet, best_total)) = self.sheet else {
            let table = spreadsheet::csv(run)?;
            return self.handouts.write(&self.destination, table.as_bytes());
        };
        let filled = sheet.fill(&run.students, best_total);
        self.handouts.write(&self.destination, &filled.content)?;
        run.notes.extend(filled.notes);
        Ok(())
    }
}

fn sheet_for(class: &Class<'_>, path: &Path, column: Option<&str>) -> Result<(ClassSheet, f64)> {
    let owners: Vec<_> = class.students.iter().map(|it| &it.owner).collect();
    let sheet = Sheet::read(path, column)?.for_class(&owners)?;
    let mut best_total = 0.0;
    for problem in &class.problems {
        best_total += full_marks(problem).with_context(|| {
            let id = &problem.id;
            format!("`{id}` has no highest score, from which to scale a mark")
        })?;
    }
    ensure!(best_total > 0.0, "the problems are worth no points");
    Ok((sheet, points::rounded(best_total)))
}

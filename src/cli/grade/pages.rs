//! What `--feedback` writes: the students' pages, in a folder or in one zip.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::engine::Graded;
use crate::model::{Problem, Run};
use crate::report::feedback_zip::{self, FeedbackZip};
use crate::report::handouts::Handouts;
use crate::report::{Destination, feedback};
use crate::support::{files, words};
use crate::workspace::class::Class;

pub struct Pages<'a> {
    place: PagesPlace<'a>,
    class: &'a Class<'a>,
    handouts: &'a Handouts<'a>,
}

enum PagesPlace<'a> {
    Folder(&'a Path),
    Zip(Destination, Box<FeedbackZip>),
}

pub fn is_a_zip(path: &Path) -> bool {
    files::extension_of(path).eq_ignore_ascii_case("zip") && !path.is_dir()
}

impl<'a> Pages<'a> {
    /// Fails before any judging if a page could not be written.
    pub fn in_a_folder(
        folder: &'a Path,
        class: &'a Class<'a>,
        handouts: &'a Handouts<'a>,
    ) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for student in &class.students {
            handouts.check(&feedback::destination(folder, &student.name))?;
        }
        Ok(Self {
            place: PagesPlace::Folder(folder),
            class,
            handouts,
        })
    }

    /// Fails before any judging if the zip could not be written.
    pub fn in_a_zip(
        destination: Destination,
        class: &'a Class<'a>,
        handouts: &'a Handouts<'a>,
    ) -> Result<Self> {
        handouts.check(&destination)?;
        Ok(Self {
            place: PagesPlace::Zip(destination, Box::default()),
            class,
            handouts,
        })
    }

    pub fn add(&mut self, graded: &Graded<'_>, root: &Path) -> Result<()> {
        let page = feedback::page(graded, &self.class.problems, root)?;
        match &mut self.place {
            PagesPlace::Folder(folder) => {
                let destination = feedback::destination(folder, &graded.student.name);
                self.handouts.write(&destination, page.as_bytes())
            }
            PagesPlace::Zip(_, zip) => zip.add(graded.student, &page),
        }
    }

    /// Adds to the run's notes what to know before the pages are handed out.
    pub fn finish(self, run: &mut Run) -> Result<()> {
        run.notes.extend(note_on_open_cases(self.class));
        match self.place {
            PagesPlace::Folder(folder) => run.notes.extend(note_on_strays(folder, self.class)),
            PagesPlace::Zip(destination, zip) => {
                self.handouts.write(&destination, &zip.finish()?)?;
                run.notes.extend(feedback_zip::note(&self.class.students));
            }
        }
        Ok(())
    }
}

fn note_on_open_cases(class: &Class<'_>) -> Option<String> {
    let open = class.problems.iter().filter(|it| !hides_a_case(it));
    let open = words::some_of(open.map(|problem| &problem.id));
    if open.is_empty() {
        return None;
    }
    Some(format!(
        "feedback may show any case of {open}; `hidden` keeps cases from students"
    ))
}

fn note_on_strays(folder: &Path, class: &Class<'_>) -> Option<String> {
    let students = class.students.iter().map(|student| &*student.name);
    let old = words::some_of(feedback::strays(folder, students));
    if old.is_empty() {
        return None;
    }
    let folder = folder.display();
    Some(format!(
        "{folder} also holds {old}, from an earlier run; do not hand that out"
    ))
}

fn hides_a_case(problem: &Problem) -> bool {
    problem.cases.iter().any(|case| case.is_hidden)
}

//! The students' pages in one zip, under the names that Moodle or Canvas takes back.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::unzip;
use crate::workspace::class::{Student, file_name};

/// Tells the judge's zips from any other.
const COMMENT: &str = "judge: feedback";

pub struct FeedbackZip(ZipWriter<Cursor<Vec<u8>>>);

impl Default for FeedbackZip {
    fn default() -> Self {
        Self(ZipWriter::new(Cursor::default()))
    }
}

impl FeedbackZip {
    pub fn add(&mut self, student: &Student, page: &str) -> Result<()> {
        let name = match &student.return_address {
            Some(start) => format!("{start}feedback.html"),
            None => file_name(&student.name) + ".html",
        };
        self.0.start_file(name, SimpleFileOptions::default())?;
        Ok(self.0.write_all(page.as_bytes())?)
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.0.set_comment(COMMENT)?;
        Ok(self.0.finish()?.into_inner())
    }
}

/// Names the students whose pages their site will pass over.
pub fn note(students: &[Student]) -> Option<String> {
    let site = students.iter().find_map(|student| student.owner.site)?;
    let unreached = students.iter().filter(|it| it.return_address.is_none());
    let names: Vec<_> = unreached.map(|student| &*student.name).collect();
    if names.is_empty() {
        return None;
    }
    Some(format!(
        "{site} cannot tell whose these pages in the zip are, so send them yourself: {}",
        names.join("; ")
    ))
}

pub(super) fn is_own(path: &Path) -> bool {
    let Ok(file) = File::open(path) else {
        return false;
    };
    unzip::open(file).is_ok_and(|zip| zip.comment() == COMMENT.as_bytes())
}

//! Finds what a finished run has made: its text, its file or its image.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::compare::{self, Content, Finding};
use crate::engine::case::case_run::Output;
use crate::model::{FileName, IMAGE_FILE, Interface, Verdict};
use crate::process::{Outcome, Supervisor};
use crate::support::clean::PNG_SIGNATURE;
use crate::support::files;

/// What came of running a program for its output.
pub enum Produced {
    Output(Output),
    Failure(Finding),
}

/// The last run of a supervisor, which ended well.
pub struct Finished<'a> {
    pub supervisor: &'a mut Supervisor,
    pub outcome: &'a mut Outcome,
    pub interface: &'a Interface,
}

impl Finished<'_> {
    fn image_name(&self) -> &str {
        self.interface
            .output_file
            .as_ref()
            .map_or(IMAGE_FILE, FileName::as_str)
    }

    /// The image, or why there is none.
    pub fn image(&self, folder: &Path) -> Result<Output, String> {
        self.file(folder, self.image_name()).map(|path| Output {
            content: Content::File(path),
            is_image: true,
        })
    }

    /// All of it, before any `extract`.
    pub fn text(&mut self) -> Result<Produced> {
        let content = match (&self.interface.output_file, self.outcome.stdout.take()) {
            (Some(name), _) => match self
                .supervisor
                .work_folder()
                .map(|folder| self.file(&folder, name.as_str()))?
            {
                Ok(path) => Content::File(path),
                Err(why) => return Ok(Produced::Failure(Finding::new(Verdict::WrongAnswer, why))),
            },
            (None, Some(bytes)) => Content::Bytes(bytes),
            (None, None) => Content::File(self.supervisor.spill_file()?),
        };
        Ok(Produced::Output(Output {
            content,
            is_image: false,
        }))
    }

    /// Its image if it wrote one, else the part of its text that counts.
    pub fn answer(&mut self) -> Result<Produced> {
        let (folder, name) = (self.supervisor.work_folder()?, self.image_name());
        let is_png = |path: PathBuf| {
            files::read_start(&path, 8).is_ok_and(|(start, _)| start == PNG_SIGNATURE)
        };
        let has_drawn = match self.interface.output_file {
            Some(_) => self.file(&folder, name).is_ok_and(is_png),
            None => folder.join(name).symlink_metadata().is_ok(),
        };
        if !has_drawn {
            return match self.text()? {
                Produced::Output(whole) => extracted(&whole, self.interface),
                failure => Ok(failure),
            };
        }
        let image =
            self.image(&folder)
                .and_then(|image| match compare::image::verify(&image.content) {
                    Ok(()) => Ok(image),
                    Err(why) => Err(format!("{name} cannot be read: {why}")),
                });
        Ok(image.map_or_else(
            |why| Produced::Failure(Finding::new(Verdict::InvalidOutput, why)),
            Produced::Output,
        ))
    }

    fn file(&self, folder: &Path, name: &str) -> Result<PathBuf, String> {
        let path = folder.join(name);
        Err(match fs::symlink_metadata(&path) {
            Ok(file) if file.is_file() && file.nlink() == 1 => match fs::File::open(&path) {
                Ok(_) => return Ok(path),
                Err(error) => format!("{name} cannot be read: {error}"),
            },
            Ok(file) if file.is_file() || file.is_symlink() => {
                format!("{name} is a link, not a file of its own")
            }
            Ok(_) => format!("{name} is not a regular file"),
            Err(_) if self.outcome.stdout_bytes == 0 => {
                format!("it wrote no {name} in its working folder")
            }
            Err(_) => format!("it printed something, but wrote no {name} in its working folder"),
        })
    }
}

/// The part of an output that is compared.
pub fn extracted(whole: &Output, interface: &Interface) -> Result<Produced> {
    let Some(extract) = interface.extract.as_ref().filter(|_| !whole.is_image) else {
        return Ok(Produced::Output(whole.clone()));
    };
    if let Some(content) = compare::extract::answer(extract, &whole.content)? {
        return Ok(Produced::Output(Output {
            content,
            is_image: false,
        }));
    }
    let message = format!(
        "nothing in the output matches `extract`, which is '{}'",
        extract.as_str()
    );
    let start = whole.content.first_lines(8)?;
    Ok(Produced::Failure(
        Finding::new(Verdict::WrongAnswer, message).with(|detail| detail.output = Some(start)),
    ))
}

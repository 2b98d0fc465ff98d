//! Finds what a finished run has made: its text, its file or its image.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::Result;

use super::case_run::{Output, VALUE_FILE};
use crate::compare::{self, Content, Finding};
use crate::model::{Cause, FileFault, FileName, IMAGE_FILE, Interface, Policy, Verdict};
use crate::process::{Outcome, Supervisor};
use crate::support::clean::PNG_SIGNATURE;
use crate::support::files;

/// How much is shown of an output that a diff would not explain.
pub(super) const OUTPUT_LINES: usize = 8;

/// What came of running a program for its output.
pub enum Produced {
    Output(Output),
    Failure(Finding),
}

/// The last run of a supervisor, which ended well.
pub(super) struct Finished<'a> {
    pub supervisor: &'a mut Supervisor,
    pub outcome: &'a mut Outcome,
    pub interface: &'a Interface,
    pub policy: Policy,
}

impl Finished<'_> {
    /// The image if the program wrote one, else the part of its text that counts.
    pub fn answer(&mut self) -> Result<Produced> {
        if self.has_drawn()? {
            return self.readable_image();
        }
        match self.text()? {
            Produced::Output(whole) => extracted(&whole, self.interface),
            failure => Ok(failure),
        }
    }

    /// All of the text, before any `extract`.
    pub fn text(&mut self) -> Result<Produced> {
        let printed = self.outcome.stdout.take();
        let content = if let Some(name) = &self.interface.output_file {
            let path = self.supervisor.work_folder()?.join(name.as_str());
            if let Some(fault) = self.fault_of(&path) {
                return Ok(bad_file(Verdict::WrongAnswer, name.as_str(), fault));
            }
            Content::File(path)
        } else if let Some(value) = self.returned_value()? {
            value
        } else if let Some(bytes) = printed {
            Content::Bytes(bytes)
        } else {
            Content::File(self.supervisor.spill_file()?)
        };
        Ok(Produced::Output(Output::text(content)))
    }

    pub fn image(&mut self) -> Result<Produced> {
        let name = image_name(self.interface);
        let path = self.supervisor.work_folder()?.join(name);
        if let Some(fault) = self.fault_of(&path) {
            return Ok(bad_file(Verdict::InvalidOutput, name, fault));
        }
        Ok(Produced::Output(Output {
            content: Content::File(path),
            is_image: true,
        }))
    }

    /// `None` if no value counts. An `extract` that does not fit the value is for what was printed.
    fn returned_value(&mut self) -> Result<Option<Content>> {
        if !self.policy.takes_returned_values {
            return Ok(None);
        }
        let path = self.supervisor.work_folder()?.join(VALUE_FILE);
        if self.fault_of(&path).is_some() {
            return Ok(None);
        }
        let value = Content::File(path);
        if let Some(extract) = &self.interface.extract
            && compare::extract::answer(extract, &value)?.is_none()
        {
            return Ok(None);
        }
        Ok(Some(value))
    }

    fn readable_image(&mut self) -> Result<Produced> {
        let produced = self.image()?;
        if let Produced::Output(image) = &produced
            && let Err(error) = compare::image::verify(&image.content)
        {
            let fault = FileFault::Unreadable(error.to_string());
            return Ok(bad_file(
                Verdict::InvalidOutput,
                image_name(self.interface),
                fault,
            ));
        }
        Ok(produced)
    }

    fn has_drawn(&mut self) -> Result<bool> {
        let path = self
            .supervisor
            .work_folder()?
            .join(image_name(self.interface));
        Ok(match self.interface.output_file {
            Some(_) => self.fault_of(&path).is_none() && is_png(&path),
            None => path.symlink_metadata().is_ok(),
        })
    }

    fn fault_of(&self, path: &Path) -> Option<FileFault> {
        match fs::symlink_metadata(path) {
            Ok(file) if file.is_file() && file.nlink() == 1 => {
                let error = fs::File::open(path).err()?;
                Some(FileFault::Unreadable(error.to_string()))
            }
            Ok(file) if file.is_file() || file.is_symlink() => Some(FileFault::Link),
            Ok(_) => Some(FileFault::NotRegular),
            Err(_) if self.outcome.stdout_bytes == 0 => Some(FileFault::Missing),
            Err(_) => Some(FileFault::PrintedInstead),
        }
    }
}

/// The part of an output that is compared.
pub(super) fn extracted(whole: &Output, interface: &Interface) -> Result<Produced> {
    let extract = match &interface.extract {
        Some(extract) if !whole.is_image => extract,
        _ => return Ok(Produced::Output(whole.clone())),
    };
    if let Some(content) = compare::extract::answer(extract, &whole.content)? {
        return Ok(Produced::Output(Output::text(content)));
    }
    let pattern = extract.as_str().to_owned();
    let mut finding = Finding::failed(Verdict::WrongAnswer, Cause::NothingExtracted { pattern });
    finding.detail().output = Some(whole.content.first_lines(OUTPUT_LINES)?);
    Ok(Produced::Failure(finding))
}

fn image_name(interface: &Interface) -> &str {
    let named = interface.output_file.as_ref();
    named.map_or(IMAGE_FILE, FileName::as_str)
}

fn is_png(path: &Path) -> bool {
    files::read_start(path, 8).is_ok_and(|(start, _)| start == PNG_SIGNATURE)
}

fn bad_file(verdict: Verdict, name: &str, fault: FileFault) -> Produced {
    let name = name.to_owned();
    Produced::Failure(Finding::failed(
        verdict,
        Cause::BadOutputFile { name, fault },
    ))
}

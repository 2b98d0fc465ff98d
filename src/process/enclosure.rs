//! The judge's side of one supervisor's sandbox: the rules for its next run, and what they kept from the last.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::grants::{Grants, Right};
use super::protocol::{Outcome, Refusal};
use super::sandbox;
use super::scratch::Scratch;

/// Each run leaves a rule in its ruleset, and the kernel copies every rule for every run.
const RUNS_PER_RULESET: usize = 20;

pub struct Enclosure {
    system: Arc<Grants>,
    /// The run's own folders.
    scratch: Vec<PathBuf>,
    rules: Option<Rules>,
}

struct Rules {
    grants: Grants,
    in_scratch: Right,
    ruleset: OwnedFd,
    runs: usize,
}

impl Enclosure {
    pub fn new(system: &Arc<Grants>, scratch: &Scratch) -> Self {
        let scratch = scratch
            .folders()
            .filter_map(|folder| folder.canonicalize().ok())
            .collect();
        Self {
            system: system.clone(),
            scratch,
            rules: None,
        }
    }

    /// Rules are tied to files, not to their paths. So call it when a file or a folder is made anew.
    pub fn forget_rules(&mut self) {
        self.rules = None;
    }

    /// For one run.
    pub fn ruleset(&mut self, grants: &Grants, in_scratch: Right) -> io::Result<BorrowedFd<'_>> {
        let fits = |it: &Rules| {
            it.grants == *grants && it.in_scratch == in_scratch && it.runs < RUNS_PER_RULESET
        };
        let rules = match self.rules.take().filter(fits) {
            Some(rules) => Rules {
                runs: rules.runs + 1,
                ..rules
            },
            None => {
                let scratch = Grants(
                    self.scratch
                        .iter()
                        .map(|folder| (folder.clone(), in_scratch))
                        .collect(),
                );
                let ruleset = sandbox::ruleset(&[&self.system, &scratch, grants])?;
                Rules {
                    grants: grants.clone(),
                    in_scratch,
                    ruleset,
                    runs: 1,
                }
            }
        };
        Ok(self.rules.insert(rules).ruleset.as_fd())
    }

    pub fn places(&self, grants: &Grants, right: Right) -> Vec<OsString> {
        let granted = self.system.places(right).chain(grants.places(right));
        granted
            .chain(self.scratch.iter().map(PathBuf::as_path))
            .map(Into::into)
            .collect()
    }

    /// A file that it could not open is no input, and the judge must not read it on the program's behalf.
    pub fn settle_reads(
        &self,
        Outcome {
            reads, refusals, ..
        }: &mut Outcome,
        grants: &Grants,
    ) {
        let allows =
            |path: &Path, right: Right| grants.allow(path, right) || self.system.allow(path, right);
        reads.paths.retain(|path, access| {
            let path = Path::new(path);
            // Most paths are the system's, and resolving each would take longer than a small run.
            if self.system.allow(path, Right::Read) && !path.iter().any(|name| name == "..") {
                return true;
            }
            let Ok(real) = path.canonicalize() else {
                return true;
            };
            let needed = if real.is_dir() {
                Right::List
            } else {
                Right::Read
            };
            if allows(&real, needed) {
                return true;
            }
            if std::mem::take(&mut access.was_opened) && needed == Right::Read {
                refusals.push(Refusal::Read(real));
            }
            needed == Right::List
        });
        let written = reads.written.iter().map(PathBuf::from);
        refusals.extend(
            written
                .filter(|file| !allows(file, Right::Write))
                .map(Refusal::Write),
        );
    }
}

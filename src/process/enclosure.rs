//! The judge's side of one supervisor's sandbox: the rules for its next run, and what they kept from the last.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::Arc;

use super::grants::{Grants, Right};
use super::protocol::{Outcome, Refusal};
use super::sandbox;

/// Each run leaves a rule in its ruleset, and the kernel copies every rule for every run.
const RUNS_PER_RULESET: usize = 20;

pub struct Enclosure {
    system: Arc<Grants>,
    scratch: Grants,
    rules: Option<Rules>,
}

struct Rules {
    grants: Grants,
    ruleset: OwnedFd,
    runs: usize,
}

impl Enclosure {
    pub fn new(system: &Arc<Grants>, scratch: &Path) -> Self {
        Self { system: system.clone(), scratch: Grants::default().with(scratch, Right::Write), rules: None }
    }

    /// Rules are tied to files, not to their paths. So call it when a file or a folder is made anew.
    pub fn forget_rules(&mut self) {
        self.rules = None;
    }

    /// For one run.
    pub fn ruleset(&mut self, grants: &Grants) -> io::Result<BorrowedFd<'_>> {
        let rules = match self.rules.take().filter(|it| it.grants == *grants && it.runs < RUNS_PER_RULESET) {
            Some(rules) => Rules { runs: rules.runs + 1, ..rules },
            None => {
                let ruleset = sandbox::ruleset(&[&self.system, &self.scratch, grants])?;
                Rules { grants: grants.clone(), ruleset, runs: 1 }
            }
        };
        Ok(self.rules.insert(rules).ruleset.as_fd())
    }

    pub fn places(&self, grants: &Grants, right: Right) -> Vec<OsString> {
        [&self.system, &self.scratch, grants].into_iter().flat_map(|it| it.places(right)).map(Into::into).collect()
    }

    /// A file that it could not open is no input, and the judge must not read it on the program's behalf.
    pub fn settle_reads(&self, Outcome { reads, refusal, .. }: &mut Outcome, grants: &Grants) {
        reads.paths.retain(|path, access| {
            let Ok(real) = Path::new(path).canonicalize() else { return true };
            let needed = if real.is_dir() { Right::List } else { Right::Read };
            if [grants, &self.system].iter().any(|grants| grants.allow(&real, needed)) {
                return true;
            }
            if std::mem::take(&mut access.was_opened) && needed == Right::Read {
                Refusal::Read(real).note_in(refusal);
            }
            needed == Right::List
        });
    }
}

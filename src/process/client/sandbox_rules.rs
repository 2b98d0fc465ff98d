//! The judge's side of a supervisor's sandbox: the rules for the next run, and what they refused in
//! the last.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::process::sandbox::Ruleset;
use crate::process::scratch::Scratch;
use crate::process::{Grants, Outcome, Refusal, Right};

/// Each run leaves a rule in its ruleset, and the kernel copies every rule for every run.
const RUNS_PER_RULESET: usize = 20;

pub struct SandboxRules {
    /// What every program may use.
    shared: Arc<Grants>,
    /// The run's own folders, with their links resolved.
    scratch_folders: Vec<PathBuf>,
    last_ruleset: Option<KeptRuleset>,
}

/// A ruleset, with what it was made from.
struct KeptRuleset {
    ruleset: Ruleset,
    grants: Grants,
    in_scratch: Right,
    runs: usize,
}

impl SandboxRules {
    pub fn new(shared: &Arc<Grants>, scratch: &Scratch) -> Self {
        let real_folders = scratch.folders().flat_map(|folder| folder.canonicalize());
        Self {
            shared: shared.clone(),
            scratch_folders: real_folders.collect(),
            last_ruleset: None,
        }
    }

    pub fn forget_ruleset(&mut self) {
        self.last_ruleset = None;
    }

    /// An open path on a 9p mount would hide a file that Windows puts in its place, so none stays
    /// open between runs.
    pub fn release_held_paths(&mut self) {
        self.last_ruleset
            .take_if(|kept| !kept.ruleset.held_paths.is_empty());
    }

    /// The ruleset for one run. `in_scratch` is what the program may do in its own folders.
    pub fn ruleset(&mut self, grants: &Grants, in_scratch: Right) -> io::Result<BorrowedFd<'_>> {
        let mut kept = match self.last_ruleset.take() {
            Some(last) if last.can_serve(grants, in_scratch) => last,
            _ => self.new_ruleset(grants, in_scratch)?,
        };
        kept.runs += 1;
        Ok(self.last_ruleset.insert(kept).ruleset.descriptor.as_fd())
    }

    /// The places where a program with these grants has at least this right.
    pub fn places(&self, grants: &Grants, right: Right) -> Vec<OsString> {
        let mut places = Vec::new();
        places.extend(self.shared.places(right).map(OsString::from));
        places.extend(grants.places(right).map(OsString::from));
        places.extend(self.scratch_folders.iter().map(OsString::from));
        places
    }

    /// Moves the files that the program was refused from its reads to its refusals. Such a file is
    /// no input, and the judge must not read it on the program's behalf.
    pub fn find_refused_files(&self, outcome: &mut Outcome, grants: &Grants) {
        outcome.reads.paths.retain(|path, access| {
            let Some(real) = self.real_path_to_check(path.as_ref()) else {
                return true;
            };
            if real.is_dir() {
                // A folder that may not be listed has still been looked up.
                access.was_opened &= self.allows(grants, &real, Right::List);
                return true;
            }
            let is_allowed = self.allows(grants, &real, Right::Read);
            if !is_allowed && access.was_opened {
                outcome.refusals.push(Refusal::Read(real));
            }
            is_allowed
        });
        for file in &outcome.reads.written {
            if !self.allows(grants, file.as_ref(), Right::Write) {
                outcome.refusals.push(Refusal::Write(file.into()));
            }
        }
    }

    fn new_ruleset(&self, grants: &Grants, in_scratch: Right) -> io::Result<KeptRuleset> {
        let folders = self.scratch_folders.iter();
        let scratch = Grants(folders.map(|folder| (folder.clone(), in_scratch)).collect());
        Ok(KeptRuleset {
            ruleset: Ruleset::new(&[&self.shared, &scratch, grants])?,
            grants: grants.clone(),
            in_scratch,
            runs: 0,
        })
    }

    /// `None` for a path that cannot have been refused.
    fn real_path_to_check(&self, path: &Path) -> Option<PathBuf> {
        // Most paths are the system's, and resolving each would take longer than a small run.
        if self.shared.allow(path, Right::Read) && !path.iter().any(|name| name == "..") {
            return None;
        }
        path.canonicalize().ok()
    }

    fn allows(&self, grants: &Grants, real: &Path, right: Right) -> bool {
        grants.allow(real, right) || self.shared.allow(real, right)
    }
}

impl KeptRuleset {
    fn can_serve(&self, grants: &Grants, in_scratch: Right) -> bool {
        self.grants == *grants && self.in_scratch == in_scratch && self.runs < RUNS_PER_RULESET
    }
}

//! Where a problem's `input.spec` is.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Workspace;
use crate::model::{ID, Problem};
use crate::spec;
use crate::support::files;

impl Workspace {
    /// A file that the problem's own table names is its spec even if it is missing, so that a slip
    /// is an error. One that `[defaults]` names need not be there for every problem.
    pub fn spec_of(&self, problem: &Problem) -> Option<PathBuf> {
        let path = self.spec_path(problem);
        let own = self.settings.problems.get(&*problem.id);
        if own.is_some_and(|own| own.spec.is_some()) || path.symlink_metadata().is_ok() {
            return Some(path);
        }
        None
    }

    /// Fails if a spec there would also hold for other problems.
    pub fn place_for_a_spec(&self, problem: &Problem) -> Result<PathBuf> {
        let path = self.spec_path(problem);
        let mut others = self.problems.iter().filter(|other| other.id != problem.id);
        let is_shared = others.any(|other| other.folder == problem.folder);
        ensure!(
            !is_shared || self.options[&problem.id].spec.is_some(),
            "other problems share the folder of `{}`, so each needs a spec of its own name; \
             first put this in judge.toml:\n  [defaults]\n  spec = \"{ID}.spec\"",
            problem.id
        );
        Ok(path)
    }

    fn spec_path(&self, problem: &Problem) -> PathBuf {
        let name = self.options[&problem.id].spec.as_deref();
        files::normalized(&problem.folder.join(name.unwrap_or(spec::FILE_NAME)))
    }
}

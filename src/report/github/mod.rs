//! Annotations and a job summary, when the judge runs in GitHub Actions.

mod annotations;
mod job_summary;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::console::Console;
use crate::model::Run;
use crate::support::files;

pub fn is_active() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Annotations name files from the top of the repository.
pub fn path_in_repository(root: &Path) -> Option<String> {
    let repository = PathBuf::from(env::var_os("GITHUB_WORKSPACE")?);
    let repository = repository.canonicalize().ok()?;
    if !root.starts_with(&repository) {
        return None;
    }
    Some(files::shown(root, &repository))
}

/// Without a `root`, images come from the run itself.
pub fn publish(console: Console, run: &Run, root: Option<&Path>) -> Result<()> {
    console.write_trusted(&annotations::render(run));
    let path = PathBuf::from(env::var_os("GITHUB_STEP_SUMMARY").unwrap_or_default());
    if path.as_os_str().is_empty() {
        return Ok(());
    }
    job_summary::append(&path, run, root)
        .with_context(|| format!("cannot write the job summary {}", path.display()))
}

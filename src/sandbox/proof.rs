//! Proves that a confined program can use its own files, before any verdict rests on that.
//!
//! On some mounts, such as a folder that Docker Desktop shares, Landlock takes a rule and then
//! refuses every read.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::system;
use crate::process::{Budget, Command, Confinement, Grants, Job, Outcome, Right, Supervisor};
use crate::support::cancel::Cancel;
use crate::support::partial::PartialFolder;
use crate::support::visible;

/// Reads each of its arguments, and writes in its working folder.
const SCRIPT: &str = r#"for file; do : < "$file"; done; : > written"#;
const TIME_LIMIT: Duration = Duration::from_secs(20);

/// `state` holds the builds. `source` is any of the root's sources.
pub fn prove(state: &Path, source: Option<&Path>, cancel: &Cancel) -> Result<()> {
    try_a_program(state, source, cancel).map_err(|error| {
        let why = error.root_cause();
        anyhow!(
            "cannot start the sandbox (`--no-sandbox` does without, for code that you trust): {why}"
        )
    })
}

fn try_a_program(state: &Path, source: Option<&Path>, cancel: &Cancel) -> Result<()> {
    let build = PartialFolder::create_in(state)?;
    let product = build.path().join("product");
    fs::write(&product, "")?;
    let mut files = vec![product];
    let mut grants = Grants::default().with(build.path(), Right::Read);
    if let Some(source) = source
        && File::open(source).is_ok()
    {
        grants.add(source, Right::Read);
        files.push(source.to_owned());
    }

    let outcome = run_script(files, &grants, cancel)?;
    if !outcome.succeeded() && !cancel.is_cancelled() {
        bail!(
            "a confined program cannot use its own files ({}); \
             the sandbox's rules have no effect on some mounts, \
             such as a folder that Docker Desktop shares, \
             so copy the folder to one of Linux's own disks, such as your home there",
            visible::brief(outcome.stderr_tail.trim_ascii(), 300)
        );
    }
    Ok(())
}

fn run_script(files: Vec<PathBuf>, grants: &Grants, cancel: &Cancel) -> Result<Outcome> {
    let mut command = Command::default();
    command
        .args
        .extend(["/bin/sh", "-c", SCRIPT, "sh"].map(Into::into));
    command.args.extend(files.into_iter().map(Into::into));
    let mut job = Job::new(command, Budget::for_tool(TIME_LIMIT));
    job.grants = Some(grants);

    let mut shared = Grants::default();
    for place in system::PLACES {
        shared.add(place.as_ref(), Right::Read);
    }
    Supervisor::new(None, Confinement::Sandbox(Arc::new(shared)), cancel).run(job)
}

//! Proves that a confined program can use its own files, before any verdict rests on that.
//!
//! On some mounts, such as a Windows drive under WSL, Landlock takes a rule and then refuses every read.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::SYSTEM;
use crate::process::{Budget, Command, Confinement, Grants, Job, Right, Supervisor};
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
    let mut files = vec![build.path().join("product")];
    fs::write(&files[0], "")?;
    let mut grants = Grants::default().with(build.path(), Right::Read);
    if let Some(source) = source.filter(|file| File::open(file).is_ok()) {
        grants.add(source, Right::Read);
        files.push(source.to_owned());
    }

    let mut system = Grants::default();
    for place in SYSTEM.split_whitespace() {
        system.add(place.as_ref(), Right::Read);
    }
    let words = ["/bin/sh", "-c", SCRIPT, "sh"].map(OsString::from);
    let args = words
        .into_iter()
        .chain(files.into_iter().map(PathBuf::into_os_string))
        .collect();
    let job = Job::new(
        Command {
            args,
            env: Vec::new(),
        },
        Budget::for_tool(TIME_LIMIT),
    );
    let mut supervisor = Supervisor::new(None, Confinement::Sandbox(Arc::new(system)), cancel);
    let outcome = supervisor.run(Job {
        grants: Some(&grants),
        ..job
    })?;
    if !outcome.succeeded() && !cancel.is_cancelled() {
        bail!(
            "a confined program cannot use its own files ({}); the sandbox's rules have no effect on some mounts, \
             such as a Windows drive under WSL, so copy the folder to one of Linux's own disks",
            visible::brief(outcome.stderr_tail.trim_ascii(), 300)
        );
    }
    Ok(())
}

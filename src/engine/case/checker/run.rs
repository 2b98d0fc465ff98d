//! Runs a problem's own checker on an output.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::files::CheckerFiles;
use super::limits::{roomy_limits, time_limit};
use super::protocol::{MESSAGE_BYTES, Reply};
use crate::compare::{Content, Finding};
use crate::engine::case::case_run::{CaseRun, Output};
use crate::engine::case::product::OUTPUT_LINES;
use crate::model::{CheckerRole, External, ImageDiff, Protocol, Verdict};
use crate::process::{Budget, Reads, Right, Supervisor};
use crate::sandbox;
use crate::support::files;

/// Adds what the checker reads to `reads`.
pub fn check(
    supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    external: &External,
    output: &Output,
    reads: &mut Reads,
) -> Result<Finding> {
    let checker = run.checker.with_context(|| {
        let folder = files::shown(&run.problem.folder, run.root);
        format!("the checker is `external`, but {folder} has no checker.* program")
    })?;
    let given = CheckerFiles::prepare(run, supervisor)?;
    let output_file = as_file(&output.content, run, supervisor)?;
    let mut args = match external.protocol {
        Protocol::Kattis => given.kattis_args(),
        _ => given.testlib_args(&output_file),
    };
    args.extend(external.args.iter().map(OsString::from));
    let limits = roomy_limits(time_limit(Some(external)));
    let budget = Budget {
        wall: limits.cpu + Duration::from_secs(1),
        ..limits.into()
    };
    let grants = given.grants(checker, &output_file, Right::Read);
    let mut job = run.checker_job(checker.command(&limits, args), budget, grants.as_ref());
    if external.protocol == Protocol::Kattis {
        job.stdin = Some(File::open(&output_file)?.into());
    }

    let mut outcome = supervisor.run(job)?;
    reads.merge(std::mem::take(&mut outcome.reads));
    let mut printed = Vec::new();
    let stdout = supervisor.printed(&outcome)?;
    stdout.take(MESSAGE_BYTES).read_to_end(&mut printed)?;

    let reply = Reply {
        role: CheckerRole::Checker,
        protocol: external.protocol,
        outcome: &outcome,
        printed: &printed,
    };
    let mut finding = given.finding(&reply, run.rules);
    if finding.verdict == Verdict::JudgeError {
        let stderr_in_sandbox = grants.map(|_| &*outcome.stderr_tail);
        let hint = sandbox::hint(&outcome.refusals, stderr_in_sandbox, run.root);
        finding.detail().hints.extend(hint);
    }
    if !finding.verdict.is_accepted() {
        show_the_output(output, &mut finding)?;
    }
    Ok(finding)
}

fn as_file(output: &Content, run: &CaseRun<'_>, supervisor: &mut Supervisor) -> Result<PathBuf> {
    // The expected file stands in for an output only as a copy.
    if let Content::File(path) = output
        && run.case.expected_file() != Some(path)
    {
        return Ok(path.clone());
    }
    let path = supervisor.temporary("output")?;
    std::io::copy(&mut output.open()?, &mut File::create(&path)?)?;
    Ok(path)
}

fn show_the_output(output: &Output, finding: &mut Finding) -> Result<()> {
    if output.is_image {
        finding.detail().image = Some(ImageDiff::default());
    } else {
        finding.detail().output = Some(output.content.first_lines(OUTPUT_LINES)?);
    }
    Ok(())
}

//! Runs Cargo on a package.

use std::ffi::OsString;
use std::io::{self, Read};
use std::path::Path;

use super::lock_file::CargoMirror;
use super::messages::{self, CargoMessages};
use super::metadata::Metadata;
use super::package::CargoPackage;
use super::wrapper;
use crate::build::failure::{Failure, check_finished};
use crate::build::tool::{self, ToolCall};
use crate::process::{Outcome, Right, Supervisor};
use crate::sandbox::SandboxAccess;

/// Tells a build script that no test is being built. Many workspaces have one that asks.
const JUDGING_VARIABLE: &str = "JUDGE_BUILD";

pub fn metadata(
    package: &CargoPackage<'_>,
    supervisor: &mut Supervisor,
) -> Result<Metadata, Failure> {
    let manifest = &package.manifest.path;
    let access = package.access();
    let mut call = cargo_call(package, "metadata", manifest, access.as_ref());
    call.args
        .extend(["--no-deps", "--format-version=1"].map(OsString::from));
    let outcome = run(&call, supervisor)?;
    if !outcome.succeeded() {
        return Err(Failure::Judge(messages::complaint(&outcome.stderr_tail)));
    }
    let json = io::read_to_string(supervisor.printed(&outcome)?)?;
    Ok(Metadata::parse(&json, manifest)?)
}

/// For the subcommands that change the target folder. Call this under that folder's lock.
pub fn in_target_folder(
    package: &CargoPackage<'_>,
    subcommand: &str,
    arguments: &[&str],
    env: &[(OsString, OsString)],
    supervisor: &mut Supervisor,
) -> Result<CargoMessages, Failure> {
    let mirror = CargoMirror::new(package, supervisor)?;
    let access = package
        .access()
        .map(|it| it.with(&mirror.real_top, Right::List));
    let manifest = mirror.path_of(&package.manifest.path);
    let mut call = cargo_call(package, subcommand, &manifest, access.as_ref());
    for setting in &package.profile {
        call.args
            .push(format!("--config=profile.judge.{setting}").into());
    }
    call.args.push("--profile=judge".into());
    call.args
        .extend(["--target-dir".into(), package.target_folder().into()]);
    call.args.extend(arguments.iter().map(OsString::from));
    call.env.extend_from_slice(env);
    call.env.extend(wrapper::environment(&mirror.top)?);
    let outcome = run(&call, supervisor)?;
    package.note_reads(&outcome.reads);

    let mut stdout = Vec::new();
    supervisor.printed(&outcome)?.read_to_end(&mut stdout)?;
    let mut messages = CargoMessages::parse(
        &wrapper::without_mirror(&stdout, &mirror.top),
        &wrapper::without_mirror(&outcome.stderr_tail, &mirror.top),
    );
    messages.succeeded = outcome.succeeded();
    Ok(messages)
}

/// With the options and the variables that every subcommand gets.
fn cargo_call<'a>(
    package: &CargoPackage<'a>,
    subcommand: &str,
    manifest: &Path,
    access: Option<&'a SandboxAccess>,
) -> ToolCall<'a> {
    let mut args = vec![package.cargo.clone().into()];
    args.extend([subcommand, "--quiet", "--color=never"].map(OsString::from));
    args.extend(["--manifest-path".into(), manifest.into()]);
    if access.is_some() {
        args.push("--offline".into());
    }
    let root = &package.context.disk.root;
    let env = vec![
        (JUDGING_VARIABLE.into(), "1".into()),
        // The user's settings must not move the files that tell the judge what a build read.
        (
            "CARGO_BUILD_BUILD_DIR".into(),
            package.target_folder().into(),
        ),
        ("CARGO_BUILD_DEP_INFO_BASEDIR".into(), root.into()),
    ];
    ToolCall {
        args,
        env,
        // Cargo looks for its settings from its working folder upwards.
        folder: package.folder(),
        time_limit: package.long_time_limit(),
        access,
    }
}

fn run(call: &ToolCall<'_>, supervisor: &mut Supervisor) -> Result<Outcome, Failure> {
    let outcome = tool::run_observed(supervisor, || call.job())?;
    check_finished(&outcome, call.time_limit)?;
    Ok(outcome)
}

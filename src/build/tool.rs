//! Runs a compiler or another tool of a toolchain.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Result;

use crate::inputs::SEARCH_PATHS;
use crate::model::Size;
use crate::process::{Budget, Command, Job, Outcome, Supervisor};
use crate::sandbox::SandboxAccess;
use crate::support::digest::{Digest, Hasher};

/// Variables that change what a compiler makes, besides the search paths.
const FLAG_VARIABLES: [&str; 3] = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "GOFLAGS"];
/// How the names of other such variables begin. A sandbox passes none of them on.
const VARIABLE_PREFIXES: &str = "\
    CARGO_BUILD_ CARGO_PROFILE_ CARGO_TARGET_ RUSTC GCC_ COMPILER_PATH LD_RUN_PATH SDKROOT \
    JAVA_TOOL_OPTIONS JAVA_OPTS _JAVA_OPTIONS JDK_JAVA KOTLIN_ MONO_ GHC CGO_ GOEXPERIMENT GOARCH \
    GOOS GOAMD64 GOWORK GOROOT GOPATH GO111MODULE NODE_OPTIONS RUBYOPT";
/// Variables that say where a toolchain is.
const LOCATION_VARIABLES: [&str; 9] = [
    "HOME",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "VIRTUAL_ENV",
    "CARGO_HOME",
    "RUSTUP_HOME",
    "RUSTUP_TOOLCHAIN",
    "GOROOT",
    "GOPATH",
];
/// A source can make its compiler take any amount of these, as by including `/dev/zero`.
const SANDBOX_MEMORY: Size = Size::mib(2048);
const SANDBOX_OUTPUT: Size = Size::mib(512);

/// The digest of all the judge's variables that may change what a compiler makes.
pub static VARIABLES_DIGEST: LazyLock<Digest> = LazyLock::new(|| {
    let prefixed: BTreeMap<_, _> = std::env::vars_os()
        .filter(|(name, _)| has_a_compiler_prefix(&name.to_string_lossy()))
        .collect();
    Hasher::default()
        .variables(&FLAG_VARIABLES)
        .variables(&SEARCH_PATHS)
        .value(&prefixed)
        .finish()
});

/// One run of a tool.
pub struct ToolCall<'a> {
    pub args: Vec<OsString>,
    /// These are added to the variables that every tool gets.
    pub env: Vec<(OsString, OsString)>,
    pub folder: &'a Path,
    pub time_limit: Duration,
    /// In a sandbox, what the tool is held to.
    pub access: Option<&'a SandboxAccess>,
}

impl<'a> ToolCall<'a> {
    pub fn command(&self) -> Command {
        let mut env = environment(self.access);
        env.extend(self.env.iter().cloned());
        Command {
            args: self.args.clone(),
            env: env.into_iter().collect(),
        }
    }

    pub fn job(&self) -> Job<'a> {
        let mut budget = Budget::for_tool(self.time_limit);
        if self.access.is_some() {
            budget.memory_bytes = SANDBOX_MEMORY.0;
            budget.output_bytes = SANDBOX_OUTPUT.0;
        }
        Job {
            folder: Some(self.folder),
            grants: self.access.map(|access| &access.grants),
            ..Job::new(self.command(), budget)
        }
    }

    /// A job whose standard error goes to its standard output.
    pub fn job_with_one_output(&self) -> Job<'a> {
        Job {
            stderr_to_stdout: true,
            ..self.job()
        }
    }
}

/// Notes what a tool reads. If that may have caused a failure, the tool runs again unobserved.
pub fn run_observed<'a>(supervisor: &mut Supervisor, job: impl Fn() -> Job<'a>) -> Result<Outcome> {
    let outcome = supervisor.run(Job {
        is_observed: true,
        ..job()
    })?;
    if outcome.reads.was_hindered && outcome.stopped.is_none() && !outcome.succeeded() {
        return supervisor.run(job());
    }
    Ok(outcome)
}

/// The variables that every tool gets, which are nearly all of the judge's.
///
/// In a sandbox a tool gets only those that it needs, as a source can have its compiler print one.
pub fn environment(access: Option<&SandboxAccess>) -> BTreeMap<OsString, OsString> {
    let mut env: BTreeMap<_, _> = std::env::vars_os()
        .filter(|(name, _)| name != "TMPDIR")
        .collect();
    if let Some(access) = access {
        env.retain(|name, _| is_needed_in_a_sandbox(name));
        env.insert("PATH".into(), access.path.clone());
    }
    // In this locale a compiler can open any name, and always says the same words.
    env.insert("LC_ALL".into(), "C.UTF-8".into());
    env
}

fn is_needed_in_a_sandbox(name: &OsString) -> bool {
    FLAG_VARIABLES
        .iter()
        .chain(&SEARCH_PATHS)
        .chain(&LOCATION_VARIABLES)
        .any(|needed| name == needed)
}

fn has_a_compiler_prefix(name: &str) -> bool {
    VARIABLE_PREFIXES
        .split(' ')
        .any(|prefix| name.starts_with(prefix))
}

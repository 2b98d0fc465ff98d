//! Finds compilers and interpreters, and tells one version of them from another.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use super::Failure;
use crate::inputs::{Disk, SEARCH_PATHS};
use crate::model::{Language, Program, Size};
use crate::process::{Budget, Command, Job, Outcome, Supervisor};
use crate::sandbox::{Permit, Sandbox};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;

/// Variables that change what a compiler makes, besides the search paths.
const VARIABLES: [&str; 3] = ["RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "GOFLAGS"];
/// How the names of other such variables begin. A sandbox passes none of them on.
const VARIABLE_PREFIXES: &str = "\
    CARGO_BUILD_ CARGO_PROFILE_ CARGO_TARGET_ RUSTC GCC_ COMPILER_PATH LD_RUN_PATH SDKROOT JAVA_TOOL_OPTIONS JAVA_OPTS \
    _JAVA_OPTIONS JDK_JAVA KOTLIN_ MONO_ GHC CGO_ GOEXPERIMENT GOARCH GOOS GOAMD64 GOWORK GOROOT GOPATH GO111MODULE \
    NODE_OPTIONS RUBYOPT";
/// Variables that say where a toolchain is.
const PLACES: [&str; 9] = [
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
/// A larger tool is known by its size and its version, if it tells one.
const HASHED_BYTES: u64 = 4 << 20;
/// A source can make its compiler take any amount of these, as by including `/dev/zero`.
const SANDBOX_MEMORY: Size = Size::mib(2048);
const SANDBOX_OUTPUT: Size = Size::mib(512);
const PROBE_TIME: Duration = Duration::from_secs(20);

static OTHER_VARIABLES: LazyLock<Digest> = LazyLock::new(|| {
    let steers_a_compiler = |name: &OsString| {
        VARIABLE_PREFIXES
            .split(' ')
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
    };
    let variables: BTreeMap<_, _> = std::env::vars_os()
        .filter(|(name, _)| steers_a_compiler(name))
        .collect();
    Hasher::default().value(&variables).finish()
});

pub struct Toolchain {
    /// `None` when there is no build command, or its program differs from one source to the next.
    pub compiler: Option<Tool>,
    /// `None` when the build's own product is run.
    pub interpreter: Option<Tool>,
    /// Of both, and of the commands and variables that they are given.
    pub digest: Digest,
    /// In a sandbox, what both need.
    pub permit: Option<Permit>,
}

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    /// The file names that would hide one of its own modules.
    pub library: Arc<[String]>,
    /// It says so when it is asked for its version.
    pub is_gnu: bool,
    digest: Digest,
}

#[derive(Default)]
pub struct Toolchains {
    tools: Memo<(PathBuf, Vec<String>), Tool>,
}

impl Toolchains {
    pub fn of(
        &self,
        program: &Program,
        disk: &Disk,
        supervisor: &mut Supervisor,
    ) -> Result<Toolchain, Failure> {
        let (language, root, sandbox) = (&program.language, &disk.root, disk.sandbox.as_ref());
        let mut hasher = Hasher::default();
        hasher
            .value(&**language)
            .variables(&VARIABLES)
            .variables(&SEARCH_PATHS)
            .value(&sandbox.map(|it| it.digest));
        hasher.digest(*OTHER_VARIABLES);
        let mut tool_for = |command: &[String]| {
            let name = command
                .first()
                .map(|name| name.trim_start_matches("{root}/"));
            let Some(name) = name.filter(|name| !name.contains('{')) else {
                return Ok(None);
            };
            let found = find(name, program, root)?;
            let tool = self
                .tools
                .get((found.clone(), language.version.clone()), || {
                    probe(found, language, disk, supervisor)
                });
            hasher.digest(tool.digest);
            Ok::<_, Failure>(Some(tool))
        };
        let (compiler, interpreter) = (tool_for(&language.build)?, tool_for(&language.run)?);
        let tools = compiler
            .iter()
            .chain(&interpreter)
            .map(|tool| tool.path.as_path());
        let permit = sandbox.map(|sandbox| {
            sandbox.for_tools(
                tools,
                &program
                    .family()
                    .installation
                    .settings_and_packages(program, root),
            )
        });
        Ok(Toolchain {
            compiler,
            interpreter,
            digest: hasher.finish(),
            permit,
        })
    }
}

/// On `PATH`, or from the root if the name has a slash.
pub fn find(name: &str, program: &Program, root: &Path) -> Result<PathBuf, Failure> {
    let mut folders = program.family().installation.tool_folders(program, root);
    folders.extend(std::env::split_paths(
        &std::env::var_os("PATH").unwrap_or_default(),
    ));
    let folders = if name.contains('/') {
        vec![root.to_owned()]
    } else {
        folders
    };
    let is_executable = |path: &PathBuf| {
        path.metadata()
            .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    let found = folders
        .iter()
        .filter_map(|folder| std::path::absolute(folder.join(name)).ok())
        .find(is_executable);
    let advice = format!(
        "install it, or name another program in {}",
        program.language.table()
    );
    found.ok_or_else(|| Failure::MissingTool(format!("`{name}` is not installed; {advice}")))
}

/// Compilers get all of the judge's, and then `own`. In one locale they can open any name, and say the same words.
///
/// In a sandbox they get only what they need, because a source can have its compiler print a variable.
pub fn environment(
    permit: Option<&Permit>,
    own: impl IntoIterator<Item = (OsString, OsString)>,
) -> Vec<(OsString, OsString)> {
    let is_needed = |name: &OsString| {
        VARIABLES
            .iter()
            .chain(&SEARCH_PATHS)
            .chain(&PLACES)
            .any(|known| name == known)
    };
    let inherited = std::env::vars_os()
        .filter(|(name, _)| name != "TMPDIR" && (permit.is_none() || is_needed(name)));
    let inherited = inherited.chain(permit.map(|permit| ("PATH".into(), permit.path.clone())));
    BTreeMap::from_iter(
        inherited
            .chain([("LC_ALL".into(), "C.UTF-8".into())])
            .chain(own),
    )
    .into_iter()
    .collect()
}

/// A compiler's run in `folder`. In a sandbox, it is held to the permit.
pub fn job<'a>(
    command: Command,
    time_limit: Duration,
    folder: &'a Path,
    permit: Option<&'a Permit>,
) -> Job<'a> {
    let mut budget = Budget::for_tool(time_limit);
    if permit.is_some() {
        (budget.memory_bytes, budget.output_bytes) = (SANDBOX_MEMORY.0, SANDBOX_OUTPUT.0);
    }
    Job {
        folder: Some(folder),
        grants: permit.map(|permit| &permit.grants),
        ..Job::new(command, budget)
    }
}

/// Notes what a compiler reads. If that may have caused a failure, it runs again unobserved.
pub fn run_observed<'a>(
    supervisor: &mut Supervisor,
    job: impl Fn() -> Job<'a>,
) -> anyhow::Result<Outcome> {
    let outcome = supervisor.run(Job {
        is_observed: true,
        ..job()
    })?;
    if outcome.reads.was_hindered && outcome.stopped.is_none() && !outcome.succeeded() {
        return supervisor.run(job());
    }
    Ok(outcome)
}

fn probe(mut path: PathBuf, language: &Language, disk: &Disk, supervisor: &mut Supervisor) -> Tool {
    let (root, permit) = (&disk.root, disk.sandbox.as_ref().map(Sandbox::for_probe));
    let mut ask = |path: &Path, question: &[&str]| {
        let args = [path.into()]
            .into_iter()
            .chain(question.iter().map(OsString::from))
            .collect();
        // Version managers have variables of their own.
        let command = Command {
            args,
            env: environment(None, []),
        };
        let job = Job {
            stderr_to_stdout: true,
            ..job(command, PROBE_TIME, root, permit.as_ref())
        };
        supervisor
            .run(job)
            .ok()
            .and_then(|outcome| outcome.stdout)
            .unwrap_or_default()
    };
    // A version manager's wrapper would add its own start-up to every case, and would not see the root's settings.
    if let Some(arguments) = language.family().installation.real_path_arguments(&path) {
        let answer = ask(&path, arguments);
        let real = PathBuf::from(String::from_utf8_lossy(&answer).trim_end());
        path = if real.is_absolute() && real.is_file() {
            real
        } else {
            path
        };
    }
    let mut hasher = Hasher::default();
    let size = path.metadata().map_or(0, |file| file.len());
    if size <= HASHED_BYTES || language.version.is_empty() {
        hasher.file(&path);
    }
    let mut version = Vec::new();
    if !language.version.is_empty() {
        let question: Vec<_> = language.version.iter().map(String::as_str).collect();
        version = ask(&path, &question);
        hasher.part(size.to_le_bytes()).part(&version);
    }
    let is_gnu = String::from_utf8_lossy(&version).contains("Free Software Foundation");
    // Two virtual environments of one Python differ in their packages.
    hasher.part(files::shown(&path, root));
    let library = language
        .family()
        .installation
        .library_arguments()
        .map(|arguments| ask(&path, arguments))
        .unwrap_or_default();
    let library = String::from_utf8_lossy(&library)
        .lines()
        .map(str::to_owned)
        .collect();
    Tool {
        path,
        library,
        is_gnu,
        digest: hasher.finish(),
    }
}

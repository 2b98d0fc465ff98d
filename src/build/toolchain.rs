//! Finds compilers and interpreters, and tells one version of them from another.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::failure::Failure;
use super::tool::{self, ToolCall, VARIABLES_DIGEST};
use crate::inputs::Disk;
use crate::language::own_stack;
use crate::model::{Language, Program};
use crate::process::Supervisor;
use crate::sandbox::{Sandbox, SandboxAccess};
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;

/// A larger tool is known by its size and its version, if it tells one.
const HASHED_BYTES: u64 = 4 << 20;
const PROBE_TIME: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Toolchain {
    /// `None` when there is no build command, or its program differs from one source to the next.
    pub compiler: Option<Tool>,
    /// `None` when the build's own product is run.
    pub interpreter: Option<Tool>,
    /// Of both tools, and of the commands and variables that they are given.
    pub digest: Digest,
    /// In a sandbox, what both tools need.
    pub access: Option<SandboxAccess>,
}

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    /// The file names that would hide one of the tool's own modules.
    pub library: Arc<[String]>,
    pub is_gnu: bool,
    is_clang: bool,
    digest: Digest,
}

/// Asks each tool for its version only once.
#[derive(Default)]
pub struct Toolchains {
    /// By the tool's path, and the arguments that ask for its version.
    tools: Memo<(PathBuf, Vec<String>), Tool>,
}

impl Toolchains {
    pub fn of(
        &self,
        program: &Program,
        disk: &Disk,
        supervisor: &mut Supervisor,
    ) -> Result<Toolchain, Failure> {
        let language = &*program.language;
        let compiler = self.tool_of(&language.build, program, disk, supervisor)?;
        let interpreter = self.tool_of(&language.run, program, disk, supervisor)?;
        let tools: Vec<_> = compiler.iter().chain(&interpreter).collect();

        let mut hasher = Hasher::default();
        hasher.value(language).digest(*VARIABLES_DIGEST);
        hasher.value(&own_stack::is_used_by(language));
        for tool in &tools {
            hasher.digest(tool.digest);
        }
        let mut access = None;
        if let Some(sandbox) = &disk.sandbox {
            hasher.digest(sandbox.digest);
            let installation = program.family().installation;
            let readable = installation.settings_and_packages(program, &disk.root);
            let paths = tools.iter().map(|tool| tool.path.as_path());
            access = Some(sandbox.for_tools(paths, &readable));
        }
        Ok(Toolchain {
            compiler,
            interpreter,
            digest: hasher.finish(),
            access,
        })
    }

    /// `None` when the command is empty, or starts with a placeholder.
    fn tool_of(
        &self,
        command: &[String],
        program: &Program,
        disk: &Disk,
        supervisor: &mut Supervisor,
    ) -> Result<Option<Tool>, Failure> {
        let Some(first_word) = command.first() else {
            return Ok(None);
        };
        let name = first_word.trim_start_matches("{root}/");
        if name.contains('{') {
            return Ok(None);
        }
        let path = find(name, program, &disk.root)?;
        let key = (path.clone(), program.language.version.clone());
        let tool = self
            .tools
            .get(key, || probe(path, &program.language, disk, supervisor));
        Ok(Some(tool))
    }
}

impl Toolchain {
    pub fn has_clang(&self) -> bool {
        self.compiler.as_ref().is_some_and(|tool| tool.is_clang)
    }

    pub fn gnu_compiler(&self) -> Option<&Tool> {
        self.compiler.as_ref().filter(|tool| tool.is_gnu)
    }
}

/// Looks for a tool on `PATH`, or from the root if its name has a slash.
pub fn find(name: &str, program: &Program, root: &Path) -> Result<PathBuf, Failure> {
    let mut folders = Vec::new();
    if name.contains('/') {
        folders.push(root.to_owned());
    } else {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        folders.extend(program.family().installation.tool_folders(program, root));
        folders.extend(std::env::split_paths(&search_path));
    }
    for folder in folders {
        if let Ok(path) = std::path::absolute(folder.join(name))
            && is_executable(&path)
        {
            return Ok(path);
        }
    }
    Err(Failure::MissingTool(format!(
        "`{name}` is not installed; install it, or name another program in {}",
        program.language.table()
    )))
}

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

fn probe(mut path: PathBuf, language: &Language, disk: &Disk, supervisor: &mut Supervisor) -> Tool {
    let installation = language.family().installation;
    // A shim would add its own start-up to every case, and would not see the root's settings.
    if let Some(arguments) = installation.real_path_arguments(&path) {
        let real = PathBuf::from(ask(&path, arguments, disk, supervisor).trim_end());
        if real.is_absolute() && real.is_file() {
            path = real;
        }
    }
    let mut version = String::new();
    if !language.version.is_empty() {
        version = ask(&path, &language.version, disk, supervisor);
    }
    let mut library = String::new();
    if let Some(arguments) = installation.library_arguments() {
        library = ask(&path, arguments, disk, supervisor);
    }

    let mut hasher = Hasher::default();
    let size = path.metadata().map_or(0, |file| file.len());
    if size <= HASHED_BYTES || language.version.is_empty() {
        hasher.file(&path);
    }
    hasher.value(&size).part(&version);
    // Two virtual environments of one Python differ in their packages.
    hasher.part(files::shown(&path, &disk.root));
    Tool {
        path,
        library: library.lines().map(str::to_owned).collect(),
        is_clang: version.contains("clang version"),
        is_gnu: version.contains("Free Software Foundation"),
        digest: hasher.finish(),
    }
}

/// What the tool prints when it is given these arguments. Empty if it cannot be run.
fn ask(
    path: &Path,
    arguments: &[impl AsRef<str>],
    disk: &Disk,
    supervisor: &mut Supervisor,
) -> String {
    let access = disk.sandbox.as_ref().map(Sandbox::for_probe);
    let mut args = vec![OsString::from(path)];
    args.extend(arguments.iter().map(|argument| argument.as_ref().into()));
    let call = ToolCall {
        args,
        // Version managers have variables of their own, so a sandbox holds none back here.
        env: tool::environment(None).into_iter().collect(),
        folder: &disk.root,
        time_limit: PROBE_TIME,
        access: access.as_ref(),
    };
    let outcome = supervisor.run(call.job_with_one_output()).ok();
    let printed = outcome.and_then(|it| it.stdout).unwrap_or_default();
    String::from_utf8_lossy(&printed).into_owned()
}

//! Compiles any source as Cargo would compile a binary of the package.

use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use cargo_metadata::diagnostic::Diagnostic;

use super::capture::{CapturedCommands, CommandCapture, NoCommand};
use super::messages;
use super::metadata::CargoTarget;
use super::package::CargoPackage;
use super::rustc_command::{RustcCommand, tells_of_an_unreadable_library};
use crate::build::depfile::{self, Depfile};
use crate::build::failure::{Failure, check_finished};
use crate::build::mirror::Mirror;
use crate::build::placeholders::{DEPFILE, EXECUTABLE};
use crate::build::tool::{self, ToolCall};
use crate::process::{Right, Supervisor};
use crate::sandbox::SandboxAccess;
use crate::support::files;

/// A crate that denies these lints must not fail for the generated code, or for its lost `main`.
const HARMLESS_LINTS: [&str; 7] = [
    "unused",
    "unused_results",
    "unused_qualifications",
    "unreachable_pub",
    "unsafe_code",
    "non_local_definitions",
    "trivial_numeric_casts",
];

#[derive(Clone, Copy)]
pub struct Rustc<'a> {
    pub package: &'a CargoPackage<'a>,
    pub commands: &'a CapturedCommands,
}

/// One executable to make.
pub struct RustcJob<'a> {
    /// The root of a crate, which is read through the mirror.
    pub source: &'a Path,
    pub mirror: &'a Mirror,
    pub build_folder: &'a Path,
    pub time_limit: Duration,
    /// In a sandbox, the tools and the sources that the compiler may read.
    pub access: Option<SandboxAccess>,
}

pub struct RustcRun {
    pub command: Arc<RustcCommand>,
    pub succeeded: bool,
    pub errors: Vec<Diagnostic>,
    /// The errors as text.
    pub output: String,
    /// What the crate and its dependencies were built from.
    pub depfile: Depfile,
}

impl Rustc<'_> {
    /// Starts afresh if a file in Cargo's folder turns out to be damaged.
    pub fn compile(
        &self,
        job: &RustcJob<'_>,
        supervisor: &mut Supervisor,
    ) -> Result<RustcRun, NoCommand> {
        let capture = self.capture_for(job.source)?;
        match self.commands.get(&capture, supervisor) {
            Ok(command) => {
                let run = self.run(command, job, supervisor)?;
                if !run.command.has_a_damaged_library(&run.output) {
                    return Ok(run);
                }
            }
            Err(NoCommand::Dependency(errors)) if tells_of_an_unreadable_library(&errors) => {}
            Err(why) => return Err(why),
        }
        log::debug!("a library in Cargo's folder is damaged, so all are built again");
        let command = self.commands.get_from_scratch(&capture, supervisor)?;
        Ok(self.run(command, job, supervisor)?)
    }

    /// The command that will compile the crate with this root.
    pub fn command_for(
        &self,
        source: &Path,
        supervisor: &mut Supervisor,
    ) -> Result<Arc<RustcCommand>, NoCommand> {
        self.commands.get(&self.capture_for(source)?, supervisor)
    }

    fn capture_for(&self, source: &Path) -> Result<CommandCapture<'_>, Failure> {
        let package = self.package;
        let target = package.target_of(source);
        let model = package
            .metadata
            .model_for(target, |it| package.source_of(it).is_file());
        let Some(model) = model else {
            return Err(Failure::Judge(
                "the package has no library and no binary".into(),
            ));
        };
        Ok(CommandCapture {
            package,
            model,
            links_library: target.is_none_or(|target| !target.is_library),
        })
    }

    fn run(
        &self,
        command: Arc<RustcCommand>,
        job: &RustcJob<'_>,
        supervisor: &mut Supervisor,
    ) -> Result<RustcRun, Failure> {
        let package = self.package;
        let access = job.access.clone().map(|access| {
            let access = access
                .with(&package.target_folder(), Right::Read)
                .with(job.build_folder, Right::Write);
            job.mirror.add_to_access(access)
        });
        let mut call = ToolCall {
            args: job.arguments(&command),
            env: command.env.clone(),
            folder: &command.working_folder,
            time_limit: job.time_limit,
            access: access.as_ref(),
        };
        if let Some(binary) = package.target_of(job.source).filter(|it| !it.is_library) {
            name_after(binary, &mut call);
        }
        let lock = files::lock_shared(&package.target_folder_lock(), package.context.cancel)?;
        let outcome = tool::run_observed(supervisor, || call.job_with_one_output())?;
        drop(lock);
        package.add_installed(&command.installed);
        package.note_reads(&outcome.reads);
        check_finished(&outcome, job.time_limit)?;

        let mut run = RustcRun {
            succeeded: outcome.succeeded(),
            errors: Vec::new(),
            output: String::new(),
            depfile: command.depfile.clone(),
            command: command.clone(),
        };
        let own_depfile = job.mirror.translate(depfile::read(&job.depfile()));
        run.depfile.merge(&own_depfile, &command.working_folder);
        files::discard(&job.depfile());
        if !run.succeeded {
            for line in supervisor.printed(&outcome)?.lines().map_while(Result::ok) {
                run.add_output(&job.mirror.with_real_paths(&line));
            }
        }
        Ok(run)
    }
}

impl RustcJob<'_> {
    fn depfile(&self) -> PathBuf {
        self.build_folder.join(DEPFILE)
    }

    fn arguments(&self, command: &RustcCommand) -> Vec<OsString> {
        let mut emit = OsString::from("--emit=link,dep-info=");
        emit.push(self.depfile());
        // Cargo found the compiler on the path, and a supervisor makes no search.
        let mut args = vec!["/usr/bin/env".into()];
        args.extend(command.args.clone());
        args.push(self.mirror.path_of(self.source).into());
        args.extend([emit, "-o".into(), self.build_folder.join(EXECUTABLE).into()]);
        args.extend(["--crate-type=bin", "--error-format=json", "-Awarnings"].map(OsString::from));
        args.extend(HARMLESS_LINTS.map(|lint| format!("--force-warn={lint}").into()));
        args.extend(self.mirror.remapping_flags(&command.working_folder));
        args
    }
}

impl RustcRun {
    fn add_output(&mut self, line: &str) {
        match serde_json::from_str::<Diagnostic>(line) {
            Ok(diagnostic) if messages::is_error(&diagnostic) => {
                self.output += messages::text_of(&diagnostic);
                self.errors.push(diagnostic);
            }
            Ok(_) => {}
            Err(_) => self.output += &format!("{line}\n"),
        }
    }
}

/// The command may be that of another target, and a program can ask for its own name.
fn name_after(binary: &CargoTarget, call: &mut ToolCall<'_>) {
    let crate_name = OsString::from(binary.name.replace('-', "_"));
    if let Some(index) = call.args.iter().position(|it| it == "--crate-name") {
        call.args[index + 1] = crate_name.clone();
    }
    call.env.push(("CARGO_CRATE_NAME".into(), crate_name));
    call.env
        .push(("CARGO_BIN_NAME".into(), binary.name.clone().into()));
}

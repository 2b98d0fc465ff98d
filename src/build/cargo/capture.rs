//! Has Cargo build a package's libraries, and captures the `rustc` command that it would run next.
//!
//! The last command is stored, so that an edit to a program needs no call of Cargo.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use walkdir::WalkDir;

use super::messages::{self, CargoMessages};
use super::metadata::CargoTarget;
use super::package::CargoPackage;
use super::rustc_command::{RustcCommand, without_source_and_outputs};
use super::timestamps::Timestamps;
use super::wrapper::{CAPTURE_VARIABLE, MARK, RustcCall};
use super::{command, lock_file};
use crate::build::depfile::Depfile;
use crate::build::failure::Failure;
use crate::build::tool;
use crate::inputs::Inputs;
use crate::process::Supervisor;
use crate::store::record;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;
use crate::support::memo::Memo;

const JSON: &str = "--message-format=json";

/// Each command is captured once, however many programs need it.
#[derive(Default)]
pub struct CapturedCommands {
    usual: Memo<Digest, Result<Arc<RustcCommand>, NoCommand>>,
    from_scratch: Memo<Digest, Result<Arc<RustcCommand>, NoCommand>>,
}

/// Says which command is wanted.
pub struct CommandCapture<'a> {
    pub package: &'a CargoPackage<'a>,
    /// The target whose command is captured.
    pub model: &'a CargoTarget,
    /// False for a command that compiles the library's own root.
    pub links_library: bool,
}

/// Why Cargo gave no command.
#[derive(Clone)]
pub enum NoCommand {
    /// The compiler's errors in a dependency.
    Dependency(String),
    Other(Failure),
}

impl<E: Into<Failure>> From<E> for NoCommand {
    fn from(error: E) -> Self {
        Self::Other(error.into())
    }
}

impl CapturedCommands {
    pub fn get(
        &self,
        capture: &CommandCapture<'_>,
        supervisor: &mut Supervisor,
    ) -> Result<Arc<RustcCommand>, NoCommand> {
        self.usual.get(capture.key(), || {
            if let Some(command) = capture.load() {
                return Ok(Arc::new(command));
            }
            let _lock = capture.lock()?;
            capture.run(supervisor).map(Arc::new)
        })
    }

    /// The same, after emptying Cargo's target folder.
    pub fn get_from_scratch(
        &self,
        capture: &CommandCapture<'_>,
        supervisor: &mut Supervisor,
    ) -> Result<Arc<RustcCommand>, NoCommand> {
        self.from_scratch.get(capture.key(), || {
            let _lock = capture.lock()?;
            files::discard(&capture.package.target_folder());
            capture.run(supervisor).map(Arc::new)
        })
    }
}

impl CommandCapture<'_> {
    /// Of all that Cargo is given, apart from files. Any variable may matter to it.
    fn key(&self) -> Digest {
        let package = self.package;
        Hasher::default()
            .digest(package.command_digest())
            .part(files::name_of(&package.store_folder))
            .value(self.model)
            .value(&self.links_library)
            .value(&tool::environment(package.toolchain.access.as_ref()))
            .finish()
    }

    fn lock(&self) -> io::Result<File> {
        files::lock(
            &self.package.target_folder_lock(),
            self.package.context.cancel,
        )
    }

    fn record_path(&self) -> PathBuf {
        self.package.target_folder().join("rustc-command")
    }

    fn load(&self) -> Option<RustcCommand> {
        let manifest = self.package.manifest.path.display();
        let Some((inputs, command)) = record::load::<(Inputs, _)>(&self.record_path()) else {
            log::debug!("{manifest}: calling Cargo, as no command of its is stored");
            return None;
        };
        if inputs.command != self.key() {
            log::debug!("{manifest}: calling Cargo, as the target, a tool or a variable differs");
            return None;
        }
        if !inputs.is_current(self.package.context.disk) {
            log::debug!("{manifest}: calling Cargo, as a library or a setting has changed");
            return None;
        }
        log::debug!("{manifest}: reusing its libraries, and Cargo's last command");
        Some(command)
    }

    /// `inputs` are those of the libraries that the command links.
    fn save(&self, command: &RustcCommand, mut inputs: Inputs) {
        let disk = self.package.context.disk;
        inputs.extend(&command.installed);
        inputs.command = self.key();
        inputs.pin_root(disk);
        Inputs::doubt_if_saved([&mut inputs], disk);
        // Failing to remember costs only time.
        let _ = record::save(&self.record_path(), &(inputs, command));
    }

    /// Call this under the target folder's lock.
    fn run(&self, supervisor: &mut Supervisor) -> Result<RustcCommand, NoCommand> {
        let package = self.package;
        // Cargo may replace the libraries that the stored command links.
        files::discard(&self.record_path());
        let timestamps = Timestamps::before_build(package, supervisor)?;
        let (mut messages, call) = self.capture_call(supervisor)?;
        let Some(call) = call else {
            timestamps.after_build(package, &messages, &Inputs::default())?;
            return Err(self.failure(messages));
        };
        if self.links_library && self.model.is_library {
            messages = self.cargo("build", &[JSON, "--lib"], supervisor)?;
        }
        let command = self.command_of(call, &messages);
        let inputs = package.inputs(&command.depfile);
        timestamps.after_build(package, &messages, &inputs)?;
        // A library that failed may not have said what it read.
        if messages.succeeded && messages.errors.is_empty() {
            self.save(&command, inputs);
        }
        Ok(command)
    }

    /// Where the wrapper writes the call that it captures.
    fn call_path(&self) -> PathBuf {
        self.package.store_folder.join("call")
    }

    fn capture_call(
        &self,
        supervisor: &mut Supervisor,
    ) -> Result<(CargoMessages, Option<RustcCall>), Failure> {
        let features = format!("--features={}", self.model.required_features.join(","));
        let mut arguments = vec![JSON, &features];
        if self.model.is_library {
            // For a plain library Cargo would name only metadata files, which cannot be linked.
            arguments.extend(["--lib", "--crate-type=cdylib"]);
        } else {
            arguments.extend(["--bin", &self.model.name]);
        }
        arguments.extend(["--", MARK]);

        files::discard(&self.call_path());
        let messages = self.cargo("rustc", &arguments, supervisor)?;
        let call = record::load(&self.call_path());
        // The file holds the user's variables.
        files::discard(&self.call_path());
        Ok((messages, call))
    }

    fn cargo(
        &self,
        subcommand: &str,
        arguments: &[&str],
        supervisor: &mut Supervisor,
    ) -> Result<CargoMessages, Failure> {
        let env = [(CAPTURE_VARIABLE.into(), self.call_path().into())];
        let mut all = Vec::from_iter(self.package.feature_options.iter().map(String::as_str));
        all.extend(arguments);
        command::in_target_folder(self.package, subcommand, &all, &env, supervisor)
    }

    fn command_of(&self, call: RustcCall, messages: &CargoMessages) -> RustcCommand {
        let mut args = without_source_and_outputs(call.args);
        if self.links_library
            && self.model.is_library
            && let Some(archive) = messages.archives.get(&self.model.name)
        {
            let mut library = OsString::from(format!("{}=", self.model.name));
            library.push(archive);
            args.extend(["--extern".into(), library]);
        }
        let inherited = tool::environment(self.package.access().as_ref());
        let mut env = call.env;
        env.retain(|(name, value)| inherited.get(name) != Some(value));
        RustcCommand {
            args,
            env,
            working_folder: call.working_folder.into(),
            depfile: self.depfile_of_libraries(messages),
            installed: self.package.installed(),
            broken_libraries: messages.broken_libraries.clone(),
            library_errors: messages.errors.clone(),
        }
    }

    fn depfile_of_libraries(&self, messages: &CargoMessages) -> Depfile {
        let package = self.package;
        let mut depfile = Depfile {
            files: messages.watched_folders.clone(),
            variables: messages::variables_read(&package.target_folder()),
        };
        // Cargo's list of all the sources lies beside the target's own file.
        let prefix = if self.model.is_library { "lib" } else { "" };
        let name = format!("{prefix}{}.d", self.model.name);
        for entry in WalkDir::new(package.target_folder())
            .max_depth(3)
            .into_iter()
            .flatten()
        {
            if entry.file_name() == name.as_str() {
                let listed = lock_file::read_depfile(package, entry.path());
                depfile.merge(&listed, &package.context.disk.root);
            }
        }
        depfile.files.push(package.manifest.path.clone());
        depfile
    }

    fn failure(&self, messages: CargoMessages) -> NoCommand {
        if !messages.errors.is_empty() {
            return NoCommand::Dependency(messages.errors);
        }
        let disk = self.package.context.disk;
        let mut message = messages.complaint;
        if disk.sandbox.is_some() {
            message += &format!(
                "; in the sandbox Cargo cannot download a crate, so run `cargo fetch` in {} first",
                files::shown(self.package.folder(), &disk.root)
            );
        }
        Failure::Judge(message).into()
    }
}

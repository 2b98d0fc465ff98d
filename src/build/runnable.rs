//! A built program, and the command that runs it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bundle;
use super::origins::Origins;
use super::placeholders::Placeholders;
use crate::inputs::{Aspect, Disk, Inputs};
use crate::language::own_stack;
use crate::model::{Language, Limits};
use crate::process::{Command, Reads, Right};
use crate::sandbox::SandboxAccess;
use crate::support::digest::Hasher;
use crate::support::files;

/// A solution sees only these of the judge's variables, and `PATH`. So CI's tokens do not reach it.
pub const PASSED_ON: [&str; 6] = [
    "HOME",
    LIBRARY_PATH,
    "JAVA_HOME",
    "VIRTUAL_ENV",
    "PYTHONPATH",
    "NODE_PATH",
];
/// Tells a launcher which files beside the source are not to be imported.
pub const HIDDEN_FILES: &str = "JUDGE_HIDDEN_FILES";
/// Tells a launcher how many folders above the source's own may hold its modules.
pub const FOLDERS_ABOVE: &str = "JUDGE_FOLDERS_ABOVE";
const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

#[derive(Debug, Clone)]
pub struct Runnable {
    pub language: Arc<Language>,
    /// The user's file in which the program starts.
    pub source: PathBuf,
    pub interpreter: Option<PathBuf>,
    /// The folders that the program's relative paths start from, the nearest first. Most have none.
    pub data_folders: Vec<PathBuf>,
    pub origins: Origins,
    pub is_a_submission: bool,
    /// The parts that its build had no need of.
    pub unlinked: Vec<PathBuf>,
    /// In a sandbox, what the program may use.
    pub access: Option<SandboxAccess>,
    pub(super) placeholders: Placeholders,
    /// These variables win over the language's own.
    pub(super) env: BTreeMap<OsString, OsString>,
}

impl Runnable {
    pub fn command(&self, limits: &Limits, extra: impl IntoIterator<Item = OsString>) -> Command {
        let mut placeholders = self.placeholders.clone();
        placeholders.limits = *limits;
        let mut args = placeholders.expand(&self.language.run);
        if let Some(interpreter) = &self.interpreter {
            args[0] = interpreter.into();
        }
        args.extend(extra);
        let mut env = BTreeMap::from_iter(placeholders.environment());
        env.extend(self.env.clone());
        if own_stack::is_used_by(&self.language) {
            env.insert(
                own_stack::VARIABLE.into(),
                limits.stack.0.to_string().into(),
            );
        }
        Command {
            args,
            env: env.into_iter().collect(),
        }
    }

    /// Whether the program could have read the file itself.
    pub fn may_read(&self, file: &Path) -> bool {
        self.access
            .as_ref()
            .is_none_or(|access| access.may_read(file))
    }

    /// What the build wrote, in a language that writes an executable.
    pub fn executable(&self) -> PathBuf {
        self.placeholders.executable()
    }

    /// The one file that was built, if the program is bundled.
    pub fn bundle(&self) -> PathBuf {
        bundle::path_of(&self.source, &self.placeholders.build_folder)
    }

    /// Adds what runs of this program depend on, besides the paths in `reads`.
    pub fn add_unseen_inputs(&self, inputs: &mut Inputs, reads: &Reads, disk: &Disk) {
        inputs.command = Hasher::default()
            .digest(inputs.command)
            .variables(&PASSED_ON)
            .value(&self.env.get(OsStr::new(HIDDEN_FILES)))
            .finish();
        // `PATH` differs between terminals, and matters only to a program that starts another.
        if reads.started_others {
            inputs.add_variable("PATH");
        }
        if reads.is_partial {
            // The program may have read anything. Its reach only tells `--watch` where to look.
            inputs.doubt();
            inputs.add_all_in_reach(&self.command(&Limits::default(), []), Aspect::Tree, disk);
        }
    }

    pub fn with_variable(mut self, name: &str, value: String) -> Self {
        self.set_variable(name, value);
        self
    }

    pub(super) fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.env.insert(name.into(), value.into());
    }

    /// Puts a folder first in the search path that this variable holds.
    pub(super) fn search_first(&mut self, variable: &str, folder: &Path) {
        let mut search_path = OsString::from(folder);
        if let Some(rest) = self.env.get(OsStr::new(variable)) {
            search_path.push(":");
            search_path.push(rest);
        }
        self.set_variable(variable, search_path);
    }

    pub(super) fn preload(&mut self, library: &Path) {
        if let Some(access) = self.access.take() {
            self.access = Some(access.with(library, Right::Read));
        }
        // The folder is given apart, because `LD_PRELOAD` cannot hold a space.
        self.search_first(LIBRARY_PATH, &library.with_file_name(""));
        self.set_variable("LD_PRELOAD", files::name_of(library));
    }
}

//! What Cargo may do in a sandbox. It has no network there, and writes only in the judge's folder for its package.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::package::Package;
use crate::build::{Failure, toolchain};
use crate::process::{Right, Supervisor};
use crate::sandbox::Permit;
use crate::support::files;

/// Not `credentials.toml`.
const IN_CARGO_HOME: [&str; 4] = ["registry", "git", "config.toml", "config"];

impl Package<'_> {
    /// For building its libraries. `None` outside a sandbox. It is not kept, as a call may add a `Cargo.lock`.
    pub(super) fn permit(&self) -> Option<Permit> {
        let (disk, program) = (&self.builder.disk, self.first_program);
        let sandbox = disk.sandbox.as_ref()?;
        let tools = ["cargo", "rustc"].map(|name| toolchain::find(name, program, &disk.root).unwrap_or_default());
        let mut belongings = program.family().belongings(program, &disk.root);
        belongings.extend(self.settings_files());
        belongings.extend(
            files::tool_home("CARGO_HOME", ".cargo").iter().flat_map(|it| IN_CARGO_HOME.map(|name| it.join(name))),
        );
        // The judge stands in for the compiler.
        belongings.extend(std::env::current_exe());
        let _ = fs::create_dir_all(&self.home);
        let permit = sandbox.for_tools(tools.iter().map(PathBuf::as_path), &belongings).with(&self.home, Right::Write);
        Some(sandbox.for_package(&self.crate_folders, permit))
    }

    /// Cargo builds nothing without a `Cargo.lock`. This call may write a new one, as it runs no code of the package.
    pub(super) fn make_lock_file(&self, supervisor: &mut Supervisor) -> Result<(), Failure> {
        let Some(permit) = self.permit() else { return Ok(()) };
        let question = ["locate-project", "--workspace", "--message-format=plain"].map(OsString::from);
        let answer = self.run(question, &[], Some(&permit), supervisor)?.stdout.unwrap_or_default();
        let lock = Path::new(String::from_utf8_lossy(&answer).trim_end()).with_file_name("Cargo.lock");
        let is_in_place = lock.parent().is_some_and(|folder| self.folder().starts_with(folder));
        if is_in_place && self.builder.disk.holds(&lock) && File::create_new(&lock).is_ok() {
            let made = self.run(["generate-lockfile".into()], &[], Some(&permit.with(&lock, Right::Write)), supervisor);
            if !made.is_ok_and(|outcome| outcome.succeeded()) {
                fs::remove_file(lock)?;
            }
        }
        Ok(())
    }

    /// Adds the likeliest cure to a failure of Cargo's own.
    pub(super) fn with_advice(&self, failure: Failure) -> Failure {
        let disk = &self.builder.disk;
        match failure {
            Failure::Judge(why) if disk.sandbox.is_some() => Failure::Judge(format!(
                "{why}; in the sandbox Cargo cannot download a crate or update Cargo.lock, \
                 so run `cargo fetch` in {} first",
                files::shown(self.folder(), &disk.root)
            )),
            other => other,
        }
    }
}

//! What Cargo may do in a sandbox. It has no network there, and writes only in the judge's folder for its package.

use std::fs;
use std::path::PathBuf;

use super::package::{Package, cargo_home};
use crate::build::{Failure, toolchain};
use crate::process::Right;
use crate::sandbox::Permit;
use crate::support::files;

/// Not `credentials.toml`.
const IN_CARGO_HOME: [&str; 2] = ["registry", "git"];

impl Package<'_> {
    /// For building its libraries. `None` outside a sandbox.
    pub(super) fn permit(&self) -> Option<Permit> {
        let (disk, program) = (&self.builder.disk, self.first_program);
        let sandbox = disk.sandbox.as_ref()?;
        let tools = ["cargo", "rustc"]
            .map(|name| toolchain::find(name, program, &disk.root).unwrap_or_default());
        let mut belongings = program
            .family()
            .installation
            .settings_and_packages(program, &disk.root);
        belongings.extend(self.settings_files());
        belongings.extend(
            cargo_home()
                .iter()
                .flat_map(|it| IN_CARGO_HOME.map(|name| it.join(name))),
        );
        // The judge stands in for the compiler.
        belongings.extend(std::env::current_exe());
        let _ = fs::create_dir_all(&self.home);
        let permit = sandbox
            .for_tools(tools.iter().map(PathBuf::as_path), &belongings)
            .with(&self.home, Right::Write);
        Some(sandbox.for_package(&self.crate_folders, permit))
    }

    /// Adds the likeliest cure to a failure of Cargo's own.
    pub(super) fn with_advice(&self, failure: Failure) -> Failure {
        let disk = &self.builder.disk;
        match failure {
            Failure::Judge(why) if disk.sandbox.is_some() => Failure::Judge(format!(
                "{why}; in the sandbox Cargo cannot download a crate, \
                 so run `cargo fetch` in {} first",
                files::shown(self.folder(), &disk.root)
            )),
            other => other,
        }
    }
}

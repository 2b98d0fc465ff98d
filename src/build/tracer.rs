//! Builds the library that makes a checked Rust program print a backtrace when it aborts.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use super::{Builder, toolchain};
use crate::language::rust;
use crate::model::Program;
use crate::process::{Command, Right, Supervisor};
use crate::store::Entry;
use crate::support::digest::Digest;

const FLAGS: [&str; 4] = [
    "--crate-type=cdylib",
    "-Cpanic=abort",
    "-Cstrip=debuginfo",
    "tracer.rs",
];

impl Builder {
    /// `None` if the program needs none, or it cannot be built. That costs only the line of a stack overflow.
    pub(super) fn tracer(&self, program: &Program, supervisor: &mut Supervisor) -> Option<PathBuf> {
        if !cfg!(target_os = "linux")
            || !rust::is_rust(&program.language)
            || !program.language.is_checked
        {
            return None;
        }
        let code = rust::TRACER;
        let home = self.disk.store.plain_path(Entry::Tracer);
        let library = home.join(format!("{}.so", Digest::of(code)));
        let mut build = || {
            fs::create_dir_all(&home).ok()?;
            let folder = tempfile::tempdir_in(&home).ok()?;
            fs::write(folder.path().join("tracer.rs"), code).ok()?;
            let compiler = toolchain::find("rustc", program, &self.disk.root).ok()?;
            let args = [compiler.into()]
                .into_iter()
                .chain(FLAGS.map(OsString::from))
                .collect();
            let permit = self
                .toolchains
                .of(program, &self.disk, supervisor)
                .ok()?
                .permit;
            let permit = permit.map(|permit| permit.with(folder.path(), Right::Write));
            let command = Command {
                args,
                env: toolchain::environment(permit.as_ref(), []),
            };
            let job = toolchain::job(command, self.time_limit, folder.path(), permit.as_ref());
            supervisor
                .run(job)
                .ok()
                .filter(|outcome| outcome.succeeded())?;
            fs::rename(folder.path().join("libtracer.so"), &library).ok()
        };
        (library.is_file() || build().is_some()).then_some(library)
    }
}

//! What every step of a build needs.

use std::path::Path;
use std::time::Duration;

use super::failure::Failure;
use super::toolchain::{Toolchain, Toolchains};
use crate::inputs::Disk;
use crate::model::Program;
use crate::process::Supervisor;
use crate::sandbox::SandboxAccess;
use crate::support::cancel::Cancel;

#[derive(Clone, Copy)]
pub struct BuildContext<'a> {
    pub disk: &'a Disk,
    /// For one run of a compiler.
    pub time_limit: Duration,
    pub cancel: &'a Cancel,
    pub toolchains: &'a Toolchains,
}

impl BuildContext<'_> {
    pub fn toolchain(
        &self,
        program: &Program,
        supervisor: &mut Supervisor,
    ) -> Result<Toolchain, Failure> {
        self.toolchains.of(program, self.disk, supervisor)
    }

    /// What a sandbox lets the program use: its tools and its own files. `None` outside one.
    pub fn access(&self, program: &Program, toolchain: &Toolchain) -> Option<SandboxAccess> {
        let sandbox = self.disk.sandbox.as_ref()?;
        Some(sandbox.for_program(program, toolchain.access.clone()?))
    }

    /// Fails with CE if the source is a link that the sandbox refuses.
    pub fn check_link(&self, source: &Path) -> Result<(), Failure> {
        let Some(sandbox) = &self.disk.sandbox else {
            return Ok(());
        };
        sandbox
            .check_link(source)
            .map_err(|why| Failure::of_source(format!("{why}, which the sandbox does not follow")))
    }
}

//! Other systems have no sandbox.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::sync::Arc;

use crate::process::protocol::RunRequest;
use crate::process::scratch::Scratch;
use crate::process::{Grants, Refusal};

pub struct CallGuard;

impl CallGuard {
    pub fn new(_scratch: &Scratch) -> Self {
        Self
    }

    pub fn start_alone(self: &Arc<Self>) -> io::Result<()> {
        Err(unsupported())
    }

    pub fn begin_run(&self, _request: &RunRequest) {}

    pub fn end_run(&self) -> Vec<Refusal> {
        Vec::new()
    }
}

pub fn restrict_this_thread() -> io::Result<()> {
    Err(unsupported())
}

pub struct Ruleset {
    pub descriptor: OwnedFd,
    pub held_paths: Vec<OwnedFd>,
}

impl Ruleset {
    pub fn new(_grants: &[&Grants]) -> io::Result<Self> {
        Err(unsupported())
    }
}

pub fn enter(_ruleset: BorrowedFd<'_>) -> io::Result<()> {
    Err(unsupported())
}

fn unsupported() -> io::Error {
    io::Error::other(
        "it needs Linux on x86-64 or ARM64; run the judge in a container or a virtual machine",
    )
}

//! Other systems have no sandbox.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::sync::Arc;

use super::grants::Grants;
use super::protocol::{Refusal, Request};
use super::scratch::Scratch;

pub struct Guard;

impl Guard {
    pub fn new(_scratch: &Scratch) -> Self {
        Self
    }

    pub fn watch_alone(self: &Arc<Self>) -> io::Result<()> {
        Err(unsupported())
    }

    pub fn begin(&self, _request: &Request) {}

    pub fn end(&self) -> Vec<Refusal> {
        Vec::new()
    }
}

pub fn restrict_this_thread() -> io::Result<()> {
    Err(unsupported())
}

pub fn ruleset(_grants: &[&Grants]) -> io::Result<OwnedFd> {
    Err(unsupported())
}

pub fn enter(_ruleset: BorrowedFd<'_>) -> io::Result<()> {
    Err(unsupported())
}

fn unsupported() -> io::Error {
    io::Error::other("this system is not Linux on x86-64 or ARM64")
}

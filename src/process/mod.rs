//! Runs one program under limits. All `unsafe` code and all platform calls are here.
//!
//! The judge never starts a solution itself, because a child's peak memory starts at its parent's.
//! Each worker has a [`Supervisor`]: this binary run again, small and long-lived. It starts the
//! program, measures it, kills what it leaves, and cleans up when the judge goes away.

#![allow(unsafe_code)]

mod capture;
mod channel;
mod client;
#[cfg(target_os = "linux")]
mod footprint;
mod monitor;
mod protocol;
mod scratch;
mod server;
mod signals;
mod spawn;
mod tree;

pub use client::{Job, Supervisor};
pub use protocol::{Budget, Command, End, Outcome, Stop};
pub use server::{SUPERVISOR_ARGUMENT, serve};
pub use signals::{on_interrupt, signal_name};
pub use spawn::replace_this_process;

/// Turns a C call's -1 into the error that it left.
fn checked<T: PartialEq + From<i8>>(result: T) -> std::io::Result<T> {
    if result == T::from(-1) { Err(std::io::Error::last_os_error()) } else { Ok(result) }
}

pub fn user_id() -> u32 {
    // SAFETY: takes no arguments and cannot fail.
    unsafe { libc::geteuid() }
}

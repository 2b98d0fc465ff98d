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

use std::io;
use std::os::fd::RawFd;
use std::time::Duration;

pub use client::{Job, Supervisor};
pub use protocol::{Budget, Command, End, Outcome, Stop};
pub use server::{SUPERVISOR_ARGUMENT, serve};
pub use signals::{on_interrupt, signal_name};
pub use spawn::replace_this_process;

/// Turns a C call's -1 into the error that it left.
fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Says which descriptors are readable or closed. A negative one never is.
fn poll<const N: usize>(descriptors: [RawFd; N], timeout: Option<Duration>) -> io::Result<[bool; N]> {
    let mut entries = descriptors.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    let millis = timeout.map_or(-1, |timeout| timeout.as_micros().div_ceil(1000) as libc::c_int);
    // SAFETY: `entries` holds `N` initialised entries.
    match checked(unsafe { libc::poll(entries.as_mut_ptr(), N as libc::nfds_t, millis) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(entries.map(|entry| entry.revents != 0)),
    }
}

pub fn user_id() -> u32 {
    // SAFETY: takes no arguments and cannot fail.
    unsafe { libc::geteuid() }
}

//! Lets a program read a user's file in place, and never write it.
//!
//! While a file is leased, the kernel holds back whoever opens it for writing. The supervisor then ends the program
//! before it lets go of the lease, so the write never happens.

use std::fs::File;
use std::os::fd::OwnedFd;

pub struct Lease(pub(super) OwnedFd);

/// The run was ended for writing to a leased file, or because the user saved that file.
#[derive(Debug)]
pub struct LeaseBroken;

#[cfg(target_os = "linux")]
impl Lease {
    /// `None` for another user's file, one that is being written, or a file system with no leases.
    pub fn take(file: &File) -> Option<Self> {
        /// Linux's `F_SETSIG`.
        const SET_SIGNAL: libc::c_int = 10;

        let lease = Self(file.try_clone().ok()?.into());
        // The holder is told by a signal. The usual one would end the judge, and this one does nothing.
        lease.control(SET_SIGNAL, libc::SIGURG);
        (lease.control(libc::F_SETLEASE, libc::F_RDLCK) == 0).then_some(lease)
    }

    pub(super) fn is_broken(&self) -> bool {
        self.control(libc::F_GETLEASE, 0) != libc::F_RDLCK
    }

    fn control(&self, command: libc::c_int, value: libc::c_int) -> libc::c_int {
        // SAFETY: the descriptor is open, and these commands take a number.
        unsafe { libc::fcntl(std::os::fd::AsRawFd::as_raw_fd(&self.0), command, value) }
    }
}

#[cfg(not(target_os = "linux"))]
impl Lease {
    pub fn take(_file: &File) -> Option<Self> {
        None
    }

    pub(super) fn is_broken(&self) -> bool {
        true
    }
}

impl std::fmt::Display for LeaseBroken {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a case's file was opened for writing")
    }
}

impl std::error::Error for LeaseBroken {}

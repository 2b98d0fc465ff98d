//! Small wrappers of system calls, which both the judge and a supervisor use.

use std::ffi::c_int;
use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Turns a C call's -1 into the error that it left.
pub fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// Says which descriptors are readable or closed. With no timeout, it waits until one is.
pub fn poll<const N: usize>(
    descriptors: [Option<BorrowedFd<'_>>; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut entries: Vec<_> = descriptors
        .iter()
        .flatten()
        .map(|file| PollFd::new(file, PollFlags::IN))
        .collect();
    let timeout = timeout.and_then(|timeout| timeout.try_into().ok());
    match rustix::event::poll(&mut entries, timeout.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut are_ready = entries.iter().map(|entry| !entry.revents().is_empty());
    Ok(descriptors.map(|file| file.is_some() && are_ready.next() == Some(true)))
}

/// Sets a soft limit as near to `value` as the hard limit allows. It does not allocate.
pub fn set_soft_limit(resource: Resource, value: u64) {
    let maximum = getrlimit(resource).maximum;
    let current = Some(value.min(maximum.unwrap_or(u64::MAX)));
    let _ = setrlimit(resource, Rlimit { current, maximum });
}

/// Replaces the set of blocked signals.
pub fn block_signals(signals: &[c_int]) {
    // SAFETY: `sigemptyset` initialises the set before the other calls read it.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
    }
}

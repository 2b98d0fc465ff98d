//! The system calls that may name a path in `/tmp`, and what their arguments mean.

use std::io;
use std::path::PathBuf;

use libc::{AT_FDCWD, c_long};

use crate::process::intercept::Pause::{self, Always, UnlessFlag};
use crate::process::intercept::PausedCall;

/// `O_ASYNC` marks the supervisor's own `open`. With `AT_EMPTY_PATH`, a call reads no path.
pub const CALLS: &[(c_long, Pause)] = &[
    (libc::SYS_openat, UnlessFlag(2, libc::O_ASYNC)),
    (libc::SYS_newfstatat, UnlessFlag(3, libc::AT_EMPTY_PATH)),
    (libc::SYS_statx, UnlessFlag(2, libc::AT_EMPTY_PATH)),
    (libc::SYS_faccessat, Always),
    (libc::SYS_faccessat2, Always),
    (libc::SYS_readlinkat, Always),
    (libc::SYS_mkdirat, Always),
    (libc::SYS_unlinkat, Always),
    (libc::SYS_linkat, Always),
    (libc::SYS_renameat2, Always),
    (RENAMEAT, Always),
    (libc::SYS_chdir, Always),
    (libc::SYS_execve, Always),
];
#[cfg(target_arch = "x86_64")]
pub const OLDER_CALLS: &[c_long] = &[
    libc::SYS_open,
    libc::SYS_creat,
    libc::SYS_stat,
    libc::SYS_lstat,
    libc::SYS_access,
    libc::SYS_readlink,
    libc::SYS_mkdir,
    libc::SYS_rmdir,
    libc::SYS_unlink,
    libc::SYS_link,
    libc::SYS_rename,
];
#[cfg(not(target_arch = "x86_64"))]
pub const OLDER_CALLS: &[c_long] = &[];
#[cfg(target_arch = "x86_64")]
pub const RENAMEAT: c_long = libc::SYS_renameat;
/// ARM64's C library renames with this call, for which the `libc` crate has no name there.
#[cfg(not(target_arch = "x86_64"))]
pub const RENAMEAT: c_long = 38;

/// A path as a call gives it.
#[derive(Clone, Copy)]
pub struct PathArgument {
    /// The descriptor of the folder that a relative path starts from.
    start: i32,
    address: u64,
}

/// What a call does with its first path.
pub enum PathOperation {
    Open { flags: u64, mode: u64 },
    Stat { buffer: u64 },
    Statx { mask: u64, buffer: u64 },
    Access,
    ReadLink,
    MakeFolder { mode: u64 },
    Remove { flags: u64 },
    Link { to: PathArgument },
    Rename { to: PathArgument, flags: u64 },
    EnterOrExecute,
}

impl PathArgument {
    pub fn absolute_path(self, call: &PausedCall) -> io::Result<PathBuf> {
        call.absolute_path(self.start, self.address)
    }

    fn in_folder(descriptor: u64, address: u64) -> Self {
        Self {
            start: descriptor as i32,
            address,
        }
    }

    fn in_working_folder(address: u64) -> Self {
        Self {
            start: AT_FDCWD,
            address,
        }
    }
}

/// A call's first path, and what the call does with it. `None` for any other call.
pub fn decode(call: &PausedCall) -> Option<(PathArgument, PathOperation)> {
    let [first, second, third, fourth, fifth, _] = call.arguments;
    let operation = match call.number? {
        libc::SYS_openat => PathOperation::Open {
            flags: third,
            mode: fourth,
        },
        libc::SYS_newfstatat => PathOperation::Stat { buffer: third },
        libc::SYS_statx => PathOperation::Statx {
            mask: fourth,
            buffer: fifth,
        },
        libc::SYS_faccessat | libc::SYS_faccessat2 => PathOperation::Access,
        libc::SYS_readlinkat => PathOperation::ReadLink,
        libc::SYS_mkdirat => PathOperation::MakeFolder { mode: third },
        libc::SYS_unlinkat => PathOperation::Remove { flags: third },
        libc::SYS_linkat => PathOperation::Link {
            to: PathArgument::in_folder(third, fourth),
        },
        libc::SYS_renameat2 => PathOperation::Rename {
            to: PathArgument::in_folder(third, fourth),
            flags: fifth,
        },
        RENAMEAT => PathOperation::Rename {
            to: PathArgument::in_folder(third, fourth),
            flags: 0,
        },
        number => {
            let operation = decode_with_no_folder(number, second, third)?;
            return Some((PathArgument::in_working_folder(first), operation));
        }
    };
    Some((PathArgument::in_folder(first, second), operation))
}

/// For the calls whose paths start from the working folder.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn decode_with_no_folder(number: c_long, second: u64, third: u64) -> Option<PathOperation> {
    if matches!(number, libc::SYS_chdir | libc::SYS_execve) {
        return Some(PathOperation::EnterOrExecute);
    }
    #[cfg(not(target_arch = "x86_64"))]
    return None;
    #[cfg(target_arch = "x86_64")]
    Some(match number {
        libc::SYS_open => PathOperation::Open {
            flags: second,
            mode: third,
        },
        libc::SYS_creat => PathOperation::Open {
            flags: (libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC) as u64,
            mode: second,
        },
        libc::SYS_stat | libc::SYS_lstat => PathOperation::Stat { buffer: second },
        libc::SYS_access => PathOperation::Access,
        libc::SYS_readlink => PathOperation::ReadLink,
        libc::SYS_mkdir => PathOperation::MakeFolder { mode: second },
        libc::SYS_rmdir => PathOperation::Remove {
            flags: libc::AT_REMOVEDIR as u64,
        },
        libc::SYS_unlink => PathOperation::Remove { flags: 0 },
        libc::SYS_link => PathOperation::Link {
            to: PathArgument::in_working_folder(second),
        },
        libc::SYS_rename => PathOperation::Rename {
            to: PathArgument::in_working_folder(second),
            flags: 0,
        },
        _ => return None,
    })
}

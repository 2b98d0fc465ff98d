//! Changes a file's mode or times on a program's behalf. Landlock does not cover those, and linkers need them.
//!
//! The supervisor opens the file, checks where it lies, and changes that open file. So no path can change meanwhile.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use libc::c_long;
use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps, open, utimensat};

use super::temporary::Temporary;
use crate::process::listener::Paused;

pub const CALLS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

/// Returns `false`, and changes nothing, if the file is in none of these folders.
pub fn change(call: &Paused, writable: &[PathBuf], temporary: &Temporary) -> io::Result<bool> {
    let [first, second, third, ..] = call.arguments;
    let (start, name, value) = match call.number {
        Some(libc::SYS_fchmod) => (first as i32, 0, second),
        Some(libc::SYS_fchmodat | libc::SYS_utimensat) => (first as i32, second, third),
        _ => (libc::AT_FDCWD, first, second),
    };
    let path = if name == 0 {
        call.link_to(start)
    } else if let Some(private) = temporary.existing(&call.absolute_path(start, name)?) {
        private
    } else {
        call.link_to(start).join(call.read_path(name)?)
    };
    let file = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let opened = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
    let real = fs::read_link(&opened)?;
    if !writable
        .iter()
        .any(|folder| folder.is_dir() && real.starts_with(folder))
    {
        return Ok(false);
    }
    match call.number {
        Some(libc::SYS_utimensat) => set_times(call, value, &opened)?,
        // Never the bits that lend the user's rights to others.
        _ => fs::set_permissions(&opened, Permissions::from_mode(value as u32 & 0o777))?,
    }
    Ok(true)
}

/// With no address, the times are now.
fn set_times(call: &Paused, address: u64, file: &Path) -> io::Result<()> {
    let mut fields = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW].map(i64::to_ne_bytes);
    if address != 0 {
        call.read(address, fields.as_flattened_mut())?;
    }
    let fields = fields.map(i64::from_ne_bytes);
    let [last_access, last_modification] = [0, 2].map(|at| Timespec {
        tv_sec: fields[at],
        tv_nsec: fields[at + 1],
    });
    Ok(utimensat(
        CWD,
        file,
        &Timestamps {
            last_access,
            last_modification,
        },
        AtFlags::empty(),
    )?)
}

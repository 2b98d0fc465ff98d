//! Changes a file's mode, times or length on a program's behalf. Landlock does not cover those, and
//! linkers need them.
//!
//! The supervisor opens the file, checks where it lies, and changes that open file. So no path can
//! change meanwhile.

use std::ffi::CString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use libc::c_long;
use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, utimensat};
use rustix::io::Errno;

use super::opened_path::OpenedPath;
use super::private_tmp::PrivateTmp;
use crate::process::intercept::PausedCall;
use crate::process::system::checked;

pub const CALLS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    libc::SYS_truncate,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

/// Returns `false`, and changes nothing, if the file is in none of the `writable` folders.
pub fn change(
    call: &PausedCall,
    writable: &[PathBuf],
    max_length: u64,
    tmp: &PrivateTmp,
) -> io::Result<bool> {
    let [first, second, third, ..] = call.arguments;
    // `value` is the mode, the length, or the address of the times.
    let (start, path_address, value) = match call.number {
        Some(libc::SYS_fchmod) => (first as i32, 0, second),
        Some(libc::SYS_fchmodat | libc::SYS_utimensat) => (first as i32, second, third),
        _ => (libc::AT_FDCWD, first, second),
    };
    let path = if path_address == 0 {
        call.link_to(start)
    } else if let Some(private) = tmp.existing(&call.absolute_path(start, path_address)?) {
        private
    } else {
        call.link_to(start).join(call.read_path(path_address)?)
    };

    let file = OpenedPath::open(&path)?;
    let is_writable = writable
        .iter()
        .any(|folder| folder.is_dir() && file.real.starts_with(folder));
    if !is_writable {
        return Ok(false);
    }
    match call.number {
        Some(libc::SYS_utimensat) => set_times(call, value, &file.handle)?,
        Some(libc::SYS_truncate) => set_length(&file.handle, value, max_length)?,
        // Never the bits that lend the user's rights to others.
        _ => fs::set_permissions(&file.handle, Permissions::from_mode(value as u32 & 0o777))?,
    }
    Ok(true)
}

/// With no address, the times are now.
fn set_times(call: &PausedCall, address: u64, file: &Path) -> io::Result<()> {
    // Seconds and nanoseconds, of the access and then of the modification.
    let mut fields = [0, libc::UTIME_NOW, 0, libc::UTIME_NOW].map(i64::to_ne_bytes);
    if address != 0 {
        call.read(address, fields.as_flattened_mut())?;
    }
    let fields = fields.map(i64::from_ne_bytes);
    let times = Timestamps {
        last_access: Timespec {
            tv_sec: fields[0],
            tv_nsec: fields[1],
        },
        last_modification: Timespec {
            tv_sec: fields[2],
            tv_nsec: fields[3],
        },
    };
    Ok(utimensat(CWD, file, &times, AtFlags::empty())?)
}

/// The program's limit on a file's size does not bind the supervisor, so `max_length` stands for it.
fn set_length(file: &Path, length: u64, max_length: u64) -> io::Result<()> {
    if i64::try_from(length).is_err() {
        return Err(Errno::INVAL.into());
    }
    let path = CString::new(file.as_os_str().as_bytes())?;
    // SAFETY: `path` outlives the call.
    checked(unsafe { libc::truncate(path.as_ptr(), length.min(max_length) as i64) })?;
    if length > max_length {
        return Err(Errno::FBIG.into());
    }
    Ok(())
}

//! The calls that look up a path.

use libc::c_long;

use crate::process::intercept::Pause::{self, Always, UnlessFlag};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To open a file for reading.
    Open,
    /// To open a file whose old content cannot be read.
    Write,
    /// To open a file both for reading and for writing.
    Update,
    LookUp,
    Execute,
}

pub struct PathCall {
    pub number: c_long,
    purpose: Purpose,
    /// 0, or 1 when the first argument is the folder that the path starts from.
    pub path_argument: usize,
    /// With `AT_EMPTY_PATH` a call reads no path. `O_ASYNC` does nothing in an `open`, and marks
    /// the supervisor's own.
    pub pause: Pause,
}

const fn call(number: c_long, purpose: Purpose, path_argument: usize, pause: Pause) -> PathCall {
    PathCall {
        number,
        purpose,
        path_argument,
        pause,
    }
}

impl PathCall {
    /// The purpose of an `open` depends on its flags.
    pub fn purpose_with(&self, arguments: &[u64; 6]) -> Purpose {
        #[cfg(target_arch = "x86_64")]
        let has_flags = [libc::SYS_openat, libc::SYS_open].contains(&self.number);
        #[cfg(not(target_arch = "x86_64"))]
        let has_flags = self.number == libc::SYS_openat;
        if !has_flags {
            return self.purpose;
        }
        let flags = arguments[self.path_argument + 1] as i32;
        if flags & (libc::O_WRONLY | libc::O_TRUNC | libc::O_EXCL) != 0 {
            Purpose::Write
        } else if flags & libc::O_RDWR != 0 {
            Purpose::Update
        } else {
            self.purpose
        }
    }
}

pub const CALLS: &[PathCall] = &[
    call(
        libc::SYS_openat,
        Purpose::Open,
        1,
        UnlessFlag(2, libc::O_ASYNC),
    ),
    call(libc::SYS_openat2, Purpose::Open, 1, Always),
    call(libc::SYS_linkat, Purpose::Open, 1, Always),
    call(
        libc::SYS_newfstatat,
        Purpose::LookUp,
        1,
        UnlessFlag(3, libc::AT_EMPTY_PATH),
    ),
    call(
        libc::SYS_statx,
        Purpose::LookUp,
        1,
        UnlessFlag(2, libc::AT_EMPTY_PATH),
    ),
    call(libc::SYS_faccessat, Purpose::LookUp, 1, Always),
    call(libc::SYS_faccessat2, Purpose::LookUp, 1, Always),
    call(libc::SYS_readlinkat, Purpose::LookUp, 1, Always),
    call(libc::SYS_chdir, Purpose::LookUp, 0, Always),
    call(libc::SYS_execve, Purpose::Execute, 0, Always),
    call(
        libc::SYS_execveat,
        Purpose::Execute,
        1,
        UnlessFlag(4, libc::AT_EMPTY_PATH),
    ),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_open, Purpose::Open, 0, Always),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_link, Purpose::Open, 0, Always),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_stat, Purpose::LookUp, 0, Always),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_lstat, Purpose::LookUp, 0, Always),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_access, Purpose::LookUp, 0, Always),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_readlink, Purpose::LookUp, 0, Always),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_no_input_if_its_old_content_cannot_be_read() {
        let openat = CALLS
            .iter()
            .find(|call| call.number == libc::SYS_openat)
            .unwrap();
        for (flags, purpose) in [
            (libc::O_RDONLY, Purpose::Open),
            (libc::O_RDWR | libc::O_CREAT, Purpose::Update),
            (libc::O_WRONLY | libc::O_APPEND, Purpose::Write),
            (libc::O_RDWR | libc::O_TRUNC, Purpose::Write),
            (libc::O_RDWR | libc::O_CREAT | libc::O_EXCL, Purpose::Write),
        ] {
            assert_eq!(openat.purpose_with(&[0, 0, flags as u64, 0, 0, 0]), purpose);
        }
    }
}

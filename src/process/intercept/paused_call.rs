//! A system call that waits for its answer, and the memory of the program that made it.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use libc::c_long;
use rustix::io::Errno;
use rustix::process::Pid;

use super::filter::NATIVE_ARCHITECTURE;
use crate::process::system::checked;

/// Reading in aligned pieces never crosses into a page that is not there.
const PIECE_BYTES: u64 = 256;

pub struct PausedCall {
    /// `None` for a call of another architecture.
    pub number: Option<c_long>,
    pub arguments: [u64; 6],
    pub thread: u32,
}

impl PausedCall {
    pub(super) fn new(notice: &libc::seccomp_notif) -> Self {
        let number = match notice.data.arch {
            NATIVE_ARCHITECTURE => Some(notice.data.nr.into()),
            _ => None,
        };
        Self {
            number,
            arguments: notice.data.args,
            thread: notice.pid,
        }
    }

    /// The process that the calling thread belongs to.
    pub fn process(&self) -> io::Result<Pid> {
        let status = std::fs::read(format!("/proc/{}/status", self.thread))?;
        let number = String::from_utf8_lossy(&status)
            .lines()
            .find_map(|line| line.strip_prefix("Tgid:")?.trim().parse().ok());
        Ok(number.and_then(Pid::from_raw).ok_or(Errno::SRCH)?)
    }

    /// The link in `/proc` to what a descriptor of the program has open, or to its working folder.
    pub fn link_to(&self, descriptor: i32) -> PathBuf {
        match descriptor {
            libc::AT_FDCWD => format!("/proc/{}/cwd", self.thread).into(),
            _ => format!("/proc/{}/fd/{descriptor}", self.thread).into(),
        }
    }

    /// The absolute path in argument 0, or in argument 1 after the folder that it starts from.
    /// `None` when the call is bound to fail, or its program has been killed.
    pub fn path_at(&self, argument: usize) -> io::Result<Option<PathBuf>> {
        let start = if argument == 1 {
            self.arguments[0] as i32
        } else {
            libc::AT_FDCWD
        };
        match self.absolute_path(start, self.arguments[argument]) {
            Err(error) if matches!(error.raw_os_error(), Some(libc::EFAULT | libc::ESRCH)) => {
                Ok(None)
            }
            path => path.map(Some),
        }
    }

    /// `start` is the descriptor of the folder that a relative path starts from.
    pub fn absolute_path(&self, start: i32, address: u64) -> io::Result<PathBuf> {
        let path = self.read_path(address)?;
        if path.is_absolute() {
            return Ok(path);
        }
        Ok(std::fs::read_link(self.link_to(start))?.join(path))
    }

    /// Fills `bytes` from the program's memory.
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> io::Result<()> {
        let local = libc::iovec {
            iov_base: bytes.as_mut_ptr().cast(),
            iov_len: bytes.len(),
        };
        let remote = libc::iovec {
            iov_base: address as *mut _,
            iov_len: bytes.len(),
        };
        // SAFETY: the kernel writes only into `bytes`, and checks the remote address itself.
        checked(unsafe {
            libc::process_vm_readv(self.thread as libc::pid_t, &local, 1, &remote, 1, 0)
        })
        .map(drop)
    }

    /// Copies a value into the program's memory. It must be laid out as the kernel's own.
    pub fn write_value<T: Copy>(&self, address: u64, value: &T) -> io::Result<()> {
        let local = libc::iovec {
            iov_base: std::ptr::from_ref(value).cast_mut().cast(),
            iov_len: size_of::<T>(),
        };
        let remote = libc::iovec {
            iov_base: address as *mut _,
            iov_len: size_of::<T>(),
        };
        // SAFETY: the kernel only reads `value`, and checks the other process's address itself.
        checked(unsafe {
            libc::process_vm_writev(self.thread as libc::pid_t, &local, 1, &remote, 1, 0)
        })
        .map(drop)
    }

    pub fn read_path(&self, mut address: u64) -> io::Result<PathBuf> {
        let mut text = Vec::new();
        while text.len() < libc::PATH_MAX as usize {
            let mut buffer = [0; PIECE_BYTES as usize];
            let piece = &mut buffer[(address % PIECE_BYTES) as usize..];
            self.read(address, piece)?;
            let end = memchr::memchr(0, piece);
            text.extend(&piece[..end.unwrap_or(piece.len())]);
            if end.is_some() {
                break;
            }
            address += piece.len() as u64;
        }
        Ok(OsString::from_vec(text).into())
    }
}

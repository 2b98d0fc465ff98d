//! Lets a program's processes talk through Unix sockets in its own folders, as Python's
//! `multiprocessing` does.
//!
//! Landlock does not cover connecting to a socket's path. So the supervisor opens the path, checks
//! where it lies, and connects the program's socket to that open file. So no path can be swapped.

use std::ffi::OsStr;
use std::io;
use std::mem::offset_of;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use rustix::net::SocketAddrUnix;
use rustix::process::{PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};

use super::opened_path::OpenedPath;
use crate::process::intercept::PausedCall;

/// Leaves out the flags that go with a socket's type.
const TYPE_BITS: i32 = 0xf;

/// Whether this call of `socket` makes one that reaches nothing until it is connected.
pub fn is_local(socket: &PausedCall) -> bool {
    let family = socket.arguments[0] as i32;
    let kind = socket.arguments[1] as i32 & TYPE_BITS;
    family == libc::AF_UNIX && matches!(kind, libc::SOCK_STREAM | libc::SOCK_SEQPACKET)
}

/// Makes this call of `connect`, if the other end lies in one of these folders.
pub fn connect(call: &PausedCall, writable: &[PathBuf]) -> io::Result<()> {
    let path = call.link_to(libc::AT_FDCWD).join(path_of(call)?);
    let other_end = OpenedPath::open(&path)?;
    if !writable
        .iter()
        .any(|folder| other_end.real.starts_with(folder))
    {
        return Err(Errno::ACCESS.into());
    }
    let socket = socket_of(call)?;
    let address = SocketAddrUnix::new(other_end.handle.as_path())?;
    Ok(rustix::net::connect(socket, &address)?)
}

/// An address with no path is refused, as any process of the machine may have it.
fn path_of(call: &PausedCall) -> io::Result<PathBuf> {
    let given_length = call.arguments[2] as u32 as usize;
    let mut address = vec![0; given_length.min(size_of::<libc::sockaddr_un>())];
    call.read(call.arguments[1], &mut address)?;
    let text = address
        .get(offset_of!(libc::sockaddr_un, sun_path)..)
        .unwrap_or_default();
    match text.split(|&byte| byte == 0).next() {
        Some(path) if !path.is_empty() => Ok(Path::new(OsStr::from_bytes(path)).to_owned()),
        _ => Err(Errno::ACCESS.into()),
    }
}

/// The supervisor's own descriptor for the program's socket.
fn socket_of(call: &PausedCall) -> io::Result<OwnedFd> {
    let process = pidfd_open(call.process()?, PidfdFlags::empty())?;
    let descriptor = call.arguments[0] as i32;
    Ok(pidfd_getfd(process, descriptor, PidfdGetfdFlags::empty())?)
}

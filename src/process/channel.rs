//! Length-prefixed messages, with open files attached, over a Unix socket.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{checked, poll};

const MAX_FILES: usize = 2;

/// Room for a control header and [`MAX_FILES`] descriptors, aligned for the header.
type Control = [u64; 8];

pub fn send(mut socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd<'_>]) -> io::Result<()> {
    assert!(files.len() <= MAX_FILES);
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    if files.is_empty() {
        return socket.write_all(&bytes);
    }
    let mut control = Control::default();
    let mut data = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let mut header = header(&mut data, &mut control);
    let payload = size_of_val(files) as u32;
    // SAFETY: `control` has room for the header and the descriptors, and `BorrowedFd` is laid out as one.
    unsafe {
        header.msg_controllen = libc::CMSG_SPACE(payload) as _;
        let rights = libc::CMSG_FIRSTHDR(&header);
        (*rights).cmsg_level = libc::SOL_SOCKET;
        (*rights).cmsg_type = libc::SCM_RIGHTS;
        (*rights).cmsg_len = libc::CMSG_LEN(payload) as _;
        libc::CMSG_DATA(rights).copy_from(files.as_ptr().cast(), payload as usize);
    }
    // SAFETY: the header points at buffers that outlive the call.
    let sent = retrying(|| unsafe { libc::sendmsg(socket.as_raw_fd(), &header, 0) })?;
    socket.write_all(&bytes[sent..])
}

/// Stays awake for up to `patience` until a message comes. Waking an idle core takes a fifth as long as a tiny case.
pub fn expect_soon(socket: &UnixStream, patience: Duration) -> io::Result<()> {
    let started = Instant::now();
    while started.elapsed() < patience && poll([socket.as_raw_fd()], Some(Duration::ZERO))? == [false] {
        std::thread::yield_now();
    }
    Ok(())
}

/// The two sides take turns, so a read never runs into a second message.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    // A blocked read would also wake each time the other side takes a message, which costs a tenth of a spawn.
    poll([socket.as_raw_fd()], None)?;
    let mut bytes = vec![0; 2048];
    let mut control = Control::default();
    let mut data = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let mut header = header(&mut data, &mut control);
    // SAFETY: the header points at buffers of the sizes that it states.
    let mut filled = retrying(|| unsafe { libc::recvmsg(socket.as_raw_fd(), &mut header, 0) })?;
    let files = attached_files(&header);

    let mut fill_to = |bytes: &mut Vec<u8>, wanted: usize| {
        bytes.resize(bytes.len().max(wanted), 0);
        let missing = filled.min(wanted)..wanted;
        filled = filled.max(wanted);
        socket.read_exact(&mut bytes[missing])
    };
    fill_to(&mut bytes, 4)?;
    let end = 4 + u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as usize;
    fill_to(&mut bytes, end)?;
    Ok((postcard::from_bytes(&bytes[4..end]).map_err(io::Error::other)?, files))
}

fn header(data: &mut libc::iovec, control: &mut Control) -> libc::msghdr {
    // SAFETY: all zeroes is a valid, empty `msghdr`.
    let mut header: libc::msghdr = unsafe { std::mem::zeroed() };
    header.msg_iov = data;
    header.msg_iovlen = 1;
    header.msg_control = control.as_mut_ptr().cast();
    header.msg_controllen = size_of::<Control>() as _;
    header
}

fn attached_files(header: &libc::msghdr) -> Vec<OwnedFd> {
    // SAFETY: the kernel has filled the control buffer, and the descriptors in it are new and ours.
    unsafe {
        let rights = libc::CMSG_FIRSTHDR(header);
        if rights.is_null() || (*rights).cmsg_type != libc::SCM_RIGHTS {
            return Vec::new();
        }
        let count = ((*rights).cmsg_len as usize - libc::CMSG_LEN(0) as usize) / size_of::<RawFd>();
        let files = (0..count).map(|index| libc::CMSG_DATA(rights).cast::<RawFd>().add(index).read_unaligned());
        files
            .map(|file| {
                libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC);
                OwnedFd::from_raw_fd(file)
            })
            .collect()
    }
}

fn retrying(mut call: impl FnMut() -> isize) -> io::Result<usize> {
    loop {
        match checked(call()) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result.map(|count| count as usize),
        }
    }
}

//! Length-prefixed messages, with open files attached, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::system::poll;

/// Room for a program's folder, input and output, and for a sandbox's ruleset.
const FILES_SPACE: usize = rustix::cmsg_space!(ScmRights(4));

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - 4).map_err(io::Error::other)?;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    assert!(files.is_empty() || attached.push(SendAncillaryMessage::ScmRights(files)));
    let sent = retry_on_intr(|| {
        net::sendmsg(
            socket,
            &[IoSlice::new(&bytes)],
            &mut attached,
            net::SendFlags::empty(),
        )
    })?;
    socket.write_all(&bytes[sent..])
}

/// Stays awake for up to `patience` until a message comes. Waking an idle core takes a fifth as long as a tiny case.
pub fn expect_soon(socket: &UnixStream, patience: Duration) -> io::Result<()> {
    let started = Instant::now();
    while started.elapsed() < patience
        && poll([Some(socket.as_fd())], Some(Duration::ZERO))? == [false]
    {
        std::thread::yield_now();
    }
    Ok(())
}

/// The two sides take turns, so a read never runs into a second message.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    // A blocked read would also wake each time the other side takes a message, which costs a tenth of a spawn.
    poll([Some(socket.as_fd())], None)?;
    let (mut bytes, mut files) = (vec![0; 2048], Vec::new());
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let read = || {
        net::recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut bytes)],
            &mut attached,
            net::RecvFlags::empty(),
        )
    };
    let mut filled = retry_on_intr(read)?.bytes;
    if let Some(RecvAncillaryMessage::ScmRights(received)) = attached.drain().next() {
        files.extend(received);
    }
    files
        .iter()
        .try_for_each(|file| fcntl_setfd(file, FdFlags::CLOEXEC))?;

    let mut fill_to = |bytes: &mut Vec<u8>, wanted: usize| {
        bytes.resize(bytes.len().max(wanted), 0);
        let missing = filled.min(wanted)..wanted;
        filled = filled.max(wanted);
        socket.read_exact(&mut bytes[missing])
    };
    fill_to(&mut bytes, 4)?;
    let end = 4 + u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as usize;
    fill_to(&mut bytes, end)?;
    Ok((
        postcard::from_bytes(&bytes[4..end]).map_err(io::Error::other)?,
        files,
    ))
}

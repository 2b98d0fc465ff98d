//! Length-prefixed messages, with open files attached, over a Unix socket.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::system::poll;

/// Room for a program's folder, input and output, and for a sandbox's ruleset.
const FILES_SPACE: usize = rustix::cmsg_space!(ScmRights(4));
const LENGTH_BYTES: usize = size_of::<u32>();
/// Most messages fit in this, and take one read.
const FIRST_READ_BYTES: usize = 2048;

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let mut bytes =
        postcard::to_extend(message, vec![0; LENGTH_BYTES]).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - LENGTH_BYTES).map_err(io::Error::other)?;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    assert!(files.is_empty() || attached.push(SendAncillaryMessage::ScmRights(files)));
    let content = [IoSlice::new(&bytes)];
    let sent = retry_on_intr(|| net::sendmsg(socket, &content, &mut attached, SendFlags::empty()))?;
    socket.write_all(&bytes[sent..])
}

/// The two sides take turns, so a read never runs into a second message.
pub fn receive<T: DeserializeOwned>(socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    // A blocked read would also wake each time that the other side takes a message, which costs a
    // tenth of a spawn.
    poll([Some(socket.as_fd())], None)?;
    let (mut bytes, files) = read_with_files(socket)?;
    read_up_to(LENGTH_BYTES, socket, &mut bytes)?;
    let length = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    read_up_to(LENGTH_BYTES + length as usize, socket, &mut bytes)?;
    let message = postcard::from_bytes(&bytes[LENGTH_BYTES..]).map_err(io::Error::other)?;
    Ok((message, files))
}

/// The start of a message, and the files that come with it.
fn read_with_files(socket: &UnixStream) -> io::Result<(Vec<u8>, Vec<OwnedFd>)> {
    let mut bytes = vec![0; FIRST_READ_BYTES];
    let mut space = [MaybeUninit::uninit(); FILES_SPACE];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        let mut content = [IoSliceMut::new(&mut bytes)];
        net::recvmsg(socket, &mut content, &mut attached, RecvFlags::empty())
    })?;
    bytes.truncate(received.bytes);

    let mut files = Vec::new();
    if let Some(RecvAncillaryMessage::ScmRights(descriptors)) = attached.drain().next() {
        files.extend(descriptors);
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    Ok((bytes, files))
}

/// Reads on until `bytes` has at least this length.
fn read_up_to(length: usize, mut socket: &UnixStream, bytes: &mut Vec<u8>) -> io::Result<()> {
    let filled = bytes.len();
    bytes.resize(filled.max(length), 0);
    socket.read_exact(&mut bytes[filled..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_of_any_length_arrives_whole_with_its_files() {
        let (sender, receiver) = UnixStream::pair().unwrap();
        for length in [0, 10, 2042, 2043, 6000] {
            let message = "x".repeat(length);
            send(&sender, &message, &[sender.as_fd()]).unwrap();
            let (received, files): (String, _) = receive(&receiver).unwrap();
            assert_eq!(received, message);
            assert_eq!(files.len(), 1);
        }
        drop(sender);
        assert!(receive::<String>(&receiver).is_err());
    }
}

//! Collects what a program prints, in bounded memory.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};

/// An output up to this size stays in memory, and is sent with the outcome.
const INLINE_BYTES: usize = 32 << 10;
/// Enough for the longest of Java's traces, whose first line is the one that matters.
const TAIL_BYTES: usize = 96 << 10;
/// How much is kept of what comes before a tail.
const HEAD_BYTES: u64 = 8 << 20;

pub struct Capture {
    /// `None` once the pipe has ended.
    pipe: Option<PipeReader>,
    /// Where the bytes go that are not kept in memory.
    path: PathBuf,
    kept: KeptBytes,
    pub total_bytes: u64,
}

enum KeptBytes {
    AllInMemory(Vec<u8>),
    AllInFile(File),
    BothEnds { head: Option<File>, tail: Vec<u8> },
}

impl Capture {
    /// Keeps all: in memory while it is short, then in the file. Also returns the program's end of
    /// the pipe.
    pub fn keeping_all(path: PathBuf) -> io::Result<(Self, PipeWriter)> {
        Self::open(path, KeptBytes::AllInMemory(Vec::new()))
    }

    /// Keeps the end in memory, and the start in the file.
    pub fn keeping_both_ends(path: PathBuf) -> io::Result<(Self, PipeWriter)> {
        let kept = KeptBytes::BothEnds {
            head: None,
            tail: Vec::new(),
        };
        Self::open(path, kept)
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    /// Reads only once, so that a flood cannot hold up the checks. Says whether more may wait.
    pub fn read_once(&mut self, buffer: &mut [u8]) -> io::Result<bool> {
        let Some(pipe) = &mut self.pipe else {
            return Ok(false);
        };
        match pipe.read(buffer) {
            Ok(0) => {
                self.pipe = None;
                Ok(false)
            }
            Ok(length) => {
                self.store(&buffer[..length])?;
                Ok(length == buffer.len())
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Reads what a program that has ended left in the pipe. On Linux no writer is left. Elsewhere
    /// one may have escaped, so the reading is bounded.
    pub fn read_the_rest(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let enough = self.total_bytes + (2 << 20);
        while self.read_once(buffer)? && self.total_bytes < enough {}
        Ok(())
    }

    /// What is held in memory. `None` when all went to the file.
    pub fn into_bytes(self) -> Option<Vec<u8>> {
        match self.kept {
            KeptBytes::AllInMemory(bytes) => Some(bytes),
            KeptBytes::AllInFile(_) => None,
            KeptBytes::BothEnds { tail, .. } => Some(tail),
        }
    }

    fn open(path: PathBuf, kept: KeptBytes) -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        let capture = Self {
            pipe: Some(reader),
            path,
            kept,
            total_bytes: 0,
        };
        Ok((capture, writer))
    }

    fn store(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.total_bytes += bytes.len() as u64;
        match &mut self.kept {
            KeptBytes::AllInMemory(start) if start.len() + bytes.len() <= INLINE_BYTES => {
                start.extend(bytes);
            }
            KeptBytes::AllInMemory(start) => {
                let mut file = new_file(&self.path)?;
                file.write_all(start)?;
                file.write_all(bytes)?;
                self.kept = KeptBytes::AllInFile(file);
                // In a wider pipe, a program with much to print waits less often.
                #[cfg(target_os = "linux")]
                if let Some(pipe) = &self.pipe {
                    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
                }
            }
            KeptBytes::AllInFile(file) => file.write_all(bytes)?,
            KeptBytes::BothEnds { head, tail } => {
                tail.extend(bytes);
                let excess = tail.len().saturating_sub(TAIL_BYTES);
                let before_tail = self.total_bytes - tail.len() as u64;
                // Standard error has no say in a verdict, so a full disk only shortens the head.
                if excess > 0 && before_tail == 0 {
                    *head = new_file(&self.path).ok();
                }
                let room_in_head = HEAD_BYTES.saturating_sub(before_tail) as usize;
                if let Some(file) = head
                    && file.write_all(&tail[..excess.min(room_in_head)]).is_err()
                {
                    *head = None;
                }
                tail.drain(..excess);
            }
        }
        Ok(())
    }
}

/// Never reuses the last run's file, which the judge may still hold or have linked elsewhere.
fn new_file(path: &Path) -> io::Result<File> {
    let _ = std::fs::remove_file(path);
    File::create_new(path)
}

//! Collects what a program prints, in bounded memory.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};

const INLINE_BYTES: usize = 32 << 10;
/// Enough for the longest of Java's traces, whose first line is the one that matters.
const TAIL_BYTES: usize = 96 << 10;
/// How much is kept of what comes before a tail.
const HEAD_BYTES: u64 = 8 << 20;

pub struct Capture {
    /// `None` once it has ended.
    pipe: Option<PipeReader>,
    keep: Keep,
    pub total: u64,
}

pub enum Keep {
    /// In memory while it is short, then in a file.
    All {
        start: Vec<u8>,
        spill_to: PathBuf,
    },
    Spilled(File),
    /// The end in memory, and the start in a file.
    Ends {
        tail: Vec<u8>,
        head: Option<File>,
        spill_to: PathBuf,
    },
}

impl Capture {
    pub fn open(keep: Keep) -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok((
            Self {
                pipe: Some(reader),
                keep,
                total: 0,
            },
            writer,
        ))
    }

    pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    /// Reads once, so that a flood cannot starve the checks. Says whether more may be waiting.
    pub fn pump(&mut self, buffer: &mut [u8]) -> io::Result<bool> {
        let Some(pipe) = &mut self.pipe else {
            return Ok(false);
        };
        match pipe.read(buffer) {
            Ok(0) => self.pipe = None,
            Ok(length) => {
                return self
                    .store(&buffer[..length])
                    .map(|()| length == buffer.len());
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(false)
    }

    fn store(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.total += bytes.len() as u64;
        match &mut self.keep {
            Keep::All { start, .. } if start.len() + bytes.len() <= INLINE_BYTES => {
                start.extend(bytes)
            }
            Keep::All { start, spill_to } => {
                let mut file = new_file(spill_to)?;
                file.write_all(start)?;
                file.write_all(bytes)?;
                self.keep = Keep::Spilled(file);
                // In a wider pipe, a program with much to print waits less often.
                #[cfg(target_os = "linux")]
                let _ = self
                    .pipe
                    .as_ref()
                    .map(|pipe| rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20));
            }
            Keep::Spilled(file) => file.write_all(bytes)?,
            Keep::Ends {
                tail,
                head,
                spill_to,
            } => {
                tail.extend(bytes);
                let (excess, spilled) = (
                    tail.len().saturating_sub(TAIL_BYTES),
                    self.total - tail.len() as u64,
                );
                // Standard error has no say in a verdict, so a full disk only shortens what is kept.
                if excess > 0 && spilled == 0 {
                    *head = new_file(spill_to).ok();
                }
                let kept = excess.min(HEAD_BYTES.saturating_sub(spilled) as usize);
                head.take_if(|file| file.write_all(&tail[..kept]).is_err());
                tail.drain(..excess);
            }
        }
        Ok(())
    }

    /// What is held in memory; `None` when it went to the file.
    pub fn into_bytes(self) -> Option<Vec<u8>> {
        match self.keep {
            Keep::All { start: bytes, .. } | Keep::Ends { tail: bytes, .. } => Some(bytes),
            Keep::Spilled(_) => None,
        }
    }
}

/// The judge may still hold the last one, or have linked it elsewhere.
fn new_file(path: &Path) -> io::Result<File> {
    let _ = std::fs::remove_file(path);
    File::create_new(path)
}

//! The bytes of an output or an expected output, wherever they are.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{Excerpt, Size};
use crate::support::{partial, visible};

const SMALL_BYTES: u64 = 64 << 10;
const MAX_STREAM: Size = Size::mib(1024);

/// Bytes that can be read more than once: in memory when they are few, else in a file.
#[derive(Debug, Clone)]
pub enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
    /// What a pipe gave, in a file with no name, which goes however the process ends.
    Spooled(Arc<File>),
}

/// One reader's own place in a shared file.
struct ReaderAt<'a> {
    file: &'a File,
    offset: u64,
}

impl Default for Content {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Content {
    pub fn load(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        match file.metadata()?.len() {
            length if length > SMALL_BYTES => Ok(Self::File(path.to_owned())),
            length => Self::read(file, length as usize),
        }
    }

    /// Reads `stream` to its end, which is likely to come after `length` bytes.
    pub fn read(mut stream: impl Read, length: usize) -> io::Result<Self> {
        let mut start = Vec::with_capacity(length + 1);
        stream
            .by_ref()
            .take(SMALL_BYTES + 1)
            .read_to_end(&mut start)?;
        if start.len() as u64 <= SMALL_BYTES {
            return Ok(Self::Bytes(start));
        }
        let mut spool = tempfile::tempfile()?;
        let length = io::copy(&mut start.chain(stream).take(MAX_STREAM.0 + 1), &mut spool)?;
        if length > MAX_STREAM.0 {
            let complaint = format!("it is over the limit of {MAX_STREAM} for a pipe");
            return Err(io::Error::other(complaint));
        }
        Ok(Self::Spooled(Arc::new(spool)))
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(bytes.as_slice()),
            Self::File(path) => Box::new(File::open(path)?),
            Self::Spooled(file) => Box::new(ReaderAt { file, offset: 0 }),
        })
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
            Self::File(path) => Ok(path.metadata()?.len()),
            Self::Spooled(file) => Ok(file.metadata()?.len()),
        }
    }

    pub fn start(&self, limit: usize) -> io::Result<Vec<u8>> {
        let mut start = Vec::with_capacity(limit.min(SMALL_BYTES as usize));
        self.open()?.take(limit as u64).read_to_end(&mut start)?;
        Ok(start)
    }

    pub fn first_lines(&self, count: usize) -> io::Result<Excerpt> {
        Ok(visible::head(&self.start(4096)?, self.size()?, count))
    }

    /// Copies it to `path`, atomically for readers.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut pending = partial::Pending::create(path)?;
        match self {
            // From file to file, the kernel does the copying.
            Self::File(source) => io::copy(&mut File::open(source)?, pending.file())?,
            other => io::copy(&mut other.open()?, pending.file())?,
        };
        pending.commit()
    }
}

impl Read for ReaderAt<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read_at(buffer, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}

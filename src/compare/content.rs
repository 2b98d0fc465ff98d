use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::support::files;

const SMALL_BYTES: u64 = 64 << 10;

/// Bytes that can be read more than once: in memory when they are few, else in a file.
#[derive(Debug, Clone)]
pub enum Content {
    Bytes(Vec<u8>),
    File(PathBuf),
}

impl Default for Content {
    fn default() -> Self {
        Self::Bytes(Vec::new())
    }
}

impl Content {
    pub fn load(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length > SMALL_BYTES {
            return Ok(Self::File(path.to_owned()));
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        file.take(u64::MAX).read_to_end(&mut bytes)?;
        Ok(Self::Bytes(bytes))
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(match self {
            Self::Bytes(bytes) => Box::new(bytes.as_slice()),
            Self::File(path) => Box::new(File::open(path)?),
        })
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::Bytes(bytes) => Ok(bytes.len() as u64),
            Self::File(path) => Ok(path.metadata()?.len()),
        }
    }

    pub fn start(&self, limit: usize) -> io::Result<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Ok(bytes[..bytes.len().min(limit)].to_vec()),
            Self::File(path) => Ok(files::read_start(path, limit as u64)?.0),
        }
    }

    /// Copies it to `path`, atomically for readers.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let mut pending = files::Pending::create(path)?;
        match self {
            Self::Bytes(bytes) => io::copy(&mut bytes.as_slice(), pending.file())?,
            Self::File(source) => io::copy(&mut File::open(source)?, pending.file())?,
        };
        pending.commit()
    }
}

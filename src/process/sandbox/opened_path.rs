//! Holds on to a file that a program has named, so that it cannot be swapped once it is checked.

use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, open};

pub struct OpenedPath {
    /// Where the file lies, with all links resolved.
    pub real: PathBuf,
    /// A path that leads to this very file, for as long as this value lives.
    pub handle: PathBuf,
    _file: OwnedFd,
}

impl OpenedPath {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let handle = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        Ok(Self {
            real: fs::read_link(&handle)?,
            handle,
            _file: file,
        })
    }
}

//! Hands a case's files to a program as the clean files would be, and so that it cannot change the user's.
//!
//! A program gets a copy of its own. A large file that is clean already is leased instead, which costs nothing.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::{FileExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::Size;
use crate::process::{Lease, LeaseBroken};
use crate::support::clean;

/// Copying up to this much takes less time than starting a program.
const SMALL: Size = Size::mib(1);

#[derive(Clone, Copy)]
pub struct Lender {
    /// Take the files byte for byte.
    raw: bool,
    may_lease: bool,
    /// There, `/dev/stdin` can be opened only if it leads to no file on a disk.
    is_sandboxed: bool,
}

/// A stream or a path, for one run. The lease goes with that run's job.
pub type Loan<T> = (T, Option<Lease>);

/// Calls `work`. If a program then tries to write a leased file, calls it again with copies only.
pub fn lending<T>(raw: bool, is_sandboxed: bool, mut work: impl FnMut(Lender) -> Result<T>) -> Result<T> {
    let lender = Lender { raw, may_lease: !is_sandboxed, is_sandboxed };
    match work(lender) {
        Err(error) if error.is::<LeaseBroken>() => work(Lender { may_lease: false, ..lender }),
        result => result,
    }
}

impl Lender {
    /// For standard input. No file is an empty one.
    pub fn stream(self, path: Option<&Path>) -> io::Result<Loan<File>> {
        let file = File::open(path.unwrap_or(Path::new("/dev/null")))?;
        let is_small = file.metadata()?.len() <= SMALL.0;
        if !is_small && let Some(lease) = self.lease(&file)? {
            return Ok((file, Some(lease)));
        }
        let mut copy = if is_small || self.is_sandboxed { file_in_memory()? } else { tempfile::tempfile()? };
        self.copy(file, &mut copy)?;
        copy.rewind()?;
        Ok((copy, None))
    }

    /// A path in the new folder `place`, with the file's own name.
    pub fn path(self, path: Option<&Path>, place: &Path) -> io::Result<Loan<PathBuf>> {
        fs::create_dir(place)?;
        let given = place.join(path.and_then(Path::file_name).unwrap_or("empty".as_ref()));
        let path = path.unwrap_or(Path::new("/dev/null"));
        let file = File::open(path)?;
        let lease = if file.metadata()?.len() > SMALL.0 { self.lease(&file)? } else { None };
        // A program that removes or replaces this path takes only the link.
        if lease.is_some() {
            symlink(path, &given)?
        } else {
            self.copy(file, &mut File::create(&given)?)?
        }
        Ok((given, lease))
    }

    fn lease(self, file: &File) -> io::Result<Option<Lease>> {
        Ok((self.may_lease && (self.raw || is_clean(file)?)).then(|| Lease::take(file)).flatten())
    }

    fn copy(self, mut from: File, to: &mut File) -> io::Result<()> {
        let mut start = [0; 512];
        let length = from.read_at(&mut start, 0)?;
        // Most cases are this short and clean, and for them the decoder's set-up would be most of the work.
        if length < start.len() && is_clean_text(&start[..length]) && from.read_at(&mut [0], length as u64)? == 0 {
            return to.write_all_at(&start[..length], 0);
        }
        if self.raw { io::copy(&mut from, to) } else { io::copy(&mut clean::cleaned(from)?, to) }.map(drop)
    }
}

#[cfg(target_os = "linux")]
fn file_in_memory() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

#[cfg(not(target_os = "linux"))]
fn file_in_memory() -> io::Result<File> {
    tempfile::tempfile()
}

fn is_clean_text(whole: &[u8]) -> bool {
    clean::is_plain(whole) && !whole.contains(&b'\r') && whole.ends_with(b"\n")
}

/// Leaves the file's position at its start.
fn is_clean(file: &File) -> io::Result<bool> {
    let mut buffer = vec![0; 128 << 10];
    let (mut offset, mut last) = (0, b'\n');
    loop {
        let length = file.read_at(&mut buffer, offset)?;
        let chunk = &buffer[..length];
        if offset == 0 && !clean::is_plain(chunk) {
            return Ok(clean::is_binary(chunk));
        }
        if memchr::memchr(b'\r', chunk).is_some() {
            return Ok(false);
        }
        let Some(&end) = chunk.last() else { return Ok(last == b'\n') };
        (offset, last) = (offset + length as u64, end);
    }
}

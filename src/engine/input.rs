//! Hands a case file to a program as the clean file would be.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::process::Supervisor;
use crate::support::clean;

/// The file itself where it is clean already, else a clean copy called `name`. No file is an empty one.
pub fn clean_file(path: Option<&Path>, raw: bool, name: &str, supervisor: &mut Supervisor) -> Result<(File, PathBuf)> {
    let path = path.unwrap_or(Path::new("/dev/null"));
    let file = File::open(path)?;
    if raw || is_clean(&file)? {
        return Ok((file, path.to_owned()));
    }
    let copy = supervisor.temporary(name)?;
    io::copy(&mut clean::cleaned(file)?, &mut File::create(&copy)?)?;
    Ok((File::open(&copy)?, copy))
}

/// Leaves the file's position at its start.
fn is_clean(file: &File) -> io::Result<bool> {
    let mut buffer = vec![0; 512];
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
        if length == buffer.len() {
            buffer.resize(128 << 10, 0);
        }
    }
}

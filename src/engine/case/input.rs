//! Gives a program its own copy of a case's file, as the clean file would be.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::model::Rules;
use crate::support::clean;

/// Stands for a file that the case does not have.
const EMPTY: &str = "/dev/null";

/// A copy with no name, for standard input.
pub fn as_stream(file: Option<&Path>, rules: &Rules) -> io::Result<File> {
    // In a sandbox, `/dev/stdin` can be opened only if it leads to no file on a disk.
    let mut copy = file_in_memory()?;
    write_copy(file, &mut copy, rules)?;
    copy.rewind()?;
    Ok(copy)
}

/// A copy with the file's own name, in the new folder `place`.
pub fn as_file(file: Option<&Path>, place: &Path, rules: &Rules) -> io::Result<PathBuf> {
    fs::create_dir(place)?;
    let copy = place.join(file.and_then(Path::file_name).unwrap_or("empty".as_ref()));
    write_copy(file, &mut File::create(&copy)?, rules)?;
    Ok(copy)
}

fn write_copy(file: Option<&Path>, copy: &mut File, rules: &Rules) -> io::Result<()> {
    let mut original = File::open(file.unwrap_or(Path::new(EMPTY)))?;
    let mut start = [0; 512];
    let length = original.read_at(&mut start, 0)?;
    // Most cases are this short and clean. For them, the decoder's set-up would be most of the
    // work.
    if length < start.len()
        && is_clean_text(&start[..length])
        && original.read_at(&mut [0], length as u64)? == 0
    {
        return copy.write_all_at(&start[..length], 0);
    }
    if rules.raw || is_clean(&original)? {
        // The kernel makes this copy by itself.
        io::copy(&mut original, copy)?;
    } else {
        io::copy(&mut clean::cleaned(original)?, copy)?;
    }
    Ok(())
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
    let mut offset = 0;
    let mut last = b'\n';
    loop {
        let length = file.read_at(&mut buffer, offset)?;
        let chunk = &buffer[..length];
        if offset == 0 && !clean::is_plain(chunk) {
            return Ok(clean::is_binary(chunk));
        }
        if memchr::memchr(b'\r', chunk).is_some() {
            return Ok(false);
        }
        let Some(&end) = chunk.last() else {
            return Ok(last == b'\n');
        };
        offset += length as u64;
        last = end;
    }
}

//! Tells a full disk from a program's own failure.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// How the C library words a full disk.
const COMPLAINTS: [&str; 2] = ["No space left on device", "Disk quota exceeded"];
const PROBE_BYTES: usize = 16 << 10;

/// Whether a program's message says that the disk is full.
pub fn is_complaint(text: &str) -> bool {
    let text = text.to_lowercase();
    COMPLAINTS
        .iter()
        .any(|complaint| text.contains(&complaint.to_lowercase()))
}

pub fn ran_out(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded
    )
}

/// Tries a write, since the count of free blocks says nothing of quotas.
pub fn is_full(folder: &Path) -> bool {
    let written =
        tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; PROBE_BYTES]));
    written.is_err_and(|error| ran_out(&error))
}

/// A disk that does not say counts as endless.
pub fn free_bytes(folder: &Path) -> u64 {
    rustix::fs::statvfs(folder).map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize))
}

pub fn advice(folder: &Path) -> String {
    format!(
        "the disk that holds {} is full; free some space there, and judge again",
        folder.display()
    )
}

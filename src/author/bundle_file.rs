//! Ends a bundle with a line by which it is known again, and writes it.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::model::Program;
use crate::support::digest::Digest;
use crate::support::partial;

/// The last line has a checksum of the others, so an edit shows.
pub fn signed(code: &str, program: &Program) -> String {
    let comment = if program.family().name == "python" {
        "#"
    } else {
        "//"
    };
    format!("{code}{comment}{}\n", signature(code))
}

/// Fails if writing there would lose something.
pub fn check_place(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.is_empty() || is_untouched(&String::from_utf8_lossy(&bytes)),
        "cannot write {}: it holds something other than a bundle, or an edit, which would be lost",
        path.display()
    );
    Ok(())
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    // A stream, such as `/dev/null` or a pipe, can be written but not replaced.
    if path.exists() && !path.is_file() {
        return fs::write(path, text).with_context(|| format!("cannot write {}", path.display()));
    }
    check_place(path)?;
    partial::write_atomically(path, text)
}

fn signature(code: &str) -> String {
    format!(
        " Made by `judge bundle` ({:.8}).",
        Digest::of(code).to_string()
    )
}

fn is_untouched(text: &str) -> bool {
    let start = text.trim_end().rfind('\n').map_or(0, |end| end + 1);
    let (code, last_line) = text.split_at(start);
    last_line.trim_start_matches(['#', '/']).trim_end() == signature(code)
}

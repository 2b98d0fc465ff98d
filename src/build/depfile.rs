//! A compiler's own report of what it read, in the syntax of a Makefile.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::inputs::{Aspect, Disk, Inputs};
use crate::support::links;

#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Depfile {
    pub files: Vec<PathBuf>,
    pub variables: BTreeSet<String>,
}

/// A missing file reports nothing.
pub fn read(path: &Path) -> Depfile {
    let bytes = std::fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let variables = text
        .lines()
        .filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    Depfile {
        files: prerequisites(&bytes),
        variables: variables.map(str::to_owned).collect(),
    }
}

impl Depfile {
    /// `folder` is where the compiler of `other` ran.
    pub fn merge(&mut self, other: &Self, folder: &Path) {
        self.files
            .extend(other.files.iter().map(|file| folder.join(file)));
        self.variables.extend(other.variables.iter().cloned());
    }

    /// `folder` is where the compiler ran.
    pub fn add_to(&self, inputs: &mut Inputs, folder: &Path, disk: &Disk) {
        inputs.add_all(self.paths(folder, disk), disk);
        self.add_variables_to(inputs, disk);
    }

    /// The files, less the judge's own. `folder` is where the compiler ran.
    pub fn paths(&self, folder: &Path, disk: &Disk) -> Vec<(PathBuf, Aspect)> {
        let mut used = Vec::new();
        for file in &self.files {
            let path = links::resolved(folder.join(file));
            if !disk.tracks(&path) {
                continue;
            }
            if path.is_dir() {
                used.push((path, Aspect::Tree));
            } else {
                used.push((path, Aspect::Content));
            }
        }
        used
    }

    pub fn add_variables_to(&self, inputs: &mut Inputs, disk: &Disk) {
        for name in &self.variables {
            match name.as_str() {
                "CARGO_MANIFEST_DIR" | "CARGO_MANIFEST_PATH" => inputs.pin_root(disk),
                // Cargo sets these itself. The judge has its own when `cargo run` starts it.
                "CARGO" | "CARGO_BIN_NAME" | "CARGO_CRATE_NAME" | "OUT_DIR" => {}
                name if name.starts_with("CARGO_PKG_") => {}
                name => inputs.add_variable(name),
            }
        }
    }
}

/// The paths after the colon of each rule.
fn prerequisites(text: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut word = Vec::new();
    let mut is_past_colon = false;
    let mut bytes = text.iter().copied().chain([b'\n']).peekable();
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            // A comment.
            (b'#', _) if word.is_empty() && !is_past_colon => {
                while bytes.next_if(|&next| next != b'\n').is_some() {}
            }
            // An escaped character.
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => word.extend(bytes.next()),
            // A line that goes on.
            (b'\\', Some(b'\n')) => {
                bytes.next();
            }
            (b':', Some(b' ' | b'\n')) if !is_past_colon => {
                word.clear();
                is_past_colon = true;
            }
            (b' ' | b'\n', _) => {
                let word = std::mem::take(&mut word);
                if is_past_colon && !word.is_empty() {
                    paths.push(OsString::from_vec(word).into());
                }
                if byte == b'\n' {
                    is_past_colon = false;
                }
            }
            _ => word.push(byte),
        }
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_depfile_may_escape_and_continue_lines() {
        let text = b"out\\ dir/a: my\\ dir/a.cc \\\n b$$.h c\\#.h\n\nb$$.h:\n# env-dep:X=a: b\n";
        assert_eq!(
            prerequisites(text),
            ["my dir/a.cc", "b$.h", "c#.h"].map(PathBuf::from)
        );
    }
}

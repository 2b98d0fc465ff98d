//! Works out which files a program depends on.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::model::Program;
use crate::support::digest::Digest;
use crate::support::source;

/// The sources, and whatever the compiler's depfile adds.
pub fn read_by(program: &Program, depfile: &Path, root: &Path) -> Vec<PathBuf> {
    let mut inputs: Vec<_> = program.sources().chain(&program.driver).cloned().collect();
    // A custom command may write no depfile.
    if program.language.is_c_family() {
        inputs.extend(inputs.clone().iter().flat_map(|file| source::local_includes(file)));
    }
    inputs.extend(listed_in(depfile).into_iter().map(|path| root.join(path)));
    inputs
}

/// The prerequisites of a Makefile-style depfile's rules.
pub fn listed_in(depfile: &Path) -> Vec<PathBuf> {
    prerequisites(&std::fs::read(depfile).unwrap_or_default())
}

fn prerequisites(text: &[u8]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let (mut word, mut past_colon) = (Vec::new(), false);
    let mut bytes = text.iter().copied().chain([b'\n']).peekable();
    while let Some(byte) = bytes.next() {
        match (byte, bytes.peek()) {
            (b'#', _) if word.is_empty() && !past_colon => while bytes.next_if(|&next| next != b'\n').is_some() {},
            (b'\\', Some(b' ' | b'#')) | (b'$', Some(b'$')) => word.extend(bytes.next()),
            (b'\\', Some(b'\n')) => {
                bytes.next();
            }
            (b':', Some(b' ' | b'\n')) if !past_colon => (word, past_colon) = (Vec::new(), true),
            (b' ' | b'\n', _) => {
                let word = std::mem::take(&mut word);
                if past_colon && !word.is_empty() {
                    paths.push(OsString::from_vec(word).into());
                }
                past_colon &= byte != b'\n';
            }
            _ => word.push(byte),
        }
    }
    paths
}

/// A digest that nothing will match again.
pub fn unique() -> Digest {
    Digest::of(format!("{:?} {}", SystemTime::now(), std::process::id()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_depfile_may_escape_and_continue_lines() {
        let text = b"out\\ dir/a: my\\ dir/a.cc \\\n b$$.h c\\#.h\n\nb$$.h:\n# env-dep:X=a: b\n";
        assert_eq!(prerequisites(text), ["my dir/a.cc", "b$.h", "c#.h"].map(PathBuf::from));
    }
}

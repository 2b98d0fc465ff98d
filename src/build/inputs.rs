//! Works out which files a program depends on.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Memo, Site};
use crate::model::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::{files, source};

/// Past these, a folder is not read: the programs in it just never count as unchanged.
const MAX_FOLDER_FILES: usize = 20_000;
const MAX_FOLDER_BYTES: u64 = 256 << 20;

/// The sources, and whatever the compiler's depfile adds.
pub fn read_by(program: &Program, depfile: &Path, root: &Path) -> Vec<PathBuf> {
    let mut inputs: Vec<_> = program.sources().chain(&program.driver).cloned().collect();
    // With several sources a C compiler's depfile covers only the last, and a custom command may write none.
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

/// For languages that do not say what they read.
#[derive(Default)]
pub struct FolderDigests(Memo<PathBuf, Digest>);

impl FolderDigests {
    /// Everything in the program's folder but cases and other problems, and the shared helpers.
    pub fn around(&self, program: &Program, site: &Site) -> Digest {
        let mut hasher = Hasher::default();
        for folder in [program.folder()].into_iter().chain(site.shared.iter().map(PathBuf::as_path)) {
            hasher.digest(self.0.get(folder.to_owned(), || folder_digest(folder, site).unwrap_or_else(unique)));
        }
        hasher.finish()
    }
}

fn folder_digest(folder: &Path, site: &Site) -> Option<Digest> {
    let skip = |path: &Path| {
        files::is_litter(path.file_name().unwrap_or_default())
            || site.foreign.contains(path)
            || files::is_generated_folder(path)
    };
    let mut hasher = Hasher::default();
    let mut bytes = 0;
    for (count, file) in files::files_below(folder, skip).enumerate() {
        let file = file.ok()?;
        bytes += file.metadata().ok()?.len();
        if count > MAX_FOLDER_FILES || bytes > MAX_FOLDER_BYTES {
            return None;
        }
        hasher.part(files::shown(&file, folder)).file(&file);
    }
    Some(hasher.finish())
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

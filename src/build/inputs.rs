//! Works out which files a program depends on.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::model::Program;
use crate::support::digest::{Digest, Hasher};
use crate::support::{files, source};

/// Headers here are many, and change only with the toolchain or an installed package.
const SYSTEM_FOLDERS: [&str; 6] = ["/usr", "/lib", "/Library", "/Applications", "/opt/homebrew", "/nix/store"];

pub const MANIFEST_DIR: &str = "CARGO_MANIFEST_DIR";

/// The sources, whatever the compiler's depfile adds, and files whose mere presence changes the program.
pub fn read_by(program: &Program, depfile: &Path, root: &Path) -> Vec<PathBuf> {
    let mut inputs: Vec<_> = program.sources().chain(&program.driver).cloned().collect();
    let listed = listed_in(depfile).into_iter().map(|path| root.join(path));
    let is_system =
        |path: &Path| !path.starts_with(root) && SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder));
    if program.language.is_c_family() {
        // A custom command may write no depfile.
        inputs.extend(inputs.clone().iter().flat_map(|file| source::local_includes(file)));
        for file in inputs.clone() {
            let code = source::read(&file);
            inputs
                .extend(source::quoted_after(&code, "__has_include(\"").map(|name| file.with_file_name("").join(name)));
        }
    }
    let steering: &[&str] = match &program.language {
        language if language.is_javascript() => &["package.json"],
        language if language.is_go() => &["go.mod", "go.work"],
        _ => &[],
    };
    inputs.extend(program.folders_within(root).flat_map(|folder| steering.iter().map(|name| folder.join(name))));
    inputs.extend(listed.filter(|path| !is_system(path)));
    inputs
}

/// The variables that Rust sources read while they compile. Of those that Cargo sets, only one varies.
pub fn variables(inputs: &[PathBuf]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for code in inputs.iter().filter(|input| files::extension_of(input) == "rs").map(|input| source::read(input)) {
        let read = source::quoted_after(&code, "env!(\"").chain(source::quoted_after(&code, "rerun-if-env-changed="));
        let is_cargos = |name: &str| (name.starts_with("CARGO") && name != MANIFEST_DIR) || name == "OUT_DIR";
        names.extend(read.filter(|name| !is_cargos(name) && !name.contains(['=', '\0'])).map(str::to_owned));
    }
    names
}

/// A file's content, or the names in a folder. A file that is missing is in a state of its own.
pub fn state_of(input: &Path) -> Digest {
    Digest::of_file(input).unwrap_or_else(|_| {
        let names = files::own_files(input).map(|file| files::shown(&file, input));
        names.fold(&mut Hasher::default(), |hasher, name| hasher.part(name)).finish()
    })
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

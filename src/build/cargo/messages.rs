//! What one call of Cargo says that it did.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, BuildScript, CompilerMessage, Message, PackageId};

use crate::build::depfile;
use crate::support::files;
use crate::support::visible::{first_characters, last_characters, visible};

/// How much is kept of each end of a long complaint.
const COMPLAINT_CHARACTERS: usize = 300;

#[derive(Default)]
pub struct CargoMessages {
    pub succeeded: bool,
    /// By name, the files that the user's own libraries were built into.
    pub archives: HashMap<String, PathBuf>,
    /// The source folders of the user's own libraries.
    pub library_folders: Vec<PathBuf>,
    /// The packages whose build script names no inputs. Any change there makes Cargo run it again.
    pub watched_folders: Vec<PathBuf>,
    /// The compiler's errors, in libraries and build scripts.
    pub errors: String,
    /// The names of the libraries that have errors.
    pub broken_libraries: BTreeSet<String>,
    /// What to say if the call failed with no error from the compiler.
    pub complaint: String,
    /// The folders of the user's own packages.
    own_packages: HashMap<PackageId, PathBuf>,
}

impl CargoMessages {
    pub fn parse(stdout: &[u8], stderr: &[u8]) -> Self {
        let mut messages = Self {
            complaint: complaint(stderr),
            ..Self::default()
        };
        for message in Message::parse_stream(stdout).map_while(Result::ok) {
            match message {
                Message::CompilerArtifact(artifact) => messages.add_artifact(artifact),
                Message::BuildScriptExecuted(script) => messages.add_build_script(&script),
                Message::CompilerMessage(it) if is_error(&it.message) => messages.add_error(it),
                _ => {}
            }
        }
        messages
    }

    fn add_error(&mut self, error: CompilerMessage) {
        // The first error is a failure's headline. One in another's code would mean nothing there.
        if self.errors.is_empty() && !is_the_users(&error.package_id) {
            let name = package_name(&error.package_id).unwrap_or(&error.target.name);
            self.errors = format!(
                "error: the crate `{name}` does not compile with this Rust; \
                 run `cargo update`, or ask for a newer version in Cargo.toml\n\n"
            );
        }
        self.errors += text_of(&error.message);
        self.broken_libraries.insert(error.target.name);
    }

    fn add_artifact(&mut self, artifact: Artifact) {
        if !is_the_users(&artifact.package_id) || artifact.executable.is_some() {
            return;
        }
        let target = artifact.target;
        if !target.is_custom_build() {
            self.library_folders
                .push(target.src_path.with_file_name("").into());
        }
        let mut files = artifact.filenames.into_iter();
        if let Some(archive) = files.find(|file| file.extension() == Some("rlib")) {
            self.archives.insert(target.name, archive.into());
        }
        let folder = artifact.manifest_path.with_file_name("");
        self.own_packages.insert(artifact.package_id, folder.into());
    }

    fn add_build_script(&mut self, script: &BuildScript) {
        let Some(folder) = self.own_packages.get(&script.package_id) else {
            return;
        };
        let printed = fs::read_to_string(script.out_dir.with_file_name("output"));
        if !printed.unwrap_or_default().contains(":rerun-if-") {
            self.watched_folders.push(folder.clone());
        }
    }
}

fn is_the_users(package: &PackageId) -> bool {
    package.repr.contains("path+")
}

/// An id ends in `#name@version`. One from Git may leave the name out.
fn package_name(package: &PackageId) -> Option<&str> {
    let (_, name_and_version) = package.repr.rsplit_once('#')?;
    Some(name_and_version.split_once('@')?.0)
}

pub fn is_error(diagnostic: &Diagnostic) -> bool {
    matches!(
        diagnostic.level,
        DiagnosticLevel::Error | DiagnosticLevel::Ice
    )
}

/// As the compiler would have printed it.
pub fn text_of(diagnostic: &Diagnostic) -> &str {
    diagnostic.rendered.as_ref().unwrap_or(&diagnostic.message)
}

/// The variables that the compiler and the build scripts say they read, in a whole target folder.
pub fn variables_read(target_folder: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in files::own_files(target_folder) {
        if files::extension_of(&file) == "d" {
            names.extend(depfile::read(&file).variables);
        } else if file.ends_with("output") {
            for line in fs::read_to_string(file).unwrap_or_default().lines() {
                if let Some((_, name)) = line.split_once(":rerun-if-env-changed=") {
                    names.insert(name.to_owned());
                }
            }
        }
    }
    names
}

/// Cargo's own error on one line. Its start says what failed, and its end says why.
pub fn complaint(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let before_any_backtrace = text.split("stack backtrace:").next().unwrap_or_default();
    let words: Vec<_> = before_any_backtrace.split_whitespace().collect();
    let line = words.join(" ").into_bytes();
    let start = first_characters(&line, COMPLAINT_CHARACTERS);
    let end = last_characters(&line[start.len()..], COMPLAINT_CHARACTERS);
    let is_whole = start.len() + end.len() == line.len();
    let ellipsis = if is_whole { "" } else { " … " };
    format!("Cargo failed: {}{ellipsis}{}", visible(start), visible(end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_is_one_line_with_both_ends_and_no_backtrace() {
        let [start, middle, end] = ["a", "b", "c"].map(|letter| letter.repeat(300));
        for (stderr, expected) in [
            ("error: no\n\n  cause\n".into(), "error: no cause".into()),
            ("oops\nstack backtrace:\n 0: f".into(), "oops".into()),
            (format!("{start}{middle}{end}"), format!("{start} … {end}")),
        ] {
            let expected = format!("Cargo failed: {expected}");
            assert_eq!(complaint(stderr.as_bytes()), expected);
        }
    }
}

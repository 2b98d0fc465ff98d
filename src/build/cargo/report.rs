//! What one call of Cargo says that it did.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage, Message};

use crate::build::{Failure, depfile};
use crate::support::files;
use crate::support::visible::{first_characters, last_characters, visible};

/// How much is kept of each end of a long complaint.
const COMPLAINT_CHARACTERS: usize = 300;

#[derive(Default)]
pub struct Report {
    pub succeeded: bool,
    /// By target: the file, and whether Cargo took it for up to date.
    pub executables: HashMap<String, (PathBuf, bool)>,
    /// By name, the files that the user's own libraries were built into.
    pub archives: HashMap<String, PathBuf>,
    /// The source folders of the user's own libraries.
    pub libraries: Vec<PathBuf>,
    /// Packages whose build script names no inputs. Cargo runs such a script again after any change in them.
    pub watched_folders: Vec<PathBuf>,
    /// By target; a library's are under the empty name.
    pub errors: HashMap<String, String>,
    /// The names of the libraries that have errors.
    pub broken_libraries: BTreeSet<String>,
    /// Cargo's own, on one line.
    pub complaint: String,
}

impl Report {
    pub fn new(messages: impl BufRead, stderr: &[u8]) -> Self {
        let mut report = Self {
            complaint: complaint(stderr),
            ..Self::default()
        };
        let mut own_packages = HashMap::new();
        for message in Message::parse_stream(messages).map_while(Result::ok) {
            match message {
                Message::CompilerArtifact(Artifact {
                    target,
                    executable: Some(file),
                    fresh,
                    ..
                }) => {
                    report.executables.insert(target.name, (file.into(), fresh));
                }
                Message::CompilerArtifact(made) if made.package_id.repr.contains("path+") => {
                    let archive = made
                        .filenames
                        .iter()
                        .find(|file| file.extension() == Some("rlib"));
                    report
                        .archives
                        .extend(archive.map(|file| (made.target.name.clone(), file.into())));
                    own_packages.insert(made.package_id, made.manifest_path.with_file_name(""));
                    if !made.target.is_custom_build() {
                        report
                            .libraries
                            .push(made.target.src_path.with_file_name("").into());
                    }
                }
                Message::BuildScriptExecuted(script) => {
                    let printed = fs::read_to_string(script.out_dir.with_file_name("output"))
                        .unwrap_or_default();
                    let folder = own_packages
                        .get(&script.package_id)
                        .filter(|_| !printed.contains(":rerun-if-"));
                    report.watched_folders.extend(folder.map(PathBuf::from));
                }
                Message::CompilerMessage(CompilerMessage {
                    target, message, ..
                }) if is_error(&message) => {
                    report
                        .broken_libraries
                        .extend((!target.is_bin()).then(|| target.name.clone()));
                    let name = if target.is_bin() {
                        target.name
                    } else {
                        String::new()
                    };
                    *report.errors.entry(name).or_default() +=
                        &message.rendered.unwrap_or(message.message);
                }
                _ => {}
            }
        }
        report
    }

    /// For a call that failed with no error from the compiler.
    pub fn failure(&self) -> Failure {
        Failure::Judge(format!("Cargo failed: {}", self.complaint))
    }

    pub fn errors_of(&self, target: &str) -> Option<&String> {
        self.errors.get(target).or(self.errors.get(""))
    }
}

pub fn is_error(message: &Diagnostic) -> bool {
    matches!(message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

/// The variables that the compiler and the build scripts say they read, for anything in this target folder.
pub fn variables(target_folder: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in files::own_files(target_folder) {
        if files::extension_of(&file) == "d" {
            names.extend(depfile::read(&file).variables);
        } else if file.ends_with("output") {
            let printed = fs::read_to_string(file).unwrap_or_default();
            names.extend(
                printed
                    .lines()
                    .filter_map(|line| Some(line.split_once(":rerun-if-env-changed=")?.1.into())),
            );
        }
    }
    names
}

/// The start says what failed, and the end says why.
pub fn complaint(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let before_any_backtrace = text.split("stack backtrace:").next().unwrap_or_default();
    let line = before_any_backtrace
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let start = first_characters(line.as_bytes(), COMPLAINT_CHARACTERS);
    let end = last_characters(&line.as_bytes()[start.len()..], COMPLAINT_CHARACTERS);
    format!(
        "{}{}{}",
        visible(start),
        if start.len() + end.len() < line.len() {
            " … "
        } else {
            ""
        },
        visible(end)
    )
}

//! What one call of Cargo says that it did.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;

use crate::support::visible::{first_characters, last_characters, visible};

/// How much is kept of each end of a long complaint.
const COMPLAINT_CHARACTERS: usize = 300;

#[derive(Default)]
pub struct Report {
    /// By target: the file, and whether Cargo took it for up to date.
    pub executables: HashMap<String, (PathBuf, bool)>,
    /// The source folders of the user's own libraries.
    pub libraries: Vec<PathBuf>,
    /// By target; a library's are under the empty name.
    pub errors: HashMap<String, String>,
    /// Cargo's own, on one line.
    pub complaint: String,
}

#[derive(Deserialize)]
#[serde(tag = "reason", rename_all = "kebab-case")]
enum Message {
    CompilerArtifact { package_id: String, target: Target, executable: Option<PathBuf>, fresh: bool },
    CompilerMessage { target: Target, message: Diagnostic },
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: String,
}

impl Report {
    pub fn new(messages: &[u8], stderr: &[u8]) -> Self {
        let mut report = Self { complaint: complaint(stderr), ..Self::default() };
        for message in messages.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
            match message {
                Message::CompilerArtifact { target, executable: Some(file), fresh, .. } => {
                    report.executables.insert(target.name, (file, fresh));
                }
                Message::CompilerArtifact { package_id, target, .. } => {
                    let is_own_library = package_id.contains("path+") && target.kind != ["custom-build"];
                    report.libraries.extend(is_own_library.then(|| target.src_path.with_file_name("")));
                }
                Message::CompilerMessage { target, message } if message.level.starts_with("error") => {
                    let name = if target.kind == ["bin"] { target.name } else { String::new() };
                    *report.errors.entry(name).or_default() += &message.rendered;
                }
                Message::CompilerMessage { .. } => {}
            }
        }
        report
    }
}

/// The start says what failed, and the end says why.
fn complaint(stderr: &[u8]) -> String {
    let text = String::from_utf8_lossy(stderr);
    let before_any_backtrace = text.split("stack backtrace:").next().unwrap_or_default();
    let line = before_any_backtrace.split_whitespace().collect::<Vec<_>>().join(" ");
    let start = first_characters(line.as_bytes(), COMPLAINT_CHARACTERS);
    let end = last_characters(&line.as_bytes()[start.len()..], COMPLAINT_CHARACTERS);
    format!("{}{}{}", visible(start), if start.len() + end.len() < line.len() { " … " } else { "" }, visible(end))
}

//! The command with which Cargo would compile a binary of a package, less its source and outputs.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::wrapper::{self, MARK};
use crate::build::depfile::Depfile;
use crate::inputs::Inputs;
use crate::language::source;

/// The options that say what to make, and where. Each has a value, as the next word or after `=`.
const OUTPUT_OPTIONS: [&str; 5] = [
    "--crate-type",
    "--emit",
    "--out-dir",
    "--error-format",
    "--json",
];
/// The values of `-C` that do the same.
const OUTPUT_SETTINGS: [&str; 2] = ["extra-filename=", "metadata="];
/// The compiler's codes for a dependency whose file is not what it should be.
const UNREADABLE_LIBRARY: [&str; 3] = ["E0460", "E0463", "E0786"];

#[derive(Default, Serialize, Deserialize)]
pub struct RustcCommand {
    pub args: Vec<OsString>,
    /// Only the variables that Cargo sets. The user's own may be secret, and a command is stored.
    pub env: Vec<(OsString, OsString)>,
    pub working_folder: PathBuf,
    /// What the dependencies were built from.
    pub depfile: Depfile,
    /// The installed files that those builds used.
    pub installed: Inputs,
    /// The libraries that do not compile. The command links empty ones in their place.
    pub broken_libraries: BTreeSet<String>,
    pub library_errors: String,
}

impl RustcCommand {
    /// From the edition of 2024 on, an attribute that can break a program is marked `unsafe`.
    pub fn marks_unsafe_attributes(&self) -> bool {
        self.args
            .iter()
            .filter_map(|argument| argument.to_str()?.strip_prefix("--edition="))
            .any(|year| year >= "2024")
    }

    /// What to show for the errors of a file: those of a broken library, if the file names one.
    pub fn errors_to_show<'a>(&'a self, file: &Path, errors: &'a str) -> &'a str {
        let code = source::read(file);
        for name in &self.broken_libraries {
            if code.contains(&format!("{name}::")) || errors.contains(&format!("crate `{name}`")) {
                return &self.library_errors;
            }
        }
        errors
    }

    /// Whether the errors are about a dependency's file, and not a crate that the package lacks.
    pub fn has_a_damaged_library(&self, errors: &str) -> bool {
        let errors = format!("{}{errors}", self.library_errors);
        if !tells_of_an_unreadable_library(&errors) {
            return false;
        }
        let after_complaint = errors.split("can't find crate for `").nth(1);
        match after_complaint.and_then(|rest| rest.split_once('`')) {
            Some((name, rest)) => self.links(name) || rest.starts_with(" which"),
            None => true,
        }
    }

    fn links(&self, library: &str) -> bool {
        let prefix = format!("{library}=");
        let mut args = self.args.iter();
        args.any(|argument| argument.to_string_lossy().starts_with(&prefix))
    }
}

pub fn tells_of_an_unreadable_library(errors: &str) -> bool {
    UNREADABLE_LIBRARY.iter().any(|code| errors.contains(code))
}

/// Leaves the compiler, and the flags that any source of the package needs.
pub fn without_source_and_outputs(mut args: Vec<OsString>) -> Vec<OsString> {
    if let Some(index) = wrapper::source_index(&args) {
        args.remove(index);
    }
    let mut kept = Vec::new();
    let mut args = args.into_iter().peekable();
    while let Some(argument) = args.next() {
        let text = argument.to_string_lossy();
        let option = text.split('=').next().unwrap_or_default();
        let next_is_an_output = OUTPUT_OPTIONS.contains(&&*text)
            || (text == "-C" && args.peek().is_some_and(is_output_setting));
        if next_is_an_output {
            args.next();
        } else if !OUTPUT_OPTIONS.contains(&option) && text != MARK {
            kept.push(argument);
        }
    }
    kept
}

fn is_output_setting(argument: &OsString) -> bool {
    let text = argument.to_string_lossy();
    OUTPUT_SETTINGS.iter().any(|start| text.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<OsString> {
        text.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn only_the_flags_that_any_source_needs_are_kept() {
        for (call, kept) in [
            ("rustc --edition=2021 src/lib.rs", "rustc --edition=2021"),
            ("rustc --crate-type cdylib --emit=link -O", "rustc -O"),
            ("rustc -C metadata=1 -C opt-level=3", "rustc -C opt-level=3"),
            (
                "rustc --out-dir x --cfg=judge_capture --cfg=a",
                "rustc --cfg=a",
            ),
        ] {
            assert_eq!(without_source_and_outputs(words(call)), words(kept));
        }
    }

    #[test]
    fn a_crate_that_the_package_lacks_is_no_damage() {
        let command = RustcCommand {
            args: words("rustc --extern png=libpng.rlib"),
            ..RustcCommand::default()
        };
        for (errors, is_damage) in [
            ("error[E0463]: can't find crate for `png`", true),
            (
                "error[E0463]: can't find crate for `crc` which `png` depends on",
                true,
            ),
            ("error[E0786]: found invalid metadata files", true),
            ("error[E0463]: can't find crate for `rand`", false),
            ("error[E0425]: cannot find value `x`", false),
        ] {
            assert_eq!(command.has_a_damaged_library(errors), is_damage, "{errors}");
        }
    }
}

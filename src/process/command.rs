//! A program to start, with its arguments and its variables.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::support::words::shell_word;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Command {
    /// The first argument is the program's path. `PATH` is not searched.
    pub args: Vec<OsString>,
    /// The whole environment, but for `TMPDIR`.
    pub env: Vec<(OsString, OsString)>,
}

impl Command {
    /// The command as a shell would take it. Its variables are left out: they may hold secrets.
    pub(super) fn for_the_log(&self) -> String {
        let mut words = Vec::new();
        for argument in &self.args {
            words.push(shell_word(&argument.to_string_lossy()));
        }
        words.join(" ")
    }
}

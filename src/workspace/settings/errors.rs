//! Words an error in `judge.toml`, and points at its line.

use std::fmt::Display;
use std::ops::Range;

use anyhow::{Error, anyhow};

use crate::support::{visible, words};

pub const FILE_NAME: &str = "judge.toml";

/// The text of `judge.toml`.
#[derive(Debug)]
pub struct Text(pub String);

impl Text {
    /// An error that quotes the line in which `span` starts.
    pub fn error(&self, span: Option<Range<usize>>, message: impl Display) -> Error {
        let Some(before) = span.and_then(|span| self.0.get(..span.start)) else {
            return anyhow!("{FILE_NAME}: {message}");
        };
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let number = before.matches('\n').count() + 1;
        let line = self.0[start..].lines().next().unwrap_or_default();
        let line = visible::brief(line, 120);
        anyhow!("{FILE_NAME}:{number}: {message}\n  {number} | {line}")
    }
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" around the nearest name.
pub fn with_nearest(message: &str) -> String {
    let noun = if message.starts_with("unknown field ") {
        "key"
    } else if message.starts_with("unknown variant ") {
        "value"
    } else {
        return message.trim_end().to_owned();
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(wrong) => format!("unknown {noun} `{wrong}`{}", words::nearest(wrong, quoted)),
        None => message.trim_end().to_owned(),
    }
}

//! A mistake in a spec, and where it is.

use std::fmt;

/// A place in a spec's text. Both numbers count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpecPlace {
    pub line: usize,
    pub column: usize,
}

/// It is shown after the file's name and a colon.
#[derive(Debug, Clone)]
pub struct SpecError {
    pub place: SpecPlace,
    pub message: String,
}

impl SpecPlace {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn error(self, message: impl Into<String>) -> SpecError {
        SpecError {
            place: self,
            message: message.into(),
        }
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SpecPlace { line, column } = self.place;
        write!(f, "{line}:{column}: {}", self.message)
    }
}

use std::collections::BTreeMap;

use serde::Serialize;

/// How to build and run sources of one kind. Commands are argument lists with `{placeholders}`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Language {
    pub name: String,
    /// Names the code in `language/` that goes with it.
    pub family: Option<String>,
    pub extensions: Vec<String>,
    /// Compiles, or only checks the syntax. Empty when there is nothing to do.
    pub build: Vec<String>,
    /// The user has changed `build`, which may now read files that the compiler does not report.
    pub has_custom_build: bool,
    pub run: Vec<String>,
    /// Arguments that make the compiler and the interpreter print their versions.
    pub version: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// What the runtime prints when it is refused memory.
    pub out_of_memory: Vec<String>,
}

//! What a command line asks to judge.

use std::path::Path;

use crate::workspace::settings::Pattern;

/// Empty lists select everything.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// The folder that relative targets start from.
    pub folder: &'a Path,
    pub targets: &'a [String],
    pub cases: &'a [Pattern],
    /// A file to judge in place of the problem's own solutions.
    pub solution: Option<&'a str>,
    pub compilers: &'a [String],
}

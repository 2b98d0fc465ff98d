//! Go writes no depfile, but it can list the packages that a program is made of.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use crate::model::Program;

/// With the sources after them, these make `go` print one file to a line.
pub const LIST_INPUTS: [&str; 4] = [
    "list",
    "-deps",
    "-f",
    "{{if not .Standard}}{{with .Module}}{{println .GoMod}}{{end}}\
     {{range .GoFiles}}{{$.Dir}}/{{println .}}{{end}}\
     {{range .CgoFiles}}{{$.Dir}}/{{println .}}{{end}}\
     {{range .EmbedFiles}}{{$.Dir}}/{{println .}}{{end}}{{end}}",
];

/// The folder of the module that it is in, where `go` has to run.
pub fn module_of<'a>(program: &'a Program, root: &'a Path) -> Option<&'a Path> {
    program.folders_within(root).find(|folder| program.language.is_go() && folder.join("go.mod").is_file())
}

/// Downloaded modules never change, and are left out.
pub fn inputs_in(listing: &[u8]) -> impl Iterator<Item = PathBuf> {
    let lines = listing.split(|&byte| byte == b'\n').map(|line| PathBuf::from(OsStr::from_bytes(line)));
    lines.filter(|file| file.is_absolute() && !file.to_string_lossy().contains("/pkg/mod/"))
}

//! Go, whose programs may be in a module with dependencies.

use std::path::{Path, PathBuf};

use super::family::{Family, Installation, Staging, StartsIn, in_folders_above};
use crate::model::Program;
use crate::support::files;

pub const FAMILY: Family = Family {
    name: "go",
    takes_all_sources: true,
    syntax: &StartsIn("main"),
    installation: &Go,
    staging: &Go,
    ..Family::PLAIN
};

struct Go;

impl Installation for Go {
    fn settings_and_packages(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        let mut paths = in_folders_above(program, root, &["go.mod", "go.sum"]);
        if let Some(home) = files::tool_home("GOPATH", "go") {
            paths.push(home.join("pkg/mod"));
        }
        paths
    }
}

impl Staging for Go {
    fn package_folder<'a>(&self, program: &'a Program, root: &'a Path) -> Option<&'a Path> {
        program
            .folders_within(root)
            .find(|folder| folder.join("go.mod").is_file())
    }
}

use std::path::{Path, PathBuf};

use super::{Family, source};
use crate::model::Program;
use crate::support::files;

pub struct Go;

impl Family for Go {
    fn has_main(&self, file: &Path) -> bool {
        source::has_main(file)
    }

    fn takes_all_sources(&self) -> bool {
        true
    }

    fn belongings(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        let modules = files::tool_home("GOPATH", "go").map(|home| home.join("pkg/mod"));
        program
            .around(root, &["go.mod", "go.sum"])
            .into_iter()
            .chain(modules)
            .collect()
    }

    fn package<'a>(&self, program: &'a Program, root: &'a Path) -> Option<&'a Path> {
        program
            .folders_within(root)
            .find(|folder| folder.join("go.mod").is_file())
    }
}

use std::path::Path;

use super::{Family, source};
use crate::model::Program;

pub struct Go;

impl Family for Go {
    fn has_main(&self, file: &Path) -> bool {
        source::has_main(file)
    }

    fn takes_all_sources(&self) -> bool {
        true
    }

    fn package<'a>(&self, program: &'a Program, root: &'a Path) -> Option<&'a Path> {
        program.folders_within(root).find(|folder| folder.join("go.mod").is_file())
    }
}

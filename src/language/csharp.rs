use std::path::Path;

use super::{Family, source};

pub struct CSharp;

impl Family for CSharp {
    fn has_main(&self, file: &Path) -> bool {
        source::names_function(&source::read(file), "Main")
    }

    fn takes_all_sources(&self) -> bool {
        true
    }
}

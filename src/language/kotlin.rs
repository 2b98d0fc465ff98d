use std::path::Path;

use super::{Family, source};

pub struct Kotlin;

impl Family for Kotlin {
    fn has_main(&self, file: &Path) -> bool {
        source::has_main(file)
    }

    fn takes_all_sources(&self) -> bool {
        true
    }
}

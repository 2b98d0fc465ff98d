use std::io;
use std::path::Path;

use super::{Family, Staged};
use crate::model::Program;

/// Node queues what a pipe cannot take at once, and `process.exit` drops the queue.
const PRELUDE: &str = "process.stdout._handle?.setBlocking?.(true);\n";

pub struct JavaScript;

impl Family for JavaScript {
    fn stage(&self, _program: &Program, folder: &Path) -> io::Result<Staged> {
        std::fs::write(folder.join("check_modules.cjs"), include_str!("check_modules.cjs"))?;
        std::fs::write(folder.join("prelude.cjs"), PRELUDE).map(|()| Staged::default())
    }
}

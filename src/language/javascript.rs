use std::io;
use std::path::{Path, PathBuf};

use super::{Family, Staged};
use crate::model::Program;

/// Node queues what a pipe cannot take at once, and `process.exit` drops the queue.
const PRELUDE: &str = "process.stdout._handle?.setBlocking?.(true);\n";

pub struct JavaScript;

impl Family for JavaScript {
    fn belongings(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        program.around(root, &["package.json", "node_modules"])
    }

    fn stage(&self, _program: &Program, folder: &Path) -> io::Result<Staged> {
        std::fs::write(
            folder.join("check_modules.cjs"),
            include_str!("check_modules.cjs"),
        )?;
        std::fs::write(folder.join("prelude.cjs"), PRELUDE).map(|()| Staged::default())
    }
}

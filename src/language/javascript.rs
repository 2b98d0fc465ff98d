//! JavaScript, as Node runs it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::family::{Family, Installation, Staged, Staging, in_folders_above};
use crate::model::Program;

pub const FAMILY: Family = Family {
    name: "javascript",
    installation: &JavaScript,
    staging: &JavaScript,
    ..Family::PLAIN
};

const CHECK_MODULES: &str = include_str!("check_modules.cjs");
/// Node queues what a pipe cannot take at once, and `process.exit` drops the queue.
const PRELUDE: &str = "process.stdout._handle?.setBlocking?.(true);\n";

struct JavaScript;

impl Installation for JavaScript {
    fn settings_and_packages(&self, program: &Program, root: &Path) -> Vec<PathBuf> {
        in_folders_above(program, root, &["package.json", "node_modules"])
    }
}

impl Staging for JavaScript {
    fn stage(&self, _program: &Program, build_folder: &Path) -> io::Result<Staged> {
        fs::write(build_folder.join("check_modules.cjs"), CHECK_MODULES)?;
        fs::write(build_folder.join("prelude.cjs"), PRELUDE)?;
        Ok(Staged::default())
    }
}

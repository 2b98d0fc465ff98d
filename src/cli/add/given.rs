//! Takes in an input or an expected output from a file, a pipe or the keyboard.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use crate::engine::Worker;
use crate::model::MAX_CASE_FILE;
use crate::report::console::Console;
use crate::support::files;

/// Makes a copy that can be read twice and will not change. No path, or `-`, is standard input.
///
/// The copy lies in the worker's own folder, which goes even if this process is killed.
pub fn copy(path: Option<&Path>, what: &str, worker: &mut Worker) -> Result<PathBuf> {
    let folder = worker.temporary(&format!("given {what}"))?;
    fs::create_dir(&folder)?;
    match path {
        Some(path) if !is_standard_input(path) => copy_file(path, &folder),
        _ => copy_standard_input(what, &folder),
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn copy_file(path: &Path, folder: &Path) -> Result<PathBuf> {
    let name = path.display().to_string();
    let file = File::open(path).context(name.clone())?;
    check_size(file.metadata()?.len(), &name)?;
    let copy = folder.join(format!("copy.{}", files::extension_of(path)));
    save(file, &copy, &name)?;
    Ok(copy)
}

fn copy_standard_input(what: &str, folder: &Path) -> Result<PathBuf> {
    if io::stdin().is_terminal() {
        Console::STDERR.print([format!(
            "Type the {what}, then Ctrl-D on a line of its own:"
        )]);
    }
    let copy = folder.join("copy");
    save(io::stdin(), &copy, &format!("the {what}"))?;
    Ok(copy)
}

fn save(source: impl Read, copy: &Path, name: &str) -> Result<()> {
    let mut bounded = source.take(MAX_CASE_FILE.0 + 1);
    let size = io::copy(&mut bounded, &mut File::create(copy)?).context(name.to_owned())?;
    check_size(size, name)
}

fn check_size(bytes: u64, name: &str) -> Result<()> {
    ensure!(
        bytes <= MAX_CASE_FILE.0,
        "{name} is over the limit of {MAX_CASE_FILE} for a case file"
    );
    Ok(())
}

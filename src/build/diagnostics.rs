//! Turns a compiler's output into a CE.

use std::path::Path;

use super::Failure;
use crate::model::{Detail, Location, Program};
use crate::support::{files, visible};

const LINES_SHOWN: usize = 30;

/// `ending` serves when the compiler said nothing. `package` is the folder of a Cargo manifest or a Go module.
pub fn failure(output: &str, ending: &str, program: &Program, root: &Path, package: Option<&Path>) -> Failure {
    let output = output.replace(&format!("{}/", root.display()), "").replace('\t', "    ");
    let is_error = |line: &&str| line.to_lowercase().contains("error");
    // Go starts with the package's name after a `#`.
    let is_telling = |line: &&str| !line.trim().is_empty() && !line.starts_with("# ");
    let message = match output.lines().find(is_error).or_else(|| output.lines().find(is_telling)) {
        Some(line) => visible::brief(line.trim(), 200),
        None => format!("the compiler {ending}"),
    };
    // Cargo names files from its own workspace, which is the package's folder or one above it.
    let bases: Vec<_> = package.unwrap_or(root).ancestors().take_while(|base| base.starts_with(root)).collect();
    let mut lines = output.lines().filter(is_error).chain(output.lines());
    let location = lines.find_map(|line| location(line, &bases, root));

    let hints = program.family().build_hints(&output, program, package.is_some());
    let compiler = Some(visible::head(output.trim_end().as_bytes(), output.trim_end().len() as u64, LINES_SHOWN));
    Failure::Compile { message, detail: Box::new(Detail { compiler, location, hints, ..Detail::default() }) }
}

/// Reads `a.c:3:5`, `--> a.rs:3:5`, `a.sh: 3:`, `a.sh: line 3:` and `File "a.py", line 3`.
fn location(line: &str, bases: &[&Path], root: &Path) -> Option<Location> {
    let line = line.trim_start().trim_start_matches("--> ");
    let (name, place) = match line.strip_prefix("File \"") {
        Some(rest) => rest.rsplit_once("\", ")?,
        None => line.split_once(':')?,
    };
    let mut numbers =
        place.trim_start().trim_start_matches("line ").split([':', ',']).map(|number| number.parse().ok());
    let (line, column) = (numbers.next()??, numbers.next().flatten());
    let file = bases.iter().map(|base| files::normalized(&base.join(name))).find(|file| file.is_file())?;
    let path = file.strip_prefix(root).ok().filter(|path| !path.starts_with(".judge"))?;
    Some(Location { path: path.to_string_lossy().into_owned(), line, column })
}

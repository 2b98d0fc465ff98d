//! Sources that a compiler cannot take as they lie get a stand-in in the build's folder.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::runnable::Placeholders;
use crate::model::Program;
use crate::support::{files, source};

/// Runs a solution, then its driver, in one namespace. Only the driver is `__main__`.
const PYTHON_DRIVER: &str = include_str!("driver.py");

/// Node queues what a pipe cannot take at once, and `process.exit` drops the queue.
const NODE_PRELUDE: &str = "process.stdout._handle?.setBlocking?.(true);\n";

/// Writes what the program needs and points `places` at it. Returns the file that is a copy of the main source.
pub fn stage(program: &Program, places: &mut Placeholders) -> io::Result<Option<PathBuf>> {
    let mut stand_in = |name: &str, content: String| {
        let path = places.dir.join(name);
        fs::write(&path, content)?;
        places.sources[0] = path.clone();
        places.source = path.clone();
        io::Result::Ok(path)
    };
    if program.language.is_java() {
        // A public class must be in a file of its own name.
        let code = source::read(&program.main);
        let name = source::java_names(&code, "").public_class.unwrap_or_else(|| main_class(program));
        return stand_in(&format!("{name}.java"), code).map(Some);
    }
    if program.language.is_javascript() {
        fs::write(places.dir.join("prelude.cjs"), NODE_PRELUDE)?;
    }
    let Some(driver) = &program.driver else { return Ok(None) };
    if let Some(script) = script(program, &places.dir) {
        fs::write(script, PYTHON_DRIVER)?;
        // Through links, whose names need no quoting.
        std::os::unix::fs::symlink(&program.main, places.dir.join("solution"))?;
        std::os::unix::fs::symlink(driver, places.dir.join("driver"))?;
    } else {
        let include = |path: &Path| match path.to_string_lossy() {
            name if name.contains('"') => format!("#include <{name}>"),
            name => format!("#include \"{name}\""),
        };
        let code =
            format!("#define main solution_main\n{}\n#undef main\n{}\n", include(&program.main), include(driver));
        stand_in(&format!("joined.{}", files::extension_of(&program.main)), code)?;
    }
    Ok(None)
}

/// What to run in place of the source, if anything.
pub fn script(program: &Program, build_folder: &Path) -> Option<PathBuf> {
    (program.driver.is_some() && program.language.is_python()).then(|| build_folder.join("joined.py"))
}

pub fn main_class(program: &Program) -> String {
    let stem = files::stem_of(&program.main);
    let names = program.language.is_java().then(|| source::java_names(&source::read(&program.main), &stem));
    names.and_then(|names| names.main_class).unwrap_or(stem)
}

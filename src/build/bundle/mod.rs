//! Makes one source file of a program, as an online judge wants it. It is then built in the
//! program's place, alone in a folder of the build.

mod c;
mod line_map;
mod python;
mod reader;
mod rust;
mod search;
mod text;

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

pub use self::line_map::LineMap;
use self::reader::Reader;
pub use self::text::Bundle;
use super::context::BuildContext;
use super::failure::Failure;
use super::toolchain::Toolchain;
use crate::inputs::Inputs;
use crate::model::Program;

/// In the build's folder.
pub const FOLDER: &str = "alone";

enum Bundler {
    C,
    Python,
    Rust,
}

/// Fails if no bundle can be made of such a program.
pub fn check(program: &Program) -> Result<()> {
    Bundler::of(program).map(drop)
}

/// A named compiler stands for an online judge, to which a module can go only as a bundle.
pub fn is_built_for(program: &Program) -> bool {
    let has_a_named_compiler = program.language.compiler.is_some() && program.included.is_none();
    program.is_bundled || (has_a_named_compiler && program.is_module())
}

/// Writes the bundle in the build's folder.
pub fn stage(
    program: &Program,
    toolchain: &Toolchain,
    build_folder: &Path,
    inputs: &mut Inputs,
    context: BuildContext<'_>,
) -> Result<Bundle, Failure> {
    let reader = Reader::new(context.disk, context.access(program, toolchain), inputs);
    let made = match Bundler::of(program)? {
        Bundler::C => c::bundle(program, reader),
        Bundler::Python => {
            let library = toolchain.interpreter.as_ref().map(|tool| &*tool.library);
            python::bundle(program, library.unwrap_or_default(), reader)
        }
        Bundler::Rust => rust::bundle(program, reader),
    };
    let bundle = made.map_err(|why| Failure::of_source(format!("{why:#}")))?;
    fs::create_dir(build_folder.join(FOLDER))?;
    fs::write(path_of(&program.main, build_folder), &bundle.text)?;
    bundle.lines.save(build_folder)?;
    Ok(bundle)
}

/// The program that [`stage`] has made. It has no way to the user's own libraries.
pub fn as_built<'a>(program: &'a Program, build_folder: &Path, root: &Path) -> Cow<'a, Program> {
    if !build_folder.join(FOLDER).exists() {
        return Cow::Borrowed(program);
    }
    Cow::Owned(Program {
        main: path_of(&program.main, build_folder),
        others: Vec::new(),
        modules: Vec::new(),
        entry: None,
        language: Arc::new(search::without_own_folders(program, root)),
        ..program.clone()
    })
}

/// Where the bundle of this source is.
pub fn path_of(source: &Path, build_folder: &Path) -> PathBuf {
    let stem = build_folder.join(FOLDER).join("bundle");
    stem.with_extension(source.extension().unwrap_or_default())
}

impl Bundler {
    fn of(program: &Program) -> Result<Self> {
        ensure!(
            program.included.is_none(),
            "its problem builds it with files of its own, so hand it in as it is"
        );
        Ok(match program.family().name {
            "c" | "cpp" => Self::C,
            "python" => Self::Python,
            "rust" => Self::Rust,
            _ => bail!("only Rust, C, C++ and Python can be bundled"),
        })
    }
}

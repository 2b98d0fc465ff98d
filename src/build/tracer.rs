//! Builds the library that makes a checked Rust program print a backtrace when it aborts.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::context::BuildContext;
use super::failure::Failure;
use super::tool::ToolCall;
use super::toolchain;
use crate::language::rust;
use crate::model::Program;
use crate::process::{Right, Supervisor};
use crate::store::Entry;
use crate::support::digest::Digest;

const FLAGS: [&str; 3] = ["--crate-type=cdylib", "-Cpanic=abort", "-Cstrip=debuginfo"];

/// `None` if the program needs no tracer, or none can be built. That costs only the line of a
/// stack overflow.
pub fn library_for(
    program: &Program,
    context: BuildContext<'_>,
    supervisor: &mut Supervisor,
) -> Option<PathBuf> {
    let language = &program.language;
    if !cfg!(target_os = "linux") || !rust::is_rust(language) || !language.is_checked {
        return None;
    }
    let folder = context.disk.store.plain_path(Entry::Tracer);
    let library = folder.join(format!("{}.so", Digest::of(rust::TRACER)));
    if !library.is_file()
        && let Err(failure) = build(&library, &folder, program, context, supervisor)
    {
        log::debug!("cannot build the tracer: {}", failure.message());
        return None;
    }
    Some(library)
}

fn build(
    library: &Path,
    folder: &Path,
    program: &Program,
    context: BuildContext<'_>,
    supervisor: &mut Supervisor,
) -> Result<(), Failure> {
    fs::create_dir_all(folder)?;
    let scratch = tempfile::tempdir_in(folder)?;
    fs::write(scratch.path().join("tracer.rs"), rust::TRACER)?;

    let rustc = toolchain::find("rustc", program, &context.disk.root)?;
    let mut args = vec![rustc.into(), "tracer.rs".into()];
    args.extend(FLAGS.map(OsString::from));
    let access = context.toolchain(program, supervisor)?.access;
    let access = access.map(|access| access.with(scratch.path(), Right::Write));
    let call = ToolCall {
        args,
        env: Vec::new(),
        folder: scratch.path(),
        time_limit: context.time_limit,
        access: access.as_ref(),
    };
    let outcome = supervisor.run(call.job())?;
    if !outcome.succeeded() {
        return Err(Failure::Judge(format!("the compiler {}", outcome.end)));
    }
    fs::rename(scratch.path().join("libtracer.so"), library)?;
    Ok(())
}

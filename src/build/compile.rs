//! Runs a language's build command on one program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::toolchain::{self, Toolchain};
use super::{Builder, Failure, check_finished, diagnostics, go, inputs, staging};
use crate::model::Program;
use crate::process::{Budget, Command, Job, Supervisor};
use crate::support::files;

const COMPILER_OUTPUT_BYTES: u64 = 1 << 20;

/// Builds into `folder`. Returns the files that the build read.
pub fn compile(
    builder: &Builder,
    program: &Program,
    toolchain: &Toolchain,
    folder: &Path,
    supervisor: &mut Supervisor,
) -> Result<Vec<PathBuf>, Failure> {
    let (root, time_limit, language) = (&builder.site.root, builder.site.time_limit, &program.language);
    let mut places = builder.placeholders(program, folder);
    let staged = staging::stage(program, &mut places)?;
    let module = go::module_of(program, root);
    let places = places.with_sources_from(module.unwrap_or(root));
    let Some(compiler) = &toolchain.compiler else { return Ok(inputs::read_by(program, &places.depfile(), root)) };

    let mut run = |arguments: &[OsString]| {
        let args = [&[compiler.into()], arguments].concat();
        let env = toolchain::inherited_environment().chain(places.environment(language)).collect();
        let job = Job::new(Command { args, env }, Budget::for_tool(time_limit));
        let outcome = supervisor.run(Job { stderr_to_stdout: true, folder: module.or(Some(root)), ..job })?;
        check_finished(&outcome, time_limit)?;
        let printed = supervisor.printed(&outcome, COMPILER_OUTPUT_BYTES)?;
        if outcome.succeeded() {
            return Ok(printed);
        }
        let mut text = String::from_utf8_lossy(&printed).into_owned();
        if let Some(staged) = &staged {
            text = text.replace(&files::shown(staged, root), &files::shown(&program.main, root));
        }
        Err(diagnostics::failure(&text, &outcome.end.to_string(), program, root, module))
    };

    // A C compiler's depfile covers only its last source, so each of the others is first preprocessed alone.
    let (mut read, arguments) = (Vec::new(), &language.build[1..]);
    if language.is_c_family() && language.builds_with("{depfile}") {
        for source in &places.sources[..places.sources.len() - 1] {
            run(&[places.with_only(source).expand(arguments, None), vec!["-E".into()]].concat())?;
            read.extend(inputs::read_by(program, &places.depfile(), root));
            let _ = std::fs::remove_file(places.exe());
        }
    }
    run(&places.expand(arguments, None))?;
    read.extend(inputs::read_by(program, &places.depfile(), root));
    if module.is_some() && compiler.ends_with("go") {
        let sources = places.sources.iter().map(OsString::from);
        let question: Vec<_> = go::LIST_INPUTS.iter().map(OsString::from).chain(sources).collect();
        read.extend(go::inputs_in(&run(&question)?));
    }
    Ok(read)
}

//! Builds one program with its language's command: stages its files, and explains a failure.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::compiler::Compilation;
use super::context::BuildContext;
use super::diagnostics::FailedBuild;
use super::failure::{Failure, check_finished};
use super::mirror::Mirror;
use super::precompiled::Precompiled;
use super::toolchain::Toolchain;
use super::{bundle, decoded, included, origins};
use crate::inputs::{Aspect, Inputs};
use crate::language::{SourceCopy, clang, rust};
use crate::model::Program;
use crate::process::Supervisor;
use crate::support::files;

/// How deep the folders in a build's folder may go, in a sandbox.
const MAX_DEPTH: usize = 64;

/// `inputs` are filled whether or not the build succeeds.
pub fn compile(
    program: &Program,
    toolchain: &Toolchain,
    build_folder: &Path,
    inputs: &mut Inputs,
    context: BuildContext<'_>,
    precompiled: &Precompiled,
    supervisor: &mut Supervisor,
) -> Result<(), Failure> {
    let disk = context.disk;
    let staging = program.family().staging;
    for source in program.sources().chain(&program.driver) {
        inputs.add(source, Aspect::Content, disk);
    }
    let access = context.access(program, toolchain);
    let mut copies = included::stage(program, build_folder, inputs, context)?;
    let mut bundle = None;
    if bundle::is_built_for(program) {
        bundle = Some(bundle::stage(
            program,
            toolchain,
            build_folder,
            inputs,
            context,
        )?);
    } else if program.included.is_none() && !program.is_module() {
        // A module's text is decoded when it gets its `main`.
        copies.extend(decoded::stage(
            program,
            build_folder,
            access.as_ref(),
            inputs,
            disk,
        )?);
    }
    let as_built = included::as_built(program, build_folder);
    let as_built = bundle::as_built(&as_built, build_folder, &disk.root);
    let as_built = decoded::as_built(&as_built, build_folder, &disk.root);
    let mut staged = staging
        .stage(&as_built, build_folder)
        .map_err(staging_failure)?;
    if toolchain.has_clang() {
        clang::stage_headers(build_folder)?;
    }
    copies.append(&mut staged.copies);
    origins::save_copies(&copies, build_folder, &disk.root)?;
    if program.language.build.is_empty() {
        return Ok(());
    }

    let package = staging.package_folder(program, &disk.root);
    let mut working_folder = working_folder(&as_built, build_folder, package.unwrap_or(&disk.root));
    if bundle.is_some() && !program.language.has_custom_build {
        working_folder = as_built.folder();
    }
    let entry_point = rust::entry_point(&as_built);
    let mut mirror = Mirror::of(supervisor)?;
    if let Some(entry_point) = &entry_point {
        mirror.add_main(&as_built.main, entry_point)?;
    }
    let compilation = Compilation {
        context,
        precompiled,
        toolchain,
        program: &as_built,
        build_folder,
        working_folder,
        staged,
        is_module: entry_point.is_some(),
        mirror,
        access,
    };
    let run = compilation.run(inputs, supervisor)?;
    check_finished(&run.outcome, context.time_limit)?;
    if run.outcome.succeeded() {
        if disk.sandbox.is_some() {
            check_readable(build_folder)?;
        }
        return Ok(());
    }

    let mut output = compilation.mirror.with_real_paths(&run.output);
    output = with_originals(output, &copies, working_folder, &disk.root);
    output = decoded::with_user_paths(&output, program, build_folder, &disk.root);
    let mut program = Cow::Borrowed(program);
    let mut hints = Vec::new();
    if let Some(bundle) = &bundle {
        output = bundle.lines.translate(&output, &as_built.main, &disk.root);
        hints = bundle.hints_on(&output);
        program.to_mut().is_bundled = true;
    }
    if let Some(entry_point) = entry_point.or_else(|| rust::entry_point(&program)) {
        output = entry_point.explain(&output);
    }
    let failed = FailedBuild {
        program: &program,
        disk,
        package,
        ending: &run.outcome.end.to_string(),
        refusals: &run.outcome.refusals,
    };
    Err(failed.failure(&output).with_hints(hints))
}

/// Where the compiler runs.
fn working_folder<'a>(program: &'a Program, build_folder: &'a Path, usual: &'a Path) -> &'a Path {
    // A user's own command may name files from the root.
    if program.language.has_custom_build {
        return usual;
    }
    if program.family().uses_working_folder {
        return build_folder;
    }
    // A failed assertion prints its file's path, which is long for a copy.
    if program.included.is_some() && program.is_linkable() {
        return program.folder();
    }
    usual
}

/// A copy may take its name from the source's text, as that of a Java class does.
fn staging_failure(error: io::Error) -> Failure {
    if error.kind() == io::ErrorKind::InvalidFilename {
        return Failure::of_source("a name in it is too long for a file".into());
    }
    error.into()
}

/// A build may run the source's own code, as Template Haskell does, and so leave anything.
fn check_readable(build_folder: &Path) -> Result<(), Failure> {
    for entry in WalkDir::new(build_folder) {
        let is_readable = entry.is_ok_and(|entry| {
            entry.depth() < MAX_DEPTH
                && (!entry.file_type().is_file() || File::open(entry.path()).is_ok())
        });
        if !is_readable {
            let message = "its build left files that cannot be read";
            return Err(Failure::of_source(message.into()));
        }
    }
    Ok(())
}

/// Makes a compiler's output name the user's files in place of their copies.
fn with_originals(
    mut output: String,
    copies: &[SourceCopy],
    working_folder: &Path,
    root: &Path,
) -> String {
    // A later copy may have been made from an earlier one.
    for copy in copies.iter().rev() {
        let original = files::shown(&copy.original, root);
        let short_name = files::shown(&copy.path, working_folder);
        output = with_leading_name_replaced(&output, &short_name, &original)
            .replace(&*copy.path.to_string_lossy(), &original)
            .replace(&files::shown(&copy.path, root), &original);
    }
    output
}

/// A bare name may also be a word of a message, so it counts only as the place that starts a line.
fn with_leading_name_replaced(output: &str, old: &str, new: &str) -> String {
    let mut replaced = String::new();
    for line in output.split_inclusive('\n') {
        match line.strip_prefix(old) {
            Some(rest) if rest.starts_with([':', '(']) => replaced.extend([new, rest]),
            _ => replaced.push_str(line),
        }
    }
    replaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_the_original_and_not_its_copy() {
        let copies = [SourceCopy {
            path: "/r/.judge/b/Main.java".into(),
            original: "/r/p/s.java".into(),
        }];
        for (output, expected) in [
            ("Main.java:3: error", "p/s.java:3: error"),
            ("Main.java(3,5): error", "p/s.java(3,5): error"),
            ("in /r/.judge/b/Main.java", "in p/s.java"),
            ("in .judge/b/Main.java", "in p/s.java"),
            ("a file named Main.java", "a file named Main.java"),
        ] {
            let working_folder = Path::new("/r/.judge/b");
            let named = with_originals(output.into(), &copies, working_folder, "/r".as_ref());
            assert_eq!(named, expected);
        }
    }
}

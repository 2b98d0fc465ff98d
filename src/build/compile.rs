//! Runs a language's build command on one program, and notes what it reads.

use std::path::Path;

use super::runnable::Placeholders;
use super::toolchain::{self, Toolchain};
use super::{Builder, Failure, check_finished, depfile, diagnostics};
use crate::inputs::{Aspect, Inputs};
use crate::model::Program;
use crate::process::{Budget, Command, Job, Supervisor};
use crate::support::files;

const COMPILER_OUTPUT_BYTES: u64 = 1 << 20;

/// Builds into `folder`. `inputs` are filled whether or not the build succeeds.
pub fn compile(
    builder: &Builder,
    program: &Program,
    toolchain: &Toolchain,
    folder: &Path,
    inputs: &mut Inputs,
    supervisor: &mut Supervisor,
) -> Result<(), Failure> {
    let (disk, root, family) = (&builder.disk, &builder.disk.root, program.family());
    program.sources().chain(&program.driver).for_each(|source| inputs.add(source, Aspect::Content, disk));
    let staged = family.stage(program, folder)?;
    let Some(compiler) = &toolchain.compiler else { return Ok(()) };

    let package = family.package(program, root);
    let work_folder = package.unwrap_or(root);
    let places = Placeholders::new(program, root, folder).with_main(staged.clone()).with_sources_from(work_folder);
    let command = Command {
        args: [vec![compiler.into()], places.expand(&program.language.build[1..], None)].concat(),
        env: toolchain::inherited_environment().chain(places.environment()).collect(),
    };
    let mut run = |is_observed: bool| {
        let job = Job::new(command.clone(), Budget::for_tool(builder.time_limit));
        supervisor.run(Job { stderr_to_stdout: true, folder: Some(work_folder), is_observed, ..job })
    };
    let mut outcome = run(true)?;
    if outcome.reads.was_hindered && outcome.stopped.is_none() && !outcome.succeeded() {
        outcome = run(false)?;
    }

    let looked_up = if family.uses_only_what_it_opens() { Aspect::Presence } else { Aspect::Content };
    inputs.add_reads(&outcome.reads, looked_up, disk);
    // A compiler may hand its work to a server, which is not observed, so its own report always counts.
    let reported = depfile::read(&places.depfile());
    reported.add_to(inputs, work_folder, disk);
    if outcome.reads.is_partial {
        let has_depfile = outcome.succeeded() && !reported.files.is_empty();
        inputs.add_all_in_reach(&command, unobserved_aspect(program, has_depfile), disk);
    }

    check_finished(&outcome, builder.time_limit)?;
    if outcome.succeeded() {
        return Ok(());
    }
    let mut text = String::from_utf8_lossy(&supervisor.printed(&outcome, COMPILER_OUTPUT_BYTES)?).into_owned();
    if let Some(copy) = staged.filter(|_| program.driver.is_none()) {
        text = text.replace(&files::shown(&copy, root), &files::shown(&program.main, root));
    }
    Err(diagnostics::failure(&text, &outcome.end.to_string(), program, root, package))
}

/// How much of the root a build depends on when nobody saw what it read.
fn unobserved_aspect(program: &Program, has_depfile: bool) -> Aspect {
    if !has_depfile {
        Aspect::Tree
    } else if program.language.has_custom_build || !program.others.is_empty() {
        // A depfile covers only the last source, and no library.
        Aspect::Helpers
    } else {
        // A new file may take the place of one that the depfile lists.
        Aspect::HelperNames
    }
}

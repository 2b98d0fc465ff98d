//! Runs a language's build command on one program, and notes what it reads.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::cache::CacheEntry;
use super::mirror::Mirror;
use super::runnable::Placeholders;
use super::toolchain::{self, Toolchain};
use super::{Builder, Failure, check_finished, depfile, diagnostics, included, origins};
use crate::inputs::{Aspect, Inputs};
use crate::model::Program;
use crate::process::{Command, Job, Outcome, Right, Supervisor};
use crate::sandbox::Permit;
use crate::support::files;

const COMPILER_OUTPUT_BYTES: u64 = 16 << 20;
/// Of the folders in a build's own.
const MAX_DEPTH: usize = 64;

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
    let own = program;
    let mut copies = included::gather(own, folder, inputs, builder)?;
    let program = &*included::as_built(own, folder);
    let staged = family.stage(program, folder).map_err(unstaged)?;
    copies.extend(staged.copies);
    origins::note_copies(&copies, folder, root)?;
    if program.language.build.is_empty() {
        return Ok(());
    }
    let package = family.package(program, root);
    let work_folder = match program.language.has_custom_build {
        false if family.uses_its_working_folder() => folder,
        // A failed assertion prints its file's path, which is long for a copy.
        false if program.included.is_some() && program.is_linkable() => program.folder(),
        // A user's own command may name files from the root.
        _ => package.unwrap_or(root),
    };
    let (entry, mut mirror) = (family.entry(program), Mirror::of(supervisor)?);
    entry.iter().try_for_each(|entry| mirror.add_main(&program.main, entry))?;
    let main = entry.as_ref().map(|_| mirror.path_of(&program.main)).or(staged.main);
    let lone = Placeholders::new(program, root, folder);
    let places = lone.clone().with_main(main).with_extras(staged.extras.clone()).with_sources_from(work_folder);
    let permit = builder.permit(own, toolchain).map(|permit| mirror.open_to(permit.with(folder, Right::Write)));
    let command_for = |places: &Placeholders, first: &[OsString], last: &[&str]| {
        let mut args = places.expand(&program.language.build_command(), None);
        args.splice(1..1, first.iter().cloned());
        args.extend(last.iter().map(Into::into));
        if let Some(compiler) = &toolchain.compiler {
            args[0] = compiler.path.clone().into();
        }
        args.extend(entry.iter().flat_map(|_| mirror.renaming_flags(work_folder)));
        Command { args, env: toolchain::environment(permit.as_ref(), places.environment(None)) }
    };
    let (lone, time_limit) = (lone.with_sources_from(work_folder), builder.time_limit);
    let attempt = |places: &Placeholders, first: &[OsString], permit: Option<&Permit>, supervisor: &mut Supervisor| {
        let first_step = staged.lone_flags.map(|flags| command_for(&lone, first, flags));
        let outcome =
            match first_step.map(|step| run(&step, work_folder, time_limit, permit, supervisor)).transpose()? {
                Some(failed) if !failed.succeeded() => failed,
                _ => run(&command_for(places, first, staged.flags), work_folder, time_limit, permit, supervisor)?,
            };
        let mut printed = Vec::new();
        if !outcome.succeeded() {
            supervisor.printed(&outcome)?.take(COMPILER_OUTPUT_BYTES).read_to_end(&mut printed)?;
        }
        anyhow::Ok((outcome, printed))
    };
    let is_edit = CacheEntry::of(own, disk).has_been_built();
    let shortened = builder.shortcuts(program, toolchain, &staged.extras, is_edit, supervisor).map(|shortcuts| {
        let permit = permit.clone().map(|permit| shortcuts.open_to(permit));
        let places = places.clone().with_extras(shortcuts.extras.clone());
        let (outcome, printed) = attempt(&places, &shortcuts.flags, permit.as_ref(), supervisor)?;
        let stands = outcome.succeeded() || outcome.stopped.is_some() || !shortcuts.may_matter_to(&printed);
        anyhow::Ok(stands.then_some((outcome, printed)))
    });
    let (mut outcome, printed) = match shortened.transpose()?.flatten() {
        Some(result) => result,
        None => attempt(&places, &[], permit.as_ref(), supervisor)?,
    };
    // Another solution may have been taken for the library's class of the same name.
    if outcome.stopped.is_none() && !outcome.succeeded() && family.may_mistake_a_neighbour(program, &disk.solutions) {
        let command = command_for(&places.clone().without_neighbours(), &[], staged.flags);
        let mut alone = run(&command, work_folder, time_limit, permit.as_ref(), supervisor)?;
        if alone.succeeded() {
            alone.reads.merge(outcome.reads);
            outcome = alone;
        }
    }
    let looked_up = if family.uses_only_what_it_opens() { Aspect::Presence } else { Aspect::Content };
    inputs.add_reads(&outcome.reads, looked_up, disk);
    // A compiler may hand its work to a server, which is not observed, so its own report always counts.
    let reported = mirror.translate(depfile::read(&places.depfile()));
    reported.add_to(inputs, work_folder, disk);
    if outcome.reads.is_partial {
        own.own_folder.iter().for_each(|folder| inputs.add(folder, Aspect::Tree, disk));
        let has_depfile = outcome.succeeded() && !reported.files.is_empty();
        inputs.add_all_in_reach(
            &command_for(&places, &[], staged.flags),
            unobserved_aspect(program, has_depfile),
            disk,
        );
    }

    check_finished(&outcome, time_limit)?;
    if outcome.succeeded() {
        return if permit.is_some() { check_products(folder) } else { Ok(()) };
    }
    let text = naming_originals(String::from_utf8_lossy(&printed).into_owned(), &copies, work_folder, root);
    let text = entry.map_or_else(|| text.clone(), |entry| entry.explain(&text));
    Err(diagnostics::failure(&text, &outcome.end.to_string(), own, disk, package, outcome.refusal.as_ref()))
}

/// A build may run the source's own code, as Template Haskell does, and so leave what the judge cannot read.
fn check_products(folder: &Path) -> Result<(), Failure> {
    let is_sound = |entry: DirEntry| {
        entry.depth() < MAX_DEPTH && (!entry.file_type().is_file() || File::open(entry.path()).is_ok())
    };
    let is_readable = WalkDir::new(folder).into_iter().all(|entry| entry.is_ok_and(is_sound));
    if is_readable { Ok(()) } else { Err(Failure::of_source("its build left files that cannot be read".into())) }
}

/// A copy may take its name from the source's text, as a Java class's does.
fn unstaged(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::InvalidFilename => Failure::of_source("a name in it is too long for a file".into()),
        _ => error.into(),
    }
}

/// A later copy may have been made from an earlier one.
fn naming_originals(text: String, copies: &[(PathBuf, PathBuf)], work_folder: &Path, root: &Path) -> String {
    copies.iter().rev().fold(text, |text, (copy, original)| {
        let (name, own) = (files::shown(copy, work_folder), files::shown(original, root));
        let renamed = |line: &str| match line.strip_prefix(&name) {
            Some(rest) if rest.starts_with([':', '(']) => format!("{own}{rest}"),
            _ => line.to_owned(),
        };
        // A bare name may also be a word of the message.
        let text: String = text.split_inclusive('\n').map(renamed).collect();
        text.replace(&*copy.to_string_lossy(), &own).replace(&files::shown(copy, root), &own)
    })
}

fn run(
    command: &Command,
    folder: &Path,
    time_limit: Duration,
    permit: Option<&Permit>,
    supervisor: &mut Supervisor,
) -> Result<Outcome> {
    let mut run = |is_observed: bool| {
        let job = toolchain::job(command.clone(), time_limit, folder, permit);
        supervisor.run(Job { stderr_to_stdout: true, is_observed, ..job })
    };
    let outcome = run(true)?;
    if outcome.reads.was_hindered && outcome.stopped.is_none() && !outcome.succeeded() {
        run(false)
    } else {
        Ok(outcome)
    }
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

//! Runs a language's build command on one program, and notes what it reads.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use super::cache::CacheEntry;
use super::mirror::Mirror;
use super::runnable::Placeholders;
use super::toolchain::{self, Toolchain};
use super::{Builder, Failure, check_finished, decoded, depfile, diagnostics, included, origins};
use crate::inputs::{Aspect, Inputs};
use crate::language::rust::entry::EntryPoint;
use crate::language::{Staged, rust};
use crate::model::Program;
use crate::process::{Command, Job, Outcome, Refusal, Right, Supervisor};
use crate::sandbox::Permit;
use crate::support::files;

const COMPILER_OUTPUT_BYTES: u64 = 16 << 20;
/// Of the folders in a build's own.
const MAX_DEPTH: usize = 64;
/// GCC takes `lib.h.gch` in place of `lib.h`, however old it is.
const PRECOMPILED_EXTENSION: &str = "gch";
/// With its preprocessor run apart, GCC reads only the headers' text.
const NO_PRECOMPILED_HEADERS: &str = "-no-integrated-cpp";

/// A program that is ready for its compiler.
struct Compilation<'a> {
    builder: &'a Builder,
    toolchain: &'a Toolchain,
    /// As it is built, which may be from copies.
    program: &'a Program,
    /// The build's own.
    folder: &'a Path,
    /// Where the compiler runs.
    work_folder: &'a Path,
    staged: Staged,
    entry: Option<EntryPoint>,
    mirror: Mirror,
}

/// What may differ between two tries at one build.
#[derive(Clone)]
struct Variation {
    places: Placeholders,
    /// They go first, so that the user's own flags win.
    flags: Vec<OsString>,
    permit: Option<Permit>,
}

struct Attempt {
    outcome: Outcome,
    /// Empty after a success.
    printed: String,
}

/// Builds into `folder`. `inputs` are filled whether or not the build succeeds.
pub fn compile(
    builder: &Builder,
    own: &Program,
    toolchain: &Toolchain,
    folder: &Path,
    inputs: &mut Inputs,
    supervisor: &mut Supervisor,
) -> Result<(), Failure> {
    let (disk, root, family) = (&builder.disk, &builder.disk.root, own.family());
    for source in own.sources().chain(&own.driver) {
        inputs.add(source, Aspect::Content, disk);
    }
    let permit = builder.permit(own, toolchain);
    let mut copies = included::gather(own, folder, inputs, builder)?;
    // A module's text is decoded when it gets its `main`.
    if own.included.is_none() && !own.is_module() {
        copies.extend(decoded::stage(own, folder, permit.as_ref(), inputs, disk)?);
    }
    let program = &*included::as_built(own, folder);
    let program = &*decoded::as_built(program, folder, root);
    let mut staged = family.staging.stage(program, folder).map_err(unstaged)?;
    copies.extend(
        staged
            .copies
            .drain(..)
            .map(|it: crate::language::SourceCopy| (it.path, it.original)),
    );
    origins::note_copies(&copies, folder, root)?;
    if program.language.build.is_empty() {
        return Ok(());
    }

    let package = family.staging.package_folder(own, root);
    let work_folder = match program.language.has_custom_build {
        false if family.uses_working_folder => folder,
        // A failed assertion prints its file's path, which is long for a copy.
        false if program.included.is_some() && program.is_linkable() => program.folder(),
        // A user's own command may name files from the root.
        _ => package.unwrap_or(root),
    };
    let entry = rust::entry_point(program);
    let mut mirror = Mirror::of(supervisor)?;
    if let Some(entry) = &entry {
        mirror.add_main(&program.main, entry)?;
    }
    let compilation = Compilation {
        builder,
        toolchain,
        program,
        folder,
        work_folder,
        staged,
        entry,
        mirror,
    };
    let plain = compilation.plain(permit);
    let is_edit = CacheEntry::of(own, disk).has_been_built();
    let attempt = compilation.settle(&plain, is_edit, inputs, supervisor)?;
    compilation.note_inputs(own, &plain, &attempt, inputs);

    let Attempt { outcome, printed } = attempt;
    check_finished(&outcome, builder.time_limit)?;
    if outcome.succeeded() {
        return if plain.permit.is_some() {
            check_products(folder)
        } else {
            Ok(())
        };
    }
    let text = naming_originals(printed, &copies, work_folder, root);
    let text = decoded::with_user_paths(&text, own, folder, root);
    let text = compilation
        .entry
        .as_ref()
        .map_or_else(|| text.clone(), |entry| entry.explain(&text));
    Err(diagnostics::failure(
        &text,
        &outcome.end.to_string(),
        own,
        disk,
        package,
        &outcome.refusals,
    ))
}

impl Compilation<'_> {
    /// The build just as the language gives it.
    fn plain(&self, permit: Option<Permit>) -> Variation {
        let module = self
            .entry
            .as_ref()
            .map(|_| self.mirror.path_of(&self.program.main));
        let places = Placeholders::new(self.program, &self.builder.disk.root, self.folder)
            .with_main(module.or(self.staged.main.clone()))
            .with_extras(self.staged.extras.clone())
            .with_sources_from(self.work_folder);
        let permit =
            permit.map(|permit| self.mirror.open_to(permit.with(self.folder, Right::Write)));
        Variation {
            places,
            flags: Vec::new(),
            permit,
        }
    }

    /// Runs the compiler until its result can be trusted.
    fn settle(
        &self,
        plain: &Variation,
        is_edit: bool,
        inputs: &mut Inputs,
        supervisor: &mut Supervisor,
    ) -> Result<Attempt> {
        let mut attempt = match self.try_shortcuts(plain, is_edit, inputs, supervisor)? {
            Some(attempt) => attempt,
            None => self.attempt(plain, supervisor)?,
        };
        if attempt.may_have_been_killed() {
            attempt = self.attempt(plain, supervisor)?;
        }
        if self.may_have_taken_a_precompiled_header(&attempt) {
            let from_text = Variation {
                flags: vec![NO_PRECOMPILED_HEADERS.into()],
                ..plain.clone()
            };
            attempt = self.attempt(&from_text, supervisor)?;
        }
        // Another solution may have been taken for the library's class of the same name.
        let solutions = &self.builder.disk.solutions;
        if attempt.has_failed_alone()
            && self
                .program
                .family()
                .staging
                .may_mistake_a_neighbour(self.program, solutions)
        {
            let places = plain.places.clone().without_neighbours();
            let mut alone = self.attempt(
                &Variation {
                    places,
                    ..plain.clone()
                },
                supervisor,
            )?;
            if alone.outcome.succeeded() {
                alone.outcome.reads.merge(attempt.outcome.reads);
                return Ok(alone);
            }
        }
        Ok(attempt)
    }

    /// `None` if there are none, or if they may have caused a failure.
    fn try_shortcuts(
        &self,
        plain: &Variation,
        is_edit: bool,
        inputs: &mut Inputs,
        supervisor: &mut Supervisor,
    ) -> Result<Option<Attempt>> {
        let shortcuts = self.builder.shortcuts(
            self.program,
            self.toolchain,
            &self.staged.extras,
            is_edit,
            supervisor,
        );
        let Some(shortcuts) = shortcuts else {
            return Ok(None);
        };
        let shortened = Variation {
            places: plain.places.clone().with_extras(shortcuts.extras.clone()),
            flags: shortcuts.flags.clone(),
            permit: plain.permit.clone().map(|permit| shortcuts.open_to(permit)),
        };
        let attempt = self.attempt(&shortened, supervisor)?;
        if attempt.has_failed_alone() && shortcuts.may_matter_to(attempt.printed.as_bytes()) {
            return Ok(None);
        }
        inputs.extend(&shortcuts.inputs);
        Ok(Some(attempt))
    }

    /// The judge's own are never noted, and never out of date.
    fn may_have_taken_a_precompiled_header(&self, attempt: &Attempt) -> bool {
        if !self
            .toolchain
            .compiler
            .as_ref()
            .is_some_and(|tool| tool.is_gnu)
        {
            return false;
        }
        let reads = &attempt.outcome.reads;
        if reads.is_partial {
            let mut headers = self
                .program
                .sources()
                .flat_map(|source| self.program.family().syntax.includes(source));
            return headers
                .any(|header| header.with_added_extension(PRECOMPILED_EXTENSION).exists());
        }
        let is_precompiled =
            |path: &OsString| files::extension_of(path.as_ref()) == PRECOMPILED_EXTENSION;
        reads
            .paths
            .iter()
            .any(|(path, access)| access.existed && is_precompiled(path))
    }

    fn attempt(&self, variation: &Variation, supervisor: &mut Supervisor) -> Result<Attempt> {
        if let Some(flags) = self.staged.lone_flags {
            let places = Placeholders::new(self.program, &self.builder.disk.root, self.folder);
            let lone = Variation {
                places: places.with_sources_from(self.work_folder),
                ..variation.clone()
            };
            let first_step = self.run(&lone, flags, supervisor)?;
            if !first_step.outcome.succeeded() {
                return Ok(first_step);
            }
        }
        self.run(variation, self.staged.flags, supervisor)
    }

    fn run(
        &self,
        variation: &Variation,
        last_flags: &[&str],
        supervisor: &mut Supervisor,
    ) -> Result<Attempt> {
        let command = self.command(variation, last_flags);
        let outcome = toolchain::run_observed(supervisor, || {
            let job = toolchain::job(
                command.clone(),
                self.builder.time_limit,
                self.work_folder,
                variation.permit.as_ref(),
            );
            Job {
                stderr_to_stdout: true,
                ..job
            }
        })?;
        let mut printed = Vec::new();
        if !outcome.succeeded() {
            supervisor
                .printed(&outcome)?
                .take(COMPILER_OUTPUT_BYTES)
                .read_to_end(&mut printed)?;
        }
        Ok(Attempt {
            outcome,
            printed: String::from_utf8_lossy(&printed).into_owned(),
        })
    }

    fn command(
        &self,
        Variation {
            places,
            flags,
            permit,
        }: &Variation,
        last_flags: &[&str],
    ) -> Command {
        let mut args = places.expand(&self.program.language.build_command(), None);
        args.splice(1..1, flags.iter().cloned());
        args.extend(last_flags.iter().map(Into::into));
        if let Some(compiler) = &self.toolchain.compiler {
            args[0] = compiler.path.clone().into();
        }
        if self.entry.is_some() {
            args.extend(self.mirror.renaming_flags(self.work_folder));
        }
        Command {
            args,
            env: toolchain::environment(permit.as_ref(), places.environment(None)),
        }
    }

    fn note_inputs(
        &self,
        own: &Program,
        plain: &Variation,
        attempt: &Attempt,
        inputs: &mut Inputs,
    ) {
        let (disk, outcome) = (&self.builder.disk, &attempt.outcome);
        let looked_up = if own.family().uses_only_opened_files {
            Aspect::Presence
        } else {
            Aspect::Content
        };
        inputs.add_compiler_reads(outcome.reads.clone(), looked_up, disk);
        // A compiler may hand its work to a server, which is not observed, so its own report always counts.
        let reported = self
            .mirror
            .translate(depfile::read(&plain.places.depfile()));
        reported.add_to(inputs, self.work_folder, disk);
        if outcome.reads.is_partial {
            own.own_folder
                .iter()
                .for_each(|folder| inputs.add(folder, Aspect::Tree, disk));
            let has_depfile = outcome.succeeded() && !reported.files.is_empty();
            let command = self.command(plain, self.staged.flags);
            inputs.add_all_in_reach(&command, unobserved_aspect(self.program, has_depfile), disk);
        }
        if attempt.may_end_otherwise_next_time() {
            inputs.doubt();
        }
    }
}

impl Attempt {
    fn has_failed_alone(&self) -> bool {
        self.outcome.stopped.is_none() && !self.outcome.succeeded()
    }

    fn may_have_been_killed(&self) -> bool {
        self.outcome.may_have_been_killed() || diagnostics::tells_of_a_kill(&self.printed)
    }

    /// For a failure that met a limit, or that may rest on a file that nobody saw it miss.
    fn may_end_otherwise_next_time(&self) -> bool {
        let Outcome {
            stopped,
            refusals,
            reads,
            ..
        } = &self.outcome;
        let met_a_limit = stopped.is_some()
            || refusals
                .iter()
                .any(|it| matches!(it, Refusal::Process { .. }));
        !self.outcome.succeeded()
            && (met_a_limit || reads.is_partial || self.may_have_been_killed())
    }
}

/// A build may run the source's own code, as Template Haskell does, and so leave what the judge cannot read.
fn check_products(folder: &Path) -> Result<(), Failure> {
    let is_sound = |entry: DirEntry| {
        entry.depth() < MAX_DEPTH
            && (!entry.file_type().is_file() || File::open(entry.path()).is_ok())
    };
    let is_readable = WalkDir::new(folder)
        .into_iter()
        .all(|entry| entry.is_ok_and(is_sound));
    if is_readable {
        Ok(())
    } else {
        Err(Failure::of_source(
            "its build left files that cannot be read".into(),
        ))
    }
}

/// A copy may take its name from the source's text, as a Java class's does.
fn unstaged(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::InvalidFilename => {
            Failure::of_source("a name in it is too long for a file".into())
        }
        _ => error.into(),
    }
}

/// A later copy may have been made from an earlier one.
fn naming_originals(
    text: String,
    copies: &[(PathBuf, PathBuf)],
    work_folder: &Path,
    root: &Path,
) -> String {
    copies.iter().rev().fold(text, |text, (copy, original)| {
        let (name, own) = (
            files::shown(copy, work_folder),
            files::shown(original, root),
        );
        let renamed = |line: &str| match line.strip_prefix(&name) {
            Some(rest) if rest.starts_with([':', '(']) => format!("{own}{rest}"),
            _ => line.to_owned(),
        };
        // A bare name may also be a word of the message.
        let text: String = text.split_inclusive('\n').map(renamed).collect();
        text.replace(&*copy.to_string_lossy(), &own)
            .replace(&files::shown(copy, root), &own)
    })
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

//! Runs the compiler on a staged program until its result can be trusted, and notes what it reads.

mod parts;

use std::ffi::OsString;
use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::context::BuildContext;
use super::mirror::Mirror;
use super::placeholders::Placeholders;
use super::precompiled::Precompiled;
use super::tool::{self, ToolCall};
use super::toolchain::Toolchain;
use super::{depfile, diagnostics};
use crate::inputs::{Aspect, Inputs};
use crate::language::rust::library::Library;
use crate::language::{Staged, clang, own_stack};
use crate::model::Program;
use crate::process::{Outcome, Refusal, Right, Supervisor};
use crate::sandbox::SandboxAccess;
use crate::support::files;

const MAX_OUTPUT_BYTES: u64 = 16 << 20;
/// GCC takes `lib.h.gch` in place of `lib.h`, however old it is.
const PRECOMPILED_EXTENSION: &str = "gch";
/// With its preprocessor run apart, GCC reads only the headers' text.
const NO_PRECOMPILED_HEADERS: &str = "-no-integrated-cpp";

/// A program that is ready for its compiler.
pub struct Compilation<'a> {
    pub context: BuildContext<'a>,
    pub precompiled: &'a Precompiled,
    pub toolchain: &'a Toolchain,
    /// The program as it is built, which may be from copies.
    pub program: &'a Program,
    pub build_folder: &'a Path,
    /// Where the compiler runs.
    pub working_folder: &'a Path,
    pub staged: Staged,
    /// A Rust module is compiled in the mirror, where it has a `main`.
    pub is_module: bool,
    pub mirror: Mirror,
    pub access: Option<SandboxAccess>,
}

pub struct CompilerRun {
    pub outcome: Outcome,
    /// Empty after a success.
    pub output: String,
}

/// What may differ between two tries at one build.
#[derive(Clone)]
struct Invocation {
    placeholders: Placeholders,
    /// These flags go first, so that the user's own win.
    flags: Vec<OsString>,
    access: Option<SandboxAccess>,
}

impl Compilation<'_> {
    pub fn run(&self, inputs: &mut Inputs, supervisor: &mut Supervisor) -> Result<CompilerRun> {
        let mut plain = self.plain_invocation();
        let mut run = match self.try_shortcuts(&plain, inputs, supervisor)? {
            Some(run) => run,
            None => self.attempt(&plain, supervisor)?,
        };
        if run.may_have_been_killed() {
            run = self.attempt(&plain, supervisor)?;
        }
        if run.has_errors() {
            run = self.try_other_files(&mut plain, run, inputs, supervisor)?;
        }
        if self.may_have_read_a_users_precompiled_header(&run) {
            let mut from_text = plain.clone();
            from_text.flags.push(NO_PRECOMPILED_HEADERS.into());
            run = self.attempt(&from_text, supervisor)?;
            if run.has_errors() {
                run = self.try_other_files(&mut from_text, run, inputs, supervisor)?;
            }
        }
        if run.has_errors() && self.may_have_mistaken_a_neighbour() {
            let mut without_neighbours = plain.clone();
            without_neighbours.placeholders.source_folder = self.build_folder.to_owned();
            let mut retry = self.attempt(&without_neighbours, supervisor)?;
            if retry.outcome.succeeded() {
                retry.outcome.reads.merge(run.outcome.reads);
                run = retry;
            }
        }
        self.note_inputs(&plain, &run, inputs);
        Ok(run)
    }

    /// After a failure, tries with more of a student's files, and with fewer parts.
    fn try_other_files(
        &self,
        plain: &mut Invocation,
        mut run: CompilerRun,
        inputs: &mut Inputs,
        supervisor: &mut Supervisor,
    ) -> Result<CompilerRun> {
        if let Some(folder) = self.program.student_folder() {
            inputs.add(folder, Aspect::Tree, self.context.disk);
            if let Some(library) = Library::of(self.program) {
                return self.attempt_with_library(plain, &library, supervisor);
            }
        }
        let mut reads = run.outcome.reads.clone();
        let header_flags = self.header_flags(&run);
        if !header_flags.is_empty() {
            plain.flags.extend(header_flags);
            run = self.attempt(plain, supervisor)?;
        }
        if run.has_errors() && self.may_have_needless_parts() {
            let retry = self.attempt_with_needed_parts(plain, &mut reads, supervisor)?;
            run = retry.unwrap_or(run);
        }
        run.outcome.reads.merge(reads);
        Ok(run)
    }

    /// The build just as the language gives it.
    fn plain_invocation(&self) -> Invocation {
        let mut placeholders = self.unstaged_placeholders();
        if self.is_module {
            placeholders.main = self.mirror.path_of(&self.program.main);
        } else if let Some(main) = &self.staged.main {
            placeholders.main = main.clone();
        }
        placeholders.extras = self.staged.extras.clone();
        let access = self.access.clone().map(|access| {
            let access = access.with(self.build_folder, Right::Write);
            self.mirror.add_to_access(access)
        });
        Invocation {
            placeholders: placeholders.with_sources_relative_to(self.working_folder),
            flags: Vec::new(),
            access,
        }
    }

    fn unstaged_placeholders(&self) -> Placeholders {
        Placeholders::new(self.program, &self.context.disk.root, self.build_folder)
    }

    /// `None` if there are no shortcuts, or if they may have caused a failure.
    fn try_shortcuts(
        &self,
        plain: &Invocation,
        inputs: &mut Inputs,
        supervisor: &mut Supervisor,
    ) -> Result<Option<CompilerRun>> {
        let shortcuts = self.precompiled.shortcuts(
            self.program,
            self.toolchain,
            &self.staged.extras,
            self.context,
            supervisor,
        );
        let Some(shortcuts) = shortcuts else {
            return Ok(None);
        };
        let mut shortened = plain.clone();
        shortened.placeholders.extras = shortcuts.extras.clone();
        shortened.flags = shortcuts.flags.clone();
        shortened.access = shortened.access.map(|it| shortcuts.add_to_access(it));
        let run = self.attempt(&shortened, supervisor)?;
        if run.has_errors() && shortcuts.may_have_affected(&run.output) {
            return Ok(None);
        }
        inputs.extend(&shortcuts.inputs);
        Ok(Some(run))
    }

    /// The judge's own precompiled headers are never among the reads, and never out of date.
    fn may_have_read_a_users_precompiled_header(&self, run: &CompilerRun) -> bool {
        if self.toolchain.gnu_compiler().is_none() {
            return false;
        }
        let reads = &run.outcome.reads;
        if reads.is_partial {
            let mut headers = self.program.headers().into_iter();
            return headers.any(|it| it.with_added_extension(PRECOMPILED_EXTENSION).exists());
        }
        reads.paths.iter().any(|(path, access)| {
            access.existed && files::extension_of(path.as_ref()) == PRECOMPILED_EXTENSION
        })
    }

    /// Another solution may have been taken for the library's class of the same name.
    fn may_have_mistaken_a_neighbour(&self) -> bool {
        let staging = self.program.family().staging;
        staging.may_mistake_a_neighbour(self.program, &self.context.disk.solutions)
    }

    fn attempt(&self, invocation: &Invocation, supervisor: &mut Supervisor) -> Result<CompilerRun> {
        if let Some(lone_flags) = self.staged.lone_flags {
            let mut placeholders = self.unstaged_placeholders();
            placeholders.others.clear();
            let lone = Invocation {
                placeholders: placeholders.with_sources_relative_to(self.working_folder),
                ..invocation.clone()
            };
            let run = CompilerRun::of(&self.call(&lone, lone_flags), supervisor)?;
            if !run.outcome.succeeded() {
                return Ok(run);
            }
        }
        CompilerRun::of(&self.call(invocation, self.staged.flags), supervisor)
    }

    fn call<'a>(&'a self, invocation: &'a Invocation, last_flags: &[&str]) -> ToolCall<'a> {
        let placeholders = &invocation.placeholders;
        let mut args = placeholders.expand(&self.program.language.build_command());
        if let Some(compiler) = &self.toolchain.compiler {
            args[0] = compiler.path.clone().into();
        }
        args.splice(1..1, invocation.flags.iter().cloned());
        args.extend(last_flags.iter().map(OsString::from));
        let language = &self.program.language;
        if own_stack::is_used_by(language) {
            args.extend(own_stack::LINK_FLAGS.map(OsString::from));
        }
        if self.toolchain.has_clang() {
            clang::adapt(&mut args, language, self.build_folder);
        }
        if self.is_module {
            args.extend(self.mirror.remapping_flags(self.working_folder));
        }
        ToolCall {
            args,
            env: placeholders.environment(),
            folder: self.working_folder,
            time_limit: self.context.time_limit,
            access: invocation.access.as_ref(),
        }
    }

    fn note_inputs(&self, plain: &Invocation, run: &CompilerRun, inputs: &mut Inputs) {
        let disk = self.context.disk;
        let reads = &run.outcome.reads;
        let looked_up = if self.program.family().uses_only_opened_files {
            Aspect::Presence
        } else {
            Aspect::Content
        };
        inputs.add_compiler_reads(reads.clone(), looked_up, disk);
        // A compiler may hand its work to a server, which is not observed. So its depfile counts.
        let reported = self
            .mirror
            .translate(depfile::read(&plain.placeholders.depfile()));
        reported.add_to(inputs, self.working_folder, disk);
        if reads.is_partial {
            if let Some(own_folder) = &self.program.own_folder {
                inputs.add(own_folder, Aspect::Tree, disk);
            }
            let aspect = if run.outcome.succeeded() && !reported.files.is_empty() {
                aspect_beyond_the_depfile(self.program)
            } else {
                Aspect::Tree
            };
            let command = self.call(plain, self.staged.flags).command();
            inputs.add_all_in_reach(&command, aspect, disk);
        }
        if run.may_end_otherwise_next_time() {
            inputs.doubt();
        }
    }
}

impl CompilerRun {
    fn of(call: &ToolCall<'_>, supervisor: &mut Supervisor) -> Result<Self> {
        let outcome = tool::run_observed(supervisor, || call.job_with_one_output())?;
        let mut output = Vec::new();
        if !outcome.succeeded() {
            let printed = supervisor.printed(&outcome)?;
            printed.take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
        }
        Ok(Self {
            outcome,
            output: String::from_utf8_lossy(&output).into_owned(),
        })
    }

    /// Whether the compiler failed without being stopped.
    fn has_errors(&self) -> bool {
        self.outcome.stopped.is_none() && !self.outcome.succeeded()
    }

    fn may_have_been_killed(&self) -> bool {
        self.outcome.may_have_been_killed() || diagnostics::tells_of_a_kill(&self.output)
    }

    /// For a failure that met a limit, or that may rest on a file that nobody saw it miss.
    fn may_end_otherwise_next_time(&self) -> bool {
        if self.outcome.succeeded() {
            return false;
        }
        let mut refusals = self.outcome.refusals.iter();
        self.outcome.stopped.is_some()
            || refusals.any(|refusal| matches!(refusal, Refusal::Process { .. }))
            || self.outcome.reads.is_partial
            || self.may_have_been_killed()
    }
}

/// How much of the root a build depends on, when only its depfile tells what it read.
fn aspect_beyond_the_depfile(program: &Program) -> Aspect {
    if program.language.has_custom_build || !program.others.is_empty() {
        // A depfile covers only the last source, and no library.
        Aspect::Helpers
    } else {
        // A new file may take the place of one that the depfile lists.
        Aspect::HelperNames
    }
}

//! Builds a program whose files do not all go into one call of its compiler.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Result;

use super::{Compilation, CompilerRun, Invocation};
use crate::build::symbols::{self, CompiledPart, PartClaim, Symbols};
use crate::build::tool::ToolCall;
use crate::build::{depfile, toolchain};
use crate::language::rust::library::Library;
use crate::language::source;
use crate::process::{Reads, Supervisor};
use crate::support::files;

/// More folders of headers than this are a copy of some library.
const MAX_HEADER_FOLDERS: usize = 32;

/// A program's parts, each compiled alone.
#[derive(Default)]
struct Objects {
    main: Symbols,
    compiled: Vec<CompiledPart>,
    /// One for each of `compiled`.
    sources: Vec<PathBuf>,
    broken: Vec<(PathBuf, PartClaim, CompilerRun)>,
}

impl Compilation<'_> {
    /// A folder that is one program, or that has the problem's own code, is built whole.
    pub(super) fn may_have_needless_parts(&self) -> bool {
        let program = self.program;
        let is_whole = program.own_folder.is_some() && program.host.is_none();
        program.is_linkable()
            && !program.others.is_empty()
            && program.included.is_none()
            && !is_whole
    }

    /// Builds the program with only the parts that it needs. `None` if the tools cannot tell.
    /// `reads` gains what every step reads.
    pub(super) fn attempt_with_needed_parts(
        &self,
        plain: &Invocation,
        reads: &mut Reads,
        supervisor: &mut Supervisor,
    ) -> Result<Option<CompilerRun>> {
        let mut alone = plain.clone();
        alone.placeholders.others.clear();
        alone.placeholders.extras.clear();
        let run = self.compile_object(&alone, reads, supervisor)?;
        if !run.outcome.succeeded() {
            return Ok(Some(run));
        }
        let Some(objects) = self.compile_parts(plain, alone, reads, supervisor)? else {
            return Ok(None);
        };
        let needed = symbols::needed(&objects.main, &objects.compiled);
        let linked: Vec<_> = needed
            .iter()
            .map(|&it| objects.sources[it].clone())
            .collect();
        let mut fewer = plain.clone();
        fewer.placeholders.others.clear();
        for (part, argument) in self.program.others.iter().zip(&plain.placeholders.others) {
            if linked.contains(part) {
                fewer.placeholders.others.push(argument.clone());
            }
        }
        let run = self.attempt(&fewer, supervisor)?;

        // A draft must not stand in for the broken file that goes with a header.
        let has_a_draft = needed
            .iter()
            .any(|&it| objects.compiled[it].claim.lacks_a_header);
        for (part, claim, failure) in objects.broken {
            let is_meant = !claim.lacks_a_header && (has_a_draft || run.has_errors());
            if is_meant || self.defines_what_is_missing(&part, &run) {
                return Ok(Some(failure));
            }
        }
        symbols::save_unlinked(self.program, &linked, self.build_folder)?;
        Ok(Some(run))
    }

    /// Call this when the main source has just been compiled `alone`.
    fn compile_parts(
        &self,
        plain: &Invocation,
        mut alone: Invocation,
        reads: &mut Reads,
        supervisor: &mut Supervisor,
    ) -> Result<Option<Objects>> {
        let mut headers = depfile::read(&plain.placeholders.depfile()).files;
        headers.retain(|file| file.is_relative() || file.starts_with(&self.context.disk.root));
        headers.extend(self.program.headers());
        let mut objects = Objects::default();
        let Some(main) = self.symbols_of_the_object(plain, supervisor)? else {
            return Ok(None);
        };
        objects.main = main;
        for (part, argument) in self.program.others.iter().zip(&plain.placeholders.others) {
            let claim = PartClaim::of(part, &self.program.main, &headers);
            alone.placeholders.main.clone_from(argument);
            let run = self.compile_object(&alone, reads, supervisor)?;
            if run.has_errors() && !run.may_have_been_killed() {
                objects.broken.push((part.clone(), claim, run));
            } else if run.outcome.succeeded()
                && let Some(symbols) = self.symbols_of_the_object(plain, supervisor)?
            {
                objects.compiled.push(CompiledPart { symbols, claim });
                objects.sources.push(part.clone());
            } else {
                return Ok(None);
            }
        }
        Ok(Some(objects))
    }

    /// The object takes the place of the executable.
    fn compile_object(
        &self,
        alone: &Invocation,
        reads: &mut Reads,
        supervisor: &mut Supervisor,
    ) -> Result<CompilerRun> {
        let flags = [self.staged.flags, &["-c"]].concat();
        let run = CompilerRun::of(&self.call(alone, &flags), supervisor)?;
        reads.merge(run.outcome.reads.clone());
        Ok(run)
    }

    fn symbols_of_the_object(
        &self,
        plain: &Invocation,
        supervisor: &mut Supervisor,
    ) -> Result<Option<Symbols>> {
        let Ok(nm) = toolchain::find("nm", self.program, &self.context.disk.root) else {
            return Ok(None);
        };
        let object = plain.placeholders.executable();
        let call = ToolCall {
            args: vec![nm.into(), "-gP".into(), object.clone().into()],
            ..self.call(plain, &[])
        };
        let outcome = supervisor.run(call.job())?;
        files::discard(&object);
        if !outcome.succeeded() {
            return Ok(None);
        }
        let listing = io::read_to_string(supervisor.printed(&outcome)?);
        Ok(listing.ok().map(|listing| Symbols::parse(&listing)))
    }

    /// Chooses only which message a failed build gets.
    fn defines_what_is_missing(&self, broken: &Path, link: &CompilerRun) -> bool {
        let code = source::read(broken);
        let functions = self.program.family().functions;
        let defined = functions.map_or(Vec::new(), |it| it.definitions(&code));
        let lines = link.output.lines();
        let missing = lines.filter_map(|line| Some(line.split_once("undefined")?.1));
        missing
            .flat_map(source::words)
            .any(|it| defined.contains(&it))
    }

    /// Flags that stand for a student's own build files: they offer each folder that has a header
    /// in or below it, the nearest first. Empty unless `run` missed a header.
    pub(super) fn header_flags(&self, run: &CompilerRun) -> Vec<OsString> {
        let program = self.program;
        let Some(top) = program.student_folder() else {
            return Vec::new();
        };
        if !program.is_linkable() || source::missing_header(&run.output).is_none() {
            return Vec::new();
        }
        let mut folders = BTreeSet::new();
        for header in files::own_files(top).filter(|file| source::is_header(file)) {
            let above = header.ancestors().skip(1);
            for folder in above.take_while(|folder| folder.starts_with(top)) {
                folders.insert((files::distance(&program.main, folder), folder.to_owned()));
            }
        }
        let mut flags = Vec::new();
        for (_, folder) in folders.iter().take(MAX_HEADER_FOLDERS) {
            let folder = OsString::from(files::relative(folder, self.working_folder));
            flags.extend([
                "-iquote".into(),
                folder.clone(),
                "-idirafter".into(),
                folder,
            ]);
        }
        flags
    }

    /// Builds the library of a student's crate, and then the program that uses it.
    pub(super) fn attempt_with_library(
        &self,
        plain: &Invocation,
        library: &Library,
        supervisor: &mut Supervisor,
    ) -> Result<CompilerRun> {
        let mut of_library = plain.clone();
        of_library.placeholders.main = files::relative(&library.root, self.working_folder).into();
        let flags = ["--crate-type=rlib", "-Cmetadata=library"];
        let first = CompilerRun::of(&self.call(&of_library, &flags), supervisor)?;
        if !first.outcome.succeeded() {
            return Ok(first);
        }
        let archive = self.build_folder.join("libsolution.rlib");
        fs::rename(plain.placeholders.executable(), &archive)?;
        let mut link = OsString::from(format!("--extern={}=", library.name));
        link.push(&archive);
        let mut of_program = plain.clone();
        of_program.flags.push(link);
        let mut run = self.attempt(&of_program, supervisor)?;
        run.outcome.reads.merge(first.outcome.reads);
        files::discard(&archive);
        Ok(run)
    }
}

//! Turns sources into programs, and reuses a build while its inputs are the same.

mod cache;
mod cargo;
mod compile;
mod decoded;
mod depfile;
mod diagnostics;
mod included;
mod mirror;
mod origins;
mod precompiled;
mod prune;
mod runnable;
mod toolchain;
mod tracer;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use self::cache::{CacheEntry, Unrecorded};
use self::cargo::Recipes;
pub use self::cargo::{Manifest, stand_in_for_rustc};
use self::precompiled::Precompiled;
pub use self::runnable::Runnable;
use self::toolchain::{Toolchain, Toolchains};
use crate::inputs::{Disk, Inputs};
use crate::language::rust;
use crate::model::{Detail, Profile, Program, Size, Time};
use crate::process::{Outcome, Stop, Supervisor};
use crate::sandbox::Permit;
use crate::store::Entry;
use crate::support::cancel::Cancel;
use crate::support::memo::Memo;
use crate::support::{files, space};

/// More than any solution's executable takes.
const LINKER_SPACE: Size = Size::mib(256);

#[derive(Debug, Clone)]
pub enum Failure {
    /// CE.
    Compile {
        message: String,
        detail: Box<Detail>,
    },
    /// The compiler or the interpreter that it needs is not installed.
    MissingTool(String),
    /// It is in a dialect of its language that is not supported.
    Dialect(String),
    /// JE.
    Judge(String),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Judge(format!("{:#}", error.into()))
    }
}

impl Failure {
    /// CE, with no word from a compiler.
    fn of_source(message: String) -> Self {
        Self::Compile {
            message,
            detail: Box::default(),
        }
    }

    /// JE. `sign` is what shows that the compiler was killed.
    fn killed(sign: &str) -> Self {
        Self::Judge(format!(
            "something outside the judge ended the compiler ({sign}); is the machine short of memory?"
        ))
    }

    pub fn message(&self) -> &str {
        let (Self::Compile { message, .. }
        | Self::MissingTool(message)
        | Self::Dialect(message)
        | Self::Judge(message)) = self;
        message
    }
}

#[derive(Clone)]
pub struct Built {
    pub result: Result<Runnable, Failure>,
    /// A failed build has them too, so that `--watch` knows when to try again.
    pub inputs: Inputs,
}

/// Serves one command: what it learns of tools and files is not looked up again.
pub struct Builder {
    pub disk: Disk,
    time_limit: Duration,
    cancel: Cancel,
    toolchains: Toolchains,
    unrecorded: Unrecorded,
    manifests: Memo<PathBuf, Result<Arc<Manifest>, String>>,
    recipes: Recipes,
    precompiled: Precompiled,
    /// By language.
    extra_variables: Memo<String, Option<(&'static str, &'static str)>>,
    /// By interpreter and folder.
    namesakes: Memo<(PathBuf, PathBuf), String>,
}

impl Builder {
    pub fn new(disk: Disk, time_limit: Duration, cancel: &Cancel) -> Self {
        let (toolchains, unrecorded, manifests, recipes, extra_variables, namesakes) =
            Default::default();
        let (cancel, precompiled) = (
            cancel.clone(),
            Precompiled::new(disk.store.plain_path(Entry::Precompiled)),
        );
        Self {
            disk,
            time_limit,
            cancel,
            toolchains,
            unrecorded,
            manifests,
            recipes,
            precompiled,
            extra_variables,
            namesakes,
        }
    }

    /// Groups the indices of `programs` that are built together. Cargo's come first, as they take longest.
    pub fn batches(&self, programs: &[&Program]) -> Vec<Vec<usize>> {
        let (mut packages, mut numbers) = (Vec::<Vec<usize>>::new(), HashMap::new());
        let mut singles = Vec::new();
        for (index, program) in programs.iter().enumerate() {
            match self.manifest_of(program) {
                Ok(Some(manifest)) if manifest.may_hold(&program.main) => {
                    let home = cargo::home_of(&manifest.path, program, &self.disk);
                    let number = *numbers.entry(home).or_insert(packages.len());
                    packages.resize(numbers.len(), Vec::new());
                    packages[number].push(index);
                }
                _ => singles.push(vec![index]),
            }
        }
        singles
            .iter()
            .for_each(|batch| self.foresee(programs[batch[0]]));
        packages.into_iter().chain(singles).collect()
    }

    /// Builds one of [`Builder::batches`], with a result for each program.
    pub fn build(&self, batch: &[&Program], supervisor: &mut Supervisor) -> Vec<Built> {
        // A program that is no target stays a lone file, as it was when it was written. A module may use the package.
        let uses_package = |manifest: &Arc<Manifest>| {
            manifest.may_hold(&batch[0].main)
                || (manifest.has_package()
                    && (batch[0].profile == Profile::Author || batch[0].is_module()))
        };
        if let Some(built) = self.build_around_links(batch, supervisor) {
            return built;
        }
        let built =
            self.manifest_of(batch[0])
                .and_then(|manifest| match manifest.filter(uses_package) {
                    Some(manifest) => cargo::build(self, &manifest, batch, supervisor),
                    None => batch
                        .iter()
                        .map(|program| self.build_alone(program, supervisor))
                        .collect(),
                });
        let mut built = built.unwrap_or_else(|failure| {
            vec![
                Built {
                    result: Err(failure),
                    inputs: Inputs::default()
                };
                batch.len()
            ]
        });
        let tracer = built
            .iter()
            .any(|it| it.result.is_ok())
            .then(|| self.tracer(batch[0], supervisor))
            .flatten();
        for Built { result, .. } in &mut built {
            if let (Ok(runnable), Some(tracer)) = (&mut *result, &tracer) {
                runnable.preload(tracer);
            }
            if let Some(folder) = result
                .as_ref()
                .err()
                .and_then(|failure| self.full_folder(failure))
            {
                *result = Err(Failure::Judge(space::advice(&folder)));
            }
        }
        built
    }

    /// `None` unless a sandbox refuses one of the programs' links. That one is then CE.
    fn build_around_links(
        &self,
        batch: &[&Program],
        supervisor: &mut Supervisor,
    ) -> Option<Vec<Built>> {
        let refusal = |program: &Program| {
            program
                .sources()
                .chain(program.parts())
                .find_map(|it| self.check_link(it).err())
        };
        batch.iter().find_map(|program| refusal(program))?;
        let build = |program: &&Program| match refusal(program) {
            Some(failure) => Built {
                result: Err(failure),
                inputs: Inputs::default(),
            },
            None => self.build(&[program], supervisor).remove(0),
        };
        Some(batch.iter().map(build).collect())
    }

    fn check_link(&self, source: &Path) -> Result<(), Failure> {
        let refused = |why| Failure::of_source(format!("{why}, which the sandbox does not follow"));
        self.disk.sandbox.as_ref().map_or(Ok(()), |sandbox| {
            sandbox.check_link(source).map_err(refused)
        })
    }

    /// In a sandbox: its tools and its own files.
    fn permit(&self, program: &Program, toolchain: &Toolchain) -> Option<Permit> {
        Some(
            self.disk
                .sandbox
                .as_ref()?
                .for_program(program, toolchain.permit.clone()?),
        )
    }

    /// Call it after a series of builds, or some of them will be made again.
    pub fn finish(&self) {
        self.unrecorded.record(&self.disk);
        self.precompiled.finish();
    }

    /// The folder whose disk is to blame for the failure, if one is. A compiler removes what it could not finish.
    fn full_folder(&self, failure: &Failure) -> Option<PathBuf> {
        let folders = [self.disk.store.folder().to_owned(), std::env::temp_dir()].into_iter();
        match failure {
            Failure::Judge(why) if space::is_complaint(why) => {
                folders.min_by_key(|folder| space::free_bytes(folder))
            }
            Failure::Compile { detail, .. } => {
                // A linker writes through a mapping, so a full disk kills it with SIGBUS.
                let was_killed = detail
                    .compiler
                    .iter()
                    .flat_map(|it| &it.lines)
                    .any(|line| line.contains("Bus error"));
                let is_tight =
                    |folder: &Path| was_killed && space::free_bytes(folder) < LINKER_SPACE.0;
                folders
                    .into_iter()
                    .find(|folder| space::is_full(folder) || is_tight(folder))
            }
            _ => None,
        }
    }

    /// The nearest one.
    fn manifest_of(&self, program: &Program) -> Result<Option<Arc<Manifest>>, Failure> {
        let root = &self.disk.root;
        let Some(path) = rust::cargo_manifest(program, root).filter(|_| program.included.is_none())
        else {
            return Ok(None);
        };
        let read = || {
            Manifest::read(&path)
                .map(Arc::new)
                .map_err(|error| format!("{}: {error:#}", files::shown(&path, root)))
        };
        self.manifests
            .get(path.clone(), read)
            .map(Some)
            .map_err(Failure::Judge)
    }

    fn build_alone(
        &self,
        program: &Program,
        supervisor: &mut Supervisor,
    ) -> Result<Built, Failure> {
        let toolchain = self.toolchains.of(program, &self.disk, supervisor)?;
        let entry = CacheEntry::of(program, &self.disk);
        let build = match entry
            .current()
            .filter(|build| build.inputs.command == toolchain.digest)
        {
            Some(build) => build,
            None => {
                let (folder, mut inputs) = (entry.new_folder()?, Inputs::new(toolchain.digest));
                match compile::compile(
                    self,
                    program,
                    &toolchain,
                    folder.path(),
                    &mut inputs,
                    supervisor,
                ) {
                    Ok(()) => entry.keep(folder, inputs, &self.unrecorded)?,
                    Err(failure) => {
                        files::discard(folder.path());
                        return Ok(Built {
                            result: Err(failure),
                            inputs,
                        });
                    }
                }
            }
        };
        Ok(Built {
            result: Ok(self.runnable(program, Some(&toolchain), &entry.folder_of(&build))),
            inputs: build.inputs,
        })
    }
}

/// A compiler that had to be stopped says nothing of the source, so it gets a message of ours.
fn check_finished(outcome: &Outcome, time_limit: Duration) -> Result<(), Failure> {
    let message = match outcome.stopped {
        None if outcome.may_have_been_killed() => {
            return Err(Failure::killed(&outcome.end.in_brief()));
        }
        None => return Ok(()),
        Some(Stop::Cancelled) => return Err(Failure::Judge("the build was cancelled".into())),
        Some(Stop::Starved) => {
            return Err(Failure::Judge(
                "the machine is too busy to finish the build".into(),
            ));
        }
        Some(Stop::Cpu | Stop::Wall) => {
            format!(
                "the build did not finish in {}; `build-time-limit` sets that",
                Time(time_limit)
            )
        }
        Some(Stop::Memory) => "the compiler ran out of memory".into(),
        Some(Stop::Output) => "the compiler wrote without end".into(),
    };
    Err(Failure::of_source(message))
}

//! Turns sources into programs, and reuses a build while its inputs are the same.

mod cache;
mod cargo;
mod compile;
mod depfile;
mod diagnostics;
mod runnable;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use self::cache::CacheEntry;
pub use self::cargo::Manifest;
pub use self::runnable::Runnable;
use self::toolchain::Toolchains;
use crate::inputs::{Disk, Inputs};
use crate::model::{Detail, Program, Time};
use crate::process::{Outcome, Stop, Supervisor};
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::support::memo::Memo;

#[derive(Debug, Clone)]
pub enum Failure {
    /// CE.
    Compile { message: String, detail: Box<Detail> },
    /// The compiler or the interpreter is not installed.
    MissingTool(String),
    /// JE.
    Judge(String),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Judge(format!("{:#}", error.into()))
    }
}

impl Failure {
    pub fn message(&self) -> &str {
        let (Self::Compile { message, .. } | Self::MissingTool(message) | Self::Judge(message)) = self;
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
    manifests: Memo<PathBuf, Result<Arc<Manifest>, String>>,
    /// By language.
    extra_variables: Memo<String, Option<(&'static str, &'static str)>>,
}

impl Builder {
    pub fn new(disk: Disk, time_limit: Duration, cancel: &Cancel) -> Self {
        let (toolchains, manifests, extra_variables) = Default::default();
        Self { disk, time_limit, cancel: cancel.clone(), toolchains, manifests, extra_variables }
    }

    /// Groups the indices of `programs` that are built together. Cargo's come first, as they take longest.
    pub fn batches(&self, programs: &[&Program]) -> Vec<Vec<usize>> {
        let (mut packages, mut singles) = (Vec::<(PathBuf, Vec<usize>)>::new(), Vec::new());
        for (index, program) in programs.iter().enumerate() {
            match self.manifest_of(program) {
                Ok(Some(manifest)) => match packages.iter_mut().find(|(path, _)| *path == manifest.path) {
                    Some((_, batch)) => batch.push(index),
                    None => packages.push((manifest.path.clone(), vec![index])),
                },
                _ => singles.push(vec![index]),
            }
        }
        packages.into_iter().map(|(_, batch)| batch).chain(singles).collect()
    }

    /// Builds one of [`Builder::batches`], with a result for each program.
    pub fn build(&self, batch: &[&Program], supervisor: &mut Supervisor) -> Vec<Built> {
        let built = self.manifest_of(batch[0]).and_then(|manifest| match manifest {
            Some(manifest) => cargo::build(self, &manifest.path, batch, supervisor),
            None => Ok(vec![self.build_alone(batch[0], supervisor)?]),
        });
        built.unwrap_or_else(|failure| vec![Built { result: Err(failure), inputs: Inputs::default() }; batch.len()])
    }

    /// The manifest that may have the program as a target.
    fn manifest_of(&self, program: &Program) -> Result<Option<Arc<Manifest>>, Failure> {
        let root = &self.disk.root;
        let Some(path) = program.family().cargo_manifest(program, root) else { return Ok(None) };
        let read =
            || Manifest::read(&path).map(Arc::new).map_err(|error| format!("{}: {error:#}", files::shown(&path, root)));
        let manifest = self.manifests.get(path.clone(), read).map_err(Failure::Judge)?;
        Ok(manifest.may_build(&program.main).then_some(manifest))
    }

    fn build_alone(&self, program: &Program, supervisor: &mut Supervisor) -> Result<Built, Failure> {
        let toolchain = self.toolchains.of(program, &self.disk.root, supervisor)?;
        let entry = CacheEntry::of(program, &self.disk);
        let build = match entry.current().filter(|build| build.inputs.command == toolchain.digest) {
            Some(build) => build,
            None => {
                let (folder, mut inputs) = (entry.new_folder()?, Inputs::new(toolchain.digest));
                match compile::compile(self, program, &toolchain, folder.path(), &mut inputs, supervisor) {
                    Ok(()) => entry.keep(folder, inputs)?,
                    Err(failure) => return Ok(Built { result: Err(failure), inputs }),
                }
            }
        };
        Ok(Built {
            result: Ok(self.runnable(program, toolchain.interpreter, &entry.folder_of(&build))),
            inputs: build.inputs,
        })
    }
}

/// A compiler that had to be stopped says nothing of the source, so it gets a message of ours.
fn check_finished(outcome: &Outcome, time_limit: Duration) -> Result<(), Failure> {
    let message = match outcome.stopped {
        None => return Ok(()),
        Some(Stop::Cancelled) => return Err(Failure::Judge("the build was cancelled".into())),
        Some(Stop::Cpu | Stop::Wall) => {
            format!("the build did not finish in {}; `build-time-limit` sets that", Time(time_limit))
        }
        Some(Stop::Memory) => "the compiler ran out of memory".into(),
        Some(Stop::Output) => "the compiler wrote without end".into(),
    };
    Err(Failure::Compile { message, detail: Box::default() })
}

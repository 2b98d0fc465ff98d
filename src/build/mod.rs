//! Turns sources into programs, and remembers the result by content.

mod cargo;
mod compile;
mod diagnostics;
mod go;
mod inputs;
mod manifest;
mod roaming;
mod runnable;
mod slot;
mod staging;
mod surroundings;
mod toolchain;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use self::manifest::Manifests;
pub use self::manifest::{Manifest, Target};
use self::runnable::Placeholders;
pub use self::runnable::Runnable;
use self::slot::{Record, Slot};
use self::surroundings::{Surroundings, Surveys};
use self::toolchain::{Toolchain, Toolchains};
use crate::model::{Detail, Program, Time};
use crate::process::{Outcome, Stop, Supervisor};
use crate::support::cancel::Cancel;
use crate::support::digest::{Digest, Hasher};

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

pub type Built = Result<Runnable, Failure>;

/// Where and how to build.
pub struct Site {
    pub root: PathBuf,
    pub state: PathBuf,
    pub time_limit: Duration,
    /// Case files and their folders, which are no part of a program that lies around them.
    pub cases: HashSet<PathBuf>,
    /// The problems' folders.
    pub problems: HashSet<PathBuf>,
    /// Helper code that any solution may use.
    pub shared: Vec<PathBuf>,
}

/// Serves one run: what it learns of tools and folders is not looked up again.
pub struct Builder {
    site: Site,
    cancel: Cancel,
    toolchains: Toolchains,
    manifests: Manifests,
    surveys: Surveys,
}

impl Builder {
    pub fn new(site: Site, cancel: &Cancel) -> Self {
        Self {
            site,
            cancel: cancel.clone(),
            toolchains: Toolchains::default(),
            manifests: Manifests::default(),
            surveys: Surveys::default(),
        }
    }

    /// Groups the indices of `programs` that one call builds. Cargo's come first, as they take longest.
    pub fn batches(&self, programs: &[&Program]) -> Vec<Vec<usize>> {
        // Features hold for a whole call, so targets that need other ones are built apart.
        let mut packages: Vec<(_, Vec<usize>)> = Vec::new();
        let mut singles = Vec::new();
        for (index, program) in programs.iter().enumerate() {
            match self.manifests.target_of(program, &self.site.root) {
                Ok(Some((manifest, target))) => {
                    let call = (manifest.path.clone(), manifest.features_of(&target).to_vec());
                    match packages.iter_mut().find(|(other, _)| *other == call) {
                        Some((_, batch)) => batch.push(index),
                        None => packages.push((call, vec![index])),
                    }
                }
                _ => singles.push(vec![index]),
            }
        }
        packages.into_iter().map(|(_, batch)| batch).chain(singles).collect()
    }

    /// Builds one of [`Builder::batches`], with a result for each program.
    pub fn build(&self, batch: &[&Program], supervisor: &mut Supervisor) -> Vec<Built> {
        match self.manifests.target_of(batch[0], &self.site.root) {
            Ok(Some((manifest, _))) => cargo::build(self, &manifest, batch, supervisor),
            Ok(None) => vec![self.build_alone(batch[0], supervisor)],
            Err(message) => vec![Err(Failure::Judge(message))],
        }
    }

    fn build_alone(&self, program: &Program, supervisor: &mut Supervisor) -> Built {
        let language = &program.language;
        let toolchain = self.toolchains.of(program, &self.site.root, supervisor)?;
        let surroundings = if language.builds_with("{depfile}") {
            Surroundings::default()
        } else {
            self.surveys.around(program, &self.site)
        };
        // A syntax check reads only the sources, though a run may read whatever lies beside them.
        let is_compiled = language.builds_with("{exe}") || language.builds_with("{dir}");
        let recipe = Hasher::default()
            .part(format!("{language:?}"))
            .digest(toolchain.digest)
            .digest(if is_compiled { surroundings.digest() } else { Digest::default() })
            .finish();

        let slot = Slot::of(program, &self.site);
        let record = match slot.current().filter(|record| record.recipe == recipe) {
            Some(record) => record,
            None => {
                let started = SystemTime::now();
                let folder = slot.new_folder()?;
                let inputs = compile::compile(self, program, &toolchain, folder.path(), supervisor)?;
                slot.keep(folder, recipe, inputs, started)?
            }
        };
        Ok(self.runnable(program, &toolchain, &slot, &record, surroundings))
    }

    fn runnable(
        &self,
        program: &Program,
        toolchain: &Toolchain,
        slot: &Slot<'_>,
        record: &Record,
        near: Surroundings,
    ) -> Runnable {
        let places = self.placeholders(program, &slot.folder_of(record));
        let surroundings = self.surveys.widen(near, program, record.may_roam, &self.site);
        Runnable::new(program, toolchain, places, record, surroundings)
    }

    fn placeholders(&self, program: &Program, folder: &Path) -> Placeholders {
        Placeholders::new(program, &self.site.root, folder)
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

/// Computes each value once, and makes other threads wait only for the key that they need.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K: std::hash::Hash + Eq, V: Clone> Memo<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = self.0.lock().unwrap().entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

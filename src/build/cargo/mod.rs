//! Builds the programs of one Cargo package: its binary targets, and the modules that use it.
//!
//! One call serves many programs, so all that it reads would tie each to all the others. The compiler's depfiles give a
//! program's sources, and observing gives only the installed files.

mod binaries;
mod confined;
mod crate_modules;
mod lock_file;
mod manifest;
mod module_tree;
mod modules;
mod package;
mod recipe;
mod recipe_cache;
mod repairs;
mod report;
mod timestamps;
mod wrapper;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use tempfile::TempDir;

pub use self::manifest::Manifest;
pub use self::package::home_of;
use self::package::{Package, SETTINGS_FILES, cargo_home};
pub use self::recipe::Recipes;
pub use self::wrapper::stand_in_for_rustc;
use super::cache::CacheEntry;
use super::depfile::Depfile;
use super::runnable::EXECUTABLE;
use super::toolchain::Toolchain;
use super::{Builder, Built, Failure};
use crate::inputs::{Aspect, Inputs};
use crate::language::rust::entry::CHOICE_VARIABLE;
use crate::model::{DataPlace, Program};
use crate::process::Supervisor;
use crate::support::digest::Hasher;
use crate::support::{files, links};

/// The compiler's codes for a dependency whose file is not what it should be.
const UNREADABLE_LIBRARY: [&str; 3] = ["E0460", "E0463", "E0786"];

/// What the compiler made of a program.
struct Product {
    /// A folder with the executable.
    result: Result<TempDir, Failure>,
    inputs: Inputs,
}

/// A program, with its place in the batch.
type Job<'a> = (usize, &'a Program);
/// By place in the batch.
type Products = HashMap<usize, Product>;

pub fn build(
    builder: &Builder,
    manifest: &Manifest,
    batch: &[&Program],
    supervisor: &mut Supervisor,
) -> Result<Vec<Built>, Failure> {
    let disk = &builder.disk;
    let package = Package::new(builder, manifest, batch[0])?;
    let entries: Vec<_> = batch
        .iter()
        .map(|program| CacheEntry::of(program, disk))
        .collect();
    let mut builds: Vec<_> = entries.iter().map(CacheEntry::current).collect();
    let targets = package.targets(supervisor)?;
    let make = |is_wanted: &dyn Fn(usize) -> bool, supervisor: &mut Supervisor| {
        let jobs: Vec<_> = batch
            .iter()
            .copied()
            .enumerate()
            .filter(|(index, _)| is_wanted(*index))
            .collect();
        // In one call of Cargo each target could read the others, so a sandbox builds them as it does modules.
        let together = if disk.sandbox.is_some() {
            &[]
        } else {
            &jobs[..]
        };
        let mut products = package.make_binaries(together, &targets, supervisor)?;
        let others: Vec<_> = jobs
            .into_iter()
            .filter(|(index, _)| !products.contains_key(index))
            .collect();
        products.extend(package.make_modules(&others, &targets, supervisor)?);
        Ok::<_, Failure>(products)
    };

    // An edited program is built whatever the compiler's version is, so that is asked meanwhile.
    let (toolchain, edited) = std::thread::scope(|scope| {
        let mut other = supervisor.another();
        let toolchain = scope.spawn(move || builder.toolchains.of(batch[0], disk, &mut other));
        let edited = make(&|index| builds[index].is_none(), supervisor);
        (
            toolchain
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            edited,
        )
    });
    // Cargo's products need no interpreter, whatever the language's own `run` is.
    let toolchain = Toolchain {
        interpreter: None,
        ..toolchain?
    };
    let command = Hasher::default()
        .digest(toolchain.digest)
        .value(&(&package.profile, cargo_home()))
        .finish();
    let mut products = make(
        &|index| {
            builds[index]
                .as_ref()
                .is_some_and(|it| it.inputs.command != command)
        },
        supervisor,
    )?;
    products.extend(edited?);

    let mut built = Vec::new();
    for (index, program) in batch.iter().enumerate() {
        let build = match (products.remove(&index), builds[index].take()) {
            (
                Some(Product {
                    result: Ok(folder),
                    mut inputs,
                }),
                _,
            ) => {
                inputs.command = command;
                inputs.extend(&package.installed.lock().unwrap());
                entries[index].keep(folder, inputs, &builder.unrecorded)?
            }
            (
                Some(Product {
                    result: Err(failure),
                    inputs,
                }),
                _,
            ) => {
                built.push(Built {
                    result: Err(failure),
                    inputs,
                });
                continue;
            }
            (None, Some(build)) if build.inputs.command == command => build,
            // It is neither a target nor a module.
            (None, _) => {
                built.push(builder.build_alone(program, supervisor)?);
                continue;
            }
        };
        let runnable =
            builder.runnable(program, Some(&toolchain), &entries[index].folder_of(&build));
        let mut runnable = runnable.with_variable(CHOICE_VARIABLE, package.key_of(program));
        if program.data_place == DataPlace::BesideSource {
            // As under `cargo run`. Its working folder stands for the package's.
            runnable = runnable.with_variable("CARGO_MANIFEST_DIR", ".".into());
        }
        built.push(Built {
            result: Ok(runnable),
            inputs: build.inputs,
        });
    }
    Ok(built)
}

impl Package<'_> {
    /// Tells a module from the others that are built into one executable with it.
    fn key_of(&self, program: &Program) -> String {
        Hasher::default()
            .value(&(files::shown(&program.main, self.folder()), &program.entry))
            .finish()
            .to_string()
    }

    /// A new folder for the program's cache entry, which holds this executable.
    fn keep_executable(&self, program: &Program, executable: &Path) -> Result<TempDir, Failure> {
        let folder = CacheEntry::of(program, &self.builder.disk).new_folder()?;
        let copy = folder.path().join(EXECUTABLE);
        fs::hard_link(executable, &copy).or_else(|_| fs::copy(executable, &copy).map(drop))?;
        Ok(folder)
    }

    /// The files that a build has reported, and the settings that govern them.
    fn inputs(&self, reported: &Depfile) -> Inputs {
        let (disk, mut inputs) = (&self.builder.disk, Inputs::default());
        for (path, aspect) in reported.paths(&disk.root, disk) {
            inputs.add(&path, aspect, disk);
        }
        reported.add_variables_to(&mut inputs, disk);
        let sources: Vec<_> = reported
            .files
            .iter()
            .map(|file| disk.root.join(file))
            .collect();
        let folders: BTreeSet<_> = sources
            .iter()
            .flat_map(|source| source.ancestors().skip(1))
            .collect();
        let above_sources = folders
            .into_iter()
            .flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name)));
        for file in above_sources.chain(self.settings_files()) {
            if disk.tracks(&links::resolved(file.clone())) {
                inputs.add(&file, Aspect::Content, disk);
            }
        }
        inputs
    }

    /// A failed build may not say what it read, so any helper may mend it.
    fn failed(&self, failure: Failure, mut inputs: Inputs) -> Product {
        inputs.add(&self.builder.disk.root, Aspect::Helpers, &self.builder.disk);
        Product {
            result: Err(failure),
            inputs,
        }
    }

    fn compile_error(&self, errors: &str, program: &Program) -> Failure {
        super::diagnostics::failure(
            errors,
            "failed",
            program,
            &self.builder.disk,
            Some(self.folder()),
            &[],
        )
    }
}

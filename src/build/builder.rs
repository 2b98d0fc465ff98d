//! Chooses how each program is built, and whether it must be.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use super::cache::{BuildRecord, CacheEntry, PendingRecords, Product};
use super::cargo::{self, Manifest, Packages};
use super::compile::compile;
use super::context::BuildContext;
use super::failure::Failure;
use super::launch::Launcher;
use super::precompiled::Precompiled;
use super::runnable::Runnable;
use super::toolchain::{Toolchain, Toolchains};
use super::{prune, tracer};
use crate::inputs::{Disk, Inputs};
use crate::model::Program;
use crate::process::Supervisor;
use crate::support::cancel::Cancel;
use crate::support::files;

/// Serves one command: what it learns of tools and files is not looked up again.
pub struct Builder {
    pub disk: Disk,
    time_limit: Duration,
    cancel: Cancel,
    toolchains: Toolchains,
    packages: Packages,
    precompiled: Precompiled,
    launcher: Launcher,
    pending: PendingRecords,
}

#[derive(Clone)]
pub struct Built {
    pub result: Result<Runnable, Failure>,
    /// A failed build has inputs too, so that `--watch` knows when to try again.
    pub inputs: Inputs,
}

impl Builder {
    pub fn new(disk: Disk, time_limit: Duration, cancel: &Cancel) -> Self {
        Self {
            precompiled: Precompiled::new(&disk.store),
            disk,
            time_limit,
            cancel: cancel.clone(),
            toolchains: Toolchains::default(),
            packages: Packages::default(),
            launcher: Launcher::default(),
            pending: PendingRecords::default(),
        }
    }

    /// Groups the indices of the programs that are built together. Those are the modules of one
    /// Cargo package. They come first, as they take longest.
    pub fn batches(&self, programs: &[&Program]) -> Vec<Vec<usize>> {
        let mut batches: Vec<Vec<usize>> = Vec::new();
        let mut batch_of_package: HashMap<PathBuf, usize> = HashMap::new();
        let mut singles = Vec::new();
        for (index, program) in programs.iter().enumerate() {
            match self.packages.manifest_of(program, &self.disk.root) {
                Ok(Some(manifest)) if manifest.may_be_a_module(&program.main) => {
                    let package = cargo::store_folder(&manifest.path, program, &self.disk);
                    let batch = *batch_of_package.entry(package).or_insert(batches.len());
                    if batch == batches.len() {
                        batches.push(Vec::new());
                    }
                    batches[batch].push(index);
                }
                _ => singles.push(vec![index]),
            }
        }
        batches.extend(singles);
        batches
    }

    /// Builds one of [`Builder::batches`], with a result for each program.
    pub fn build(&self, batch: &[&Program], supervisor: &mut Supervisor) -> Vec<Built> {
        if batch.iter().all(|it| self.check_links(it).is_ok()) {
            return self.build_allowed(batch, supervisor);
        }
        let mut results = Vec::new();
        for program in batch {
            match self.check_links(program) {
                Ok(()) => results.extend(self.build_allowed(&[program], supervisor)),
                Err(failure) => results.push(Built::failed(failure)),
            }
        }
        results
    }

    /// Call this after a series of builds, or some of them will be made again.
    pub fn finish(&self) {
        self.pending.save(&self.disk);
        self.precompiled.finish();
    }

    /// Drops the builds that nothing uses. `programs` are all those of the root, in which no other
    /// judge may be at work.
    pub fn prune(&self, programs: &[&Program]) {
        self.precompiled.prune();
        self.disk.lists.prune(programs.len());
        prune::builds(programs, &self.disk);
        prune::cargo_folders(programs, &self.disk);
    }

    fn context(&self) -> BuildContext<'_> {
        BuildContext {
            disk: &self.disk,
            time_limit: self.time_limit,
            cancel: &self.cancel,
            toolchains: &self.toolchains,
        }
    }

    fn check_links(&self, program: &Program) -> Result<(), Failure> {
        for source in program.sources().chain(program.parts()) {
            self.context().check_link(source)?;
        }
        Ok(())
    }

    fn build_allowed(&self, batch: &[&Program], supervisor: &mut Supervisor) -> Vec<Built> {
        let mut results = match self.try_build(batch, supervisor) {
            Ok(results) => results,
            Err(failure) => vec![Built::failed(failure); batch.len()],
        };
        let mut tracer = None;
        if results.iter().any(|built| built.result.is_ok()) {
            tracer = tracer::library_for(batch[0], self.context(), supervisor);
        }
        for built in &mut results {
            match (&mut built.result, &tracer) {
                (Ok(runnable), Some(tracer)) => runnable.preload(tracer),
                (Ok(_), None) => {}
                (Err(failure), _) => *failure = failure.clone().or_full_disk(&self.disk.store),
            }
        }
        results
    }

    fn try_build(
        &self,
        batch: &[&Program],
        supervisor: &mut Supervisor,
    ) -> Result<Vec<Built>, Failure> {
        if let Some(manifest) = self.packages.manifest_of(batch[0], &self.disk.root)?
            && manifest.may_serve(batch[0])
        {
            return self.build_in_package(&manifest, batch, supervisor);
        }
        batch
            .iter()
            .map(|program| self.build_alone(program, supervisor))
            .collect()
    }

    fn build_alone(
        &self,
        program: &Program,
        supervisor: &mut Supervisor,
    ) -> Result<Built, Failure> {
        let context = self.context();
        let toolchain = context.toolchain(program, supervisor)?;
        let entry = CacheEntry::of(program, &self.disk);
        if let Some(record) = entry.reusable(toolchain.digest) {
            return Ok(self.ready_to_run(&entry, &toolchain, record));
        }

        let folder = entry.new_folder()?;
        let mut inputs = Inputs::new(toolchain.digest);
        let result = compile(
            program,
            &toolchain,
            folder.path(),
            &mut inputs,
            context,
            &self.precompiled,
            supervisor,
        );
        if result.is_err() {
            // A build may leave folders that a plain removal cannot enter.
            files::discard(folder.path());
        }
        let product = Product {
            folder: result.map(|()| folder),
            inputs,
        };
        self.keep(&entry, &toolchain, product)
    }

    fn build_in_package(
        &self,
        manifest: &Manifest,
        batch: &[&Program],
        supervisor: &mut Supervisor,
    ) -> Result<Vec<Built>, Failure> {
        let package = self
            .packages
            .open(manifest, batch[0], self.context(), supervisor)?;
        let mut cached = Vec::new();
        let mut stale = Vec::new();
        for (index, &program) in batch.iter().enumerate() {
            let entry = CacheEntry::of(program, &self.disk);
            let record = entry.reusable(package.command_digest());
            if record.is_none() {
                stale.push((index, program));
            }
            cached.push((entry, record));
        }
        let mut products = self.packages.compile(&package, &stale, supervisor)?;

        let mut results = Vec::new();
        for (index, (entry, record)) in cached.into_iter().enumerate() {
            let mut built = match (record, products.remove(&index)) {
                (Some(record), _) => self.ready_to_run(&entry, &package.toolchain, record),
                (None, Some(product)) => self.keep(&entry, &package.toolchain, product)?,
                // The program is neither a target nor a module.
                (None, None) => {
                    results.push(self.build_alone(entry.program, supervisor)?);
                    continue;
                }
            };
            if let Ok(runnable) = &mut built.result {
                for (name, value) in package.run_variables(entry.program) {
                    runnable.set_variable(name, value);
                }
            }
            results.push(built);
        }
        Ok(results)
    }

    fn keep(
        &self,
        entry: &CacheEntry<'_>,
        toolchain: &Toolchain,
        product: Product,
    ) -> Result<Built, Failure> {
        match product.folder {
            Ok(folder) => {
                let record = entry.keep(folder, product.inputs, &self.pending)?;
                Ok(self.ready_to_run(entry, toolchain, record))
            }
            Err(failure) => Ok(Built {
                result: Err(failure),
                inputs: product.inputs,
            }),
        }
    }

    fn ready_to_run(
        &self,
        entry: &CacheEntry<'_>,
        toolchain: &Toolchain,
        record: BuildRecord,
    ) -> Built {
        let folder = entry.folder_of(&record);
        let runnable = self
            .launcher
            .runnable(entry.program, toolchain, &folder, self.context());
        Built {
            result: Ok(runnable),
            inputs: record.inputs,
        }
    }
}

impl Built {
    /// For a failure that came before any file was read.
    fn failed(failure: Failure) -> Self {
        Self {
            result: Err(failure),
            inputs: Inputs::default(),
        }
    }
}

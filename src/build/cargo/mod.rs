//! Builds the targets of one Cargo package in one call.
//!
//! One call serves many targets, so observing it would tie each to all the others. Cargo's own depfiles are used.

mod manifest;
mod package;
mod report;
mod timestamps;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub use self::manifest::Manifest;
pub use self::package::{FOLDER, home_of};
use self::package::{PROFILE, Package, SETTINGS_FILES, Target};
use self::report::Report;
use self::timestamps::Timestamps;
use super::cache::CacheEntry;
use super::runnable::EXECUTABLE;
use super::{Builder, Built, Failure, depfile, diagnostics, toolchain};
use crate::inputs::{Aspect, Inputs};
use crate::model::Program;
use crate::process::Supervisor;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// The compiler's codes for a dependency whose file is not what it should be.
const UNREADABLE_LIBRARY: [&str; 3] = ["E0460", "E0463", "E0786"];

/// What one call made of a target.
struct Product {
    /// A folder with the executable.
    result: Result<TempDir, Failure>,
    inputs: Inputs,
}

pub fn build(
    builder: &Builder,
    manifest: &Path,
    batch: &[&Program],
    supervisor: &mut Supervisor,
) -> Result<Vec<Built>, Failure> {
    let disk = &builder.disk;
    let package = Package::new(builder, manifest, toolchain::find("cargo", batch[0], &disk.root)?);
    let entries: Vec<_> = batch.iter().map(|program| CacheEntry::of(program, disk)).collect();
    let mut builds: Vec<_> = entries.iter().map(CacheEntry::current).collect();
    let all_targets = package.targets(supervisor)?;
    let by_source: HashMap<_, _> = all_targets.iter().rev().map(|it| (package.folder().join(&it.source), it)).collect();
    let target_of = |program: &Program| by_source.get(&program.main).copied();
    let make = |is_wanted: &dyn Fn(usize) -> bool, supervisor: &mut Supervisor| {
        let wanted = batch.iter().map(|&program| Some((program, target_of(program)?))).enumerate();
        package.make(
            &wanted.map(|(index, job)| job.filter(|_| is_wanted(index))).collect::<Vec<_>>(),
            &all_targets,
            supervisor,
        )
    };

    // An edited target needs Cargo whatever the compiler's version is, so that is asked meanwhile.
    let (toolchain, edited) = std::thread::scope(|scope| {
        let mut other = supervisor.another();
        let toolchain = scope.spawn(move || builder.toolchains.of(batch[0], &disk.root, &mut other));
        let edited = make(&|index| builds[index].is_none(), supervisor);
        (toolchain.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), edited)
    });
    let command = Hasher::default().digest(toolchain?.digest).value(&PROFILE).finish();
    let outdated = make(&|index| builds[index].as_ref().is_some_and(|it| it.inputs.command != command), supervisor)?;

    let mut built = Vec::new();
    for (index, (edited, outdated)) in edited?.into_iter().zip(outdated).enumerate() {
        let build = match (edited.or(outdated), builds[index].take()) {
            (Some(Product { result: Ok(folder), mut inputs }), _) => {
                inputs.command = command;
                entries[index].keep(folder, inputs, &builder.unrecorded)?
            }
            (Some(Product { result: Err(failure), inputs }), _) => {
                built.push(Built { result: Err(failure), inputs });
                continue;
            }
            (None, Some(build)) if build.inputs.command == command => build,
            // Cargo does not count it among its targets.
            (None, _) => {
                built.push(builder.build_alone(batch[index], supervisor)?);
                continue;
            }
        };
        let runnable = builder.runnable(batch[index], None, &entries[index].folder_of(&build));
        built.push(Built { result: Ok(runnable), inputs: build.inputs });
    }
    Ok(built)
}

impl Package<'_> {
    /// Gives a product for each job that is there.
    fn make(
        &self,
        jobs: &[Option<(&Program, &Target)>],
        all_targets: &[Target],
        supervisor: &mut Supervisor,
    ) -> Result<Vec<Option<Product>>, Failure> {
        let mut products: Vec<_> = jobs.iter().map(|_| None).collect();
        // Features hold for a whole call, so targets that need other ones are built apart.
        for features in jobs.iter().flatten().map(|(_, target)| &target.features).collect::<BTreeSet<_>>() {
            let alike = || jobs.iter().map(|job| job.filter(|(_, target)| target.features == *features));
            let targets: Vec<_> = alike().flatten().map(|(_, target)| target).collect();
            let _lock = files::lock(&self.home.join("lock"), &self.builder.cancel)?;
            let timestamps = Timestamps::check(self, all_targets, supervisor)?;
            let report = self.build_soundly(&targets, &timestamps, supervisor)?;
            let variables = report::variables(&self.target_folder());
            for (product, job) in products.iter_mut().zip(alike()) {
                let Some((program, target)) = job else { continue };
                let inputs = self.inputs(program, target, &report, &variables);
                *product = Some(Product { result: self.executable(program, target, &report), inputs });
            }
            timestamps.store(self, &report, products.iter().flatten().map(|product| &product.inputs))?;
        }
        Ok(products)
    }

    /// Starts afresh if a file in Cargo's folder turns out to be damaged.
    fn build_soundly(
        &self,
        targets: &[&Target],
        timestamps: &Timestamps,
        supervisor: &mut Supervisor,
    ) -> Result<Report, Failure> {
        let mut run = || {
            // One `--bin` each: `--bins` builds nothing once any target's file is gone.
            let selection = targets.iter().flat_map(|target| ["--bin", &target.name]);
            let features = targets[0].features.iter().flat_map(|name| ["--features", name]);
            let arguments = ["build", "--keep-going", "--message-format=json"].into_iter().chain(selection);
            let outcome = self.run_in_profile(arguments.chain(features), supervisor)?;
            Ok(Report::new(supervisor.printed(&outcome)?, &outcome.stderr_tail))
        };
        let report = run()?;
        let is_damaged = |(name, (file, was_reused)): (&String, &(PathBuf, bool))| {
            *was_reused && Digest::of_file(file).ok().as_ref() != timestamps.executables.get(name)
        };
        let has_damaged_library =
            report.errors.values().any(|errors| UNREADABLE_LIBRARY.iter().any(|code| errors.contains(code)));
        if !has_damaged_library && !report.executables.iter().any(is_damaged) {
            return Ok(report);
        }
        let _ = fs::remove_dir_all(self.target_folder());
        run()
    }

    fn executable(&self, program: &Program, target: &Target, report: &Report) -> Result<TempDir, Failure> {
        let disk = &self.builder.disk;
        let Some((executable, _)) = report.executables.get(&target.name) else {
            return Err(match report.errors_of(&target.name) {
                Some(errors) => diagnostics::failure(errors, "failed", program, &disk.root, Some(self.folder())),
                None => Failure::Judge(format!("Cargo failed: {}", report.complaint)),
            });
        };
        let folder = CacheEntry::of(program, disk).new_folder()?;
        let copy = folder.path().join(EXECUTABLE);
        fs::hard_link(executable, &copy).or_else(|_| fs::copy(executable, &copy).map(drop))?;
        Ok(folder)
    }

    fn inputs(&self, program: &Program, target: &Target, report: &Report, variables: &BTreeSet<String>) -> Inputs {
        let (disk, mut inputs) = (&self.builder.disk, Inputs::default());
        let mut reported = match report.executables.get(&target.name) {
            Some((executable, _)) => depfile::read(&executable.with_added_extension("d")),
            None => {
                // Cargo does not say what a failed build read.
                inputs.add(&disk.root, Aspect::Helpers, disk);
                depfile::Depfile::default()
            }
        };
        reported.files.extend([program.main.clone()].into_iter().chain(report.watched_folders.clone()));
        reported.variables.extend(variables.iter().cloned());
        reported.add_to(&mut inputs, &disk.root, disk);

        let sources: Vec<_> = reported.files.iter().map(|file| disk.root.join(file)).collect();
        let folders: BTreeSet<_> = sources.iter().flat_map(|source| source.ancestors().skip(1)).collect();
        for file in folders.into_iter().flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name))) {
            if !files::normalized(&file).starts_with(&disk.state) && (disk.holds(&file) || file.exists()) {
                inputs.add(&file, Aspect::Content, disk);
            }
        }
        inputs
    }
}

//! Builds the binary targets of a package in one call of Cargo.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use super::package::{Package, Target};
use super::report::{self, Report};
use super::timestamps::Timestamps;
use super::{Job, Product, Products, UNREADABLE_LIBRARY};
use crate::build::{Failure, decoded};
use crate::language::rust::NO_MAIN;
use crate::model::Program;
use crate::process::Supervisor;
use crate::support::digest::Digest;
use crate::support::files;

impl Package<'_> {
    /// Gives no product for a job that is no target, or that turns out to be a module.
    pub(super) fn make_binaries(
        &self,
        jobs: &[Job<'_>],
        all_targets: &[Target],
        supervisor: &mut Supervisor,
    ) -> Result<Products, Failure> {
        let binaries = all_targets.iter().rev().filter(|target| !target.is_library);
        let by_source: HashMap<_, _> = binaries
            .map(|target| (self.source_of(target), target))
            .collect();
        // Cargo would refuse a source in UTF-16, which is built as a module is.
        let jobs = jobs
            .iter()
            .filter(|(_, program)| !decoded::is_utf_16(&program.main));
        let jobs: Vec<_> = jobs
            .filter_map(|&job| Some((job, *by_source.get(&job.1.main)?)))
            .collect();
        let mut products = Products::new();
        // Features hold for a whole call, so targets that need other ones are built apart.
        for features in jobs
            .iter()
            .map(|(_, target)| &target.features)
            .collect::<BTreeSet<_>>()
        {
            let alike = || {
                jobs.iter()
                    .filter(|(_, target)| target.features == *features)
            };
            let targets: Vec<_> = alike().map(|&(_, target)| target).collect();
            let _lock = files::lock(&self.lock_file(), &self.builder.cancel)?;
            let timestamps = Timestamps::check(self, all_targets, supervisor)?;
            let report = self.build_soundly(&targets, &timestamps, supervisor)?;
            let variables = report::variables(&self.target_folder());
            for &((index, program), target) in alike() {
                let lacks_main = report
                    .errors
                    .get(&target.name)
                    .is_some_and(|errors| errors.contains(NO_MAIN));
                if !(lacks_main && program.is_module()) {
                    products.insert(index, self.binary(program, target, &report, &variables));
                }
            }
            timestamps.store(
                self,
                &report,
                products.values().map(|product| &product.inputs),
            )?;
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
            let features = targets[0]
                .features
                .iter()
                .flat_map(|name| ["--features", name]);
            let arguments = ["build", "--keep-going", "--message-format=json"]
                .into_iter()
                .chain(selection);
            self.run_in_profile(arguments.chain(features), &[], supervisor)
        };
        let report = run()?;
        let is_damaged = |(name, (file, was_reused)): (&String, &(PathBuf, bool))| {
            *was_reused && Digest::of_file(file).ok().as_ref() != timestamps.executables.get(name)
        };
        let has_damaged_library = report
            .errors
            .values()
            .any(|errors| UNREADABLE_LIBRARY.iter().any(|code| errors.contains(code)));
        if !has_damaged_library && !report.executables.iter().any(is_damaged) {
            return Ok(report);
        }
        let _ = fs::remove_dir_all(self.target_folder());
        run()
    }

    fn binary(
        &self,
        program: &Program,
        target: &Target,
        report: &Report,
        variables: &BTreeSet<String>,
    ) -> Product {
        let executable = report.executables.get(&target.name).map(|(file, _)| file);
        let mut reported = executable
            .map(|file| self.read_depfile(&file.with_added_extension("d")))
            .unwrap_or_default();
        reported.files.extend(
            [program.main.clone()]
                .into_iter()
                .chain(report.watched_folders.clone()),
        );
        reported.variables.extend(variables.iter().cloned());
        let inputs = self.inputs(&reported);
        match (executable, report.errors_of(&target.name)) {
            (Some(executable), _) => Product {
                result: self.keep_executable(program, executable),
                inputs,
            },
            (None, Some(errors)) => self.failed(self.compile_error(errors, program), inputs),
            (None, None) => self.failed(report.failure(), inputs),
        }
    }
}

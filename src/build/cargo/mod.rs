//! Builds the targets of one Cargo package in one call.

mod ledger;
mod report;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use self::ledger::Ledger;
use self::report::Report;
use super::slot::{Record, Slot};
use super::surroundings::Surroundings;
use super::toolchain::{self, Toolchain};
use super::{Builder, Built, Failure, Manifest, check_finished, diagnostics, inputs};
use crate::model::Program;
use crate::process::{Budget, Command, Job, Outcome, Supervisor};
use crate::support::digest::{self, Digest};
use crate::support::files;

/// A profile of their own, so that tuning `release` cannot slow solutions' builds or change their verdicts.
const PROFILE: [&str; 8] = [
    "inherits='dev'",
    "opt-level=3",
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=true",
    "incremental=false",
    "codegen-units=16",
    "panic='unwind'",
];
/// One call may download and build every dependency.
const TIME_LIMIT_FACTOR: u32 = 10;
/// The compiler's codes for a dependency whose file is not what it should be.
const UNREADABLE_LIBRARY: [&str; 3] = ["E0460", "E0463", "E0786"];
const MESSAGE_BYTES: u64 = 16 << 20;
/// Files that steer Cargo from a source's folder or any above it.
const STEERING: [&str; 5] = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "rust-toolchain.toml", "rust-toolchain"];

struct Package<'a> {
    builder: &'a Builder,
    manifest: &'a Manifest,
    cargo: PathBuf,
    /// Holds Cargo's target folder, the ledger and the lock.
    home: PathBuf,
}

/// What one call made of a target.
struct Product {
    folder: tempfile::TempDir,
    inputs: Vec<PathBuf>,
    started: SystemTime,
}

/// By the program's place in the batch.
type Products = Vec<(usize, Result<Product, Failure>)>;

pub fn build(builder: &Builder, manifest: &Manifest, batch: &[&Program], supervisor: &mut Supervisor) -> Vec<Built> {
    let site = &builder.site;
    let package = toolchain::find("cargo", batch[0], &site.root).map(|cargo| {
        let home = site.state.join("cargo").join(Digest::of(files::shown(&manifest.path, &site.root)).to_string());
        Package { builder, manifest, cargo, home }
    });
    package
        .and_then(|package| package.build(batch, supervisor))
        .unwrap_or_else(|failure| vec![Err(failure); batch.len()])
}

impl Package<'_> {
    fn build(&self, batch: &[&Program], supervisor: &mut Supervisor) -> Result<Vec<Built>, Failure> {
        let (builder, site) = (self.builder, &self.builder.site);
        let slots: Vec<_> = batch.iter().map(|program| Slot::of(program, site)).collect();
        let mut records: Vec<Option<Result<Record, Failure>>> =
            slots.iter().map(|slot| slot.current().map(Ok)).collect();

        // An edited target needs Cargo whatever the compiler's version is, so that is asked meanwhile.
        let (toolchain, edited) = std::thread::scope(|scope| {
            let toolchain =
                scope.spawn(|| builder.toolchains.of(batch[0], &site.root, &mut Supervisor::new(&builder.cancel)));
            let edited = self.make_missing(batch, &records, supervisor);
            (toolchain.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), edited)
        });
        let recipe = digest::Hasher::default().digest(toolchain?.digest).part(PROFILE.concat()).finish();
        let keep = |records: &mut [Option<_>], products: Products| {
            for (index, product) in products {
                records[index] = Some(product.and_then(|product| {
                    Ok(slots[index].keep(product.folder, recipe, product.inputs, product.started)?)
                }));
            }
        };
        keep(&mut records, edited?);
        for record in &mut records {
            record.take_if(|record| record.as_ref().is_ok_and(|record| record.recipe != recipe));
        }
        let outdated = self.make_missing(batch, &records, supervisor)?;
        keep(&mut records, outdated);

        let runnable = |index: usize, record: Record| {
            builder.runnable(batch[index], &Toolchain::default(), &slots[index], &record, Surroundings::default())
        };
        Ok(records
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(index, record)| record.map(|record| runnable(index, record)))
            .collect())
    }

    /// Runs Cargo for the programs that have no record, if there are any.
    fn make_missing<T>(
        &self,
        batch: &[&Program],
        records: &[Option<T>],
        supervisor: &mut Supervisor,
    ) -> Result<Products, Failure> {
        let missing = (0..batch.len()).filter(|&index| records[index].is_none());
        let targets: Vec<_> =
            missing.map(|index| (index, self.manifest.target_of(&batch[index].main).unwrap_or_default())).collect();
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        let root = &self.builder.site.root;
        fs::create_dir_all(&self.home)?;
        let _lock = files::lock(&self.home.join("lock"), &self.builder.cancel)?;
        let mut ledger = self.take_ledger(supervisor)?;

        let started = SystemTime::now();
        let names: Vec<_> = targets.iter().map(|(_, name)| name.as_str()).collect();
        let mut report = self.run_build(&names, supervisor)?;
        let is_damaged = |(name, (file, fresh)): (&String, &(PathBuf, bool))| {
            *fresh && Digest::of_file(file).ok().as_ref() != ledger.executables.get(name)
        };
        let has_damaged_library =
            report.errors.values().any(|errors| UNREADABLE_LIBRARY.iter().any(|code| errors.contains(code)));
        if has_damaged_library || report.executables.iter().any(is_damaged) {
            self.wipe();
            report = self.run_build(&names, supervisor)?;
        }

        let products: Vec<_> =
            targets.iter().map(|(index, name)| (*index, self.product(batch[*index], name, &report, started))).collect();
        ledger.executables.extend(
            report.executables.iter().filter_map(|(name, (file, _))| Some((name.clone(), Digest::of_file(file).ok()?))),
        );
        // Libraries may have been built even if no target was.
        let libraries = report.libraries.iter().flat_map(|folder| files::own_files(folder));
        let inputs: Vec<_> = products
            .iter()
            .flat_map(|(_, product)| product)
            .flat_map(|product| product.inputs.clone())
            .chain(libraries)
            .collect();
        let saved_meanwhile =
            inputs.iter().any(|input| !input.ends_with("Cargo.lock") && files::changed_since(input, started));
        ledger.refresh(root, inputs.into_iter());
        if !saved_meanwhile {
            digest::store(&self.home.join("ledger"), &ledger)?;
            let _ = fs::remove_file(self.home.join("unfinished"));
        }
        Ok(products)
    }

    /// Cleans what Cargo would wrongly reuse. Until a new ledger is stored, the package counts as unknown.
    fn take_ledger(&self, supervisor: &mut Supervisor) -> Result<Ledger, Failure> {
        let unfinished = self.home.join("unfinished");
        let ledger: Option<Ledger> = digest::load(&self.home.join("ledger"));
        let changes = ledger.as_ref().map(|ledger| ledger.hidden_changes(&self.builder.site.root)).unwrap_or_default();
        let is_own = |path: &PathBuf| {
            path.starts_with(self.manifest.folder()) || STEERING.iter().any(|name| path.ends_with(name))
        };
        let was_unfinished = unfinished.exists();
        let doubts_all = (ledger.is_none() && !was_unfinished) || !changes.iter().all(is_own);
        let has_moved = ledger.as_ref().is_some_and(|ledger| ledger.root != self.builder.site.root);
        let doubts_package = was_unfinished || has_moved || !changes.is_empty();
        if doubts_all
            || (doubts_package && !self.run(["clean", "--package", &self.manifest.package], supervisor)?.succeeded())
        {
            self.wipe();
        }
        fs::write(unfinished, "")?;
        Ok(ledger.unwrap_or_default())
    }

    fn wipe(&self) {
        let _ = fs::remove_dir_all(self.home.join("target"));
    }

    fn run<'a>(
        &self,
        arguments: impl IntoIterator<Item = &'a str>,
        supervisor: &mut Supervisor,
    ) -> Result<Outcome, Failure> {
        let site = &self.builder.site;
        let mut args: Vec<OsString> = vec![self.cargo.clone().into()];
        args.extend(arguments.into_iter().chain(["--quiet", "--color=never", "--profile=judge"]).map(OsString::from));
        args.extend(PROFILE.map(|setting| format!("--config=profile.judge.{setting}").into()));
        args.extend([
            "--manifest-path".into(),
            self.manifest.path.clone().into(),
            "--target-dir".into(),
            self.home.join("target").into(),
        ]);
        let time_limit = site.time_limit * TIME_LIMIT_FACTOR;
        let command = Command { args, env: toolchain::inherited_environment().collect() };
        let outcome =
            supervisor.run(Job { folder: Some(&site.root), ..Job::new(command, Budget::for_tool(time_limit)) })?;
        check_finished(&outcome, time_limit).map(|()| outcome)
    }

    fn run_build(&self, targets: &[&str], supervisor: &mut Supervisor) -> Result<Report, Failure> {
        // One `--bin` each: `--bins` builds nothing once any target's file is gone.
        let features = self.manifest.features_of(targets[0]).iter().flat_map(|name| ["--features", name]);
        let selection = targets.iter().flat_map(|name| ["--bin", name]).chain(features);
        let outcome =
            self.run(["build", "--keep-going", "--message-format=json"].into_iter().chain(selection), supervisor)?;
        Ok(Report::new(&supervisor.printed(&outcome, MESSAGE_BYTES)?, &outcome.stderr_tail))
    }

    fn product(
        &self,
        program: &Program,
        target: &str,
        report: &Report,
        started: SystemTime,
    ) -> Result<Product, Failure> {
        let site = &self.builder.site;
        let Some((executable, _)) = report.executables.get(target) else {
            return Err(match report.errors.get(target).or(report.errors.get("")) {
                Some(errors) => {
                    diagnostics::failure(errors, "failed", program, &site.root, Some(self.manifest.folder()))
                }
                None => Failure::Judge(format!("Cargo failed: {}", report.complaint)),
            });
        };
        let folder = Slot::of(program, site).new_folder()?;
        let copy = self.builder.placeholders(program, folder.path()).exe();
        fs::hard_link(executable, &copy).or_else(|_| fs::copy(executable, &copy).map(drop))?;

        let mut depfile = executable.clone().into_os_string();
        depfile.push(".d");
        let listed = inputs::listed_in(Path::new(&depfile)).into_iter().map(|path| site.root.join(path));
        let mut inputs: Vec<_> = listed.chain([program.main.clone(), self.manifest.build_script.clone()]).collect();
        let folders: BTreeSet<_> = inputs.iter().flat_map(|input| input.ancestors().skip(1)).collect();
        let steering = folders.into_iter().flat_map(|folder| STEERING.map(|name| folder.join(name)));
        let steering: Vec<_> = steering.filter(|file| file.starts_with(&site.root) || file.exists()).collect();
        inputs.extend(steering);
        inputs.extend(self.manifest.is_watched_whole().then(|| self.manifest.folder().to_owned()));
        let folders: Vec<_> = inputs.iter().filter(|input| input.is_dir()).cloned().collect();
        inputs.extend(folders.iter().flat_map(|folder| files::own_files(folder)));
        Ok(Product { folder, inputs, started })
    }
}

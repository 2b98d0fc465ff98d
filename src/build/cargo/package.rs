//! Runs Cargo on one package, and asks it for the package's targets.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cargo_metadata::MetadataCommand;
use serde::{Deserialize, Serialize};

use super::{Manifest, report};
use crate::build::{Builder, Failure, check_finished, toolchain};
use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::Program;
use crate::process::{Command, Outcome, Supervisor};
use crate::sandbox::Permit;
use crate::support::digest::{self, Hasher};
use crate::support::files;

/// Solutions have a profile of their own, so that tuning `release` cannot slow their builds or change their verdicts.
const PROFILE: &[&str] = &[
    "inherits='dev'",
    "opt-level=3",
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=true",
    "incremental=false",
    "codegen-units=16",
    "panic='unwind'",
];
/// A collection is built as by `cargo run --release`, since its code may rely on that. Linking stays quick.
const COLLECTION_PROFILE: &[&str] = &["inherits='release'", "debug=false", "lto=false", "incremental=false"];
/// Added to either, for a build with checks.
const CHECKS: &[&str] = &["debug-assertions=true", "overflow-checks=true", "debug='line-tables-only'", "strip=false"];
/// One call may download and build every dependency.
pub const TIME_LIMIT_FACTOR: u32 = 10;
pub const FOLDER: &str = "cargo";
/// Tells the build script of `problems/` that no test is being built.
const JUDGING: &str = "JUDGE_BUILD";
/// Files that change what Cargo does with the sources in their folder and below it.
pub const SETTINGS_FILES: [&str; 7] = [
    "Cargo.toml",
    "Cargo.lock",
    "build.rs",
    ".cargo/config.toml",
    ".cargo/config",
    "rust-toolchain.toml",
    "rust-toolchain",
];

pub struct Package<'a> {
    pub builder: &'a Builder,
    pub manifest: &'a Path,
    pub crate_folders: Vec<PathBuf>,
    /// Its toolchain and its profile serve all the programs that are built with it.
    pub first_program: &'a Program,
    cargo: PathBuf,
    pub profile: Vec<&'static str>,
    /// The judge's folder for this package. It holds Cargo's target folder.
    pub home: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    pub package: String,
    pub name: String,
    /// Otherwise it is a binary.
    pub is_library: bool,
    /// From the package's folder.
    pub source: OsString,
    /// Those that it cannot be built without.
    pub features: Vec<String>,
}

pub fn home_of(manifest: &Path, program: &Program, disk: &Disk) -> PathBuf {
    let profile = (program.is_in_collection, program.language.is_checked, disk.sandbox.is_some());
    let name = Hasher::default().value(&(files::shown(manifest, &disk.root), profile)).finish();
    disk.state.join(FOLDER).join(name.to_string())
}

impl<'a> Package<'a> {
    /// As it is built for `program`.
    pub fn new(builder: &'a Builder, manifest: &'a Manifest, program: &'a Program) -> Result<Self, Failure> {
        let profile = if program.is_in_collection { COLLECTION_PROFILE } else { PROFILE };
        Ok(Self {
            builder,
            manifest: &manifest.path,
            crate_folders: manifest.crate_folders(),
            first_program: program,
            cargo: toolchain::find("cargo", program, &builder.disk.root)?,
            profile: [profile, if program.language.is_checked { CHECKS } else { &[] }].concat(),
            home: home_of(&manifest.path, program, &builder.disk),
        })
    }

    pub fn source_of(&self, target: &Target) -> PathBuf {
        self.folder().join(&target.source)
    }

    pub fn folder(&self) -> &'a Path {
        self.manifest.parent().unwrap_or(self.manifest)
    }

    /// Each place where one of the `SETTINGS_FILES` would count.
    pub fn settings_files(&self) -> impl Iterator<Item = PathBuf> {
        self.folder().ancestors().flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name)))
    }

    /// Whoever changes the target folder holds this alone.
    pub fn lock_file(&self) -> PathBuf {
        self.home.join("lock")
    }

    pub fn target_folder(&self) -> PathBuf {
        self.home.join("target")
    }

    /// Cargo's answer is kept for as long as the manifest and `src/` are the same.
    pub fn targets(&self, supervisor: &mut Supervisor) -> Result<Vec<Target>, Failure> {
        let (disk, file) = (&self.builder.disk, self.home.join("targets"));
        if let Some((_, targets)) = digest::load::<(Inputs, _)>(&file).filter(|(inputs, _)| inputs.is_current(disk)) {
            return Ok(targets);
        }
        let question = ["metadata", "--no-deps", "--format-version=1"].map(OsString::from);
        let outcome = self.run(question, &[], self.permit().as_ref(), supervisor)?;
        if !outcome.succeeded() {
            return Err(Failure::Judge(format!("Cargo failed: {}", report::complaint(&outcome.stderr_tail))));
        }
        let metadata = MetadataCommand::parse(std::io::read_to_string(supervisor.printed(&outcome)?)?)?;
        let mut targets = Vec::new();
        for package in metadata.packages.iter().filter(|package| package.manifest_path == self.manifest) {
            let is_library =
                |it: &cargo_metadata::Target| it.is_lib() || it.is_rlib() || it.is_cdylib() || it.is_staticlib();
            targets.extend(package.targets.iter().filter(|it| it.is_bin() || is_library(it)).map(|target| Target {
                is_library: is_library(target),
                package: package.name.to_string(),
                name: target.name.clone(),
                source: files::relative(&files::normalized(target.src_path.as_ref()), self.folder()).into(),
                features: target.required_features.clone(),
            }));
        }
        let mut inputs = Inputs::default();
        inputs.add(self.manifest, Aspect::Content, disk);
        inputs.add(&self.folder().join("src"), Aspect::Tree, disk);
        Inputs::doubt_if_saved([&mut inputs], disk);
        digest::store(&file, &(inputs, &targets))?;
        Ok(targets)
    }

    /// For the commands that act on the target folder. They get the variables of `env` too.
    pub fn run_in_profile<'s>(
        &self,
        arguments: impl IntoIterator<Item = &'s str>,
        env: &[(OsString, OsString)],
        supervisor: &mut Supervisor,
    ) -> Result<Outcome, Failure> {
        let mut arguments: Vec<_> = arguments.into_iter().map(OsString::from).collect();
        let profile = self.profile.iter().map(|setting| format!("--config=profile.judge.{setting}").into());
        arguments
            .splice(1..1, profile.chain(["--profile=judge".into(), "--target-dir".into(), self.target_argument()]));
        self.run(arguments, env, self.permit().as_ref(), supervisor)
    }

    /// Relative, because Cargo would take braces in the root's name for a placeholder. Spell it the same way
    /// everywhere: Cargo would take two spellings for two folders, and wait for its own lock.
    fn target_argument(&self) -> OsString {
        files::path_between(self.folder(), &self.target_folder()).into()
    }

    /// The first argument is Cargo's command. The judge's own options follow it, so that they come before any `--`.
    pub(super) fn run(
        &self,
        arguments: impl IntoIterator<Item = OsString>,
        env: &[(OsString, OsString)],
        permit: Option<&Permit>,
        supervisor: &mut Supervisor,
    ) -> Result<Outcome, Failure> {
        let root = &self.builder.disk.root;
        let common = ["--quiet".into(), "--color=never".into(), "--manifest-path".into(), self.manifest.into()];
        // The user's settings must not move the files that tell the judge what a build read.
        let places = [
            ("CARGO_BUILD_BUILD_DIR".into(), self.target_argument()),
            ("CARGO_BUILD_DEP_INFO_BASEDIR".into(), root.into()),
        ];
        let mut args: Vec<_> = [self.cargo.clone().into()].into_iter().chain(arguments).collect();
        args.splice(2..2, common.into_iter().chain(permit.map(|_| "--offline".into())));
        let own = places.into_iter().chain([(JUDGING.into(), "1".into())]).chain(env.iter().cloned());
        let command = Command { args, env: toolchain::environment(permit, own) };
        let time_limit = self.builder.time_limit * TIME_LIMIT_FACTOR;
        // Cargo looks for its settings from its working folder upwards.
        let outcome = supervisor.run(toolchain::job(command, time_limit, self.folder(), permit))?;
        check_finished(&outcome, time_limit).map(|()| outcome)
    }
}

//! Runs Cargo on one package, and asks it for the package's targets.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use cargo_metadata::MetadataCommand;
use serde::{Deserialize, Serialize};

use super::report::{self, Report};
use super::{Manifest, wrapper};
use crate::build::{Builder, Failure, check_finished, toolchain};
use crate::inputs::{Aspect, Disk, Inputs};
use crate::model::{Profile, Program};
use crate::process::{Command, Outcome, Reads, Right, Supervisor};
use crate::sandbox::Permit;
use crate::store::{Entry, record};
use crate::support::digest::Hasher;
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
const COLLECTION_PROFILE: &[&str] = &[
    "inherits='release'",
    "debug=false",
    "lto=false",
    "incremental=false",
];
/// Added to either, for a build with checks.
const CHECKS: &[&str] = &[
    "debug-assertions=true",
    "overflow-checks=true",
    "debug='line-tables-only'",
    "strip=false",
];
/// One call may download and build every dependency.
pub const TIME_LIMIT_FACTOR: u32 = 10;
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
    /// Where its `Cargo.lock` belongs. It is known once the targets are.
    workspace: OnceLock<PathBuf>,
    /// The installed files that its builds have used so far, which Cargo does not follow.
    pub installed: Mutex<Inputs>,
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

#[derive(Serialize, Deserialize)]
struct Outline {
    targets: Vec<Target>,
    /// The workspace's folder, from the package's.
    workspace: OsString,
}

pub fn cargo_home() -> Option<PathBuf> {
    files::tool_home("CARGO_HOME", ".cargo")
}

pub fn home_of(manifest: &Path, program: &Program, disk: &Disk) -> PathBuf {
    let profile = (
        program.profile,
        program.language.is_checked,
        disk.sandbox.is_some(),
    );
    let name = Hasher::default()
        .value(&(files::shown(manifest, &disk.root), profile))
        .finish();
    disk.store.plain_path(Entry::Cargo).join(name.to_string())
}

impl<'a> Package<'a> {
    /// As it is built for `program`.
    pub fn new(
        builder: &'a Builder,
        manifest: &'a Manifest,
        program: &'a Program,
    ) -> Result<Self, Failure> {
        let profile = if program.profile == Profile::Author {
            COLLECTION_PROFILE
        } else {
            PROFILE
        };
        Ok(Self {
            builder,
            manifest: &manifest.path,
            crate_folders: manifest.crate_folders(),
            first_program: program,
            cargo: toolchain::find("cargo", program, &builder.disk.root)?,
            profile: [
                profile,
                if program.language.is_checked {
                    CHECKS
                } else {
                    &[]
                },
            ]
            .concat(),
            home: home_of(&manifest.path, program, &builder.disk),
            workspace: OnceLock::new(),
            installed: Mutex::default(),
        })
    }

    pub fn source_of(&self, target: &Target) -> PathBuf {
        self.folder().join(&target.source)
    }

    pub fn folder(&self) -> &'a Path {
        self.manifest.parent().unwrap_or(self.manifest)
    }

    pub fn workspace_folder(&self) -> &Path {
        self.workspace.get().map_or(self.folder(), PathBuf::as_path)
    }

    /// Each place where one of the `SETTINGS_FILES` would count, and the user's own settings for Cargo.
    pub fn settings_files(&self) -> impl Iterator<Item = PathBuf> {
        let above = self
            .folder()
            .ancestors()
            .flat_map(|folder| SETTINGS_FILES.map(|name| folder.join(name)));
        above.chain(
            cargo_home()
                .into_iter()
                .flat_map(|home| ["config.toml", "config"].map(|name| home.join(name))),
        )
    }

    /// Whoever changes the target folder holds this alone.
    pub fn lock_file(&self) -> PathBuf {
        self.home.join("lock")
    }

    pub fn target_folder(&self) -> PathBuf {
        self.home.join("target")
    }

    pub fn targets(&self, supervisor: &mut Supervisor) -> Result<Vec<Target>, Failure> {
        let Outline { targets, workspace } = self.outline(supervisor)?;
        let _ = self
            .workspace
            .set(files::normalized(&self.folder().join(workspace)));
        Ok(targets)
    }

    /// Cargo's answer is kept for as long as the manifests and `src/` are the same.
    fn outline(&self, supervisor: &mut Supervisor) -> Result<Outline, Failure> {
        let (disk, file) = (&self.builder.disk, self.home.join("targets"));
        if let Some((_, outline)) =
            record::load::<(Inputs, _)>(&file).filter(|(inputs, _)| inputs.is_current(disk))
        {
            return Ok(outline);
        }
        let question = ["metadata", "--no-deps", "--format-version=1"].map(OsString::from);
        let outcome = self.run(
            question,
            self.manifest,
            Vec::new(),
            self.permit(),
            supervisor,
        )?;
        if !outcome.succeeded() {
            return Err(Failure::Judge(format!(
                "Cargo failed: {}",
                report::complaint(&outcome.stderr_tail)
            )));
        }
        let metadata =
            MetadataCommand::parse(std::io::read_to_string(supervisor.printed(&outcome)?)?)?;
        let mut targets = Vec::new();
        for package in metadata
            .packages
            .iter()
            .filter(|package| package.manifest_path == self.manifest)
        {
            let is_library = |it: &cargo_metadata::Target| {
                it.is_lib() || it.is_rlib() || it.is_cdylib() || it.is_staticlib()
            };
            targets.extend(
                package
                    .targets
                    .iter()
                    .filter(|it| it.is_bin() || is_library(it))
                    .map(|target| Target {
                        is_library: is_library(target),
                        package: package.name.to_string(),
                        name: target.name.clone(),
                        source: files::relative(
                            &files::normalized(target.src_path.as_ref()),
                            self.folder(),
                        )
                        .into(),
                        features: target.required_features.clone(),
                    }),
            );
        }
        let mut inputs = Inputs::default();
        for folder in self.folder().ancestors() {
            inputs.add(&folder.join("Cargo.toml"), Aspect::Content, disk);
        }
        inputs.add(&self.folder().join("src"), Aspect::Tree, disk);
        Inputs::doubt_if_saved([&mut inputs], disk);
        let workspace = files::way_between(self.folder(), metadata.workspace_root.as_ref()).into();
        let outline = Outline { targets, workspace };
        record::save(&file, &(inputs, &outline))?;
        Ok(outline)
    }

    /// For the commands that act on the target folder, under the package's lock. They get the variables of `env` too.
    pub fn run_in_profile<'s>(
        &self,
        arguments: impl IntoIterator<Item = &'s str>,
        env: &[(OsString, OsString)],
        supervisor: &mut Supervisor,
    ) -> Result<Report, Failure> {
        let mut arguments: Vec<_> = arguments.into_iter().map(OsString::from).collect();
        let profile = self
            .profile
            .iter()
            .map(|setting| format!("--config=profile.judge.{setting}").into());
        let place = [
            "--profile=judge".into(),
            "--target-dir".into(),
            self.target_folder().into(),
        ];
        arguments.splice(1..1, profile.chain(place));

        let mirror = self.make_mirror(supervisor)?;
        let top = self.mirror_path();
        let manifest = top.join(files::relative(self.manifest, "/".as_ref()));
        let env = [env, &wrapper::environment(&top)?].concat();
        let permit = self
            .permit()
            .map(|permit| permit.with(&mirror.top, Right::List));
        let outcome = self.run(arguments, &manifest, env, permit, supervisor)?;
        self.note_installed(&outcome.reads);

        let mut messages = Vec::new();
        supervisor.printed(&outcome)?.read_to_end(&mut messages)?;
        let messages = wrapper::without_mirror(&messages, &top);
        let report = Report::new(
            &*messages,
            &wrapper::without_mirror(&outcome.stderr_tail, &top),
        );
        Ok(Report {
            succeeded: outcome.succeeded(),
            ..report
        })
    }

    /// Notes the files outside the root that a build opened, but for those that Cargo follows by itself.
    pub(super) fn note_installed(&self, reads: &Reads) {
        let (disk, cargo_home) = (&self.builder.disk, cargo_home().unwrap_or_default());
        let is_followed_by_cargo = |file: &Path| match file.strip_prefix(&cargo_home) {
            // `Cargo.lock` settles which versions are used.
            Ok(way) => way.starts_with("registry/index") || way.starts_with("git/db"),
            Err(_) => matches!(&*files::extension_of(file), "rs" | "toml" | "lock"),
        };
        let opened = reads
            .paths
            .iter()
            .filter(|(path, access)| access.was_opened && !reads.written.contains(*path));
        // Cargo starts the judge as its wrapper. The store's seal already follows the judge.
        let judge = std::env::current_exe().unwrap_or_default();
        let files = opened
            .map(|(path, _)| Path::new(path))
            .filter(|file| *file != judge);
        let files =
            files.filter(|file| !disk.holds(file) && !is_followed_by_cargo(file) && file.is_file());
        let used = Inputs::of_installed(files, disk);
        self.installed.lock().unwrap().extend(&used);
    }

    /// The first argument is Cargo's command. The judge's own options follow it, so that they come before any `--`.
    fn run(
        &self,
        arguments: impl IntoIterator<Item = OsString>,
        manifest: &Path,
        mut env: Vec<(OsString, OsString)>,
        permit: Option<Permit>,
        supervisor: &mut Supervisor,
    ) -> Result<Outcome, Failure> {
        let permit = permit.as_ref();
        let common = [
            "--quiet".into(),
            "--color=never".into(),
            "--manifest-path".into(),
            manifest.into(),
        ];
        let mut args: Vec<_> = [self.cargo.clone().into()]
            .into_iter()
            .chain(arguments)
            .collect();
        args.splice(
            2..2,
            common.into_iter().chain(permit.map(|_| "--offline".into())),
        );
        // The user's settings must not move the files that tell the judge what a build read.
        env.push(("CARGO_BUILD_BUILD_DIR".into(), self.target_folder().into()));
        env.push((
            "CARGO_BUILD_DEP_INFO_BASEDIR".into(),
            self.builder.disk.root.clone().into(),
        ));
        env.push((JUDGING.into(), "1".into()));
        let command = Command {
            args,
            env: toolchain::environment(permit, env),
        };
        let time_limit = self.builder.time_limit * TIME_LIMIT_FACTOR;
        // Cargo looks for its settings from its working folder upwards.
        let job = || toolchain::job(command.clone(), time_limit, self.folder(), permit);
        let outcome = toolchain::run_observed(supervisor, job)?;
        check_finished(&outcome, time_limit).map(|()| outcome)
    }
}

//! A Cargo package as the judge builds it: its folders, its profile, and what it may use.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io};

use super::manifest::Manifest;
use super::metadata::{CargoTarget, Metadata};
use crate::build::context::BuildContext;
use crate::build::depfile::Depfile;
use crate::build::failure::Failure;
use crate::build::toolchain::{self, Toolchain};
use crate::inputs::{Aspect, Disk, Inputs};
use crate::language::rust::entry::CHOICE_VARIABLE;
use crate::model::{DataPlace, Profile, Program};
use crate::process::{Reads, Right, Supervisor};
use crate::sandbox::SandboxAccess;
use crate::store::Entry;
use crate::support::digest::{Digest, Hasher};
use crate::support::{files, links};

/// Solutions have a profile of their own. So tuning `release` cannot slow their builds, or change
/// their verdicts.
const JUDGE_PROFILE: &[&str] = &[
    "inherits='dev'",
    "opt-level=3",
    "debug=false",
    "debug-assertions=false",
    "overflow-checks=true",
    "incremental=false",
    "codegen-units=16",
    "panic='unwind'",
];
/// A collection's code may rely on being built as by `cargo run --release`. Linking stays quick.
const AUTHOR_PROFILE: &[&str] = &[
    "inherits='release'",
    "debug=false",
    "lto=false",
    "incremental=false",
];
/// Added to either profile, for a build with checks.
const CHECKS: &[&str] = &[
    "debug-assertions=true",
    "overflow-checks=true",
    "debug='line-tables-only'",
    "strip=false",
];
/// Added after those, for a debugger.
const DEBUGGER: &[&str] = &["debug='full'", "opt-level=0"];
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

pub struct CargoPackage<'a> {
    pub context: BuildContext<'a>,
    pub manifest: &'a Manifest,
    /// Empty until Cargo has been asked.
    pub metadata: Arc<Metadata>,
    pub cargo: PathBuf,
    pub toolchain: Toolchain,
    pub profile: Vec<&'static str>,
    /// Cargo's options for other features than the default ones.
    pub feature_options: Vec<String>,
    /// The package's folder in the store, which holds Cargo's target folder.
    pub store_folder: PathBuf,
    /// The toolchain and the profile of this program serve all that are built with it.
    first_program: &'a Program,
    /// The installed files that the builds have used so far, which Cargo does not follow.
    installed: Mutex<Inputs>,
}

/// Where the store keeps a package, as it is built for this program.
pub fn store_folder(manifest: &Path, program: &Program, disk: &Disk) -> PathBuf {
    let name = Hasher::default()
        .value(&files::shown(manifest, &disk.root))
        .value(&profile_of(program))
        .value(&disk.sandbox.is_some())
        .finish();
    disk.store.plain_path(Entry::Cargo).join(name.to_string())
}

impl<'a> CargoPackage<'a> {
    pub fn new(
        manifest: &'a Manifest,
        program: &'a Program,
        context: BuildContext<'a>,
        supervisor: &mut Supervisor,
    ) -> Result<Self, Failure> {
        let cargo = toolchain::find("cargo", program, &context.disk.root)?;
        let mut toolchain = context.toolchain(program, supervisor)?;
        // The executables need no interpreter, whatever the language's own `run` is.
        toolchain.interpreter = None;
        Ok(Self {
            context,
            manifest,
            metadata: Arc::default(),
            cargo,
            toolchain,
            profile: profile_of(program),
            feature_options: Vec::new(),
            store_folder: store_folder(&manifest.path, program, context.disk),
            first_program: program,
            installed: Mutex::default(),
        })
    }

    /// It has a folder of its own in the store, so that neither build undoes the other.
    pub fn with_only_features(&self, features: &[String]) -> io::Result<Self> {
        let store_folder = self.store_folder.with_extension("lean");
        fs::create_dir_all(&store_folder)?;
        Ok(Self {
            metadata: self.metadata.clone(),
            cargo: self.cargo.clone(),
            toolchain: self.toolchain.clone(),
            profile: self.profile.clone(),
            feature_options: vec![
                "--no-default-features".into(),
                format!("--features={}", features.join(",")),
            ],
            store_folder,
            installed: Mutex::default(),
            ..*self
        })
    }

    pub fn folder(&self) -> &'a Path {
        self.manifest.path.parent().unwrap_or(&self.manifest.path)
    }

    pub fn source_of(&self, target: &CargoTarget) -> PathBuf {
        self.folder().join(&target.source)
    }

    /// The target whose root is this source.
    pub fn target_of(&self, source: &Path) -> Option<&CargoTarget> {
        let mut targets = self.metadata.targets.iter();
        targets.find(|target| self.source_of(target) == source)
    }

    pub fn target_folder(&self) -> PathBuf {
        self.store_folder.join("target")
    }

    /// Whoever changes the target folder holds this lock alone.
    pub fn target_folder_lock(&self) -> PathBuf {
        self.store_folder.join("lock")
    }

    /// For a whole crate, or for one call of Cargo, which may download and build every dependency.
    pub fn long_time_limit(&self) -> Duration {
        self.context.time_limit * 10
    }

    /// Of all that a build depends on, besides files.
    pub fn command_digest(&self) -> Digest {
        Hasher::default()
            .digest(self.toolchain.digest)
            .value(&self.profile)
            .value(&cargo_home())
            .finish()
    }

    /// Tells a module from the others that are built into one executable with it.
    pub fn module_key(&self, program: &Program) -> String {
        let path = files::shown(&program.main, self.folder());
        let digest = Hasher::default()
            .value(&path)
            .value(&program.entry)
            .finish();
        digest.to_string()
    }

    /// The variables that a program of this package runs with.
    pub fn run_variables(&self, program: &Program) -> Vec<(&'static str, String)> {
        let mut variables = vec![(CHOICE_VARIABLE, self.module_key(program))];
        if program.data_place == DataPlace::BesideSource {
            // `cargo run` sets this too. The program's working folder stands for the package's.
            variables.push(("CARGO_MANIFEST_DIR", ".".into()));
        }
        variables
    }

    /// What Cargo may use in a sandbox, where it writes only in the store's folder for the package.
    pub fn access(&self) -> Option<SandboxAccess> {
        let disk = self.context.disk;
        let sandbox = disk.sandbox.as_ref()?;
        let program = self.first_program;
        let installation = program.family().installation;
        let mut readable = installation.settings_and_packages(program, &disk.root);
        readable.extend(self.settings_files());
        // The whole of Cargo's home would take in `credentials.toml`.
        if let Some(home) = cargo_home() {
            readable.extend([home.join("registry"), home.join("git")]);
        }
        // The judge stands in for the compiler.
        readable.extend(std::env::current_exe());

        let rustc = toolchain::find("rustc", program, &disk.root).unwrap_or_default();
        let tools = [self.cargo.as_path(), &rustc];
        let _ = fs::create_dir_all(&self.store_folder);
        let access = sandbox.for_tools(tools, &readable);
        let access = access.with(&self.store_folder, Right::Write);
        Some(sandbox.for_package(&self.manifest.crate_folders(), access))
    }

    /// The files that a depfile lists, and the settings that govern them.
    pub fn inputs(&self, depfile: &Depfile) -> Inputs {
        let disk = self.context.disk;
        let mut inputs = Inputs::default();
        for (path, aspect) in depfile.paths(&disk.root, disk) {
            inputs.add(&path, aspect, disk);
        }
        depfile.add_variables_to(&mut inputs, disk);

        let mut folders = BTreeSet::new();
        for file in &depfile.files {
            folders.extend(disk.root.join(file).ancestors().skip(1).map(Path::to_owned));
        }
        let above_sources = folders.iter().flat_map(|folder| settings_files_in(folder));
        for file in above_sources.chain(self.settings_files()) {
            if disk.tracks(&links::resolved(file.clone())) {
                inputs.add(&file, Aspect::Content, disk);
            }
        }
        inputs
    }

    pub fn installed(&self) -> Inputs {
        self.installed.lock().unwrap().clone()
    }

    pub fn add_installed(&self, inputs: &Inputs) {
        self.installed.lock().unwrap().extend(inputs);
    }

    /// Notes the files outside the root that a build opened, but for those that Cargo follows.
    pub fn note_reads(&self, reads: &Reads) {
        let disk = self.context.disk;
        let cargo_home = cargo_home().unwrap_or_default();
        // Cargo starts the judge as its wrapper. The store's seal already follows the judge.
        let judge = std::env::current_exe().unwrap_or_default();
        let files = reads
            .paths
            .iter()
            .filter(|(path, access)| access.was_opened && !reads.written.contains(*path))
            .map(|(path, _)| Path::new(path))
            .filter(|path| !disk.holds(path) && !is_followed_by_cargo(path, &cargo_home))
            .filter(|path| *path != judge && path.is_file());
        self.add_installed(&Inputs::of_installed(files, disk));
    }

    /// Each place where one of the `SETTINGS_FILES` would count, and the user's settings for Cargo.
    fn settings_files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = self
            .folder()
            .ancestors()
            .flat_map(settings_files_in)
            .collect();
        if let Some(home) = cargo_home() {
            files.extend([home.join("config.toml"), home.join("config")]);
        }
        files
    }
}

fn profile_of(program: &Program) -> Vec<&'static str> {
    let mut settings = match program.profile {
        Profile::Judge => JUDGE_PROFILE.to_vec(),
        Profile::Author => AUTHOR_PROFILE.to_vec(),
    };
    if program.language.is_checked {
        settings.extend(CHECKS);
    }
    if program.language.is_for_a_debugger {
        settings.extend(DEBUGGER);
    }
    settings
}

fn cargo_home() -> Option<PathBuf> {
    files::tool_home("CARGO_HOME", ".cargo")
}

fn settings_files_in(folder: &Path) -> [PathBuf; SETTINGS_FILES.len()] {
    SETTINGS_FILES.map(|name| folder.join(name))
}

fn is_followed_by_cargo(file: &Path, cargo_home: &Path) -> bool {
    match file.strip_prefix(cargo_home) {
        // `Cargo.lock` settles which versions are used.
        Ok(inside) => inside.starts_with("registry/index") || inside.starts_with("git/db"),
        Err(_) => matches!(&*files::extension_of(file), "rs" | "toml" | "lock"),
    }
}

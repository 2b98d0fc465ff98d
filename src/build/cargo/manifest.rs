//! Where a manifest says that its crates are. With this, a Rust file that cannot be a target needs no call of Cargo.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::support::{clean, files};

#[derive(Debug, Deserialize)]
pub struct Manifest {
    #[serde(skip)]
    pub path: PathBuf,
    package: Option<Section>,
    lib: Option<Section>,
    #[serde(default)]
    bin: Vec<Bin>,
    #[serde(skip)]
    sources: HashSet<PathBuf>,
    /// The folders of its library and of each `main.rs`, where their modules are.
    #[serde(skip)]
    crate_folders: Vec<PathBuf>,
}

#[derive(Debug, Deserialize)]
struct Section {
    name: Option<String>,
    path: Option<PathBuf>,
}

#[derive(Debug, Deserialize)]
struct Bin {
    name: String,
    path: Option<PathBuf>,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let manifest = Self {
            path: path.to_owned(),
            ..toml::from_str(&clean::read_settings(path)?)?
        };
        let sources: HashSet<_> = manifest.declared().map(|(_, source)| source).collect();
        let library = manifest
            .lib
            .iter()
            .flat_map(|lib| &lib.path)
            .map(|source| manifest.resolve(source));
        let roots = library.chain(
            sources
                .iter()
                .filter(|source| source.ends_with("main.rs"))
                .cloned(),
        );
        Ok(Self {
            crate_folders: roots.map(|root| root.with_file_name("")).collect(),
            sources,
            ..manifest
        })
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        files::normalized(&self.path.with_file_name("").join(path))
    }

    /// Otherwise it only lists the members of a workspace.
    pub fn has_package(&self) -> bool {
        self.package.is_some()
    }

    pub fn package_name(&self) -> Option<&str> {
        self.package.as_ref()?.name.as_deref()
    }

    /// The name and the source of each target that gives its path.
    pub fn declared(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.bin
            .iter()
            .filter_map(|bin| Some((bin.name.as_str(), self.resolve(bin.path.as_ref()?))))
    }

    /// Cargo looks for targets in `src/` only.
    pub fn may_build(&self, source: &Path) -> bool {
        source.starts_with(self.path.with_file_name("src")) || self.sources.contains(source)
    }

    /// Where the modules of its crates may be.
    pub fn crate_folders(&self) -> Vec<PathBuf> {
        self.crate_folders
            .iter()
            .cloned()
            .chain([self.path.with_file_name("src")])
            .collect()
    }

    /// Whether the source may be a target, or a module of one.
    pub fn may_hold(&self, source: &Path) -> bool {
        self.may_build(source)
            || self
                .crate_folders
                .iter()
                .any(|folder| source.starts_with(folder))
    }
}

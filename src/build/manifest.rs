//! Finds the Cargo target of a source by reading the manifest, which saves starting Cargo to ask.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;

use super::Memo;
use crate::model::Program;
use crate::support::{clean, files, source};

#[derive(Debug)]
pub struct Manifest {
    pub path: PathBuf,
    pub package: String,
    pub targets: Vec<Target>,
    /// Where one is, or would be found.
    pub build_script: PathBuf,
}

#[derive(Debug, Clone)]
pub struct Target {
    pub name: String,
    pub source: PathBuf,
    features: Vec<String>,
}

#[derive(Deserialize)]
struct File {
    package: Option<Named>,
    #[serde(default)]
    bin: Vec<Named>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
    path: Option<PathBuf>,
    /// A path, or whether there is a script.
    build: Option<toml::Value>,
    #[serde(default, rename = "required-features")]
    features: Vec<String>,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let file: File = toml::from_str(&clean::read_settings(path)?)?;
        let folder = path.with_file_name("");
        let targets = file.bin.into_iter().filter_map(|bin| {
            Some(Target { source: files::normalized(&folder.join(bin.path?)), name: bin.name, features: bin.features })
        });
        let script = file.package.as_ref().and_then(|package| package.build.as_ref()?.as_str());
        Ok(Self {
            path: path.to_owned(),
            build_script: folder.join(script.unwrap_or("build.rs")),
            package: file.package.map(|package| package.name).unwrap_or_default(),
            targets: targets.collect(),
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Whether it has a build script that names no inputs, for which Cargo watches the whole package.
    pub fn is_watched_whole(&self) -> bool {
        self.build_script.is_file() && !source::read(&self.build_script).contains("rerun-if-")
    }

    /// Those that the target cannot be built without.
    pub fn features_of(&self, target: &str) -> &[String] {
        self.targets.iter().find(|declared| declared.name == target).map_or(&[], |declared| &declared.features)
    }

    /// Declared, or found by Cargo's conventions.
    pub fn target_of(&self, source: &Path) -> Option<String> {
        if let Some(target) = self.targets.iter().find(|target| target.source == source) {
            return Some(target.name.clone());
        }
        let inside = source.strip_prefix(self.folder().join("src")).ok().filter(|_| !self.package.is_empty())?;
        match inside.to_str()?.split('/').collect::<Vec<_>>()[..] {
            ["main.rs"] => Some(self.package.clone()),
            ["bin", name, "main.rs"] => Some(name.to_owned()),
            ["bin", _] => Some(files::stem_of(source)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Manifests(Memo<PathBuf, Result<Arc<Manifest>, String>>);

impl Manifests {
    /// Looks in the nearest manifest above the source, up to the root.
    pub fn target_of(&self, program: &Program, root: &Path) -> Result<Option<(Arc<Manifest>, String)>, String> {
        let above = program.folders_within(root).filter(|_| program.language.is_rust());
        let Some(path) = above.map(|folder| folder.join("Cargo.toml")).find(|path| path.is_file()) else {
            return Ok(None);
        };
        let read =
            || Manifest::read(&path).map(Arc::new).map_err(|error| format!("{}: {error:#}", files::shown(&path, root)));
        let manifest = self.0.get(path.clone(), read)?;
        Ok(manifest.target_of(&program.main).map(|name| (manifest, name)))
    }
}

//! Where a manifest says that its crates are.
//!
//! With this, a Rust file that cannot be in one of them needs no call of Cargo.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::model::{Profile, Program};
use crate::support::{clean, files};

#[derive(Debug, Deserialize)]
pub struct Manifest {
    #[serde(skip)]
    pub path: PathBuf,
    package: Option<Section>,
    lib: Option<Section>,
    #[serde(default)]
    bin: Vec<Bin>,
    #[serde(default)]
    features: BTreeMap<String, Vec<String>>,
    #[serde(skip)]
    /// Of each `[[bin]]` that gives its path.
    binary_sources: HashSet<PathBuf>,
    /// The folders of the library and of each `main.rs`, where their modules are.
    #[serde(skip)]
    crate_folders: Vec<PathBuf>,
    /// The package has nothing that a module could use, so a module need not wait for Cargo.
    #[serde(skip)]
    is_bare: bool,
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
        let text = clean::read_settings(path)?;
        let mut manifest: Self = toml::from_str(&text)?;
        manifest.path = path.to_owned();
        let mut code = ["src/lib.rs", "src/main.rs", "build.rs"].iter();
        manifest.is_bare =
            !code.any(|name| path.with_file_name(name).exists()) && sets_nothing(&text.parse()?);
        manifest.binary_sources = manifest.declared().map(|(_, source)| source).collect();
        let mut roots: Vec<_> = manifest.binary_sources.iter().cloned().collect();
        roots.retain(|source| source.ends_with("main.rs"));
        if let Some(library) = manifest.lib.as_ref().and_then(|lib| lib.path.as_ref()) {
            roots.push(manifest.resolve(library));
        }
        manifest.crate_folders = roots.iter().map(|root| root.with_file_name("")).collect();
        Ok(manifest)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        files::normalized(&self.path.with_file_name("").join(path))
    }

    /// Otherwise the manifest only lists the members of a workspace.
    pub fn has_package(&self) -> bool {
        self.package.is_some()
    }

    pub fn package_name(&self) -> Option<&str> {
        self.package.as_ref()?.name.as_deref()
    }

    /// What the feature turns on.
    pub fn feature(&self, name: &str) -> &[String] {
        self.features.get(name).map_or(&[], Vec::as_slice)
    }

    /// The name and the source of each target that gives its path.
    pub fn declared(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.bin
            .iter()
            .filter_map(|bin| Some((bin.name.as_str(), self.resolve(bin.path.as_ref()?))))
    }

    /// Cargo looks for targets in `src/` only.
    pub fn may_build(&self, source: &Path) -> bool {
        source.starts_with(self.path.with_file_name("src")) || self.binary_sources.contains(source)
    }

    /// Where the modules of the package's crates may be.
    pub fn crate_folders(&self) -> Vec<PathBuf> {
        let mut folders = self.crate_folders.clone();
        folders.push(self.path.with_file_name("src"));
        folders
    }

    /// Whether the source may be a target, or a module of one.
    pub fn may_hold(&self, source: &Path) -> bool {
        let mut folders = self.crate_folders.iter();
        self.may_build(source) || folders.any(|folder| source.starts_with(folder))
    }

    /// Whether the source may be in a crate with others, and is not plainly a binary of its own.
    pub fn may_be_a_module(&self, source: &Path) -> bool {
        let is_a_binary = self.binary_sources.contains(source)
            || source.parent() == Some(&self.path.with_file_name("src/bin"));
        !is_a_binary && self.may_hold(source)
    }

    /// Whether the program may use the package. One with a `main` that is no target stays a lone
    /// file, as it was when it was written, unless it is built as its author would build it.
    pub fn may_serve(&self, program: &Program) -> bool {
        if self.may_hold(&program.main) {
            return true;
        }
        let is_a_module_to_serve = !self.is_bare && program.is_module();
        self.has_package() && (program.profile == Profile::Author || is_a_module_to_serve)
    }
}

/// Whether the manifest says only what holds for a lone file too.
fn sets_nothing(manifest: &toml::Table) -> bool {
    manifest.iter().all(|(key, value)| match key.as_str() {
        "package" => {
            value.get("edition").and_then(toml::Value::as_str) == Some("2021")
                && value.get("build").is_none()
        }
        _ => value.as_table().is_some_and(toml::Table::is_empty),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_or_another_edition_is_something_to_offer() {
        for (rest, is_bare) in [
            ("edition = '2021'\n[workspace]\n[dependencies]", true),
            ("edition = '2024'", false),
            ("edition = '2021'\n[dependencies]\nrand = '1'", false),
            ("edition = '2021'\n[[bin]]\nname = 'a'", false),
        ] {
            let manifest = format!("[package]\n{rest}").parse().unwrap();
            assert_eq!(sets_nothing(&manifest), is_bare, "{rest}");
        }
    }
}

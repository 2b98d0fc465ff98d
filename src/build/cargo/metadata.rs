//! What `cargo metadata` says of a package.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::MetadataCommand;
use serde::{Deserialize, Serialize};

use crate::support::files;

/// Its paths are from the package's folder, so that they still hold when the root moves.
#[derive(Default, Serialize, Deserialize)]
pub struct Metadata {
    pub package_name: String,
    /// The library and the binaries.
    pub targets: Vec<CargoTarget>,
    /// The folder in which `Cargo.lock` belongs.
    pub workspace: OsString,
}

#[derive(Serialize, Deserialize)]
pub struct CargoTarget {
    pub name: String,
    /// Otherwise the target is a binary.
    pub is_library: bool,
    pub source: OsString,
    pub edition: String,
    pub required_features: Vec<String>,
}

impl Metadata {
    pub fn parse(json: &str, manifest: &Path) -> Result<Self> {
        let workspace = MetadataCommand::parse(json)?;
        let folder = manifest.parent().unwrap_or(manifest);
        let mut metadata = Self {
            workspace: files::way_between(folder, workspace.workspace_root.as_ref()).into(),
            ..Self::default()
        };
        let mut packages = workspace.packages.into_iter();
        if let Some(package) = packages.find(|package| package.manifest_path == manifest) {
            metadata.package_name = package.name.to_string();
            let targets = package.targets.into_iter();
            metadata.targets = targets
                .filter_map(|it| CargoTarget::of(it, folder))
                .collect();
        }
        Ok(metadata)
    }

    fn library(&self) -> Option<&CargoTarget> {
        self.targets.iter().find(|target| target.is_library)
    }

    /// The target whose `rustc` command is captured, in order to compile this binary or a module.
    ///
    /// One command serves them all, but for a binary with features or an edition of its own.
    pub fn model_for<'a>(
        &'a self,
        binary: Option<&'a CargoTarget>,
        has_its_source: impl Fn(&CargoTarget) -> bool,
    ) -> Option<&'a CargoTarget> {
        // Cargo refuses a target whose source is gone.
        let usable = self.targets.iter().filter(|target| has_its_source(target));
        let usual = match self.library() {
            Some(library) => library,
            None => usable.min_by_key(|target| target.required_features.len())?,
        };
        match binary {
            Some(it) if it.required_features != usual.required_features => Some(it),
            Some(it) if it.edition != usual.edition => Some(it),
            _ => Some(usual),
        }
    }
}

impl CargoTarget {
    /// `None` for a test, an example and the like.
    fn of(target: cargo_metadata::Target, package_folder: &Path) -> Option<Self> {
        let is_library =
            target.is_lib() || target.is_rlib() || target.is_cdylib() || target.is_staticlib();
        if !is_library && !target.is_bin() {
            return None;
        }
        let source = files::normalized(target.src_path.as_ref());
        Some(Self {
            name: target.name,
            is_library,
            source: files::relative(&source, package_folder).into(),
            edition: target.edition.to_string(),
            required_features: target.required_features,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(name: &str, edition: &str, features: &[&str]) -> CargoTarget {
        CargoTarget {
            name: name.into(),
            is_library: name == "lib",
            source: OsString::new(),
            edition: edition.into(),
            required_features: features.iter().map(|&name| name.into()).collect(),
        }
    }

    #[test]
    fn only_a_binary_that_differs_from_the_library_is_its_own_model() {
        let metadata = Metadata {
            targets: vec![
                target("plain", "2021", &[]),
                target("featured", "2021", &["x"]),
                target("old", "2018", &[]),
                target("lib", "2021", &[]),
            ],
            ..Metadata::default()
        };
        for (index, model) in [
            (None, "lib"),
            (Some(0), "lib"),
            (Some(1), "featured"),
            (Some(2), "old"),
        ] {
            let binary = index.map(|index| &metadata.targets[index]);
            assert_eq!(metadata.model_for(binary, |_| true).unwrap().name, model);
        }
    }
}

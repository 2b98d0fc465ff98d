//! The `[[bin]]` tables of a manifest. With these, a Rust file that cannot be a target needs no call of Cargo.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use crate::support::{clean, files};

#[derive(Debug, Deserialize)]
pub struct Manifest {
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(default)]
    bin: Vec<Bin>,
    #[serde(skip)]
    sources: HashSet<PathBuf>,
}

#[derive(Debug, Deserialize)]
struct Bin {
    name: String,
    path: Option<PathBuf>,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let manifest = Self { path: path.to_owned(), ..toml::from_str(&clean::read_settings(path)?)? };
        Ok(Self { sources: manifest.declared().map(|(_, source)| source).collect(), ..manifest })
    }

    /// The name and the source of each target that gives its path.
    pub fn declared(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        let source = |path: &Path| files::normalized(&self.path.with_file_name("").join(path));
        self.bin.iter().filter_map(move |bin| Some((bin.name.as_str(), source(bin.path.as_ref()?))))
    }

    /// Cargo looks for targets in `src/` only.
    pub fn may_build(&self, source: &Path) -> bool {
        source.starts_with(self.path.with_file_name("src")) || self.sources.contains(source)
    }
}

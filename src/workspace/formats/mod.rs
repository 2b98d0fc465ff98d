//! One loader for each layout. All yield [`Draft`]s, so nothing else knows of formats.

mod jutge;
mod jutge_id;
mod kattis;
mod searched;
mod strict;
mod student;
mod templates;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

pub use self::jutge_id::jutge_id;
use super::cases::{FoundCase, JUTGE_NAMING};
use super::options::Options;
use super::programs::Entry;
use super::settings::Settings;
use super::tree::Folder;
use crate::model::CaseNaming;
use crate::support::{clean, files};

/// A problem as it lies on disk, before the user's settings apply.
#[derive(Default)]
pub struct Draft<'a> {
    pub id: String,
    pub folder: PathBuf,
    /// What `folder` holds, if it exists.
    pub tree: Option<&'a Folder>,
    /// The format's own settings.
    pub options: Options,
    pub cases: Vec<FoundCase>,
    /// Where a new case goes.
    pub case_folder: PathBuf,
    pub case_naming: CaseNaming,
    /// Files among which every source is a solution.
    pub sources: Vec<PathBuf>,
    /// Solutions that the loader has sorted out itself.
    pub entries: Vec<Entry>,
    /// Why it cannot be judged at all.
    pub fault: Option<String>,
}

pub enum Trees {
    Strict { problems: Folder, cases: Folder },
    Searched(Folder),
}

impl<'a> Draft<'a> {
    fn new(id: String, folder: PathBuf, tree: Option<&'a Folder>) -> Self {
        Self { id, case_folder: folder.clone(), case_naming: JUTGE_NAMING, folder, tree, ..Self::default() }
    }

    /// Sources that are no solutions by the format's rules, but that can be judged by naming them.
    fn offer<'f>(&mut self, files: impl Iterator<Item = &'f PathBuf>, settings: &Settings) {
        let programs = files.filter(|file| settings.is_solution_source(file)).filter_map(|file| settings.program(file));
        self.entries.extend(programs.map(Entry::on_request));
    }

    fn configure(&mut self, options: Result<Options>) {
        match options {
            Ok(options) => self.options = options,
            Err(error) => self.fault = Some(format!("{error:#}")),
        }
    }
}

impl Trees {
    pub fn read(root: &Path, settings: &Settings, is_strict: bool) -> Result<Self> {
        if !is_strict {
            return Folder::read(root, |folder| settings.is_workspace_folder(folder)).map(Self::Searched);
        }
        let not_problems =
            [settings.problems_dir.join("src"), settings.problems_dir.join("target"), settings.cases_dir.clone()];
        let problems = Folder::read(&settings.problems_dir, |folder| not_problems.iter().any(|other| other == folder))?;
        Ok(Self::Strict { problems, cases: Folder::read(&settings.cases_dir, |_| false)? })
    }

    pub fn drafts(&self, root: &Path, settings: &Settings, warnings: &mut Vec<String>) -> Vec<Draft<'_>> {
        match self {
            Self::Strict { problems, cases } => strict::load(problems, cases, root, settings, warnings),
            Self::Searched(top) => searched::load(top, settings, warnings),
        }
    }
}

/// A folder that is one problem with a layout of its own.
pub fn is_package(folder: &Path) -> bool {
    (folder.join("problem.yaml").is_file() && folder.join("data").is_dir()) || files::extension_of(folder) == "pbm"
}

/// A YAML value as it was written, whatever type it was taken for.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        other => other.to_string(),
    }
}

/// An empty file gives the default.
fn read_yaml<T: serde::de::DeserializeOwned + Default>(file: &Path, root: &Path) -> Result<T> {
    let read = || {
        let text = clean::read_settings(file)?;
        if text.lines().all(|line| matches!(line.trim(), "" | "---") || line.trim_start().starts_with('#')) {
            return Ok(T::default());
        }
        serde_saphyr::from_str(&text).map_err(|error| {
            anyhow!("{}", error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
        })
    };
    read().with_context(|| files::shown(file, root))
}

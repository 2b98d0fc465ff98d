//! Reads the folders that a root's loader needs, and calls that loader.

use std::path::Path;

use anyhow::Result;

use super::findings::Findings;
use super::{searched, workspace};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

pub enum Trees {
    Workspace { problems: Folder, cases: Folder },
    Searched(Folder),
}

impl Trees {
    /// A root with a folder of cases is a workspace. Any other is searched.
    pub fn read(root: &Path, settings: &Settings) -> Result<Self> {
        if !settings.cases_dir.is_dir() {
            return Self::search(root, settings);
        }
        let not_problems = [
            settings.problems_dir.join("src"),
            settings.problems_dir.join("target"),
            settings.cases_dir.clone(),
        ];
        let problems = Folder::read(&settings.problems_dir, |folder| {
            not_problems.iter().any(|other| other == folder) || is_a_class(folder, settings)
        })?;
        let cases = Folder::read(&settings.cases_dir, |folder| is_a_class(folder, settings))?;
        Ok(Self::Workspace { problems, cases })
    }

    /// Reads all of the root but a workspace's own folders.
    pub fn search(root: &Path, settings: &Settings) -> Result<Self> {
        let top = Folder::read(root, |folder| {
            settings.is_workspace_folder(folder) || is_a_class(folder, settings)
        })?;
        Ok(Self::Searched(top))
    }

    pub fn find(&self, root: &Path, settings: &Settings) -> Result<Findings<'_>> {
        match self {
            Self::Workspace { problems, cases } => workspace::load(problems, cases, root, settings),
            Self::Searched(top) => searched::load(top, settings),
        }
    }
}

/// Whether the folder is the download that is being graded.
fn is_a_class(folder: &Path, settings: &Settings) -> bool {
    match &settings.submissions {
        Some(download) => folder.canonicalize().is_ok_and(|real| real == *download),
        None => false,
    }
}

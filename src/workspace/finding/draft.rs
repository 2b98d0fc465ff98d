//! What every loader yields.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::cases::{FoundCase, JUTGE_NAMING, naming_like};
use super::programs::{FoundSolution, MissingLanguage};
use super::tree::Folder;
use crate::model::{CaseNames, CaseNaming, Policy};
use crate::workspace::settings::{Options, Settings};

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
    pub case_names: Option<CaseNames>,
    pub case_prefix: Option<String>,
    /// The problem's number in the root's list of answers.
    pub number: Option<u32>,
    pub policy: Policy,
    pub half_cases: HalfCases,
    pub missing_language: MissingLanguage,
    pub is_graphic: bool,
    /// Files among which every source is a solution, or a part of one.
    pub sources: Vec<PathBuf>,
    /// Solutions that the loader has sorted out itself.
    pub solutions: Vec<FoundSolution>,
    /// Why the problem cannot be judged at all.
    pub fault: Option<String>,
}

/// What becomes of an input with no expected output, and of the reverse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum HalfCases {
    /// They are counted, and not judged.
    #[default]
    SetAside,
    /// They are JE.
    Fault,
}

impl<'a> Draft<'a> {
    pub(super) fn new(id: String, folder: PathBuf) -> Self {
        Self {
            id,
            case_folder: folder.clone(),
            case_naming: JUTGE_NAMING,
            folder,
            ..Self::default()
        }
    }

    pub(super) fn in_folder(id: String, tree: &'a Folder) -> Self {
        Self {
            tree: Some(tree),
            ..Self::new(id, tree.path.clone())
        }
    }

    /// Takes the format's settings, or the reason why they cannot be read.
    pub(super) fn configure(&mut self, options: Result<Options>) {
        match options {
            Ok(options) => self.options = options,
            Err(error) => self.fault = Some(format!("{error:#}")),
        }
    }

    /// Adds sources that are no solutions by the format's rules, but that can be judged by name.
    pub(super) fn offer<'f>(
        &mut self,
        files: impl IntoIterator<Item = &'f PathBuf>,
        settings: &Settings,
    ) {
        for file in files {
            if settings.is_solution_source(file)
                && let Some(program) = settings.program(file)
            {
                self.solutions.push(FoundSolution::on_request(program));
            }
        }
    }

    /// Makes new cases go beside the old ones, and be named as they are.
    pub(super) fn follow_its_cases(&mut self, setting: Option<&CaseNames>, root: &Path) {
        self.follow_case_names(setting, root);
        if self.case_names.is_none()
            && let Some(case) = self.cases.iter().find(|case| case.input.is_some())
        {
            self.case_naming = naming_like(case);
            self.case_folder = case.folder().to_owned();
        }
    }

    /// Does the same only for cases whose files differ in more than their extensions.
    pub(super) fn follow_case_names(&mut self, setting: Option<&CaseNames>, root: &Path) {
        if let Some(naming) = self.cases.iter().find_map(|case| case.naming.as_ref()) {
            self.case_folder = naming.folder.clone();
            self.case_names = Some(naming.names.clone());
        } else if let Some(names) = setting {
            if names.is_from_the_root() {
                self.case_folder = root.to_owned();
            }
            self.case_names = Some(names.for_id(&self.id));
        }
    }
}

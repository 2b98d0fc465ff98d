//! One loader for each layout. All yield [`Draft`]s, so nothing else knows of formats.

mod collection;
mod crates;
mod handler;
mod jutge;
mod jutge_id;
mod kattis;
mod searched;
mod stems;
mod strict;
mod student;
mod templates;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::Result;

pub use self::jutge_id::jutge_id;
use super::answers::AnswerList;
use super::cases::{FoundCase, JUTGE_NAMING, OJ_NAMING};
use super::options::Options;
use super::programs::Entry;
use super::settings::Settings;
use super::tree::Folder;
use crate::model::{CaseNames, CaseNaming};
use crate::support::files;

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
    /// Set in a collection.
    pub number: Option<u32>,
    /// The format demands both halves of each case.
    pub is_strict: bool,
    pub is_graphic: bool,
    pub is_from_jutge: bool,
    /// Files among which every source is a solution.
    pub sources: Vec<PathBuf>,
    /// Solutions that the loader has sorted out itself.
    pub entries: Vec<Entry>,
    /// Why it cannot be judged at all.
    pub fault: Option<String>,
}

/// What kind of root it is.
#[derive(Debug, PartialEq, Eq)]
pub enum Layout {
    Workspace,
    Collection,
    Searched,
    /// Searched. With this list it would be a collection, but it has other cases.
    UnusedList(PathBuf),
    /// Searched. With these numbered sources it would be a collection, but it has no list.
    Unanswered(Vec<PathBuf>),
}

pub struct Loaded<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub layout: Layout,
    pub list: Option<AnswerList>,
}

pub enum Trees {
    Strict { problems: Folder, cases: Folder },
    Searched(Folder),
}

impl<'a> Draft<'a> {
    fn new(id: String, folder: PathBuf, tree: Option<&'a Folder>) -> Self {
        Self {
            id,
            case_folder: folder.clone(),
            case_naming: JUTGE_NAMING,
            folder,
            tree,
            ..Self::default()
        }
    }

    /// Sources that are no solutions by the format's rules, but that can be judged by naming them.
    fn offer<'f>(&mut self, files: impl Iterator<Item = &'f PathBuf>, settings: &Settings) {
        let programs = files
            .filter(|file| settings.is_solution_source(file))
            .filter_map(|file| settings.program(file));
        self.entries.extend(programs.map(Entry::on_request));
    }

    /// New cases go beside the old ones, and are named as they are.
    fn follow_its_cases(&mut self) {
        self.follow_case_names(None);
        if self.case_names.is_some() {
            return;
        }
        let Some((case, input)) = self
            .cases
            .iter()
            .find_map(|case| Some((case, case.input.as_ref()?)))
        else {
            return;
        };
        self.case_naming = match (
            files::extension_of(input).as_str(),
            case.expected.as_deref().map(files::extension_of),
        ) {
            ("inp", _) => JUTGE_NAMING,
            (_, Some(expected)) if expected == "ans" => CaseNaming {
                text: "ans",
                ..OJ_NAMING
            },
            _ => OJ_NAMING,
        };
        self.case_folder = case.stem.parent().unwrap_or(&self.folder).to_owned();
    }

    /// For cases whose files differ in more than their extensions.
    fn follow_case_names(&mut self, setting: Option<&CaseNames>) {
        if let Some((case, names)) = self
            .cases
            .iter()
            .find_map(|case| Some((case, case.names.as_ref()?)))
        {
            self.case_folder = case.stem.parent().unwrap_or(&self.folder).to_owned();
            self.case_names = Some(names.clone());
        }
        self.case_names = self.case_names.take().or(setting.cloned());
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
        let holds_submissions = |folder: &Path| {
            settings
                .submissions
                .as_ref()
                .is_some_and(|real| folder.canonicalize().is_ok_and(|it| it == *real))
        };
        if !is_strict {
            return Folder::read(root, |folder| {
                settings.is_workspace_folder(folder) || holds_submissions(folder)
            })
            .map(Self::Searched);
        }
        let not_problems = [
            settings.problems_dir.join("src"),
            settings.problems_dir.join("target"),
            settings.cases_dir.clone(),
        ];
        let problems = Folder::read(&settings.problems_dir, |folder| {
            not_problems.iter().any(|other| other == folder) || holds_submissions(folder)
        })?;
        Ok(Self::Strict {
            problems,
            cases: Folder::read(&settings.cases_dir, holds_submissions)?,
        })
    }

    pub fn drafts(
        &self,
        root: &Path,
        settings: &Settings,
        warnings: &mut Vec<String>,
    ) -> Result<Loaded<'_>> {
        match self {
            Self::Strict { problems, cases } => Ok(Loaded {
                drafts: strict::load(problems, cases, root, settings, warnings),
                layout: Layout::Workspace,
                list: settings
                    .answers
                    .clone()
                    .map(|path| AnswerList::read(path, root))
                    .transpose()?,
            }),
            Self::Searched(top) => searched::load(top, settings, warnings),
        }
    }
}

/// A folder that is one problem with a layout of its own.
pub fn is_package(folder: &Path) -> bool {
    (folder.join("problem.yaml").is_file() && folder.join("data").is_dir())
        || files::extension_of(folder) == "pbm"
}

//! Sources in one language that are built together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::{DataPlace, Language, Profile, Wrapper};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    pub main: PathBuf,
    /// Sources that are compiled with `main`. If C or C++ fails so, it gets only those it needs.
    pub others: Vec<PathBuf>,
    /// Sources that `main` includes or imports, and that are therefore no solutions.
    pub modules: Vec<PathBuf>,
    /// The code that is appended to the source: a function problem's `main.*`, or the `judge.py`
    /// of a problem whose cases are calls.
    pub driver: Option<PathBuf>,
    /// The call that starts it, if it is a module and its settings give one.
    pub entry: Option<String>,
    pub profile: Profile,
    pub data_place: DataPlace,
    /// Its answers are images, or may yet be.
    pub may_draw: bool,
    pub included: Option<Included>,
    /// It is made into one file, which is built in its place.
    pub is_bundled: bool,
    /// Set when all of a folder is this program's, or its author's.
    pub own_folder: Option<PathBuf>,
    /// For a student's program, its problem's folder. It finds packages as if it lay there.
    pub host: Option<PathBuf>,
    pub language: Arc<Language>,
}

/// The problem's own code, with which a solution is built in one folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Included {
    /// The folders' files replace the solution's.
    Folders {
        folders: Vec<PathBuf>,
        /// The solution's folder, if the whole of that is the solution.
        own: Option<PathBuf>,
    },
    /// Tar files. The solution replaces their file of this name.
    Archives {
        archives: Vec<PathBuf>,
        name: &'static str,
    },
}

impl Program {
    pub fn new(main: PathBuf, language: Arc<Language>) -> Self {
        Self {
            main,
            others: Vec::new(),
            modules: Vec::new(),
            driver: None,
            entry: None,
            profile: Profile::default(),
            data_place: DataPlace::default(),
            may_draw: false,
            included: None,
            is_bundled: false,
            own_folder: None,
            host: None,
            language,
        }
    }

    /// `None` when its language has no run-time checks.
    pub fn with_checks(&self) -> Option<Self> {
        Some(Self {
            language: Arc::new(self.language.with_checks()?),
            ..self.clone()
        })
    }

    pub fn folder(&self) -> &Path {
        self.main.parent().unwrap_or(&self.main)
    }

    /// The driver of a function problem.
    pub fn appended_main(&self) -> Option<&PathBuf> {
        self.driver
            .as_ref()
            .filter(|_| self.language.wrapper != Some(Wrapper::Calls))
    }

    /// What its settings say of it, besides its files and its language.
    pub fn way_of_calling(&self) -> impl Serialize {
        (
            &self.entry,
            self.profile,
            self.data_place,
            self.may_draw,
            self.is_bundled,
        )
    }

    /// The program as a submission. `folder` has all of the student's files.
    pub fn of_student(self, folder: PathBuf, problem_folder: &Path) -> Self {
        Self {
            own_folder: Some(folder),
            host: Some(problem_folder.to_owned()),
            ..self
        }
    }

    /// The folder with all the files of its student, if it is a submission.
    pub fn student_folder(&self) -> Option<&Path> {
        self.host.as_ref().and(self.own_folder.as_deref())
    }

    /// Where it is taken to lie.
    pub fn home(&self) -> &Path {
        self.host.as_deref().unwrap_or(self.folder())
    }

    /// Its home and each folder above it, up to `root`.
    pub fn folders_within<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.home()
            .ancestors()
            .take_while(move |folder| folder.starts_with(root))
    }

    /// The files that might have been solutions, and belong to this program instead.
    pub fn parts(&self) -> impl Iterator<Item = &PathBuf> {
        self.others.iter().chain(&self.modules).chain(&self.driver)
    }

    /// The program's own sources, without a driver.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.main).chain(&self.others)
    }
}

impl Included {
    /// The folders or archives. A later one wins.
    pub fn layers(&self) -> &[PathBuf] {
        match self {
            Self::Folders { folders, .. } => folders,
            Self::Archives { archives, .. } => archives,
        }
    }
}

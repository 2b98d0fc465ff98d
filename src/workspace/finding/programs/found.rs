//! A solution as it lies on disk, and the reasons why one cannot be run.

use std::path::{Path, PathBuf};

use crate::language::PYTHON_2;
use crate::model::{Obstacle, Program, Solution, Verdict};
use crate::support::files;

pub const NO_MAIN: &str = "it has no `main`, and no main file beside the cases uses it";

/// A file or folder that is meant as a solution.
pub struct FoundSolution {
    pub path: PathBuf,
    pub program: Result<Program, Obstacle>,
    /// It may be no solution, so it is judged only when it is named.
    pub on_request: bool,
    /// See [`Solution::rivals`].
    pub rivals: Vec<PathBuf>,
    /// What the loader has only guessed. A failure names it.
    pub guess: Option<String>,
}

/// What becomes of a solution whose language is not known, or not installed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum MissingLanguage {
    #[default]
    Skipped,
    /// It is JE.
    Fault,
}

impl FoundSolution {
    pub fn new(path: &Path, program: Result<Program, Obstacle>) -> Self {
        Self {
            path: path.to_owned(),
            program,
            on_request: false,
            rivals: Vec::new(),
            guess: None,
        }
    }

    pub fn runnable(program: Program) -> Self {
        Self::new(&program.main.clone(), Ok(program))
    }

    pub fn on_request(program: Program) -> Self {
        Self {
            on_request: true,
            ..Self::runnable(program)
        }
    }

    pub fn skipped(path: &Path, why: impl Into<String>) -> Self {
        Self::new(path, Err(Obstacle::Skipped(why.into())))
    }

    pub fn broken(path: &Path, why: String) -> Self {
        Self::new(path, Err(Obstacle::Broken(why)))
    }

    /// Leaves the solution alone unless it is named, whatever cases it would pass.
    pub fn hold_back(&mut self) {
        self.on_request = true;
        self.rivals.clear();
    }

    /// Makes a solution that would be JE a skipped one.
    pub fn skip_if_broken(&mut self) {
        if let Err(Obstacle::Broken(why)) = &self.program {
            self.program = Err(Obstacle::Skipped(why.clone()));
        }
    }

    /// The solution is meant to be accepted, until a setting says otherwise.
    pub fn into_solution(self, name: String) -> Solution {
        Solution {
            name,
            path: self.path,
            expected: vec![Verdict::Accepted],
            is_partial: false,
            program: self.program,
            on_request: self.on_request,
            rivals: self.rivals,
            guess: self.guess,
            may_lack_tools: false,
            time_basis: None,
            student: None,
        }
    }
}

impl MissingLanguage {
    pub(super) fn obstacle(self, why: String) -> Obstacle {
        match self {
            Self::Skipped => Obstacle::Skipped(why),
            Self::Fault => Obstacle::Broken(why),
        }
    }
}

pub fn unknown_language(file: &Path) -> String {
    let extension = files::extension_of(file);
    if extension == "py2" {
        return PYTHON_2.into();
    }
    format!(
        "no language is known for `.{extension}` files; add a [languages.NAME] table to judge.toml"
    )
}

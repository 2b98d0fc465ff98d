//! What there is to judge, whichever format it was read from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Checker, Factor, Language, Size, Verdict};

/// Where a solution draws, in its working folder.
pub const IMAGE_FILE: &str = "output.png";

#[derive(Debug, Clone)]
pub struct Problem {
    pub id: String,
    /// Where its solutions and helper programs lie.
    pub folder: PathBuf,
    pub solutions: Vec<Solution>,
    /// The name of the solution that commands use when there are several.
    pub main_solution: Option<String>,
    pub cases: Vec<Case>,
    /// Halves of a pair that a searched root only counts.
    pub unpaired: Vec<Case>,
    /// Why having no cases makes its solutions JE, though they can still be run.
    pub gap: Option<String>,
    /// Where a new case goes.
    pub case_home: CaseHome,
    /// The rules of a case that has none of its own.
    pub rules: Arc<Rules>,
    pub groups: Vec<Group>,
    pub golf: bool,
    pub helpers: Helpers,
    /// Copied into the working folder of every run.
    pub data_files: Option<PathBuf>,
    /// Derives the time limit from the solutions that are meant to pass.
    pub time_multiplier: Option<Factor>,
    /// A solution whose compiler is not installed is skipped, not JE.
    pub skip_missing_languages: bool,
    pub skip: bool,
}

/// The programs of a problem that are not solutions.
#[derive(Debug, Clone, Default)]
pub struct Helpers {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub generator: Option<Program>,
    pub validator: Option<Program>,
    pub reference: Option<Program>,
}

#[derive(Debug, Clone)]
pub struct CaseHome {
    pub folder: PathBuf,
    pub input_extension: &'static str,
    pub text_extension: &'static str,
}

#[derive(Debug, Clone)]
pub struct Solution {
    /// Its path from the problem's folder.
    pub name: String,
    pub path: PathBuf,
    pub expected: Vec<Verdict>,
    pub program: Result<Program, Obstacle>,
    /// It may not be meant as a solution of these cases, so it is judged only when it is named.
    pub on_request: bool,
}

/// Why something cannot be run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    /// Listed, but no failure.
    Skipped(String),
    /// JE.
    Broken(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Program {
    pub main: PathBuf,
    /// Sources that are compiled together with `main`.
    pub others: Vec<PathBuf>,
    /// A function problem's `main.*`, appended to the source.
    pub driver: Option<PathBuf>,
    pub language: Arc<Language>,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    /// `None` is empty input.
    pub input: Option<PathBuf>,
    pub expected: Option<PathBuf>,
    /// What is wrong with its files, other than a missing expected one.
    pub fault: Option<String>,
    pub rules: Arc<Rules>,
}

/// Everything besides the files that decides a case's verdict.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rules {
    pub limits: Limits,
    pub checker: Checker,
    /// Take case files byte for byte.
    pub raw: bool,
    pub verdicts: VerdictSet,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum VerdictSet {
    #[default]
    Jutge,
    /// Has neither PE nor IC, and allows any character. An unexpected verdict outranks an expected one.
    Kattis,
    /// The same verdicts, and the first case that fails decides.
    KattisLegacy,
}

impl VerdictSet {
    pub fn is_kattis(self) -> bool {
        self != Self::Jutge
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    pub memory: Size,
    pub stack: Size,
    pub output: Size,
}

/// Cases that earn their points only when all of them pass.
#[derive(Debug, Clone)]
pub struct Group {
    pub name: String,
    pub points: f64,
    pub cases: Vec<String>,
}

impl Limits {
    /// The backstop for a program that waits instead of computing.
    pub fn wall(&self) -> Duration {
        (self.cpu * 3).max(self.cpu + Duration::from_secs(1))
    }
}

impl Default for Limits {
    fn default() -> Self {
        let memory = Size::mib(512);
        Self { cpu: Duration::from_secs(2), memory, stack: memory, output: Size::mib(256) }
    }
}

impl Program {
    pub fn new(main: PathBuf, language: Arc<Language>) -> Self {
        Self { main, others: Vec::new(), driver: None, language }
    }

    pub fn folder(&self) -> &Path {
        self.main.parent().unwrap_or(&self.main)
    }

    /// Its folder and each above it, up to `root`.
    pub fn folders_within<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.folder().ancestors().take_while(move |folder| folder.starts_with(root))
    }

    /// The program's own sources, without a driver.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.main).chain(&self.others)
    }
}

impl Helpers {
    pub fn all(&self) -> impl Iterator<Item = &Program> {
        [&self.checker, &self.interactor, &self.generator, &self.validator, &self.reference].into_iter().flatten()
    }
}

impl Case {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.iter().chain(&self.expected)
    }
}

impl Problem {
    pub fn is_broken(&self) -> bool {
        self.solutions.iter().any(|solution| matches!(solution.program, Err(Obstacle::Broken(_))))
    }

    /// Paired or not.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(&self.unpaired)
    }

    /// The helper that every verdict depends on.
    pub fn arbiter(&self) -> Option<&Program> {
        let external = self
            .cases
            .iter()
            .map(|case| &case.rules)
            .chain([&self.rules])
            .any(|rules| rules.checker.external().is_some());
        self.helpers.interactor.as_ref().or(self.helpers.checker.as_ref().filter(|_| external))
    }

    /// A solution that is meant to fail may well pass some of the cases, so on a part of them AC is allowed too.
    pub fn keep_cases(&mut self, is_wanted: impl Fn(&Case) -> bool) {
        let before = self.cases.len();
        self.cases.retain(is_wanted);
        for solution in self.solutions.iter_mut().filter(|_| self.cases.len() < before) {
            if !solution.expected.contains(&Verdict::Accepted) {
                solution.expected.push(Verdict::Accepted);
            }
        }
    }

    /// Changes the rules of the problem and of each of its cases.
    pub fn change_rules(&mut self, change: impl Fn(&mut Rules)) {
        let cases = self.cases.iter_mut().chain(&mut self.unpaired);
        for rules in cases.map(|case| &mut case.rules).chain([&mut self.rules]) {
            change(Arc::make_mut(rules));
        }
    }
}

//! One test: its files, and how new ones are named.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ID, Program, Rules, Size};
use crate::support::files;

/// The case that needs no input.
pub const ANSWER: &str = "answer";
/// The largest case file that a command writes.
pub const MAX_CASE_FILE: Size = Size::mib(1024);
/// Stands for a case's name in [`CaseNames`].
pub const NAME: &str = "{name}";

#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    /// `None` is empty input.
    pub input: Option<PathBuf>,
    pub expected: Option<ExpectedOutput>,
    /// What is wrong with its files, other than a missing expected one.
    pub fault: Option<String>,
    /// Students are told only its verdict.
    pub is_hidden: bool,
    pub rules: Arc<Rules>,
    /// By a compiler's name, the rules that hold for its solutions instead.
    pub compiler_rules: Vec<(String, Rules)>,
}

#[derive(Debug, Clone)]
pub enum ExpectedOutput {
    File(PathBuf),
    Listed(ListedAnswer),
}

/// One line of a list of answers.
#[derive(Debug, Clone)]
pub struct ListedAnswer {
    pub list: PathBuf,
    pub line: usize,
    pub text: String,
    /// Neither a setting nor a list's usual name says that its file holds answers.
    pub is_a_guess: bool,
}

/// The extensions of a new case's files. Each loader picks one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct CaseNaming {
    /// The extensions for an input, and for each kind of expected output.
    pub input: &'static str,
    pub text: &'static str,
    pub image: &'static str,
    pub hash: Option<&'static str>,
    /// Extensions that are a case's elsewhere, and mean something else here.
    pub foreign: &'static [&'static str],
    /// The case folder and those beside it. If there are any, a case's name starts with one.
    pub groups: &'static [&'static str],
}

/// The paths of a case's files, if they differ in more than their extensions. Each has [`NAME`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseNames {
    pub input: String,
    pub expected: String,
    /// A file with any other name would not be found again.
    #[serde(skip)]
    pub takes_only_numbers: bool,
}

impl Case {
    /// A case with no files yet.
    pub fn new(name: &str, rules: Arc<Rules>) -> Self {
        Self {
            name: name.into(),
            input: None,
            expected: None,
            fault: None,
            is_hidden: false,
            rules,
            compiler_rules: Vec::new(),
        }
    }

    /// The rules that the settings give for this program. A command's flags may yet change them.
    pub fn rules_as_set(&self, program: Option<&Program>) -> &Rules {
        let compiler = program.map(|program| program.language.compiler_name());
        for (name, rules) in &self.compiler_rules {
            if compiler == Some(name) {
                return rules;
            }
        }
        &self.rules
    }

    /// The rules for each compiler that has its own, and those for the rest.
    pub fn all_rules(&self) -> impl Iterator<Item = &Rules> {
        let of_compilers = self.compiler_rules.iter().map(|(_, rules)| rules);
        of_compilers.chain([&*self.rules])
    }

    pub fn expected_file(&self) -> Option<&PathBuf> {
        match &self.expected {
            Some(ExpectedOutput::File(path)) => Some(path),
            _ => None,
        }
    }

    pub fn listed(&self) -> Option<&ListedAnswer> {
        match &self.expected {
            Some(ExpectedOutput::Listed(answer)) => Some(answer),
            _ => None,
        }
    }

    /// The files that are this case's alone, which a list of answers is not.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.input.iter().chain(self.expected_file())
    }

    /// Whether it is a problem's [trial](super::Problem::trial).
    pub fn is_trial(&self) -> bool {
        self.input.is_none() && self.expected.is_none() && self.fault.is_none()
    }
}

impl ListedAnswer {
    pub fn place(&self, root: &Path) -> String {
        format!("{}:{}", files::shown(&self.list, root), self.line)
    }
}

impl ExpectedOutput {
    /// Where it is written, as a message names it.
    pub fn place(&self, root: &Path) -> String {
        match self {
            Self::File(path) => files::shown(path, root),
            Self::Listed(answer) => answer.place(root),
        }
    }
}

impl CaseNaming {
    pub fn has_group_of(&self, case: &str) -> bool {
        case.split_once('/')
            .is_some_and(|(group, _)| self.groups.contains(&group))
    }
}

impl CaseNames {
    pub fn is_from_the_root(&self) -> bool {
        self.input.starts_with('/')
    }

    /// Whether the paths say which problem a case is for, wherever its files lie.
    pub fn give_the_problem(&self) -> bool {
        self.is_from_the_root() || self.input.contains(ID)
    }

    /// The paths of this problem's cases, from the folder that they start in.
    pub fn for_id(&self, id: &str) -> Self {
        let [input, expected] =
            [&self.input, &self.expected].map(|path| path.trim_start_matches('/').replace(ID, id));
        Self {
            input,
            expected,
            ..*self
        }
    }

    /// The input and the expected file.
    pub fn paths(&self, folder: &Path, case: &str) -> [PathBuf; 2] {
        [&self.input, &self.expected].map(|template| folder.join(template.replace(NAME, case)))
    }
}

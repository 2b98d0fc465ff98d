//! What there is to judge, whichever format it was read from.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Case, CaseNames, CaseNaming, Checker, Factor, Obstacle, Policy, Program, Rules, Scoring,
    Solution,
};

/// Where a solution draws, in its working folder.
pub const IMAGE_FILE: &str = "output.png";
/// In a problem's folder, it holds the files that every run starts with.
pub const DATA_FOLDER: &str = "files";

/// A problem never changes once it is loaded.
#[derive(Debug)]
pub struct Problem {
    pub id: String,
    /// Where its solutions and helper programs lie.
    pub folder: PathBuf,
    /// Its number in the root's list of answers, if that list serves it.
    pub number: Option<u32>,
    pub policy: Policy,
    pub skip: bool,

    pub solutions: Vec<Solution>,
    /// The name of the solution that commands use when there are several.
    pub main_solution: Option<String>,
    pub helpers: Helpers,
    /// The folder that is copied into the working folder of every run.
    pub data_files: Option<PathBuf>,

    pub cases: Vec<Case>,
    /// Inputs with no expected output, and the reverse. They are counted, and not judged.
    pub unpaired: Vec<Case>,
    /// With this message its solutions are JE or skipped, as `policy` says.
    pub why_no_cases: Option<String>,
    /// While it has no cases, this one shows what a solution prints on empty input.
    pub trial: Option<Case>,
    /// Its format says that the answers are images.
    pub is_graphic: bool,

    /// Where a new case goes.
    pub case_folder: PathBuf,
    pub case_naming: CaseNaming,
    /// A new case's paths from the case folder, if they differ in more than their extensions.
    pub case_names: Option<CaseNames>,
    /// A new case's name starts with this, which ties it to the problem in a shared folder.
    pub case_prefix: Option<String>,

    /// The rules of a case that has none of its own.
    pub rules: Arc<Rules>,
    pub time_limit_source: TimeLimitSource,
    pub deciding_case: DecidingCase,
    pub scoring: Scoring,
    pub golf: bool,
    /// A crash that names no line is run again with checks.
    pub diagnose: bool,
}

/// The programs of a problem that are not solutions.
#[derive(Debug, Clone, Default)]
pub struct Helpers {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub interaction: Interaction,
    pub generator: Option<Program>,
    /// The generators that recipes name, each with the reason if it cannot be run.
    pub generators: Vec<(String, Result<Program, String>)>,
    pub validator: Option<Program>,
    pub reference: Option<Program>,
    /// The validators that the settings name, likewise. They accept by exit code 42 alone.
    pub input_validators: Vec<(String, Result<Program, String>)>,
}

/// How the interactor is called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interaction {
    #[default]
    Kattis,
    /// The interactor writes a file, which the problem's checker may then judge.
    Testlib,
}

/// Where a problem's time limit comes from.
#[derive(Debug, Clone, Copy)]
pub enum TimeLimitSource {
    /// It is the judge's own, or the one in `[defaults]`.
    Usual,
    /// The problem's format or its own table gives it.
    Given,
    /// It follows from the slowest solution that is meant to pass.
    Derived {
        multiplier: Factor,
        /// The limit is a multiple of this.
        resolution: Duration,
    },
}

/// Which of a solution's cases gives it its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum DecidingCase {
    Worst,
    /// A verdict that the solution is not meant to get outranks one that it is.
    WorstUnexpected,
    FirstFailed,
}

impl Problem {
    /// The solutions whose times and outputs can be trusted.
    pub fn trusted_solutions(&self) -> impl Iterator<Item = &Solution> {
        let can_be_run = |solution: &&Solution| solution.program.is_ok() && !solution.on_request;
        let solutions = self.solutions.iter().filter(can_be_run);
        solutions.filter(|solution| solution.is_meant_to_pass())
    }

    /// Its solutions that are JE before any run, each with the reason.
    pub fn broken(&self) -> impl Iterator<Item = (&Solution, &String)> {
        let solutions = self.solutions.iter();
        solutions.filter_map(|solution| match &solution.program {
            Err(Obstacle::Broken(why)) => Some((solution, why)),
            _ => None,
        })
    }

    /// Why none of it can be judged. The solution that stands for its whole folder says so.
    pub fn fault(&self) -> Option<&String> {
        self.broken()
            .find(|(solution, _)| solution.path == self.folder)
            .map(|(_, why)| why)
    }

    /// A searched root leaves out the problems that give none.
    pub fn gives_verdicts(&self) -> bool {
        !self.cases.is_empty() || self.why_no_cases.is_some() || self.broken().next().is_some()
    }

    pub fn is_interactive(&self) -> bool {
        self.helpers.interactor.is_some()
    }

    pub fn has_usual_time_limit(&self) -> bool {
        matches!(self.time_limit_source, TimeLimitSource::Usual)
    }

    pub fn helper_programs(&self) -> impl Iterator<Item = &Program> {
        let helpers = &self.helpers;
        let by_role = [
            &helpers.checker,
            &helpers.interactor,
            &helpers.generator,
            &helpers.validator,
            &helpers.reference,
        ];
        by_role.into_iter().flatten().chain(helpers.listed())
    }

    /// The cases, and the halves that are not judged.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(&self.unpaired)
    }

    /// The checker, if some case uses it. `chosen` replaces the cases' own `checker` settings.
    pub fn checker(&self, chosen: Option<&Checker>) -> Option<&Program> {
        // Kattis's interactor gives the verdict itself.
        if self.is_interactive() && self.helpers.interaction == Interaction::Kattis {
            return None;
        }
        let of_cases = self.cases.iter().flat_map(Case::all_rules);
        for rules in of_cases.chain([&*self.rules]) {
            if chosen.unwrap_or(&rules.checker).external().is_some() {
                return self.helpers.checker.as_ref();
            }
        }
        None
    }
}

impl Helpers {
    /// The programs that only a list in the settings makes helpers.
    pub fn listed(&self) -> impl Iterator<Item = &Program> {
        self.input_validators
            .iter()
            .chain(&self.generators)
            .flat_map(|(_, program)| program)
    }
}

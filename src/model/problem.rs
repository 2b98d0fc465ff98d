//! What there is to judge, whichever format it was read from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use serde::{Deserialize, Serialize};

use super::{
    Case, CaseNames, CaseNaming, Checker, DataPlace, Factor, Grading, Interface, Language, Policy,
    Profile, ScoreRule, Size, Verdict, Wrapper,
};

/// Where a solution draws, in its working folder.
pub const IMAGE_FILE: &str = "output.png";
/// In a problem's folder, it holds the files that every run starts with.
pub const DATA_FOLDER: &str = "files";

/// It never changes once loaded.
#[derive(Debug)]
pub struct Problem {
    pub id: String,
    /// Where its solutions and helper programs lie.
    pub folder: PathBuf,
    pub solutions: Vec<Solution>,
    /// The name of the solution that commands use when there are several.
    pub main_solution: Option<String>,
    pub cases: Vec<Case>,
    /// Inputs with no expected output, and the reverse. A loose format counts these and does not judge them.
    pub unpaired: Vec<Case>,
    /// Set when it has no cases. With this message its solutions are JE in a workspace, and skipped in a collection.
    pub gap: Option<String>,
    /// While it has no cases, this one shows what a solution prints on empty input.
    pub trial: Option<Case>,
    /// Its number in the root's list of answers, if that list serves it.
    pub number: Option<u32>,
    pub policy: Policy,
    /// Where a new case goes.
    pub case_folder: PathBuf,
    pub case_naming: CaseNaming,
    /// From the case folder. These take the place of `case_naming`.
    pub case_names: Option<CaseNames>,
    /// What ties a case to this problem, in a folder that it shares with others. A new case's name starts with it.
    pub case_prefix: Option<String>,
    /// Its format says that the answers are images.
    pub is_graphic: bool,
    /// It is one of Jutge.org's, so its inputs may be calls.
    pub is_from_jutge: bool,
    /// The rules of a case that has none of its own.
    pub rules: Arc<Rules>,
    pub deciding_case: DecidingCase,
    pub groups: Vec<Group>,
    /// It takes the place of `groups`.
    pub grading: Option<Grading>,
    pub golf: bool,
    /// A crash that names no line is run again with checks.
    pub diagnose: bool,
    pub helpers: Helpers,
    /// Copied into the working folder of every run.
    pub data_files: Option<PathBuf>,
    /// Derives the time limit from the solutions that are meant to pass.
    pub time_multiplier: Option<Factor>,
    /// A limit that is derived by the multiplier is a multiple of this.
    pub time_resolution: Duration,
    /// Neither its format nor its own settings give it a time limit.
    pub has_usual_time_limit: bool,
    pub skip: bool,
}

/// The programs of a problem that are not solutions.
#[derive(Debug, Clone, Default)]
pub struct Helpers {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub interaction: Interaction,
    pub generator: Option<Program>,
    /// Those that recipes name, each with the reason if it cannot be run.
    pub generators: Vec<(String, Result<Program, String>)>,
    pub validator: Option<Program>,
    pub reference: Option<Program>,
    /// Each by its name in the settings, with the reason if it cannot be run. They accept by exit code 42 alone.
    pub input_validators: Vec<(String, Result<Program, String>)>,
}

/// How the interactor is called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Interaction {
    #[default]
    Kattis,
    /// It writes a file, which the problem's checker may then judge.
    Testlib,
}

#[derive(Debug, Clone)]
pub struct Solution {
    /// Its path from the problem's folder.
    pub name: String,
    pub path: PathBuf,
    pub expected: Vec<Verdict>,
    /// It is meant to be accepted with less than the best score.
    pub is_partial: bool,
    pub program: Result<Program, Obstacle>,
    /// It may not be meant as a solution of these cases, so it is judged only when it is named.
    pub on_request: bool,
    /// If its compiler is not installed, it is skipped, not JE.
    pub may_lack_tools: bool,
    pub time_basis: Option<TimeBasis>,
    /// Who handed it in, if it is a submission.
    pub student: Option<String>,
}

/// Makes each case's time limit follow from the time of another solution on it.
#[derive(Debug, Clone)]
pub struct TimeBasis {
    pub solution: PathBuf,
    pub factor: Factor,
    pub constant: Duration,
    pub least: Duration,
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
    /// Sources beside it that it includes or imports, and that are therefore no solutions.
    pub modules: Vec<PathBuf>,
    /// Appended to the source: a function problem's `main.*`, or the `judge.py` of one whose cases are calls.
    pub driver: Option<PathBuf>,
    /// The call that starts it, if it is a module and its settings give one.
    pub entry: Option<String>,
    pub profile: Profile,
    pub data_place: DataPlace,
    /// Its answers are images, or may yet be.
    pub may_draw: bool,
    pub included: Option<Included>,
    /// Set when all of a folder is this program's, or its author's.
    pub own_folder: Option<PathBuf>,
    /// For a student's program, its problem's folder. It finds packages as if it lay there.
    pub host: Option<PathBuf>,
    pub language: Arc<Language>,
}

/// The problem's own code, with which a solution is built in one folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Included {
    /// Their files replace the solution's. `own` is the solution's folder, if the whole of that is the solution.
    Folders {
        folders: Vec<PathBuf>,
        own: Option<PathBuf>,
    },
    /// Tar files. The solution replaces their file of this name.
    Archives {
        archives: Vec<PathBuf>,
        name: &'static str,
    },
}

/// Everything besides the files that decides a case's verdict.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Rules {
    pub limits: Limits,
    pub checker: Checker,
    /// Otherwise the checker is only the usual one.
    pub is_checker_set: bool,
    pub interface: Interface,
    /// Take case files byte for byte.
    pub raw: bool,
    /// There is no PE or IC, and an output may hold any character.
    pub wrong_is_always_wa: bool,
    pub score: ScoreRule,
}

/// Which of a solution's cases gives it its verdict.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum DecidingCase {
    Worst,
    /// A verdict that the solution is not meant to get outranks one that it is.
    WorstUnexpected,
    FirstFailed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Limits {
    pub cpu: Duration,
    pub memory: Size,
    pub stack: Size,
    pub output: Size,
    /// With threads. A sandbox has a limit even when this is `None`.
    pub processes: Option<u32>,
}

/// Cases that earn their points only when all of them pass.
#[derive(Debug, Clone, Serialize)]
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

impl Helpers {
    /// Those that only a list in the settings makes helpers.
    pub fn listed(&self) -> impl Iterator<Item = &Program> {
        self.input_validators
            .iter()
            .chain(&self.generators)
            .flat_map(|(_, program)| program)
    }
}

impl Solution {
    pub fn program_or_error(&self) -> anyhow::Result<Program> {
        let program = self.program.clone();
        program.map_err(|obstacle| obstacle.into_error(&self.name))
    }
}

impl Obstacle {
    /// `name` is that of what cannot be run.
    pub fn into_error(self, name: &str) -> anyhow::Error {
        let (Self::Skipped(why) | Self::Broken(why)) = self;
        anyhow!("{name}: {why}")
    }
}

impl Included {
    pub fn layers(&self) -> &[PathBuf] {
        let (Self::Folders {
            folders: layers, ..
        }
        | Self::Archives {
            archives: layers, ..
        }) = self;
        layers
    }
}

impl TimeBasis {
    pub fn limit(&self, time: Duration) -> Duration {
        (self.factor.of(time) + self.constant).max(self.least)
    }
}

impl Default for Limits {
    fn default() -> Self {
        let memory = Size::mib(512);
        Self {
            cpu: Duration::from_secs(2),
            memory,
            stack: memory,
            output: Size::mib(256),
            processes: None,
        }
    }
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
        (&self.entry, self.profile, self.data_place, self.may_draw)
    }

    /// As a submission for this problem. `folder` has all of the student's files.
    pub fn of_student(self, folder: PathBuf, problem: &Problem) -> Self {
        Self {
            own_folder: Some(folder),
            host: Some(problem.folder.clone()),
            ..self
        }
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

impl Problem {
    /// Its solutions that are JE before any run, each with the reason.
    pub fn broken(&self) -> impl Iterator<Item = (&Solution, &String)> {
        self.solutions
            .iter()
            .filter_map(|solution| match &solution.program {
                Err(Obstacle::Broken(why)) => Some((solution, why)),
                _ => None,
            })
    }

    /// Why none of it can be judged. What stands for its own folder says so.
    pub fn fault(&self) -> Option<&String> {
        self.broken()
            .find(|(solution, _)| solution.path == self.folder)
            .map(|(_, why)| why)
    }

    /// A searched root leaves out the others.
    pub fn gives_verdicts(&self) -> bool {
        !self.cases.is_empty() || self.gap.is_some() || self.broken().next().is_some()
    }

    pub fn is_interactive(&self) -> bool {
        self.helpers.interactor.is_some()
    }

    pub fn helper_programs(&self) -> impl Iterator<Item = &Program> {
        let Helpers {
            checker,
            interactor,
            generator,
            validator,
            reference,
            ..
        } = &self.helpers;
        [checker, interactor, generator, validator, reference]
            .into_iter()
            .flatten()
            .chain(self.helpers.listed())
    }

    /// Paired or not.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().chain(&self.unpaired)
    }

    /// The checker, if some case uses it. `chosen` replaces the cases' own `checker` settings.
    pub fn checker(&self, chosen: Option<&Checker>) -> Option<&Program> {
        let mut all_rules = self
            .cases
            .iter()
            .flat_map(Case::all_rules)
            .chain([&*self.rules]);
        let is_external =
            all_rules.any(|rules| chosen.unwrap_or(&rules.checker).external().is_some());
        let is_replaced = self.is_interactive() && self.helpers.interaction == Interaction::Kattis;
        self.helpers
            .checker
            .as_ref()
            .filter(|_| is_external && !is_replaced)
    }
}

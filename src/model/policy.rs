//! The choices that a loader makes for a problem, so that nothing above asks where it came from.

use serde::Serialize;

#[derive(Debug, Clone, Copy, Default)]
pub struct Policy {
    pub profile: Profile,
    pub data_place: DataPlace,
    pub lack_of_cases: LackOfCases,
    /// Other problems lie in the same folders, so a folder stands for none of them.
    pub shares_its_folders: bool,
    /// An input may be code that calls the solution's functions, as some of Jutge.org's are.
    pub inputs_may_be_calls: bool,
    /// The value that a module returns is its answer, whatever it prints on the way.
    pub takes_returned_values: bool,
}

/// How a program is built.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Profile {
    /// With the judge's own settings: an overflow panics, and a program uses a Cargo package only
    /// if it is one of its targets.
    #[default]
    Judge,
    /// As its author builds it, with `cargo run --release`.
    Author,
}

/// Where a program finds its data files.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum DataPlace {
    /// In the problem's `files/`, which is copied for each run.
    #[default]
    ProblemFolder,
    /// In the source's folder or one above it. A file is copied when the program asks for it.
    BesideSource,
}

/// What it means when a problem has solutions and no case.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum LackOfCases {
    #[default]
    Mistake,
    /// The answer is not known yet, so the solutions are skipped.
    NoAnswerYet,
}

impl Policy {
    /// For a repository of numbered solutions, which are judged as they lie.
    pub const COLLECTION: Self = Self {
        profile: Profile::Author,
        data_place: DataPlace::BesideSource,
        lack_of_cases: LackOfCases::NoAnswerYet,
        shares_its_folders: true,
        inputs_may_be_calls: false,
        takes_returned_values: true,
    };

    /// Its solutions open their inputs by their paths, and so are judged as they lie too.
    pub const ADVENT_OF_CODE: Self = Self {
        lack_of_cases: LackOfCases::Mistake,
        shares_its_folders: false,
        ..Self::COLLECTION
    };

    pub fn may_lack_cases(self) -> bool {
        self.lack_of_cases == LackOfCases::NoAnswerYet
    }
}

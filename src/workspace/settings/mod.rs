//! Reads `judge.toml`, and says what its settings mean. A problem's keys are in `options.rs`.

mod checker_flag;
mod errors;
mod expectation;
mod file;
mod helpers;
mod layers;
pub mod numbers;
mod options;
pub mod path_pattern;
mod pattern;
mod recipes;
mod rule_book;
pub mod scoring;

pub use self::checker_flag::parse_checker;
pub use self::errors::FILE_NAME;
pub use self::expectation::Expectation;
pub use self::file::Settings;
pub use self::helpers::{Interactor, ValidatorArgs, is_reserved_name};
pub use self::options::{GroupOptions, Options, Override, TimeFromSolution, VerdictSet};
pub use self::pattern::{Pattern, Patterns};
pub use self::recipes::CaseRecipe;
pub use self::rule_book::RuleBook;

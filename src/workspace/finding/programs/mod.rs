//! Decides which source files make up which programs. Start at `rule.rs`, which every layout asks.

mod calls;
pub mod cargo;
mod declared;
mod download;
mod drivers;
mod facts;
mod folder;
mod found;
pub mod loose;
mod rule;

pub use self::calls::{calls_into, is_doctest, starts_with_a_call};
pub use self::declared::{among, named, nested};
pub use self::download::JutgeDownload;
pub use self::drivers::{is_driver, with_driver};
pub use self::facts::{Candidate, Offered, candidates};
pub use self::found::{FoundSolution, MissingLanguage, NO_MAIN, unknown_language};
pub use self::rule::{Grouping, Rank};

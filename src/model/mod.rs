//! Plain data that every other module shares.

mod case;
mod checker;
mod detail;
mod grading;
mod interface;
mod language;
mod policy;
mod problem;
mod program;
mod results;
mod rules;
mod solution;
mod timings;
mod verdict;

pub use case::*;
pub use checker::*;
pub use detail::*;
pub use grading::*;
pub use interface::*;
pub use language::*;
pub use policy::*;
pub use problem::*;
pub use program::*;
pub use results::*;
pub use rules::*;
pub use solution::*;
pub use timings::*;
pub use verdict::*;

pub use crate::support::units::{Factor, Size, Time};
pub use crate::support::visible::Excerpt;

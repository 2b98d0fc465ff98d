//! Plain data that every other module shares.

mod case;
mod checker;
mod detail;
mod grading;
mod interface;
mod language;
mod policy;
mod problem;
mod results;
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
pub use results::*;
pub use timings::*;
pub use verdict::*;

pub use crate::support::units::{Factor, Size, Time};
pub use crate::support::visible::Excerpt;

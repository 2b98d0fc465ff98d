//! Plain data that every other module shares.

mod checker;
mod detail;
mod language;
mod problem;
mod results;
mod units;
mod verdict;

pub use checker::*;
pub use detail::*;
pub use language::*;
pub use problem::*;
pub use results::*;
pub use units::*;
pub use verdict::*;

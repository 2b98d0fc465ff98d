//! Looks for an input on which a solution fails, and for the smallest such.

mod attempt;
mod request;
mod search;
mod source;

pub use attempt::Difference;
pub use request::Search;
pub use search::{Counterexample, Omissions, Phase, Searched, search};
pub use source::InputOrigin;

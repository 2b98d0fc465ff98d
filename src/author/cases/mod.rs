//! The parts of a case that is about to be written: its name, its place, its input and its answer.

mod answer;
mod input;
mod listings;
mod naming;
mod place;

pub use self::answer::Answer;
pub use self::input::{any_duplicate_of, duplicate_of, input_digest, input_of};
pub use self::listings::Listings;
pub use self::place::CasePlace;

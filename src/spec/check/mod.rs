//! Holds an input to a spec.

mod checker;
mod lines;
mod lists;
mod outline;
mod violation;
mod words;

pub use checker::{check, counted_lists, is_tidy};
pub use outline::CountedLists;

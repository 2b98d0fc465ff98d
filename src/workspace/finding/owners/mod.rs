//! Says whose each case is. It reads only paths, which all start from the root.

pub mod joining;
mod levels;
mod names;
#[cfg(test)]
mod tests;

pub use self::levels::{Case, Evidence, Group, Tie, owners};
pub use self::names::{MAX_SOURCES_OF_A_PROBLEM, Source};

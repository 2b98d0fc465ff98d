//! Says whose each case is. It opens no file itself, and its paths all start from the root.

pub mod joining;
mod labels;
mod levels;
mod mentions;
mod names;
pub mod opened;
#[cfg(test)]
mod tests;
mod ties;

pub use self::labels::MAX_SOURCES_OF_A_PROBLEM;
pub use self::levels::{Facts, owners};
pub use self::names::{folder_of, is_a_day};
pub use self::ties::{Case, Evidence, Group, Source, Tie};

//! Guesses a first spec from some inputs.

mod fitting;
mod search;
mod writing;

pub use writing::draft;

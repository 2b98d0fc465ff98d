//! What is built on the running of cases, besides judging.

pub mod bench;
pub mod generate;
pub mod recipe_draws;
pub mod shrink;
pub mod spec_file;
pub mod stress;
pub mod validators;

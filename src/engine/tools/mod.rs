//! What is built on the running of cases, besides judging.

pub mod bench;
pub mod generate;
pub mod shrink;
pub mod stress;
pub mod validators;

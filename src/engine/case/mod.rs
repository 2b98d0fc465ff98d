//! The path of one case: run the program, check what it made, and explain a failure.

mod batch;
pub mod case_run;
pub mod checker;
mod crash;
pub mod debug;
mod ending;
pub mod failed_outputs;
mod feeding;
mod helper_run;
mod hints;
pub mod input;
mod interact;
pub mod product;
mod stream_files;
pub mod trial;
pub mod unlocated_crash;
pub mod verdict;
pub mod worker;

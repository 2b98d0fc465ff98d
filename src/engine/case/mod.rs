//! The path of one case: run the program, check what it made, and explain a failure.

pub mod advice;
pub mod case_run;
pub mod checker;
pub mod crash;
pub mod debug;
pub mod failed_outputs;
pub mod input;
pub mod interact;
pub mod product;
pub mod score_file;
pub mod trial;
pub mod unlocated_crash;
pub mod verdict;
pub mod worker;

//! A root, loaded, and the questions that it answers.

mod advice;
mod disk;
mod programs;
mod spec;
pub mod starter;
mod workspace;

pub use self::workspace::Workspace;

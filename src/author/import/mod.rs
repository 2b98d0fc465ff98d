//! Copies problems from any format into the workspace, with the settings that keep their verdicts.

mod cases;
mod command;
mod leftovers;
mod origin;
mod plan;
mod sources;
mod starter;

pub use self::command::import;

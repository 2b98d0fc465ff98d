//! Builds `Problem`s from the loaders' drafts and the user's settings.

mod cases;
mod grading;
mod helpers;
mod incomplete;
mod problem;
mod problems;
mod program_settings;
mod review;
mod solutions;
mod time_basis;

pub use self::problems::assemble;
pub use self::program_settings::{ProgramSettings, RUN_PYTHON};
pub use self::time_basis::time_basis;

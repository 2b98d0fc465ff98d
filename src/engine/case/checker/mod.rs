//! Asks a problem's own checker or interactor. Whatever is not a clear verdict is JE.

mod files;
mod limits;
mod protocol;
mod run;
mod score_file;

pub(super) use files::CheckerFiles;
pub use limits::{helper_rules, roomy_limits, time_limit, tool_rules};
pub(super) use protocol::{Reply, acceptance};
pub(super) use run::check;

//! Narrows a root to what a command line names.

mod advice;
mod notes;
mod open;
mod request;
mod selection;
mod subject;
mod targets;
mod task;

pub use self::request::Request;
pub use self::selection::{Selection, matching_cases};
pub use self::subject::Subject;
pub use self::task::Task;

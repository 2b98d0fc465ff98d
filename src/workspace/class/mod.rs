//! A class's download, read into students and their submissions.

mod download;
mod file_names;
mod folder;
mod labels;
mod owners;
mod read;
mod remarks;
mod submissions;
mod wrapper;

pub use self::file_names::file_name;
pub use self::owners::{Owner, Site};
pub use self::read::{Class, Student};
pub use self::submissions::Submission;

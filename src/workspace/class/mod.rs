//! A class's download, read into students and their submissions.

mod download;
mod folder;
mod labels;
mod owners;
mod read;
mod remarks;
mod submissions;
mod wrapper;

pub use self::labels::file_name;
pub use self::read::{Class, Student};
pub use self::submissions::Submission;

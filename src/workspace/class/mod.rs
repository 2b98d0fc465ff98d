//! A class's download, read into students and their submissions.

mod download;
mod folder;
mod labels;
mod owners;
mod problem_names;
mod program;
mod read;
mod submissions;

pub use self::labels::file_name;
pub use self::read::{Class, Student};

//! Everything that writes a user's files. Each change is staged in full before any of it shows.

pub mod answers;
pub mod bundle_file;
pub mod case_writer;
pub mod cases;
pub mod changes;
pub mod generated;
pub mod import;
pub mod init;
pub mod lint;
mod names;
mod numbered;
pub mod overlay;
mod package;
pub mod received;
pub mod scaffold;
mod tables;
pub mod workflow;

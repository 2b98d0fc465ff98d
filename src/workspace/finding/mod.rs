//! Finds problems on disk. Each loader yields [`Draft`]s, so nothing above knows of formats.
//!
//! `cases` and `programs` sort the files of one problem. `owners` gives cases to sources.
//! `formats` reads other judges' folders, and `layouts` divides a whole root into problems.

pub mod answers;
pub mod cases;
mod draft;
mod formats;
mod jutge_id;
mod layouts;
pub mod owners;
pub mod problem_names;
pub mod programs;
pub mod root;
pub mod tree;
pub mod words;

pub use self::draft::{Draft, HalfCases};
pub use self::jutge_id::jutge_id;
pub use self::layouts::{Findings, Layout, RESERVED_IDS, Trees};
pub use self::programs::MissingLanguage;

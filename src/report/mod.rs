//! Tells people and programs what was found. Every report reads the same `Run`.

pub mod bench;
pub mod class;
pub mod console;
mod destination;
pub mod explain;
pub mod failures;
pub mod feedback;
pub mod feedback_zip;
pub mod github;
mod golf;
mod grouping;
pub mod handouts;
mod html;
mod json;
mod junit;
mod markdown;
pub mod merge;
pub mod pictures;
mod preview;
pub mod sheet;
pub mod sources;
pub mod spreadsheet;
pub mod summary;
mod table;
pub mod terminal;

pub use self::destination::{Destination, Format};
pub use self::json::read_timings;

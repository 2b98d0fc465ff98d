//! Holds an output against the expected one: two files in, a [`Finding`] out.
//!
//! Deciding streams through both in linear time. Explaining looks only at a window around the first
//! difference.

mod advice;
mod content;
mod expected;
pub mod extract;
pub mod extract_pattern;
mod finding;
pub mod image;
mod text;

pub use self::advice::checker_advice;
pub use self::content::Content;
pub use self::expected::{Expected, Kind};
pub use self::finding::Finding;
pub use self::text::answer_hash;

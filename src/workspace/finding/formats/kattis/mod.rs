//! Kattis problem packages, legacy and 2025-09.

mod checker;
mod data;
mod load;
mod options;
mod package;
mod scoring;
mod submissions;

pub use self::load::{is_package, load};

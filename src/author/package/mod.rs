//! Keeps a Cargo package up to date: the one that all problems share, or a problem's own.

mod library;
mod manifest;
mod modules;
mod update;

pub use self::manifest::{MANIFEST, Target};
pub use self::update::{Needs, start_shared, update_own, update_shared};

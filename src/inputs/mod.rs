//! What a result depends on. Builds, `--cached` and `--watch` all ask it whether a result holds.

mod contents;
mod dependencies;
mod disk;
mod lists;
mod state;

pub use self::dependencies::{Inputs, SEARCH_PATHS};
pub use self::disk::Disk;
pub use self::state::Aspect;

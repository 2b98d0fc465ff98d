//! Owns `.judge/`: what lies where, who may remove it, and how a record is written.

pub mod backup;
pub mod journal;
mod layout;
mod lock;
mod place;
pub mod prune;
pub mod record;

pub use self::layout::{Entry, Store};
pub use self::lock::InUse;
pub use self::place::users_cache;

//! Divides a root into problems. There is a loader for each kind of root.

mod collection;
mod findings;
mod gathering;
mod loose_problem;
mod numbered_root;
mod numbered_source;
mod search;
mod searched;
mod trees;
mod workspace;

pub use self::findings::{Findings, Layout};
pub use self::trees::Trees;
pub use self::workspace::RESERVED_IDS;

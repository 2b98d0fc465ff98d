//! The judge's side: it starts supervisors, and has them run jobs.

mod command_log;
mod connection;
mod job;
mod orphans;
mod sandbox_rules;
mod supervisor;

pub use self::job::{Confinement, Job};
pub use self::supervisor::{CannotStart, Supervisor};

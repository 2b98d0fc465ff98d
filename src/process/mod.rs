//! Runs one program under limits. All `unsafe` code is here.
//!
//! The judge never starts a program itself, because a child's peak memory starts at its parent's.
//! Each worker has a [`Supervisor`]: this binary run again, small and long-lived. It starts the
//! program, measures it, notes what it reads and kills what it leaves. It also cleans up when the
//! judge goes away.
//!
//! `client/` runs in the judge, and `server/` in the supervisor. `protocol.rs` has their messages.

#![allow(unsafe_code)]

mod budget;
mod busy_wait;
mod ceilings;
mod channel;
mod client;
mod command;
mod foreground;
mod grants;
#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod intercept;
mod outcome;
mod protocol;
mod reads;
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "sandbox/portable.rs"
)]
mod sandbox;
mod scratch;
mod server;
mod signals;
mod system;
mod tree;

pub use budget::Budget;
pub use ceilings::Ceiling;
pub use client::{CannotStart, Confinement, Job, Supervisor};
pub use command::Command;
pub use foreground::Foreground;
pub use grants::{Grants, Right};
pub use outcome::{End, Outcome, Refusal, Stop};
pub use protocol::SUPERVISOR_ARGUMENT;
pub use reads::{PathFilter, Reads};
pub use scratch::SCRATCH_PREFIX;
pub use server::serve;
pub use signals::on_interrupt;

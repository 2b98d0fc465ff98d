//! Runs one program under limits. All `unsafe` code is here.
//!
//! The judge never starts a solution itself, because a child's peak memory starts at its parent's.
//! Each worker has a [`Supervisor`]: this binary run again, small and long-lived. It starts the
//! program, measures it, notes what it reads, kills what it leaves, and cleans up when the judge goes away.

#![allow(unsafe_code)]

mod capture;
mod ceilings;
mod channel;
mod client;
mod command_log;
mod enclosure;
#[cfg(target_os = "linux")]
mod footprint;
mod foreground;
mod grants;
#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod listener;
mod monitor;
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "observer/portable.rs"
)]
mod observer;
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
mod spawn;
mod strays;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod supplier;
mod system;
mod tree;

pub use ceilings::Ceiling;
pub use client::{CannotStart, Confinement, Job, Supervisor};
pub use foreground::{replace_this_process, run_in_the_foreground};
pub use grants::{Grants, Right};
pub use protocol::{Budget, Command, End, Outcome, Refusal, Stop};
pub use reads::{PathFilter, Reads};
pub use scratch::SCRATCH_PREFIX;
pub use server::{SUPERVISOR_ARGUMENT, serve};
pub use signals::on_interrupt;

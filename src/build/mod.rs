//! Turns sources into programs, and reuses a build while its inputs are the same.
//!
//! Start at `builder.rs`. It calls `compile.rs`, or `cargo/` for Rust in a Cargo package.

mod builder;
mod bundle;
mod cache;
mod cargo;
mod compile;
mod compiler;
mod context;
mod decoded;
mod depfile;
mod diagnostics;
mod failure;
mod included;
mod launch;
mod mirror;
mod origins;
mod placeholders;
mod precompiled;
mod prune;
mod runnable;
mod symbols;
mod tool;
mod toolchain;
mod tracer;

pub use self::builder::{Builder, Built};
pub use self::bundle::check as check_for_bundling;
pub use self::cargo::{Manifest, stand_in_for_rustc};
pub use self::failure::Failure;
pub use self::runnable::Runnable;
pub use self::toolchain::find as find_tool;

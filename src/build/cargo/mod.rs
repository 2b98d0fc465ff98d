//! Builds the Rust programs that use a Cargo package: its binary targets, and its modules.
//!
//! Cargo builds only the libraries. The judge captures the `rustc` command that Cargo would run for
//! a binary (`capture.rs`), and runs that command itself on each source (`rustc.rs`).
//!
//! One run may serve many programs, so all that it reads would tie each to all the others. So
//! depfiles give a program's sources, and observing gives only the installed files.

mod canvas;
mod capture;
mod command;
mod crate_modules;
mod lock_file;
mod manifest;
mod messages;
mod metadata;
mod module_tree;
mod package;
mod packages;
mod products;
mod programs;
mod repairs;
mod rustc;
mod rustc_command;
mod timestamps;
mod wrapper;

pub use self::manifest::Manifest;
pub use self::package::store_folder;
pub use self::packages::Packages;
pub use self::wrapper::stand_in_for_rustc;

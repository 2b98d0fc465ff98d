//! `judge listen`: takes problems from the browser.

mod command;
mod request;
mod server;

pub use self::command::{Args, listen};

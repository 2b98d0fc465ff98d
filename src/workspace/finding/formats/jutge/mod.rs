//! Jutge.org's own files: a setter's `.pbm` folder, `handler.yml`, `scores.yml` and `.ops`.

mod checker;
mod handler;
mod load;
mod ops;
mod scores;

pub use self::load::{is_setters_folder, load, options};

//! `input.spec`: a description of a problem's input. Nothing here touches a file or runs a program.
//!
//! `parse/` turns the text into a [`Spec`]. `check/` holds an input to it, and `draw/` makes one.
//! `draft/` goes the other way, from inputs to a first text.

mod bounds;
mod check;
mod draft;
mod draw;
mod error;
mod expression;
mod interval;
mod number;
mod parse;
mod pattern;
mod rows;
#[cfg(test)]
mod tests;
mod tree;
mod values;

pub use bounds::{Extremes, unbounded_names, unreached_bounds};
pub use check::{CountedLists, check, counted_lists, is_tidy};
pub use draft::draft;
pub use draw::{DrawError, Drawn, Shape, draw};
pub use parse::parse;
pub use tree::Spec;

pub const FILE_NAME: &str = "input.spec";

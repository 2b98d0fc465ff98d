//! Makes an input that obeys a spec.
//!
//! Values are drawn in the layout's order, each from the range that its rules leave. That is only a
//! good guess, so the checker has the last word, and an input that it refuses is drawn again.

mod attempts;
mod drawer;
mod graph;
mod implied;
mod lookahead;
mod mix;
mod numbers;
mod random;
mod shape;
mod style;
mod text;

pub use attempts::{DrawError, Drawn, draw};
pub use shape::Shape;

//! The small library that solutions share: reading input, drawing images and generating tests.

#[cfg(feature = "canvas")]
pub mod canvas;
pub mod random;
pub mod scan;

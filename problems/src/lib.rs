//! The small library that solutions share: reading input, drawing images and generating tests.

pub mod canvas;
pub mod random;
pub mod scan;

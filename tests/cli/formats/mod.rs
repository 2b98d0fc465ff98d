//! Other people's layouts, judged where they lie.

mod downloads;
mod examples;
mod kattis;
mod setters;

pub use examples::{ADD_CC, DRIVER_CC, students_repository};

//! Reads other judges' files, and translates their settings into ours.

pub mod cph;
pub mod jutge;
pub mod kattis;
mod yaml;

//! The tests of every solution module. `build.rs` makes the list.

include!(concat!(env!("OUT_DIR"), "/solutions.rs"));

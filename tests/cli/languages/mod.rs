//! Each language, with its real toolchain.

mod added;
mod basics;
mod c_family;
mod jvm;
mod messages;
mod others;
mod python;

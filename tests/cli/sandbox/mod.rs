//! Each promise of the sandbox, tried on files, sockets and processes that the test made.

mod attempts;
mod files;
mod network;
mod processes;
mod temporary;
mod turning_on;

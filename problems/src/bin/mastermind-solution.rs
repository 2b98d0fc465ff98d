//! Shows a solution module to Cargo's tools. `judge new` wrote this file.

#[allow(dead_code)]
#[path = "../../mastermind/solution.rs"]
mod solution;

fn main() {
    eprintln!("To run a solution, use `judge exec`.");
}

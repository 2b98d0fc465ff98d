//! Tells whether an input is code that calls the solution's functions, as some of Jutge.org's are.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::language::source;
use crate::model::Program;
use crate::support::clean;

const CALL: &str = "print(";
/// A Python program with none of these words does not read its input.
const READING_WORDS: [&str; 4] = ["input", "stdin", "yogi", "open("];
const BYTES_TO_READ: u64 = 4096;

pub fn calls_into(input: &Path, program: &Program) -> bool {
    let Some(functions) = program.family().functions else {
        return false;
    };
    let start = start_of(input);
    let mut calls: Vec<_> = start.lines().collect();
    calls.retain(|line| functions.is_call(line));
    if calls.is_empty() {
        return false;
    }
    let code = source::read(&program.main);
    for name in functions.definitions(&code) {
        let call = format!("{name}(");
        if calls.iter().any(|line| line.contains(&call)) {
            return true;
        }
    }
    // A program that reads nothing cannot be one whose input only looks like code.
    start.starts_with(CALL) && !READING_WORDS.iter().any(|word| code.contains(word))
}

pub fn starts_with_a_call(input: &Path) -> bool {
    start_of(input).starts_with(CALL)
}

pub fn is_doctest(input: &Path) -> bool {
    start_of(input).starts_with(">>> ")
}

/// An input that cannot be read is empty here, and JE when it is judged.
fn start_of(input: &Path) -> String {
    let mut start = Vec::new();
    if let Ok(text) = File::open(input).and_then(clean::decoded) {
        let _ = text.take(BYTES_TO_READ).read_to_end(&mut start);
    }
    String::from_utf8_lossy(&start).trim_start().to_owned()
}

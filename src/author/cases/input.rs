//! Tells whether two inputs are the same.

use std::io;

use crate::compare::Content;
use crate::model::{Case, Problem};
use crate::support::clean;
use crate::support::digest::Digest;

/// The first case that has this input, other than the one named `except`.
pub fn duplicate_of<'a>(problem: &'a Problem, input: &Content, except: &str) -> Option<&'a Case> {
    let raw = problem.rules.raw;
    let wanted = input_digest(input, raw).ok()?;
    problem.cases.iter().find(|case| {
        case.name != except
            && case.fault.is_none()
            && input_digest(&input_of(case), raw).ok() == Some(wanted)
    })
}

/// The first case that has this input in a file, even one that has no answer yet.
pub fn any_duplicate_of<'a>(problem: &'a Problem, input: &Content) -> Option<&'a Case> {
    let raw = problem.rules.raw;
    let wanted = input_digest(input, raw).ok()?;
    let mut with_files = problem.all_cases().filter(|case| case.input.is_some());
    with_files.find(|case| input_digest(&input_of(case), raw).ok() == Some(wanted))
}

/// The digest is the same for inputs that a solution cannot tell apart.
pub fn input_digest(input: &Content, raw: bool) -> io::Result<Digest> {
    if raw {
        Digest::of_reader(input.open()?)
    } else {
        Digest::of_reader(clean::cleaned(input.open()?)?)
    }
}

/// A case with no input file has an empty input.
pub fn input_of(case: &Case) -> Content {
    match &case.input {
        Some(file) => Content::File(file.clone()),
        None => Content::default(),
    }
}

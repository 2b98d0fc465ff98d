//! Tests of the whole module. Expected values come from the grammar, and from plain code beside each spec.

mod checking;
mod drafting;
mod drawing;
mod fuzzing;
mod parsing;

use super::{Spec, parse};

/// In these tests a `;` ends a line.
fn spec(text: &str) -> Spec {
    parse(&lines(text)).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn lines(text: &str) -> String {
    text.replace(';', "\n")
}

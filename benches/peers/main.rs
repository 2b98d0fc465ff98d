//! Runs the judge beside its peers and the physical floor, as whole processes, and prints the ratios.
//!
//! `cargo bench` runs it all; `cargo bench -- text image` runs those parts.

mod cases;
mod class;
mod cpp;
mod growth;
mod images;
mod race;
mod rust;
mod text;

use std::path::Path;

/// Each part makes its own data in the empty folder that it is given.
type Part = (&'static str, fn(&Path));

const PARTS: [Part; 11] = [
    ("spawn", cases::spawn),
    ("sandbox", cases::sandbox),
    ("class", class::measure),
    ("cached", cases::cached),
    ("scale", cases::scale),
    ("growth", growth::measure),
    ("text", text::compare),
    ("image", images::compare),
    ("cpp", cpp::measure),
    ("edit", rust::edit),
    ("modules", rust::modules),
];

fn main() {
    let wanted: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    for (name, part) in PARTS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        part(
            tempfile::Builder::new()
                .prefix(&format!("bench-{name}-"))
                .tempdir()
                .unwrap()
                .path(),
        );
    }
}

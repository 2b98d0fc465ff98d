//! Runs the judge beside its peers, as whole processes, and prints the ratios of their times.
//!
//! `cargo bench` runs every part, and `cargo bench -- text image` runs those two.
//! `BENCH_JUDGE=/path/to/judge cargo bench` measures another build of the judge.

mod class;
mod contender;
mod cpp;
mod fixtures;
mod growth;
mod images;
mod large_input;
mod programs;
mod race;
mod rust;
mod spec;
mod text;
mod tiny_cases;
mod warm;
mod watcher;

use std::path::Path;

/// A part's name, and its function, which makes its own data in an empty folder.
type Part = (&'static str, fn(&Path));

const PARTS: &[Part] = &[
    ("start", tiny_cases::start),
    ("spawn", tiny_cases::spawn),
    ("sandbox", tiny_cases::sandbox),
    ("class", class::measure),
    ("page", class::page),
    ("cached", tiny_cases::cached),
    ("warm", warm::measure),
    ("input", large_input::measure),
    ("scale", growth::built_problems),
    ("growth", growth::measure),
    ("text", text::measure),
    ("spec", spec::measure),
    ("image", images::measure),
    ("cpp", cpp::measure),
    ("edit", rust::edit),
    ("modules", rust::modules),
    ("watch", rust::watch),
    ("first", rust::first_verdict),
];

fn main() {
    let parts = chosen_parts();
    println!("Measuring {}", programs::judge().display());
    for (name, measure) in parts {
        let folder = tempfile::TempDir::with_prefix(format!("bench-{name}-")).unwrap();
        measure(folder.path());
    }
}

fn chosen_parts() -> Vec<Part> {
    let mut chosen = Vec::new();
    for argument in std::env::args().skip(1) {
        // Cargo passes `--bench`.
        if argument.starts_with('-') {
            continue;
        }
        let Some(&part) = PARTS.iter().find(|(name, _)| *name == argument) else {
            let names: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
            let names = names.join(", ");
            panic!("there is no part `{argument}`; the parts are {names}");
        };
        chosen.push(part);
    }
    if chosen.is_empty() {
        return PARTS.to_vec();
    }
    chosen
}

//! The loop that a solver lives in: edit, then wait for the verdict.

use std::cell::Cell;
use std::path::Path;

use crate::race::{Contender, Race, run, write};

/// The settings that the judge builds solutions with.
const PROFILE: &str = "[profile.alone]\ninherits = 'dev'\nopt-level = 3\ndebug = false\ndebug-assertions = false\noverflow-checks = true\nincremental = false\ncodegen-units = 16\n";

pub fn edit(folder: &Path) {
    let repository = env!("CARGO_MANIFEST_DIR");
    run(folder, &format!("for name in problems cases judge.toml Cargo.lock; do cp -R '{repository}'/$name .; done"));
    write(folder.join("Cargo.toml"), format!("[workspace]\nmembers = ['problems']\nresolver = '3'\n{PROFILE}"));
    let source = folder.join("problems/vase/solution.rs");
    let (code, edits) = (std::fs::read_to_string(&source).unwrap(), Cell::new(0));
    let edit = || write(&source, format!("{code}// edit {}\n", edits.replace(edits.get() + 1)));
    let contenders = [
        Contender::new("judge run", "judge run vase/solution.rs").after(edit),
        Contender::new("cargo build", "cargo build --quiet --profile alone --target-dir alone --bin vase-solution")
            .after(edit),
    ];
    run(folder, "judge && cargo build --quiet --profile alone --target-dir alone --bin vase-solution");
    Race::run("Edit one Rust solution, then its verdict on 12 cases", folder, 21, contenders).ratio(
        "judge run",
        "cargo build",
        Some(1.15),
    );
}

//! Fails if a solution has tests that `cargo test` would pass over.

use std::fs;
use std::path::{Path, PathBuf};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn cargo_knows_every_file_that_has_tests() {
    let package = Path::new(PACKAGE);
    let mut targets = text_of(&package.join("Cargo.toml"));
    for file in entries(&package.join("src/bin")) {
        targets += &text_of(&file).replace("../../", "");
    }

    let mut advice = Vec::new();
    for problem in entries(package).iter().filter(|path| is_a_problem(path)) {
        let id = problem.file_stem().unwrap().display();
        let mut files = entries(problem);
        files.push(problem.clone());
        for file in files.iter().filter(|file| has_tests_of_its_own(file)) {
            let name = file.strip_prefix(package).unwrap();
            let as_in_toml = format!("'{}'", name.display());
            if !targets.contains(&format!("{name:?}")) && !targets.contains(&as_in_toml) {
                advice.push(format!("for the tests of {name:?}, run `judge new {id}`"));
            }
        }
    }
    assert!(advice.is_empty(), "{}", advice.join("\n"));
}

fn is_a_problem(path: &Path) -> bool {
    let name = path.file_name().unwrap().to_string_lossy();
    let is_cargos = ["src", "target", "tests", "build.rs"].contains(&&*name);
    !is_cargos && !name.starts_with(['.', '_']) && !path.join("Cargo.toml").exists()
}

/// A helper's tests are run with those of the solution that has its `mod` line.
fn has_tests_of_its_own(file: &Path) -> bool {
    let declaration = format!("mod {};", file.file_stem().unwrap().display());
    let mut neighbours = entries(file.parent().unwrap()).into_iter();
    is_rust(file)
        && text_of(file).contains("#[test]")
        && !neighbours.any(|other| is_rust(&other) && text_of(&other).contains(&declaration))
}

fn is_rust(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "rs")
}

fn text_of(file: &Path) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).collect()
}
